"""Searches for better gains."""
