"""The description of a world at its start."""

import json
from collections.abc import Mapping
from typing import Any, Self

from thew._base.checks import Json, Numbers, about, check_version, number
from thew._base.host import PROGRAM, STORED
from thew._base.native import core
from thew._model.armour import Armour
from thew._model.characters import Armament, CharacterDef
from thew._model.mjcf import read_mjcf
from thew._model.parameters import defaults
from thew._model.presets import Build, Controller, Source, Surface
from thew._model.props import JointDef, PropDef, ThingDef, thing_from_json, thing_to_json
from thew._model.terrain import Piece, fields_of, piece_from, piece_to_json

#: Of a pickle.
_VERSION = 1
_SCENE = defaults("scene")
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
            setting = {"ground": Surface(ground), "seed": seed, "wind": wind, "slope": slope}
            setting |= {"gravity": gravity, "air_density": air_density, "gusts": gusts}
            self._begin(setting | {"contact_memory": contact_memory}, PROGRAM)

    def _begin(self, setting: object, reader: core.Reader) -> None:
        self._native, self._setting = core.read_setting(setting, reader)
        self._terrain: tuple[Piece, ...] = ()
        self._characters: dict[str, CharacterDef] = {}
        self._things: dict[str, ThingDef] = {}

    @classmethod
    def _read(cls, setting: object, reader: core.Reader) -> Self:
        """With nothing in it."""
        made = cls.__new__(cls)
        made._begin(setting, reader)
        return made

    def add_terrain(self, *pieces: Piece) -> None:
        """Add pieces from `thew.terrain`. A later patch covers an earlier one."""
        with about("terrain"):
            self._native.add_terrain([core.read_terrain(fields_of(p), PROGRAM)[0] for p in pieces])
        self._terrain += pieces

    def level(self, x: float, y: float, *, below: float = _HIGHEST, time: float = 0.0) -> float:
        """The height of the terrain's top at a place, or of the highest top under `below`."""
        point = number(x, "x"), number(y, "y"), number(below, "below")
        return self._native.level(point, number(time, "time"))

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
        self._add(CharacterDef.of(*who, pose=pose, velocity=velocity, fatigue=fatigue, hand=hand))

    def _add(self, definition: CharacterDef) -> None:
        self._native.add_character(definition.native)
        self._characters[definition.name] = definition

    def add_prop(self, name: str, shape: str | None = None, **fields: Any) -> None:
        """Add a rigid body: `add_prop("post", "cylinder", radius=0.1, length=2, motion="static")`.

        Give a `shape` with its sizes, a list of `parts`, or a `weapon`. A `position` with no height
        stands it on the floor. `docs/props.md` lists the fields.
        """
        self._add_thing(PropDef.read(name, {"shape": shape, **fields}, self._native, PROGRAM))

    def add_joint(
        self, name: str, kind: str, first: str, second: str | None = None, **fields: Any
    ) -> None:
        """Join two props, or with no `second` a prop and the world.

        `kind` is "rod", "rope", "spring", "ball", "hinge" or "fixed". Anchors are places in the
        world, as the props start. It breaks when its force is over `max_force`.
        """
        given = {"kind": kind, "first": first, "second": second, **fields}
        self._add_thing(JointDef.read(name, given, self._native))

    def attach(self, name: str, mjcf: Source, **place: Any) -> None:
        """Add a MuJoCo model, from its text or its file, at a `position` and a `facing` or an
        `orientation`. Its bodies are named like "name/body".
        """
        self._add_thing(PropDef.attached(name, read_mjcf(mjcf), place))

    def _add_thing(self, definition: ThingDef) -> None:
        self._native.add_thing(definition.native)
        self._things[definition.name] = definition

    @property
    def ground(self) -> Surface:
        return Surface._made(**self._setting["ground"])

    @property
    def slope(self) -> float:
        return float(self._setting["slope"])

    @property
    def gravity(self) -> float:
        return float(self._setting["gravity"])

    @property
    def wind(self) -> tuple[float, ...]:
        return tuple(self._setting["wind"])

    @property
    def gusts(self) -> float:
        return float(self._setting["gusts"])

    @property
    def air_density(self) -> float:
        return float(self._setting["air_density"])

    @property
    def terrain(self) -> tuple[Piece, ...]:
        return self._terrain

    @property
    def seed(self) -> int:
        return int(self._setting["seed"])

    @property
    def names(self) -> list[str]:
        """The names of the characters."""
        return list(self._characters)

    def __copy__(self) -> "Scene":
        copy = Scene.__new__(Scene)
        copy._native, copy._setting = self._native.copy(), self._setting
        copy._terrain = self._terrain
        copy._characters, copy._things = dict(self._characters), dict(self._things)
        return copy

    def __deepcopy__(self, memo: object) -> "Scene":
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (_VERSION, json.dumps(self._to_json()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and self._contents() == other._contents()

    def _contents(self) -> list[object]:
        return [
            self._setting | {"ground": self.ground},
            *map(fields_of, self._terrain),
            *self._characters.values(),
            *self._things.values(),
        ]

    def __repr__(self) -> str:
        return f"<Scene on {self.ground!r} with {', '.join(self.names) or 'nobody'}>"

    def _to_json(self) -> Json:
        return {
            **self._setting,
            "terrain": [piece_to_json(piece) for piece in self._terrain],
            "characters": [definition.to_json() for definition in self._characters.values()],
            "things": list(map(thing_to_json, self._things.values())),
        }

    @classmethod
    def _from_json(cls, stored: Json) -> Self:
        lists = "terrain", "characters", "things"
        scene = cls._read({key: stored[key] for key in stored if key not in lists}, STORED)
        scene.add_terrain(*(piece_from(piece, STORED) for piece in stored["terrain"]))
        for character in stored["characters"]:
            scene._add(CharacterDef.read(character, STORED))
        for thing in stored["things"]:
            scene._add_thing(thing_from_json(thing, scene._native))
        return scene


def _unpickled(version: int, *contents: str) -> Scene:
    check_version("scene", version, _VERSION)
    return Scene._from_json(json.loads(contents[0]))
