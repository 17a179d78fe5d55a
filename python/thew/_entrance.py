"""A character as it is described, before it is in any simulation."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

from thew._armour import Armour
from thew._checks import (
    Json,
    Numbers,
    about,
    number,
    table,
    unreserved_name,
    vector_3d,
)
from thew._designs import PropDesign
from thew._intents import hand_of
from thew._native import core
from thew._presets import Build, Controller, Source
from thew._weapon import Weapon

Armament: TypeAlias = Source | Weapon


def _armed(weapon: object, shield: Armament | None) -> tuple[tuple[Weapon, ...], Weapon | None]:
    given: Any = [] if weapon is None else weapon if isinstance(weapon, tuple | list) else [weapon]
    weapons = tuple(map(Weapon, given))
    if len(weapons) + (shield is not None) > 2:
        raise ValueError("two hands hold at most two weapons, or a weapon and a shield")
    for each in weapons:
        if each.hold != "hilt":
            raise ValueError(f"weapon: {each._label} is a shield; give it as shield")
    board = None if shield is None else Weapon(shield)
    if board and board.hold == "hilt":
        raise ValueError(f"shield: {board._label} is a weapon; give a pair of them as weapon")
    return weapons, board


@dataclass(frozen=True)
class Entrance:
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
        name = unreserved_name(name, "character")
        with about(f"character {name!r}"):
            weapons, shield = _armed(weapon, shield)
            build = Build(build)
            pattern = None if armour is None else Armour(armour)
            with about("pose"):
                angles = table({} if pose is None else pose, build._body().joint_names, "joint")
                angles = {joint: number(angle, joint) for joint, angle in angles.items()}
            entrance = cls(
                name=name,
                build=build,
                controller=Controller(controller),
                position=vector_3d(position, "position"),
                facing=number(facing, "facing"),
                pose=angles,
                velocity=vector_3d(velocity, "velocity"),
                fatigue=number(fatigue, "fatigue"),
                weapon=weapons,
                shield=shield,
                hand=hand_of(hand),
                armour=pattern and pattern._for(build),
                tailored=bool(pattern and not pattern.fitted_to),
            )
            entrance.start()
        return entrance

    def body(self) -> core.Body:
        """In its armour."""
        return self.armour._on(self.build) if self.armour else self.build._body()

    @property
    def plate_names(self) -> list[str]:
        return self.armour.plate_names if self.armour else []

    def start(self) -> core.Start:
        body = self.body()
        pose = {body.joint_names.index(joint): angle for joint, angle in self.pose.items()}
        gains = self.controller._numbers()
        return core.Start(
            body, self.position, self.facing, pose, self.velocity, self.fatigue, gains
        )

    def equipment(self) -> list[PropDesign | None]:
        """For the left hand and the right."""
        held = dict(zip(["weapon", "second_weapon"], self.weapon, strict=False))
        hands = [("weapon", held.get("weapon")), ("second_weapon", held.get("second_weapon"))]
        if self.shield:
            hands[1] = "shield", self.shield
        designs = [PropDesign.equipment(f"{self.name}/{n}", w) if w else None for n, w in hands]
        return designs if self.hand == "left" else designs[::-1]

    def to_json(self) -> Json:
        presets = {
            "build": self.build._to_json(),
            "controller": self.controller._to_json(),
            "weapon": [weapon._to_json() for weapon in self.weapon],
            "shield": self.shield and self.shield._to_json(),
            "armour": self.armour and self.armour._to_json(),
        }
        return {**vars(self), **presets}

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        presets = {
            "build": Build._from_json(stored["build"]),
            "controller": Controller._from_json(stored["controller"]),
            "weapon": list(map(Weapon._from_json, stored["weapon"])),
            "shield": stored["shield"] and Weapon._from_json(stored["shield"]),
            "armour": stored["armour"] and Armour._from_json(stored["armour"]),
        }
        fields = {**stored, **presets}
        tailored = bool(fields.pop("tailored"))
        return replace(cls.of(**fields), tailored=tailored)


#: The arguments of `Scene.add_character`.
CHARACTER_KEYS = [field.name for field in dataclasses.fields(Entrance) if field.name != "tailored"]
