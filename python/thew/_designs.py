"""Descriptions of props, attached models and joints. Each one's `fields` are plain values."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

import numpy as np

from thew._checks import (
    Json,
    about,
    checked_text,
    choose,
    flag,
    fold,
    positive,
    radians,
    table,
    unreserved_name,
    vector,
    within,
)
from thew._mjcf import check_attachable
from thew._native import TICKS_PER_SECOND, core
from thew._parts import (
    NO_TURN,
    SHAPE_KEYS,
    checked_part,
    checked_parts,
    direction,
    native_piece,
    quaternion,
)
from thew._weapon import Weapon

if TYPE_CHECKING:
    from thew._scene import Scene

MOTIONS = ["dynamic", "static", "kinematic", "trigger", "attached"]
JOINT_KINDS = ["rod", "rope", "spring", "ball", "hinge", "fixed"]

_PLACE_KEYS = ["position", "facing", "orientation"]
_MOVING: Json = {"velocity": [0.0] * 3, "spin": [0.0] * 3}
_DYNAMIC: Json = {"damping": 0.0, "spin_damping": 0.0, "gravity_scale": 1.0, "lock_rotation": ""}
_TRIGGER: Json = {"suppresses": False}
_FORM_KEYS = ["shape", *SHAPE_KEYS, "parts", "weapon", "material", "mass"]
PROP_KEYS = [*_FORM_KEYS, *_PLACE_KEYS, "motion", *_MOVING, *_DYNAMIC, "layer", "ignores"]
PROP_KEYS += _TRIGGER
JOINT_KEYS = ["kind", "first", "second", "anchor", "second_anchor", "axis", "length"]
JOINT_KEYS += ["stiffness", "damping", "max_force"]

_FURTHEST = 1e4
_FASTEST = 1000.0
_STEP = 1 / (2 * TICKS_PER_SECOND)


def _bounded(value: object, field: str, most: float, sizes: tuple[int, ...] = (3,)) -> list[float]:
    if math.hypot(*(values := vector(value, field, sizes))) > most:
        raise ValueError(f"{field} must be at most {most:g} in size")
    return list(values)


def _orientation(given: Json) -> list[float]:
    if "facing" in given and "orientation" in given:
        raise ValueError("give facing or orientation, not both")
    facing = radians(given.get("facing", 0), "facing")
    return quaternion(given.get("orientation", (math.cos(facing / 2), 0, 0, math.sin(facing / 2))))


def _form(given: Json, folder: Path) -> Json:
    """Its `parts` and `mass`, or its `weapon`."""
    forms = [key for key in ("shape", "parts", "weapon") if key in given]
    if len(forms) != 1:
        raise ValueError("give one of shape, parts and weapon")
    material, own = given.get("material", "wood"), {k: given[k] for k in SHAPE_KEYS if k in given}
    if "shape" in given:
        parts = [checked_part({"shape": given["shape"], **own}, material, folder)]
    elif stray := [*own, *(k for k in ("material", "mass") if k in given and "weapon" in given)]:
        raise ValueError(f"{stray[0]} belongs inside its {forms[0]}")
    elif "parts" in given:
        parts = checked_parts(given["parts"], material, folder)
    else:
        return {"weapon": Weapon._given(given["weapon"], folder)._values}
    return {"parts": parts} | ({"mass": positive(given["mass"], "mass")} if "mass" in given else {})


def _behaviour(given: Json, motion: str) -> Json:
    kinds = {"dynamic": _MOVING | _DYNAMIC, "kinematic": _MOVING, "trigger": _TRIGGER}
    allowed = kinds.get(motion, {})
    for key in given.keys() & (_MOVING | _DYNAMIC | _TRIGGER).keys() - allowed.keys():
        raise ValueError(f"a {motion} prop has no {key}")
    fields = {key: given.get(key, default) for key, default in allowed.items()}
    for key in fields.keys() & _MOVING.keys():
        fields[key] = _bounded(fields[key], key, _FASTEST)
    if motion == "trigger":
        fields["suppresses"] = flag(fields["suppresses"], "suppresses")
    if motion == "dynamic":
        for key in ("damping", "spin_damping"):
            fields[key] = within(fields[key], key, 0, 1000)
        fields["gravity_scale"] = within(fields["gravity_scale"], "gravity_scale", -10, 10)
        locked = fields["lock_rotation"]
        axes = "xyz" * locked if isinstance(locked, bool) else locked
        if not isinstance(axes, str) or set(fold(axes)) - set("xyz"):
            raise ValueError(f'lock_rotation must be true, false or axes like "xy", not {locked!r}')
        fields["lock_rotation"] = "".join(sorted(set(fold(axes))))
    return fields


def _layers(given: Json) -> Json:
    ignores = given.get("ignores", [])
    listed = [ignores] if isinstance(ignores, str) else ignores
    layer = given.get("layer", "weapons" if "weapon" in given else "props")
    if not isinstance(listed, list | tuple | set) or not all(
        isinstance(name, str) for name in [layer, *listed]
    ):
        raise TypeError("layer must be a name, and ignores a list of names")
    for name in [layer, *listed]:
        checked_text(name, "a layer's name")
    if fold(layer) in ("terrain", "characters"):
        raise ValueError(f"a prop cannot be in the layer {layer!r}")
    return {"layer": fold(layer), "ignores": sorted(set(map(fold, listed)))}


@lru_cache(maxsize=1024)
def _rigid(encoded: str) -> core.Rigid:
    fields = {**_DYNAMIC, "layer": "", "ignores": [], **json.loads(encoded)}
    form = fields.get("weapon", fields)
    return core.Rigid(
        MOTIONS.index(fields["motion"]),
        list(map(native_piece, form.get("parts", []))),
        fields.get("mjcf", ""),
        form.get("mass", 0.0),
        fields["position"],
        fields["orientation"],
        [fields[key] for key in ("damping", "spin_damping", "gravity_scale")],
        [axis in fields["lock_rotation"] for axis in "xyz"],
        fields["layer"],
        fields["ignores"],
        fields.get("suppresses", False),
    )


@dataclass(frozen=True)
class PropDesign:
    name: str
    fields: Json

    @classmethod
    def of(cls, name: object, given: object, scene: "Scene", folder: Path = Path()) -> Self:
        """`scene` gives the floor for a position that has no height."""
        name = unreserved_name(name, "prop")
        with about(f"prop {name!r}"):
            given = {k: v for k, v in table(given, PROP_KEYS, "key").items() if v is not None}
            motion = choose(given.get("motion", "dynamic"), MOTIONS[:-1], "motion")
            place = _bounded(given.get("position", (0, 0)), "position", _FURTHEST, (2, 3))
            fields = {
                **_form(given, folder),
                "motion": motion,
                "position": [*place, 0.0][:3],
                "orientation": _orientation(given),
                **_behaviour(given, motion),
                **_layers(given),
            }
            rigid = _rigid(json.dumps(fields))
            if len(place) == 2:
                fields["position"] = [*place, rigid.resting_level(scene._native_terrain)]
        return cls(name, fields)

    @classmethod
    def attached(cls, name: object, mjcf: str, given: object) -> Self:
        name = unreserved_name(name, "model")
        with about(f"model {name!r}"):
            check_attachable(mjcf)
            given = {k: v for k, v in table(given, _PLACE_KEYS, "key").items() if v is not None}
            place = _bounded(given.get("position", (0, 0)), "position", _FURTHEST, (2, 3))
            fields = {"motion": "attached", "mjcf": mjcf, "position": [*place, 0.0][:3]}
            design = cls(name, {**fields, "orientation": _orientation(given)})
            _ = design.rigid
        return design

    @classmethod
    def equipment(cls, name: str, weapon: Weapon) -> Self:
        place = {"position": [0.0] * 3, "orientation": list(NO_TURN), "layer": "weapons"}
        return cls(name, {"weapon": weapon._values, "motion": "dynamic", **place})

    @cached_property
    def rigid(self) -> core.Rigid:
        return _rigid(json.dumps(self.fields))

    @property
    def part_names(self) -> list[str]:
        return [part["name"] for part in self.fields.get("weapon", self.fields).get("parts", [])]

    def native(self, thing_id: int) -> core.Prop:
        weapon = self.fields.get("weapon")
        hilt = Weapon._made("", weapon)._native()[1] if weapon else None
        return core.Prop(thing_id, self.name, self.rigid, hilt)

    def columns(self) -> list[tuple[str, list[int], str, str]]:
        return self.rigid.columns()

    def __getstate__(self) -> Json:
        return {"name": self.name, "fields": self.fields}


def _end(name: object, designs: Mapping[str, "Design"]) -> PropDesign:
    """The prop that a joint names. The others are looked through only if it is spelt otherwise."""
    exact = {name: designs[name]} if isinstance(name, str) and name in designs else {}
    solid = _solid(exact) or _solid(designs)
    return solid[choose(name, solid, "prop")]


def _solid(designs: Mapping[str, "Design"]) -> dict[str, PropDesign]:
    props = {name: each for name, each in designs.items() if isinstance(each, PropDesign)}
    return {name: prop for name, prop in props.items() if prop.fields["motion"] != "attached"}


def _check_spring(fields: Json, ends: list[PropDesign]) -> None:
    """Its force is explicit in each step, so too stiff a one would blow up."""
    moving = (end.rigid for end in ends if end.fields["motion"] == "dynamic")
    give = sum(4 / rigid.mass for rigid in moving)
    for key, most in [("stiffness", 1 / (give * _STEP**2)), ("damping", 1 / (give * _STEP))]:
        if fields[key] > most:
            raise ValueError(f"{key} can be at most {most:.3g} between these masses; use a rod")


@dataclass(frozen=True)
class JointDesign:
    name: str
    fields: Json

    @classmethod
    def of(cls, name: object, given: object, designs: Mapping[str, "Design"]) -> Self:
        name = unreserved_name(name, "joint")
        with about(f"joint {name!r}"):
            given = {k: v for k, v in table(given, JOINT_KEYS, "key").items() if v is not None}
            for key in {"kind", "first"} - given.keys():
                raise ValueError(f"{key} is missing")
            kind = choose(given["kind"], JOINT_KINDS, "kind of joint")
            sides = [side for side in ("first", "second") if side in given]
            ends = [_end(given[side], designs) for side in sides]
            if ends[0] is ends[-1] and len(ends) == 2:
                raise ValueError("first and second must be different props")
            if all(end.fields["motion"] != "dynamic" for end in ends):
                raise ValueError("one of its ends must be a dynamic prop")
            fields: Json = {"kind": kind}
            fields |= {side: end.name for side, end in zip(sides, ends, strict=True)}
            fields |= cls._figures(kind, given, ends)
            for key in given.keys() - fields.keys():
                raise ValueError(f"a {kind} joint has no {key}")
        return cls(name, fields)

    @staticmethod
    def _figures(kind: str, given: Json, ends: list[PropDesign]) -> Json:
        def anchor(key: str, end: int) -> list[float]:
            if key not in given and end == len(ends):
                raise ValueError(f"with no second prop, it needs a {key} in the world")
            return _bounded(
                given.get(key, ends[end % len(ends)].fields["position"]), key, _FURTHEST
            )

        fields: Json = {"anchor": anchor("anchor", 0)}
        if "max_force" in given and given["max_force"] != math.inf:
            fields["max_force"] = positive(given["max_force"], "max_force")
        given.pop("max_force", None)
        if kind == "hinge":
            fields["axis"] = direction(given.get("axis", "z"), "axis")
        if kind in ("rod", "rope", "spring"):
            fields["second_anchor"] = anchor("second_anchor", 1)
            apart = math.dist(fields["anchor"], fields["second_anchor"])
            fields["length"] = within(given.get("length", apart), "length", 1e-3, _FURTHEST)
            excess = apart - fields["length"]
            if {"rod": abs(excess), "rope": excess, "spring": 0}[kind] > 0.01:
                raise ValueError(
                    f"its ends are {apart:g} m apart, but its length is {apart - excess:g}"
                )
        if kind == "spring":
            fields["stiffness"] = positive(given.get("stiffness", 100), "stiffness")
            fields["damping"] = within(given.get("damping", 0), "damping", 0, 1e9)
            _check_spring(fields, ends)
        return fields

    @property
    def ends(self) -> list[str]:
        return [self.fields[side] for side in ("first", "second") if side in self.fields]

    def native(self, thing_id: int, ids: Mapping[str, int]) -> core.Joint:
        fields = self.fields
        usual = {"length": 0.0, "stiffness": 0.0, "damping": 0.0, "max_force": np.inf}
        return core.Joint(
            thing_id,
            self.name,
            JOINT_KINDS.index(fields["kind"]),
            [*(ids[end] for end in self.ends), -1][:2],
            np.array([fields["anchor"], fields.get("second_anchor", fields["anchor"])]),
            fields.get("axis", (0, 0, 1)),
            [fields.get(key, default) for key, default in usual.items()],
        )

    def columns(self) -> list[tuple[str, list[int], str, str]]:
        return core.joint_columns()


Design: TypeAlias = PropDesign | JointDesign


class Thing(NamedTuple):
    """A prop or a joint that is in a simulation. Its id comes from the same count as a member's."""

    id: int
    design: Design


def design_to_json(design: Design) -> Json:
    kind = "joint" if isinstance(design, JointDesign) else "prop"
    return {"is": kind, "name": design.name, "fields": design.fields}


def design_from_json(stored: Json, scene: "Scene") -> Design:
    """A file may be damaged, so it is checked again as if a user had given it."""
    name: Any = stored["name"]
    fields = dict(stored["fields"])
    if stored["is"] == "joint":
        return JointDesign.of(name, fields, scene._designs)
    if "/" in name:
        return PropDesign.equipment(name, Weapon._from_toml(fields["weapon"], Path()))
    if fields["motion"] == "attached":
        return PropDesign.attached(
            name, fields["mjcf"], {k: fields[k] for k in fields.keys() & _PLACE_KEYS}
        )
    return PropDesign.of(name, fields, scene)
