"""Costs, and the skills that practice makes of them."""
