"""The pieces of ground that `Scene.add_terrain` takes. The manual's page on terrain shows each."""

from thew._model.terrain import Box, HeightField, Mesh, Patch, Platform, Ramp, Stairs

__all__ = ["Box", "HeightField", "Mesh", "Patch", "Platform", "Ramp", "Stairs"]
