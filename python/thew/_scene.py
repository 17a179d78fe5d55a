"""The description of a world at its start."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any, Self

from thew._armour import Armour
from thew._checks import (
    Json,
    Numbers,
    about,
    check_version,
    number,
    vector_3d,
    whole,
)
from thew._designs import Design, JointDesign, PropDesign, design_from_json, design_to_json
from thew._entrance import Armament, Entrance
from thew._mjcf import read_mjcf
from thew._native import core
from thew._parameters import checked, defaults
from thew._presets import Build, Controller, Source, Surface
from thew._register import Register
from thew._terrain import Piece, fields_of, native_terrain, piece_from_json, piece_to_json

#: Of a pickle.
_VERSION = 1
_SCENE = defaults("scene")
_STRONGEST_WIND = 100
_HIGHEST = 1e6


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
        self._register = Register()
        self._native_terrain = native_terrain(self._ground, self.slope, ())

    def add_terrain(self, *pieces: Piece) -> None:
        """Add pieces from `thew.terrain`. A later patch covers an earlier one."""
        with about("terrain"):
            for piece in pieces:
                fields_of(piece)
            own = native_terrain(self._ground, self.slope, self._terrain + pieces)
            self._native_terrain = own.with_models(_models(self._designs.values()))
        self._terrain += pieces

    def level(self, x: float, y: float, *, below: float = _HIGHEST, time: float = 0.0) -> float:
        """The height of the terrain's top at a place, or of the highest top under `below`."""
        point = number(x, "x"), number(y, "y"), number(below, "below")
        return self._native_terrain.level(point, number(time, "time"))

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
        who = name, build, controller, position, facing, weapon, shield, armour
        self._add(Entrance.of(*who, pose=pose, velocity=velocity, fatigue=fatigue, hand=hand))

    def _add(self, entrance: Entrance) -> None:
        self._register.enter(entrance)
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
        self._add_design(JointDesign.of(name, given, self._designs))

    def attach(self, name: str, mjcf: Source, **place: Any) -> None:
        """Add a MuJoCo model, from its text or its file, at a `position` and a `facing` or an
        `orientation`. Its bodies are named like "name/body".
        """
        self._add_design(PropDesign.attached(name, read_mjcf(mjcf), place))

    def _add_design(self, design: Design) -> None:
        terrain = self._native_terrain
        if _models([design]):
            terrain = terrain.with_models(_models([*self._designs.values(), design]))
        self._register.enter(design)
        self._native_terrain = terrain
        self._designs[design.name] = design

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
        copy._terrain, copy._native_terrain = self._terrain, self._native_terrain
        copy._entrances = dict(self._entrances)
        copy._designs = dict(self._designs)
        copy._register = Register([*self._entrances.values(), *self._designs.values()])
        return copy

    def __deepcopy__(self, memo: object) -> "Scene":
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (_VERSION, json.dumps(self._to_json()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and self._contents() == other._contents()

    def _contents(self) -> list[object]:
        world = self._ground, self._settings, self._wind, self._seed
        return [
            world,
            *map(fields_of, self._terrain),
            *self._entrances.values(),
            *self._designs.values(),
        ]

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
        settings = {key: stored[key] for key in ("seed", "wind", *(_SCENE.keys() & stored))}
        scene = cls(Surface._from_json(stored["ground"]), **settings)
        scene.add_terrain(*map(piece_from_json, stored["terrain"]))
        for character in stored["characters"]:
            scene._add(Entrance.from_json(character))
        for design in stored["things"]:
            scene._add_design(design_from_json(design, scene))
        return scene


def _models(designs: Iterable[Design]) -> list[core.Rigid]:
    return [
        each.rigid for each in designs if isinstance(each, PropDesign) and "mjcf" in each.fields
    ]


def _unpickled(version: int, *contents: str) -> Scene:
    """Users' pickles name this function, so it must keep its name and its module."""
    check_version("scene", version, _VERSION)
    return Scene._from_json(json.loads(contents[0]))
