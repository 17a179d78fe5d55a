"""What `thew bench` measures. `docs/performance.md` describes it."""
