"""The `thew` command."""
