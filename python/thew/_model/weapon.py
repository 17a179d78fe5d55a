"""Weapons and shields, built from their parts."""

import copy
from functools import cached_property
from typing import Any

import numpy as np

from thew._base.checks import Array, Json
from thew._base.host import PROGRAM
from thew._base.native import core
from thew._model.presets import Preset, Source


class Weapon(Preset):
    """A weapon or a shield: `Weapon("longsword", mass=2.5)`.

    Its mass, balance and inertia follow from its `parts`. `hold` is "hilt" for a weapon, and "boss"
    or "straps" for a shield. `docs/combat.md` gives the format.
    """

    _kind = "weapon"

    def __init__(self, preset: "Source | Weapon" = "longsword", **overrides: Any) -> None:
        super().__init__(preset, overrides)

    @cached_property
    def _rigid(self) -> core.Rigid:
        return core.rigid_of(self, PROGRAM)

    @property
    def hold(self) -> str:
        return str(self._values["hold"])

    @property
    def parts(self) -> list[dict[str, Any]]:
        """A copy of their tables, to change and give back as `parts`."""
        parts: list[Json] = copy.deepcopy(self._values["parts"])
        return parts

    @property
    def mass(self) -> float:
        """kg."""
        return self._rigid.mass

    @property
    def length(self) -> float:
        """From end to end, m. A shield's is its depth."""
        rigid = self._rigid
        return rigid.extent((1, 0, 0)) + rigid.extent((-1, 0, 0))

    @property
    def reach(self) -> float:
        """From the first hand to the point, m."""
        return self._rigid.extent((1, 0, 0))

    @property
    def balance(self) -> float:
        """From the first hand to the centre of mass, m."""
        return float(self._rigid.com[0])

    @property
    def inertia(self) -> Array:
        """About the centre of mass, along its own axes, kg·m²."""
        return np.array(self._rigid.inertia)
