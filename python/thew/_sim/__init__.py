"""The simulations and the runs that users hold."""
