"""Runs a trial over a grid or a random sample. `docs/sweeps.md` is the manual."""
