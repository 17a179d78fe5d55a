"""The planning model, and what is practised and searched for in it."""
