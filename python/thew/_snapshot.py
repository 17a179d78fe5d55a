"""The whole state of a simulation at one tick."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from thew._checks import Array
from thew._designs import Thing
from thew._entrance import Entrance
from thew._native import TICKS_PER_SECOND, core
from thew._scene import Scene

if TYPE_CHECKING:
    from thew._hook_state import SavedHooks

SNAPSHOT_VERSION = 1


class Member(NamedTuple):
    """A character that is in a simulation. Its id is never given to another."""

    id: int
    entrance: Entrance

    def native(self) -> core.Character:
        return core.Character(self.id, self.entrance.name, self.entrance.body())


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
    _version: int = SNAPSHOT_VERSION
    #: None in a snapshot of a run, which does not know of hooks.
    _hooks: "SavedHooks | None" = None

    @property
    def time(self) -> float:
        return self._tick / TICKS_PER_SECOND

    def __deepcopy__(self, memo: object) -> "Snapshot":
        return self

    def __repr__(self) -> str:
        return f"<Snapshot at {self.time:.3f} s, {self._hash}>"
