"""A character as it is defined, before it is in any simulation."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self, TypeAlias

from thew._base.checks import Json, Numbers, about
from thew._base.host import PROGRAM, STORED
from thew._base.native import core
from thew._model.armour import Armour
from thew._model.presets import Build, Controller, Preset, Source
from thew._model.props import PropDef
from thew._model.weapon import Weapon

Armament: TypeAlias = Source | Weapon

_PRESETS: dict[str, type[Preset]] = {
    "build": Build,
    "controller": Controller,
    "shield": Weapon,
    "armour": Armour,
}


@dataclass(frozen=True)
class CharacterDef:
    """Who a character is, and how it starts."""

    name: str
    build: Build
    controller: Controller
    position: tuple[float, ...]
    facing: float
    pose: dict[str, float]
    velocity: tuple[float, ...]
    fatigue: float
    weapon: tuple[Weapon, ...]
    shield: Weapon | None
    hand: str
    #: A suit, and never a pattern.
    armour: Armour | None
    #: Whether it was made for this character, and so would be made again for another build.
    tailored: bool

    @classmethod
    def of(
        cls,
        name: str,
        build: Source | Build = "human",
        controller: Source | Controller = "skilled",
        position: Numbers = (0, 0),
        facing: float = 0.0,
        weapon: Armament | tuple[Armament, ...] | None = None,
        shield: Armament | None = None,
        armour: Source | Armour | None = None,
        *,
        pose: Mapping[str, float] | None = None,
        velocity: Numbers = (0, 0, 0),
        fatigue: float = 0.0,
        hand: str = "right",
    ) -> Self:
        weapons = () if weapon is None else weapon if isinstance(weapon, tuple | list) else [weapon]
        with about(f"character {name!r}"):
            table: Json = {
                "name": name,
                "build": Build(build),
                "controller": Controller(controller),
            }
            table |= {"weapon": list(map(Weapon, weapons)), "hand": hand}
            table |= {"shield": None if shield is None else Weapon(shield)}
            table |= {"armour": None if armour is None else Armour(armour)}
        table |= {"position": position, "facing": facing, "pose": pose, "velocity": velocity}
        return cls.read(table | {"fatigue": fatigue}, PROGRAM)

    @classmethod
    def read(cls, table: object, reader: core.Reader) -> Self:
        native, read = core.read_character(table, reader)
        read |= {key: read[key] and kind._made(**read[key]) for key, kind in _PRESETS.items()}
        read |= {key: tuple(read[key]) for key in ("position", "velocity")}
        made = cls(**read | {"weapon": tuple(Weapon._made(**each) for each in read["weapon"])})
        vars(made)["native"] = native
        return made

    @cached_property
    def native(self) -> core.CharacterDef:
        return core.read_character(self.to_json(), STORED)[0]

    def body(self) -> core.Body:
        """In its armour."""
        return self.native.body

    @property
    def plate_names(self) -> list[str]:
        return self.body().plate_names

    def equipment(self) -> list[PropDef]:
        held = dict(zip(["weapon", "second_weapon"], self.weapon, strict=False))
        held |= {"shield": self.shield} if self.shield else {}
        return [PropDef.equipment(f"{self.name}/{n}", each._values) for n, each in held.items()]

    def to_json(self) -> Json:
        own = self.__getstate__()
        own |= {key: own[key] and own[key]._to_json() for key in _PRESETS}
        return own | {"weapon": [weapon._to_json() for weapon in self.weapon]}

    def __getstate__(self) -> Json:
        return {field.name: getattr(self, field.name) for field in fields(self)}
