"""Checks the tables of an armour pattern. `docs/armour.md` gives the format."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from thew._channels import EQUIPMENT
from thew._checks import (
    Json,
    about,
    checked_name,
    choose,
    flag,
    fold,
    is_listed,
    table,
    vector,
    whole,
    within,
)
from thew._parts import material_of
from thew._presets import HUMAN, WINGED

MOST_PLATES = 200
ARM_ANGLES = ("arm_plane", "arm_raise", "arm_turn")

_MOST_ROWS = 12
_MOST_STAVES = 32
_TAKEN = [*WINGED.segment_names, *EQUIPMENT]


def unsided(name: str) -> str:
    return name[:-2] if name.endswith(("_l", "_r")) else name


#: A name with no side means both.
SEGMENTS = list(dict.fromkeys([*map(unsided, HUMAN.segment_names), *HUMAN.segment_names]))
JOINTS = list(dict.fromkeys(map(unsided, HUMAN.joint_names)))
#: Wings carry no plates, but plates are cut back for them.
_MOVING_JOINTS = list(dict.fromkeys(map(unsided, WINGED.joint_names)))

_COMMON = {
    "thickness": 0.0015,
    "material": "steel",
    "straps": 2,
    "anchor": "",
    "cut": "both",
    "staves": 4,
    "follows": "",
    "ratio": 1.0,
    "hangs": False,
    "mail": False,
}
_SHAPES: dict[str, Json] = {
    "shell": {"flare": [], "swell": [], "around": [], "along": "z", "domed": False, "cap": False},
    "globe": {"size": 1.4, "layer": 0, "band": (-1.4, 1.4), "bands": 4},
}


def sides_of(segment: str) -> list[str]:
    """The endings of the segments that a name means."""
    if segment in HUMAN.segment_names:
        return [segment.removeprefix(unsided(segment))]
    return ["_l", "_r"]


def listed(value: object, field: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise TypeError(f"{field} must be a list, not {value!r}")
    return list(value)


def _check_shell(plate: Json) -> None:
    rows = [within(row, "rows", -1, 2) for row in listed(plate.get("rows"), "rows")]
    if not 2 <= len(rows) <= _MOST_ROWS or rows != sorted(set(rows)):
        raise ValueError(f"rows must be 2 to {_MOST_ROWS} rising numbers")
    plate["rows"] = rows
    for key in ("flare", "swell"):
        sizes = vector(plate[key] or [0] * len(rows), key, [len(rows)])
        plate[key] = [within(size, key, 0, 0.3, "m") for size in sizes]
    plate["around"] = [choose(n, SEGMENTS, "segment") for n in listed(plate["around"], "around")]
    plate["along"] = choose(plate["along"], ["x", "y", "z"], "along")


def _check_globe(plate: Json) -> None:
    plate["size"] = within(plate["size"], "size", 1, 4)
    plate["layer"] = whole(plate["layer"], "layer", 0, 12)
    plate["band"] = [
        within(a, "band", -1.5, 1.5, "rad") for a in vector(plate["band"], "band", [2])
    ]
    if plate["band"][1] <= plate["band"][0]:
        raise ValueError("band must rise, from the inner side to the outer")
    plate["bands"] = whole(plate["bands"], "bands", 1, _MOST_STAVES)


def _checked_plate(entry: object, earlier: list[Json], folder: Path) -> Json:
    keys = ["name", "on", "shape", "arc", "rows", *_COMMON, *_SHAPES["shell"], *_SHAPES["globe"]]
    given = table(entry, keys, "key")
    shape = choose(given.get("shape", "shell"), _SHAPES, "shape")
    plate = {**_COMMON, **_SHAPES[shape], **given, "shape": shape}
    for key in ("name", "on", "arc"):
        if key not in plate:
            raise ValueError(f"{key} is missing")
    own = {"name", "on", "shape", "arc", *_COMMON, *_SHAPES[shape], *["rows"] * (shape == "shell")}
    if strays := plate.keys() - own:
        raise ValueError(f"a {shape} has no {min(strays)}")

    names = [each["name"] for each in earlier]
    plate["name"] = checked_name(plate["name"], "plate")
    if unsided(fold(plate["name"])) in (unsided(fold(name)) for name in [*_TAKEN, *names]):
        raise ValueError("its name is already that of a segment, a weapon or another plate")
    plate["on"] = choose(plate["on"], [*SEGMENTS, *names], "segment or earlier plate")
    plate["anchor"] = plate["anchor"] and choose(plate["anchor"], SEGMENTS, "anchor")
    plate["follows"] = plate["follows"] and choose(plate["follows"], JOINTS, "joint")
    plate["cut"] = choose(plate["cut"], ["both", "start", "end", "none"], "cut")
    plate["thickness"] = within(plate["thickness"], "thickness", 0.0003, 0.01, "m")
    plate["material"] = material_of(plate["material"], folder)
    plate["straps"] = whole(plate["straps"], "straps", 1, 16)
    plate["staves"] = whole(plate["staves"], "staves", 1, _MOST_STAVES)
    plate["ratio"] = within(plate["ratio"], "ratio", -2, 2)
    plate["arc"] = [within(a, "arc", -7, 7, "rad") for a in vector(plate["arc"], "arc", [2])]
    sweep = plate["arc"][1] - plate["arc"][0]
    if not 0 < sweep < math.tau or sweep / plate["staves"] > math.pi / 2:
        raise ValueError(
            "arc must rise by less than a turn, and by at most 1.57 rad for each stave"
        )
    for key in plate.keys() & {"hangs", "mail", "domed", "cap"}:
        plate[key] = flag(plate[key], key)
    (_check_shell if shape == "shell" else _check_globe)(plate)
    return plate


def _checked_motion(entry: object, earlier: list[Json], folder: Path) -> Json:
    spans = table(entry, [*_MOVING_JOINTS, *ARM_ANGLES], "joint")
    for joint, span in spans.items():
        ends = span if is_listed(span) else [span, span]
        spans[joint] = [within(end, joint, -3.2, 3.2, "rad") for end in vector(ends, joint, [2])]
    if sum(first != last for first, last in spans.values()) > 3:
        raise ValueError("at most three joints can move in one motion")
    return spans


def _each(
    check: Callable[[object, list[Json], Path], Json], what: str, entries: object, folder: Path
) -> list[Json]:
    result: list[Json] = []
    if len(given := listed(entries, f"{what}s")) > MOST_PLATES:
        raise ValueError(f"a pattern has at most {MOST_PLATES} {what}s, not {len(given)}")
    for i, entry in enumerate(given):
        name = entry.get("name") if isinstance(entry, dict) else None
        with about(f"{what} {name!r}" if name else f"{what} {i + 1}"):
            result.append(check(entry, result, folder))
    return result


def checked_plates(entries: object, folder: Path) -> list[Json]:
    return _each(_checked_plate, "plate", entries, folder)


def checked_motions(entries: object, folder: Path) -> list[Json]:
    return _each(_checked_motion, "motion", entries, folder)


def checked_mail(names: Iterable[object]) -> list[str]:
    return list(dict.fromkeys(choose(name, SEGMENTS, "segment") for name in names))
