"""The whole state of a simulation at one tick."""

import copy
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from thew._base.checks import Array, Json, check_version
from thew._base.host import STORED
from thew._base.native import TICKS_PER_SECOND, core
from thew._model.characters import CharacterDef
from thew._model.props import Thing, thing_from_json, thing_to_json
from thew._model.scene import Scene
from thew._skill.skill import Wish

#: Of a pickle.
_VERSION = 1

_PLAIN_FIELDS = ("next_id", "tick", "names", "sizes", "hash", "fingerprint")


class Member(NamedTuple):
    """A character that is in a simulation. Its id is never given to another."""

    id: int
    definition: CharacterDef


class SavedHooks(Protocol):
    def thaw(self, simulation: Any) -> Any:
        """The hooks, in their saved state, for this simulation to use."""

    def pickled(self) -> bytes: ...


def cast_to_json(cast: Iterable[Member], things: Iterable[Thing]) -> Json:
    return {
        "cast": [{"id": who, "entrance": definition.to_json()} for who, definition in cast],
        "things": [{"id": who, "design": thing_to_json(definition)} for who, definition in things],
    }


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """Made by `Simulation.snapshot` and taken by `Simulation.restore`. It can be pickled."""

    _scene: Scene
    _cast: tuple[Member, ...]
    _things: tuple[Thing, ...]
    _next_id: int
    _tick: int
    _names: list[str]
    _sizes: list[int]
    _values: Array
    _hash: str
    _fingerprint: str = core.FINGERPRINT
    #: The skills and costs that its state names.
    _skills: tuple[Wish, ...] = ()
    #: None in a snapshot of a run, which does not know of hooks.
    #: Those of a pickle stay packed until there is a simulation to stand where their own stood.
    _hooks: SavedHooks | bytes | None = None

    @property
    def time(self) -> float:
        return self._tick / TICKS_PER_SECOND

    @property
    def scene(self) -> Scene:
        """The scene that its simulation started from, with the values that its presets had then."""
        return copy.copy(self._scene)

    def __copy__(self) -> "Snapshot":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        document = {
            "scene": self._scene._to_json(),
            **cast_to_json(self._cast, self._things),
            **{key: getattr(self, f"_{key}") for key in _PLAIN_FIELDS},
        }
        hooks = self._hooks if isinstance(self._hooks, bytes | None) else self._hooks.pickled()
        values = self._values.astype("<f8").tobytes()
        return _unpickled, (_VERSION, json.dumps(document), values, hooks, *self._skills)

    @classmethod
    def _from_json(cls, stored: Json, values: Array) -> Self:
        scene = Scene._from_json(stored["scene"])
        return cls(
            scene,
            tuple(
                Member(int(m["id"]), CharacterDef.read(m["entrance"], STORED))
                for m in stored["cast"]
            ),
            tuple(
                Thing(int(t["id"]), thing_from_json(t["design"], scene._native))
                for t in stored["things"]
            ),
            int(stored["next_id"]),
            int(stored["tick"]),
            [str(name) for name in stored["names"]],
            [int(size) for size in stored["sizes"]],
            values,
            str(stored["hash"]),
            str(stored["fingerprint"]),
        )

    def __deepcopy__(self, memo: object) -> "Snapshot":
        return self

    def __repr__(self) -> str:
        return f"<Snapshot at {self.time:.3f} s, {self._hash}>"


def _unpickled(version: int, *contents: Any) -> Snapshot:
    check_version("snapshot", version, _VERSION)
    document, values, hooks, *skills = contents
    snapshot = Snapshot._from_json(json.loads(document), np.frombuffer(values, "<f8").copy())
    return replace(snapshot, _hooks=hooks, _skills=tuple(skills))
