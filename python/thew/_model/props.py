"""Props, attached models and joints, as they are defined. Each one's `fields` are plain values."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeAlias

from thew._base.checks import Json
from thew._base.host import PROGRAM, STORED
from thew._base.native import core

Columns: TypeAlias = list[tuple[str, list[int], str, str]]


@dataclass(frozen=True)
class PropDef:
    name: str
    fields: Json
    native: core.PropDef = field(compare=False, repr=False)

    @classmethod
    def read(cls, name: object, given: object, scene: core.SceneDef, reader: core.Reader) -> Self:
        """`scene` gives the floor for a position that has no height."""
        native, fields = core.read_prop(name, given, scene, reader)
        return cls(native.name, fields, native)

    @classmethod
    def attached(cls, name: object, mjcf: str, place: Json) -> Self:
        native, fields = core.read_model(name, {**place, "mjcf": mjcf})
        return cls(native.name, fields, native)

    @classmethod
    def equipment(cls, name: str, weapon: Json) -> Self:
        """`weapon` has the values of its preset."""
        place = {"position": [0.0] * 3, "orientation": [1.0, 0.0, 0.0, 0.0], "layer": "weapons"}
        native = core.equipment_of(name, weapon, STORED)
        return cls(name, {"weapon": weapon, "motion": "dynamic", **place}, native)

    @property
    def rigid(self) -> core.Rigid:
        return self.native.rigid

    def columns(self) -> Columns:
        return self.rigid.columns()

    def __getstate__(self) -> Json:
        return {"name": self.name, "fields": self.fields}

    def __setstate__(self, state: Json) -> None:
        nowhere = core.read_setting({}, PROGRAM)[0]
        vars(self).update(vars(thing_from_json({"is": "prop", **state}, nowhere)))


@dataclass(frozen=True)
class JointDef:
    name: str
    fields: Json
    native: core.JointDef = field(compare=False, repr=False)

    @classmethod
    def read(cls, name: object, given: object, scene: core.SceneDef) -> Self:
        native, fields = core.read_joint(name, given, scene)
        return cls(native.name, fields, native)

    def columns(self) -> Columns:
        return core.joint_columns()


ThingDef: TypeAlias = PropDef | JointDef


class Thing(NamedTuple):
    """A prop or a joint that is in a simulation. Its id comes from the same count as a member's."""

    id: int
    definition: ThingDef


def thing_to_json(definition: ThingDef) -> Json:
    kind = "joint" if isinstance(definition, JointDef) else "prop"
    return {"is": kind, "name": definition.name, "fields": definition.fields}


def thing_from_json(stored: Json, scene: core.SceneDef) -> ThingDef:
    """A file may be damaged, so it is checked again as if a user had given it."""
    name: Any = stored["name"]
    fields = dict(stored["fields"])
    if stored["is"] == "joint":
        return JointDef.read(name, fields, scene)
    if "/" in name:
        return PropDef.equipment(name, fields["weapon"])
    if fields["motion"] == "attached":
        del fields["motion"]
        return PropDef.attached(name, fields.pop("mjcf"), fields)
    return PropDef.read(name, fields, scene, STORED)
