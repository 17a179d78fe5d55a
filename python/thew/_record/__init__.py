"""Recordings, their files, and their replay."""
