"""The description of a world at its start."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

from thew._armour import Armour
from thew._checks import Json, Numbers, about, checked_name, fold, number, table, vector_3d, whole
from thew._designs import Design, JointDesign, PropDesign, design_from_json, design_to_json
from thew._intents import hand_of
from thew._mjcf import read_mjcf
from thew._native import core
from thew._parameters import checked, defaults
from thew._presets import Build, Controller, Source, Surface
from thew._terrain import Piece, fields_of, native_terrain, piece_from_json, piece_to_json
from thew._weapon import Weapon

_SCENE = defaults("scene")
_STRONGEST_WIND = 100
_HIGHEST = 1e6
_MOST_CHARACTERS = 1000
_MOST_THINGS = 5000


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
        pose: Mapping[str, float] | None = None,
        velocity: Numbers = (0, 0, 0),
        fatigue: float = 0.0,
        hand: str = "right",
    ) -> Self:
        name = checked_name(name, "character")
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


def check_room(
    newcomers: Iterable[Entrance | Design], characters: Collection[str], things: Collection[str]
) -> None:
    """Each needs a name of its own, and must not be one too many."""
    counts = {"character": len(characters), "prop or a joint": len(things)}
    taken = {fold(name): ("character", name) for name in characters}
    taken |= {fold(name): ("prop or a joint", name) for name in things}
    for newcomer in newcomers:
        if other := taken.get(fold(newcomer.name)):
            raise ValueError("there is already a {} named {!r}".format(*other))
        counts["character" if isinstance(newcomer, Entrance) else "prop or a joint"] += 1
    if counts["character"] > _MOST_CHARACTERS:
        raise ValueError(f"a scene holds at most {_MOST_CHARACTERS} characters")
    if counts["prop or a joint"] > _MOST_THINGS:
        raise ValueError(f"a scene holds at most {_MOST_THINGS} props and joints")


class Scene:
    """A ground, the terrain on it, and the characters and props that start there.

    `slope` is the angle at which the ground rises along +x. `wind` is the air's velocity,
    which `gusts` vary by up to that many m/s. `contact_memory` is MuJoCo's room for contacts, in
    MiB. `seed` sets the gusts, the noise of sight and the whims of the AI.
    """

    def __init__(
        self,
        ground: Source | Surface = "stone",
        slope: float = _SCENE["slope"],
        gravity: float = _SCENE["gravity"],
        seed: int = 0,
        *,
        wind: Numbers = (0, 0, 0),
        gusts: float = _SCENE["gusts"],
        air_density: float = _SCENE["air_density"],
        contact_memory: float = _SCENE["contact_memory"],
    ) -> None:
        with about("scene"):
            self._ground = Surface(ground)
            settings = {"slope": slope, "gravity": gravity, "air_density": air_density}
            settings |= {"gusts": gusts, "contact_memory": contact_memory}
            self._settings = checked("scene", settings)
            self._wind = vector_3d(wind, "wind")
            if math.hypot(*self._wind) > _STRONGEST_WIND:
                raise ValueError(f"wind must be at most {_STRONGEST_WIND} m/s")
            self._seed: int = whole(seed, "seed", 0, 2**64 - 1)
        self._terrain: tuple[Piece, ...] = ()
        self._entrances: dict[str, Entrance] = {}
        self._designs: dict[str, Design] = {}

    def add_terrain(self, *pieces: Piece) -> None:
        """Add pieces from `thew.terrain`. A later patch covers an earlier one."""
        with about("terrain"):
            for piece in pieces:
                fields_of(piece)
            native_terrain(self._ground, self.slope, self._terrain + pieces)
        self._terrain += pieces

    def level(self, x: float, y: float, *, below: float = _HIGHEST, time: float = 0.0) -> float:
        """The height of the terrain's top at a place, or of the highest top under `below`."""
        point = number(x, "x"), number(y, "y"), number(below, "below")
        return self._native_terrain().level(point, number(time, "time"))

    def _native_terrain(self) -> core.Terrain:
        return native_terrain(self._ground, self.slope, self._terrain)

    def add_character(
        self,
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
    ) -> None:
        """Add a character, standing at rest unless `pose` gives some joint angles.

        `position` is x and y, and optionally the height of its lowest point above the floor.
        `velocity` is over that floor. `fatigue` is the tired share of every muscle.
        `weapon` starts in `hand`, and `shield`, or the second of a pair of weapons, in the other.
        `armour` is a pattern, which is made to measure, or a suit.
        """
        equipment = (weapon, shield, armour)
        self._add(
            Entrance.of(
                name, build, controller, position, facing, *equipment, pose, velocity, fatigue, hand
            )
        )

    def _add(self, entrance: Entrance) -> None:
        check_room([entrance], self._entrances, self._designs)
        self._entrances[entrance.name] = entrance

    def add_prop(self, name: str, shape: str | None = None, **fields: Any) -> None:
        """Add a rigid body: `add_prop("post", "cylinder", radius=0.1, length=2, motion="static")`.

        Give a `shape` with its sizes, a list of `parts`, or a `weapon`. A `position` with no height
        stands it on the floor. `docs/props.md` lists the fields.
        """
        self._add_design(PropDesign.of(name, {"shape": shape, **fields}, self))

    def add_joint(
        self, name: str, kind: str, first: str, second: str | None = None, **fields: Any
    ) -> None:
        """Join two props, or with no `second` a prop and the world.

        `kind` is "rod", "rope", "spring", "ball", "hinge" or "fixed". Anchors are places in the
        world, as the props start. It breaks when its force is over `max_force`.
        """
        given = {"kind": kind, "first": first, "second": second, **fields}
        self._add_design(JointDesign.of(name, given, self._props()))

    def attach(self, name: str, mjcf: Source, **place: Any) -> None:
        """Add a MuJoCo model, from its text or its file, at a `position` and a `facing` or an
        `orientation`. Its bodies are named like "name/body".
        """
        self._add_design(PropDesign.attached(name, read_mjcf(mjcf), place))

    def _add_design(self, design: Design) -> None:
        check_room([design], self._entrances, self._designs)
        self._designs[design.name] = design

    def _props(self) -> dict[str, PropDesign]:
        return {n: design for n, design in self._designs.items() if isinstance(design, PropDesign)}

    @property
    def ground(self) -> Surface:
        return self._ground

    @property
    def slope(self) -> float:
        return self._settings["slope"]

    @property
    def gravity(self) -> float:
        return self._settings["gravity"]

    @property
    def wind(self) -> tuple[float, ...]:
        return self._wind

    @property
    def gusts(self) -> float:
        return self._settings["gusts"]

    @property
    def air_density(self) -> float:
        return self._settings["air_density"]

    @property
    def terrain(self) -> tuple[Piece, ...]:
        return self._terrain

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def names(self) -> list[str]:
        """The names of the characters."""
        return list(self._entrances)

    def __copy__(self) -> "Scene":
        copy = Scene(self._ground, seed=self._seed, wind=self._wind, **self._settings)
        copy._terrain = self._terrain
        copy._entrances = dict(self._entrances)
        copy._designs = dict(self._designs)
        return copy

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Scene)
            and vars(self) == vars(other)
            and self.names == other.names
            and list(self._designs) == list(other._designs)
        )

    def __repr__(self) -> str:
        return f"<Scene on {self._ground!r} with {', '.join(self.names) or 'nobody'}>"

    def _to_json(self) -> Json:
        return {
            "ground": self._ground._to_json(),
            "seed": self._seed,
            **self._settings,
            "wind": self._wind,
            "terrain": [piece_to_json(piece) for piece in self._terrain],
            "characters": [entrance.to_json() for entrance in self._entrances.values()],
            "things": list(map(design_to_json, self._designs.values())),
        }

    @classmethod
    def _from_json(cls, stored: Json) -> Self:
        settings = {key: stored[key] for key in ("seed", "wind", *_SCENE)}
        scene = cls(Surface._from_json(stored["ground"]), **settings)
        scene.add_terrain(*map(piece_from_json, stored["terrain"]))
        for character in stored["characters"]:
            scene._add(Entrance.from_json(character))
        for design in stored["things"]:
            scene._add_design(design_from_json(design, scene))
        return scene
