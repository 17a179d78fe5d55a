"""What `thew prove` runs. `docs/validation.md` describes each proof."""
