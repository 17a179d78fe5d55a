"""Weapons and shields, built from their parts."""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from thew._checks import Array, Json, choose, table
from thew._native import core
from thew._parameters import PARAMETERS
from thew._parts import NO_TURN, checked_parts, native_piece
from thew._presets import Preset, Source
from thew._toml import toml_lines, toml_value

_HOLDS = ["hilt", "boss", "straps"]


@lru_cache(maxsize=256)
def _natives(encoded: str) -> tuple[core.Rigid, core.Hilt]:
    values = json.loads(encoded)
    pieces, hold = list(map(native_piece, values.pop("parts"))), values.pop("hold")
    rigid = core.Rigid(
        0,
        pieces,
        "",
        values["mass"],
        (0, 0, 0),
        NO_TURN,
        (0, 0, 1),
        [False] * 3,
        "weapons",
        [],
        False,
    )
    return rigid, core.Hilt(_HOLDS.index(hold), values, rigid)


class Weapon(Preset):
    """A weapon or a shield: `Weapon("longsword", mass=2.5)`.

    Its mass, balance and inertia follow from its `parts`. `hold` is "hilt" for a weapon, and "boss"
    or "straps" for a shield. `docs/combat.md` gives the format.
    """

    _kind = "weapon"
    _folder = "weapons"
    _tables = ("hold", "parts")

    def __init__(self, preset: "Source | Weapon" = "longsword", **overrides: Any) -> None:
        super().__init__(preset, overrides)

    @classmethod
    def _merged(cls, values: Json, overrides: Mapping[str, object], folder: Path = Path()) -> Json:
        fields = table(overrides, [*PARAMETERS["weapon"], *cls._tables], "weapon field")
        hold = choose(fields.pop("hold", values["hold"] or "hilt"), _HOLDS, "hold")
        parts = values["parts"]
        if "parts" in fields or not parts:
            parts = checked_parts(fields.pop("parts", None), "steel", folder)
        merged = {**super()._merged(values, fields), "hold": hold, "parts": parts}
        _natives(json.dumps(merged))  # Only making it shows whether the fields agree.
        return merged

    def _native(self) -> tuple[core.Rigid, core.Hilt]:
        return _natives(json.dumps(self._values))

    def _table_lines(self) -> list[str]:
        return [f"hold = {toml_value(self.hold)}", *toml_lines("parts", self._values["parts"])]

    @property
    def hold(self) -> str:
        return str(self._values["hold"])

    @property
    def parts(self) -> list[dict[str, Any]]:
        """A copy of their tables, to change and give back as `parts`."""
        parts: list[Json] = json.loads(json.dumps(self._values["parts"]))
        return parts

    @property
    def mass(self) -> float:
        """kg."""
        return self._native()[0].mass

    @property
    def length(self) -> float:
        """From end to end, m. A shield's is its depth."""
        rigid = self._native()[0]
        return rigid.extent((1, 0, 0)) + rigid.extent((-1, 0, 0))

    @property
    def reach(self) -> float:
        """From the first hand to the point, m."""
        return self._native()[0].extent((1, 0, 0))

    @property
    def balance(self) -> float:
        """From the first hand to the centre of mass, m."""
        return float(self._native()[0].com[0])

    @property
    def inertia(self) -> Array:
        """About the centre of mass, along its own axes, kg·m²."""
        return np.array(self._native()[0].inertia)
