"""The description of a world at its start."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from thew._checks import Json, Numbers, about, fold, number, table, vector_3d, whole
from thew._native import core
from thew._parameters import checked, defaults
from thew._presets import Build, Controller, Source, Surface
from thew._terrain import Piece, fields_of, native_terrain, piece_from_json, piece_to_json

_SCENE = defaults("scene")
_LONGEST_NAME = 64
_STRONGEST_WIND = 100
_HIGHEST = 1e6


def _checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a character's name must be text, not {name!r}")
    name = unicodedata.normalize("NFC", name).strip()
    if not 0 < len(name) <= _LONGEST_NAME or not name.strip("."):
        raise ValueError(f"a character's name needs 1 to {_LONGEST_NAME} letters, not {name!r}")
    if any(c in "/\\\ufffe\uffff" or unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise ValueError(f"a character's name cannot hold slashes or control codes: {name!r}")
    return name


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

    @classmethod
    def of(
        cls,
        name: str,
        build: Source | Build = "human",
        controller: Source | Controller = "skilled",
        position: Numbers = (0, 0),
        facing: float = 0.0,
        weapon: None = None,
        shield: None = None,
        armour: None = None,
        pose: Mapping[str, float] | None = None,
        velocity: Numbers = (0, 0, 0),
        fatigue: float = 0.0,
    ) -> Self:
        name = _checked_name(name)
        with about(f"character {name!r}"):
            for field, value in {"weapon": weapon, "shield": shield, "armour": armour}.items():
                if value is not None:
                    raise ValueError(f"{field} must be None: this version has no equipment")
            build = Build(build)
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
            )
            entrance.start()
        return entrance

    def start(self) -> core.Start:
        body = self.build._body()
        pose = {body.joint_names.index(joint): angle for joint, angle in self.pose.items()}
        gains = self.controller._numbers()
        return core.Start(
            body, self.position, self.facing, pose, self.velocity, self.fatigue, gains
        )

    def to_json(self) -> Json:
        presets = {"build": self.build._to_json(), "controller": self.controller._to_json()}
        return {**vars(self), **presets}

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        build = Build._from_json(stored["build"])
        controller = Controller._from_json(stored["controller"])
        return cls.of(**{**stored, "build": build, "controller": controller})


def check_name_is_free(name: str, taken: Mapping[str, object]) -> None:
    for other in taken:
        if fold(other) == fold(name):
            raise ValueError(f"there is already a character named {other!r}")


class Scene:
    """A ground, the terrain on it, and the characters that start there.

    `slope` is the angle at which the ground rises along +x. `wind` is the air's velocity.
    `contact_memory` is MuJoCo's room for contacts, in MiB. `seed` is for random streams, of which
    the present model has none.
    """

    def __init__(
        self,
        ground: Source | Surface = "stone",
        slope: float = _SCENE["slope"],
        gravity: float = _SCENE["gravity"],
        seed: int = 0,
        *,
        wind: Numbers = (0, 0, 0),
        air_density: float = _SCENE["air_density"],
        contact_memory: float = _SCENE["contact_memory"],
    ) -> None:
        with about("scene"):
            self._ground = Surface(ground)
            settings = {"slope": slope, "gravity": gravity, "air_density": air_density}
            self._settings = checked("scene", {**settings, "contact_memory": contact_memory})
            self._wind = vector_3d(wind, "wind")
            if math.hypot(*self._wind) > _STRONGEST_WIND:
                raise ValueError(f"wind must be at most {_STRONGEST_WIND} m/s")
            self._seed: int = whole(seed, "seed", 0, 2**64 - 1)
        self._terrain: tuple[Piece, ...] = ()
        self._entrances: dict[str, Entrance] = {}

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
        weapon: None = None,
        shield: None = None,
        armour: None = None,
        *,
        pose: Mapping[str, float] | None = None,
        velocity: Numbers = (0, 0, 0),
        fatigue: float = 0.0,
    ) -> None:
        """Add a character, standing at rest unless `pose` gives some joint angles.

        `position` is x and y, and optionally the height of its lowest point above the floor.
        `velocity` is over that floor. `fatigue` is the tired share of every muscle.
        """
        equipment = (weapon, shield, armour)
        self._add(
            Entrance.of(
                name, build, controller, position, facing, *equipment, pose, velocity, fatigue
            )
        )

    def _add(self, entrance: Entrance) -> None:
        check_name_is_free(entrance.name, self._entrances)
        self._entrances[entrance.name] = entrance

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
        return copy

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and vars(self) == vars(other) and self.names == other.names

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
        }

    @classmethod
    def _from_json(cls, stored: Json) -> Self:
        settings = {key: stored[key] for key in ("seed", "wind", *_SCENE)}
        scene = cls(Surface._from_json(stored["ground"]), **settings)
        scene.add_terrain(*map(piece_from_json, stored["terrain"]))
        for character in stored["characters"]:
            scene._add(Entrance.from_json(character))
        return scene
