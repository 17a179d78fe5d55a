"""The named numbers that the core declares, with their defaults, units and ranges."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from thew._checks import number, table, within
from thew._native import core

#: What people type by mistake, the likeliest first.
_OTHER_UNITS = {
    "m": {"centimetres": 0.01, "millimetres": 0.001},
    "kg": {"grams": 0.001},
    "rad": {"degrees": math.pi / 180},
    "rad/s": {"degrees a second": math.pi / 180},
}


@dataclass(frozen=True)
class Parameter:
    """One field of a preset. A value from `lowest` to `highest` is accepted."""

    name: str
    default: float
    unit: str
    lowest: float
    highest: float
    help: str


PARAMETERS = {
    kind: {row[0]: Parameter(*row) for row in rows} for kind, rows in core.PARAMETERS.items()
}


def defaults(kind: str) -> dict[str, float]:
    return {name: parameter.default for name, parameter in PARAMETERS[kind].items()}


def _hint(parameter: Parameter, value: float) -> str:
    for unit, size in _OTHER_UNITS.get(parameter.unit, {}).items():
        if abs(value) > 1 and parameter.lowest <= value * size <= parameter.highest:
            return f"; if that is in {unit}, write {value * size:.4g}"
    return ""


def checked(kind: str, values: Mapping[str, object]) -> dict[str, float]:
    """These values of a kind's parameters, as floats in range."""
    result = {}
    for name, given in table(values, PARAMETERS[kind], f"{kind} field").items():
        parameter, value = PARAMETERS[kind][name], number(given, name)
        try:
            result[name] = within(value, name, parameter.lowest, parameter.highest, parameter.unit)
        except ValueError as error:
            raise ValueError(f"{error}{_hint(parameter, value)}") from None
    return result
