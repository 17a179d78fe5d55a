"""Scores a controller, and searches for better gains."""
