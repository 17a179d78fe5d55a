"""Runs the cases of a proof, and holds their figures to targets and records."""
