"""The proofs of what the program guarantees, and of what it costs."""
