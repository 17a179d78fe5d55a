"""Videos, and the start of a viewer."""
