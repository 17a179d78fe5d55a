"""The stored tables of a finished suit: its pieces, and their condition."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from thew._checks import (
    Array,
    Json,
    about,
    checked_name,
    choose,
    number,
    rows,
    table,
    vector,
    whole,
    within,
)
from thew._native import core
from thew._parts import material_of
from thew._pattern import MOST_PLATES, listed
from thew._presets import HUMAN, Build

_NUMBERS = ("thickness", "ratio", "lift", "gap")
_PIECE = (
    *("name", "segment", "anchor", "on", "material", "straps", "mail", "follows"),
    *("pivot", "axis", "facets", *_NUMBERS),
)
_CONDITION = ("straps", "crack", "holes", "buckled")
_MOST_FACETS = 1024


def _complete(value: object, keys: tuple[str, ...]) -> Json:
    given = table(value, keys, "key")
    if missing := [key for key in keys if key not in given]:
        raise ValueError(f"{missing[0]} is missing")
    return given


def _checked_piece(entry: object, earlier: list[str]) -> Json:
    piece = _complete(entry, _PIECE)
    piece["name"] = checked_name(piece["name"], "plate")
    if piece["name"] in [*earlier, *HUMAN.segment_names]:
        raise ValueError(f"the name {piece['name']!r} is taken")
    for key, names in [("on", earlier), ("follows", HUMAN.joint_names)]:
        piece[key] = "" if piece[key] == "" else choose(piece[key], names, key)
    piece |= {key: choose(piece[key], HUMAN.segment_names, key) for key in ("segment", "anchor")}
    piece |= {key: number(piece[key], key) for key in _NUMBERS}
    piece["axis"] = list(vector(piece["axis"], "axis", [0, 3]))
    piece["pivot"] = list(vector(piece["pivot"], "pivot", [len(piece["axis"])]))
    piece["material"] = material_of(piece["material"], Path())
    piece["straps"] = whole(piece["straps"], "straps", 1, 16)
    piece["mail"] = bool(piece["mail"])
    piece["facets"] = list(map(list, rows(piece["facets"], "facets", 12)))
    if len(piece["facets"]) > _MOST_FACETS:
        raise ValueError(f"a plate has at most {_MOST_FACETS} facets")
    return piece


def checked_fit(value: object) -> Json:
    if value == {}:
        return {}
    keys = "build", "mail", "pieces"
    made = _complete({"pieces": [], **table(value, keys, "key")}, keys)
    if len(entries := listed(made["pieces"], "pieces")) > 2 * MOST_PLATES:
        raise ValueError(f"a suit has at most {2 * MOST_PLATES} pieces")
    pieces: list[Json] = []
    for i, entry in enumerate(entries):
        with about(f"piece {i + 1}"):
            pieces.append(_checked_piece(entry, [piece["name"] for piece in pieces]))
    areas = table(made["mail"], HUMAN.segment_names, "segment")
    return {
        "pieces": pieces,
        "mail": {name: number(area, name) for name, area in areas.items()},
        "build": Build._from_json(_complete(made["build"], ("label", "values")))._to_json(),
    }


def _sound(piece: Json) -> Json:
    dents = [0.0] * len(piece["facets"])
    return {"straps": piece["straps"], "crack": 0.0, "holes": 0, "buckled": False, "dents": dents}


def checked_condition(value: object, made: Json) -> Json:
    """Plates that are sound are left out."""
    if not made and value != {}:
        raise ValueError("only a suit has one; give fitted_to")
    pieces = {piece["name"]: piece for piece in made.get("pieces", [])}
    condition = {}
    for name, entry in table(value, pieces, "plate").items():
        with about(name):
            sound = _sound(pieces[name])
            given = {**sound, **table(entry, sound, "key")}
            checked: Json = {
                "straps": whole(given["straps"], "straps", 0, sound["straps"]),
                "crack": within(given["crack"], "crack", 0, 1),
                "holes": whole(given["holes"], "holes", 0, 10**9),
                "buckled": bool(given["buckled"]),
                "dents": list(vector(given["dents"], "dents", [len(sound["dents"])])),
            }
            if not all(0 <= dent <= core.DEEPEST_DENT for dent in checked["dents"]):
                raise ValueError(f"dents must be from 0 to {core.DEEPEST_DENT} m deep")
        if checked != sound:
            condition[name] = checked
    return condition


def condition_arrays(condition: Mapping[str, Json], pieces: list[Json]) -> tuple[Array, Array]:
    """As the channels `plate_condition` and `dents` have it."""
    entries = [condition.get(piece["name"]) or _sound(piece) for piece in pieces]
    states = np.array([[entry[key] for key in _CONDITION] for entry in entries], float)
    return states.reshape(-1, 4), np.array([d for entry in entries for d in entry["dents"]], float)


def condition_table(states: Array, dents: Array, pieces: list[Json]) -> Json:
    """The reverse, with every plate."""
    ends = np.cumsum([len(piece["facets"]) for piece in pieces])
    return {
        piece["name"]: {
            "straps": int(straps),
            "crack": float(crack),
            "holes": int(holes),
            "buckled": bool(buckled),
            "dents": dents[end - len(piece["facets"]) : end].tolist(),
        }
        for piece, (straps, crack, holes, buckled), end in zip(pieces, states, ends, strict=True)
    }
