"""Standard trials, which tuning, the environments and the proofs share."""
