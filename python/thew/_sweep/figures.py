"""Turns what a trial returns into named figures, and those into JSON and back."""

import dataclasses
import json
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

from thew._base.checks import Json
from thew._sim.run import Run
from thew._sweep.points import plain

Measure: TypeAlias = Callable[[Run], object]


def summary(run: Run) -> Json:
    """The standard figures, under each character's name if there are several."""
    characters = {}
    for name in run:
        events = [event for event in run.events if event.character == name]
        falls = [event.time for event in events if event.kind == "fall"]
        track = run[name]
        present = ~np.isnan(track.com[:, 0])
        if not present.any():
            continue
        x, y, z = track.com[present][-1]
        characters[name] = {
            "fell": bool(falls) or track.fallen.any(),
            "fall_time": falls[0] if falls else np.nan,
            "steps": sum(event.kind == "step" for event in events),
            "final_x": x,
            "final_y": y,
            "final_z": z,
            "effort": np.mean(track.activation[present] ** 2),
        }
    return characters.popitem()[1] if len(characters) == 1 else characters


def _fields(value: Any) -> Mapping[Any, object] | None:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    return value if isinstance(value, Mapping) else None


def _encoded(value: object, name: str) -> object:
    value = plain(value)
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, list | tuple):
        return [_encoded(item, name) for item in value]
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        return {"array": value.tolist()}
    raise TypeError(
        f"the figure {name!r} is a {type(value).__name__}, which a table cannot store; "
        "return numbers, text, arrays or a Run, alone or in a dict"
    )


def _flatten(value: object, path: tuple[str, ...], figures: Json) -> None:
    if (fields := _fields(value)) is not None:
        for key, item in fields.items():
            _flatten(item, (*path, str(key)), figures)
    elif path or value is not None:
        name = ".".join(path) or "value"
        if name in figures:
            raise ValueError(f"two figures are both named {name!r}")
        figures[name] = _encoded(value, name)


def encode(result: object, measure: Measure | None) -> str:
    """The figures of a trial's result, as JSON."""
    fields = {"": result} if isinstance(result, Run) else _fields(result) or {}
    runs = [key for key, item in fields.items() if isinstance(item, Run)]
    if measure is not None and not runs:
        raise TypeError(f"measure needs a Run, but the trial returned a {type(result).__name__}")
    figures: Json = {}
    if not runs:
        _flatten(result, (), figures)
        return json.dumps(figures)
    own: Json = {}
    for key, item in fields.items():
        if isinstance(item, Run):
            measured: Json = {}
            _flatten((measure or summary)(item), (str(key),) if len(runs) > 1 else (), measured)
            figures |= measured
        else:
            _flatten(item, (str(key),), own)
        figures |= own  # The trial's own figure takes the place of a measured one.
    return json.dumps(figures)


def _decoded(value: Any) -> object:
    if isinstance(value, dict):
        return np.array(value["array"])
    return tuple(map(_decoded, value)) if isinstance(value, list) else value


def decode(text: str) -> Json:
    return {name: _decoded(value) for name, value in json.loads(text).items()}
