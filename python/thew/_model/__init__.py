"""What a scene is made of, and the native simulation with the names of its cast."""
