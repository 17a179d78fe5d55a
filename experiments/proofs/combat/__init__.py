"""The proofs of fighting and evading."""
