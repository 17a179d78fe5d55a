"""The proofs of standing, walking, running and flying."""
