"""Standard benchmarks of a controller."""
