"""The convex shapes that props and weapons are made of, as tables of plain values."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from thew._checks import (
    Json,
    about,
    checked_text,
    choose,
    is_listed,
    number,
    positive,
    rows,
    table,
    vector,
)
from thew._native import core
from thew._presets import Material

#: For each shape, the fields that it needs, and then those that it may have.
SHAPES = {
    "sphere": (["radius"], []),
    "box": (["size"], []),
    "capsule": (["radius", "length"], ["axis"]),
    "cylinder": (["radius", "length"], ["axis"]),
    "convex": (["vertices"], []),
    "blade": (["length", "width", "thickness"], ["start"]),
}
SHAPE_KEYS = list(dict.fromkeys(key for keys in SHAPES.values() for key in keys[0] + keys[1]))
_COMMON_KEYS = ["name", "shape", "material", "position", "orientation"]

NO_TURN = (1.0, 0.0, 0.0, 0.0)
_AXES = {"x": (1.0, 0.0, 0.0), "y": (0.0, 1.0, 0.0), "z": (0.0, 0.0, 1.0)}
_SMALLEST = 2e-4
_LARGEST = 1e3
_MOST_PARTS = 256
_MOST_VERTICES = 10_000


def _size(value: object, field: str) -> float:
    if not _SMALLEST <= (size := positive(value, field)) <= _LARGEST:
        raise ValueError(f"{field} is in metres, from {_SMALLEST:g} to {_LARGEST:g}, not {size:g}")
    return size


def _tapered(value: Any, field: str) -> list[float]:
    """At the base, then near the point."""
    pair = vector(value, field, [2]) if is_listed(value) else [value] * 2
    return [_size(each, field) for each in pair]


def direction(value: object, field: str) -> list[float]:
    """A unit vector, from a vector or the name of an axis."""
    if isinstance(value, str):
        return list(_AXES[choose(value, _AXES, field)])
    return _unit(vector(value, field), field)


def quaternion(value: object) -> list[float]:
    return _unit(vector(value, "orientation, a quaternion w, x, y, z,", [4]), "orientation")


def _unit(values: Sequence[float], field: str) -> list[float]:
    if not 1e-9 < (size := math.hypot(*values)) < math.inf:
        raise ValueError(f"{field} cannot be all zeros")
    # One that has been stored is left as it is, to the last bit.
    return list(values) if abs(size - 1) < 1e-12 else [value / size for value in values]


def _vertices(value: Any, field: str) -> list[list[float]]:
    points = np.array(rows(value, field, 3), dtype=np.float64)
    if not 4 <= len(points) <= _MOST_VERTICES or np.abs(points).max() > _LARGEST:
        raise ValueError(f"{field} must be 4 to {_MOST_VERTICES} points within {_LARGEST:g} m")
    if np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[-1] < _SMALLEST:
        raise ValueError(f"{field} must enclose a volume, but lie in one plane")
    listed: list[list[float]] = points.tolist()
    return listed


_READERS: dict[str, Any] = {
    "radius": _size,
    "length": _size,
    "size": lambda value, field: [_size(side, field) for side in vector(value, field)],
    "axis": direction,
    "vertices": _vertices,
    "width": _tapered,
    "thickness": _tapered,
    "start": number,
}


def material_of(value: object, folder: Path) -> Json:
    """All the numbers of a material, from its name, its file, a table or itself."""
    with about("material"):
        return Material._given(value, folder)._numbers()


def checked_part(entry: object, material: object, folder: Path) -> Json:
    """A part with every field given. It is itself a valid entry."""
    given = table(entry, [*_COMMON_KEYS, *SHAPE_KEYS], "key")
    if "shape" not in given:
        raise ValueError(f"shape is missing; choose from {', '.join(SHAPES)}")
    shape = choose(given["shape"], SHAPES, "shape")
    needed, optional = SHAPES[shape]
    for key in SHAPE_KEYS:
        if key in needed and key not in given:
            raise ValueError(f"a {shape} needs {' and '.join(needed)}")
        if key in given and key not in needed + optional:
            raise ValueError(f"a {shape} has no {key}; it takes {', '.join(needed + optional)}")
    if not isinstance(name := given.get("name", shape), str):
        raise TypeError(f"a part's name must be text, not {name!r}")
    part = {
        "name": checked_text(name.strip(), "a part's name"),
        "shape": shape,
        "material": material_of(given.get("material", material), folder),
        "position": list(vector(given.get("position", (0, 0, 0)), "position")),
        "orientation": quaternion(given.get("orientation", NO_TURN)),
        **{key: _READERS[key](given[key], key) for key in SHAPE_KEYS if key in given},
    }
    if max(map(abs, [*part["position"], part.get("start", 0)])) > _LARGEST:
        raise ValueError(f"a part must lie within {_LARGEST:g} m of its prop's origin")
    if shape == "capsule" and part["length"] <= 2 * part["radius"]:
        raise ValueError("a capsule's length is from end to end, and must be over twice its radius")
    return part


def checked_parts(entries: object, material: object, folder: Path) -> list[Json]:
    if not isinstance(entries, list | tuple) or not 0 < len(entries) <= _MOST_PARTS:
        raise ValueError(f"parts must be a list of 1 to {_MOST_PARTS} tables, such as [[parts]]")
    parts = []
    for i, entry in enumerate(entries, 1):
        with about(f"part {i}"):
            parts.append(checked_part(entry, material, folder))
    return parts


def _blade_vertices(part: Json) -> list[tuple[float, float, float]]:
    """A diamond in section, along x, with its edges towards ±z."""
    start, length = part.get("start", 0.0), part["length"]
    shoulder = length - min(2 * part["width"][1], length / 2)
    corners = [(start + length, 0.0, 0.0)]
    for x, width, thickness in zip([0, shoulder], part["width"], part["thickness"], strict=True):
        for sign in (-0.5, 0.5):
            corners += [(start + x, sign * thickness, 0.0), (start + x, 0.0, sign * width)]
    return corners


def _turned(part: Json) -> list[float]:
    """Its orientation, after a turn that takes z to its axis."""
    x, y, z = part.get("axis", _AXES["z"])
    a, b, c = (1 + z, -y, x) if z > -1 + 1e-9 else (1.0, 0.0, 0.0)
    w, i, j, k = part["orientation"]
    return [
        w * a - i * b - j * c,
        w * b + i * a - k * c,
        w * c + j * a + k * b,
        k * a + i * c - j * b,
    ]


def native_piece(part: Json) -> core.Piece:
    shape, radius = part["shape"], part.get("radius", 0.0)
    size = [radius, part.get("length", 0.0) / 2 - (radius if shape == "capsule" else 0), 0.0]
    return core.Piece(
        min(list(SHAPES).index(shape), list(SHAPES).index("convex")),
        np.divide(part["size"], 2) if shape == "box" else size,
        _blade_vertices(part) if shape == "blade" else part.get("vertices", []),
        part["position"],
        _turned(part),
        part["material"],
        shape == "blade",
    )
