"""The proofs of armour."""
