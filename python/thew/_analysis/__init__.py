"""What is read off a recording."""
