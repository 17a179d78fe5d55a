"""The viewer's own process."""
