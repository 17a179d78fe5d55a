"""Videos and the interactive viewer. Both draw recorded frames with the code in `viewer/`."""
