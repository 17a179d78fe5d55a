"""Changes a scenario's content at dotted paths, such as `characters.ada.build.mass`."""

import copy
import dataclasses
import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

from thew._base.checks import Json, about, choose, fold
from thew._base.host import file_reader
from thew._model.armour import Armour
from thew._model.intent_kinds import KINDS
from thew._model.parameters import PARAMETERS
from thew._model.presets import WINGED, Build, Controller, Preset, Surface
from thew._model.scene_file import read_scene, required
from thew._model.weapon import Weapon
from thew._sim.scenario import Scenario

Route: TypeAlias = tuple[str | int, ...]

_PRESETS: dict[object, type[Preset]] = {
    "build": Build,
    "controller": Controller,
    "ground": Surface,
    "weapon": Weapon,
    "shield": Weapon,
    "armour": Armour,
}
_ARRAYS = ("characters", "terrain", "props", "joints", "intents", "pushes", "injuries")
_VECTOR = dict.fromkeys(range(3))
_PROP = dict.fromkeys(["mass", "radius", "length", "facing", "damping", "spin_damping"]) | {
    "gravity_scale": None,
    **dict.fromkeys(["position", "size", "velocity", "spin"], _VECTOR),
}
_ANCHORS = ("anchor", "second_anchor")
_JOINT = dict.fromkeys(["length", "stiffness", "damping", "max_force"]) | dict.fromkeys(
    _ANCHORS, _VECTOR
)


def _fields(kind: str) -> Json:
    return dict.fromkeys(PARAMETERS[kind])


def _intent(entry: Json) -> Json:
    fields = dataclasses.fields(KINDS[choose(entry["kind"], KINDS, "intent")])
    shape: Json = dict.fromkeys(["character", "at", "until", *(field.name for field in fields)])
    if not isinstance(entry.get("target", ""), str):
        shape["target"] = _VECTOR
    return shape


def _piece(entry: Json) -> Json:
    """Its numbers and vectors."""
    return {
        key: _VECTOR if isinstance(value, tuple) else None
        for key, value in entry.items()
        if key not in ("kind", "surface", "heights", "vertices", "triangles")
    }


def _shape(content: Json) -> Json:
    """Every key that the content could hold. A leaf is None."""
    character = {
        "build": {
            **_fields("build"),
            "joints": dict.fromkeys(WINGED.joint_names, _fields("joint")),
            "muscles": dict.fromkeys(WINGED.muscle_names, _fields("muscle")),
        },
        "controller": _fields("controller"),
        "pose": dict.fromkeys(WINGED.joint_names),
        **dict.fromkeys(["position", "velocity"], _VECTOR),
        **dict.fromkeys(["facing", "fatigue", "hand"]),
        **dict.fromkeys(["weapon", "shield"], _fields("weapon")),
        "armour": _fields("armour"),
    }
    push = {
        **dict.fromkeys(["character", "at", "segment", "duration"]),
        **dict.fromkeys(["force", "point"], _VECTOR),
    }
    injury = dict.fromkeys(["character", "at", "segment", "severity"])
    return {
        "duration": None,
        "rate": None,
        "scene": {"ground": _fields("surface"), **_fields("scene"), "wind": _VECTOR},
        "terrain": dict(enumerate(map(_piece, content["terrain"]))),
        "props": dict.fromkeys(range(len(content["props"])), _PROP),
        "joints": dict.fromkeys(range(len(content["joints"])), _JOINT),
        "injuries": dict.fromkeys(range(len(content["injuries"])), injury),
        "characters": dict.fromkeys(range(len(content["characters"])), character),
        "intents": dict(enumerate(map(_intent, content["intents"]))),
        "pushes": dict.fromkeys(range(len(content["pushes"])), push),
    }


def _route(content: Json, path: str) -> Route:
    words = path.split(".")
    if [fold(word) for word in words] == ["scene", "seed"]:
        raise ValueError("give a count or a list as seeds")
    route: list[str | int] = []
    shape: Any = _shape(content)
    while words:
        if shape is None:
            raise ValueError(f"{route[-1]} has no parts")
        keys = {str(key): key for key in shape}
        what = "key"
        if shape is _VECTOR:
            keys, what = {**dict(zip("xyz", shape, strict=True)), **keys}, "component"
        elif route in (["characters"], ["props"], ["joints"]):
            names = {entry["name"]: i for i, entry in enumerate(content[str(route[0])])}
            keys = {**names, **{k: i for k, i in keys.items() if k not in names}}
            what = str(route[0]).removesuffix("s")
            for end in range(len(words), 1, -1):  # A name may hold dots.
                if fold(name := ".".join(words[:end])) in map(fold, names):
                    words[:end] = [name]
                    break
        elif len(route) == 1 and route[0] in _ARRAYS:
            what = f"index of {route[0]}"
        route.append(keys[choose(words.pop(0), keys, what)])
        shape = shape[route[-1]]
    is_whole = shape is None or shape is _VECTOR or route[-1] in [*_PRESETS, "pose"]
    if not is_whole:
        raise ValueError(f"that is a table; name a part, such as {path}.{next(iter(shape), 0)}")
    return tuple(route)


def check_paths(content: Json, paths: Iterable[str]) -> None:
    taken: dict[Route, str] = {}
    for path in paths:
        with about(path):
            if (other := taken.setdefault(_route(content, path), path)) != path:
                raise ValueError(f"it is the same as {other}")


def self_contained(content: Json, parameters: Json) -> Json:
    """The parameters with every preset read, so that they need no file."""
    result = dict(parameters)
    for path, value in parameters.items():
        if fold(path.rpartition(".")[2]) in _PRESETS:
            with about(path):
                result[path] = _PRESETS[_route(content, path)[-1]]._read(value, file_reader())
    return result


def varied(content: Json, parameters: Json, seed: int) -> Scenario:
    """A whole is set before its parts, so `build` and `build.mass` can both be given."""
    changes = {_route(content, path): value for path, value in parameters.items()}
    content = copy.deepcopy(content)
    content["scene"]["seed"] = seed
    for route in sorted(changes, key=lambda route: (route[0] == "joints", len(route))):
        if route[0] == "joints" and len(route) == 4:
            _spell_out_anchor(content, *route[1:3])
        _set(content, route, copy.deepcopy(changes[route]))
    return Scenario._from_content(content)


def _spell_out_anchor(content: Json, index: Any, key: Any) -> None:
    """One that the file leaves out is at its prop's origin, wherever that now is."""
    if key not in (joint := content["joints"][index]):
        props = read_scene({**content, "joints": []}, Path())._things
        end = required(joint, "first" if key == _ANCHORS[0] else "second")
        joint[key] = props[choose(end, props, "prop")].fields["position"]


def _set(owner: Any, route: Route, value: object) -> None:
    for key, following in itertools.pairwise(route):
        if key in _PRESETS and not isinstance(owner[key], dict):
            if not isinstance(owner[key], Preset):
                raise ValueError(f"the character needs exactly one {key} for it to be varied")
            owner[key] = {"preset": owner[key]}
        elif isinstance(following, int) and key not in _ARRAYS:
            # A prop's position with no height stands it on the floor.
            owner[key] = [*owner.get(key, [0.0] * (2 if key == "position" else 3))]
            owner[key] += [0.0] * (following + 1 - len(owner[key]))
        owner = owner[key] if isinstance(key, int) else owner.setdefault(key, {})
    owner[route[-1]] = value
