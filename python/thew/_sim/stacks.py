"""The characters and the runs of a batch, as arrays with one more axis in front."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from thew._base.checks import Array, Numbers, about, is_listed
from thew._model.channels import FLAGS, Channels
from thew._model.intents import Intent
from thew._record.recorded import Track
from thew._sim.character import Character, push_input
from thew._sim.hooks import excite_input
from thew._sim.run import Run


def _stacked(arrays: Sequence[Array], what: str) -> Array:
    if len({array.shape for array in arrays}) > 1:
        raise ValueError(f"{what} cannot be stacked: its shape differs between the bodies")
    return np.stack(arrays)


def _padded(arrays: Sequence[Array], what: str) -> Array:
    """Stacked, with NaN after the last frame of each. A flag keeps its last value."""
    frames = max(map(len, arrays))
    fills = (
        np.full((frames - len(array), *array.shape[1:]), array[-1] if what in FLAGS else np.nan)
        for array in arrays
    )
    stacked = _stacked(list(map(np.concatenate, zip(arrays, fills, strict=True))), what)
    stacked.flags.writeable = False
    return stacked


class _Stack(Channels):
    _items: Sequence[Character] | Sequence[Track]

    @property
    def name(self) -> str:
        return self._items[0].name

    @property
    def mass(self) -> Array:
        return np.array([item.mass for item in self._items])

    @property
    def segment_names(self) -> list[str]:
        return self._items[0].segment_names

    @property
    def joint_names(self) -> list[str]:
        return self._items[0].joint_names

    @property
    def muscle_names(self) -> list[str]:
        return self._items[0].muscle_names

    @property
    def fallen(self) -> NDArray[np.bool_]:
        return np.equal(self._read("fallen"), 1)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.name!r} in {len(self._items)} simulations>"

    def _channel_names(self) -> Collection[str]:
        return self._items[0]._channel_names()


class Characters(_Stack):
    """`batch["ada"]`: one character in every simulation of a batch."""

    _items: list[Character]

    def __init__(self, characters: list[Character]) -> None:
        self._items = characters

    def intend(self, *intents: Intent) -> None:
        for character in self._items:
            character.intend(*intents)

    def release(self, *intents: Intent | type[Intent]) -> None:
        for character in self._items:
            character.release(*intents)

    def push(
        self,
        segment: str,
        force: ArrayLike,
        duration: float = 0.1,
        *,
        at: float | None = None,
        point: Numbers = (0, 0, 0),
    ) -> None:
        """`force` is one for all, or a row for each simulation."""
        rows = self._rows(force, "force")
        for index, row in enumerate(rows):
            with about(f"simulation {index}"):
                push_input(self.segment_names, segment, row, duration, at or 0, point)
        for character, row in zip(self._items, rows, strict=True):
            character.push(segment, row, duration, at=at, point=point)

    def excite(self, excitation: ArrayLike | None) -> None:
        """One set of excitations for all, or a row for each simulation. None hands back."""
        rows = self._rows(excitation, "excitation")
        changes = []
        for index, (character, row) in enumerate(zip(self._items, rows, strict=True)):
            with about(f"simulation {index}"):
                changes.append(excite_input("excite", row, character._member()))
        for character, change in zip(self._items, changes, strict=True):
            character._apply(**change)
            character._unhook("excite")

    def _rows(self, values: Any, field: str) -> list[Any]:
        if hasattr(values, "__array__"):
            values = np.asarray(values)
        if not (is_listed(values) and len(values) and is_listed(values[0])):
            return [values] * len(self._items)
        if len(values) != len(self._items):
            raise ValueError(
                f"{field} needs a row for each of {len(self._items)} simulations, not {len(values)}"
            )
        return list(values)

    def _equipment(self, name: str, channel: str) -> Array:
        return _stacked([each._equipment(name, channel) for each in self._items], channel)

    def _read(self, channel: str) -> Array:
        return _stacked([character._read(channel) for character in self._items], channel)


class Tracks(_Stack):
    """`runs["ada"]`: its arrays are by run, then by frame, and NaN after a run has ended.

    `fallen` and `conscious` stay as they were then.
    """

    _items: list[Track]

    def __init__(self, tracks: list[Track]) -> None:
        self._items = tracks
        self._cache: dict[str, Array] = {}

    def _equipment(self, name: str, channel: str) -> Array:
        return _padded([track._equipment(name, channel) for track in self._items], channel)

    def _read(self, channel: str) -> Array:
        if channel not in self._cache:
            self._cache[channel] = _padded([track._read(channel) for track in self._items], channel)
        return self._cache[channel]


class Runs:
    """What `Batch.run` returns. `runs[i]` is a `Run`, and `runs["ada"]` that track of all."""

    def __init__(self, runs: list[Run]) -> None:
        self._runs = runs
        self._tracks: dict[str, Tracks] = {}

    @cached_property
    def time(self) -> Array:
        """A row for each run."""
        return _padded([run.time for run in self._runs], "time")

    def __len__(self) -> int:
        return len(self._runs)

    def __iter__(self) -> Iterator[Run]:
        return iter(self._runs)

    @overload
    def __getitem__(self, key: int) -> Run: ...
    @overload
    def __getitem__(self, key: slice) -> list[Run]: ...
    @overload
    def __getitem__(self, key: str) -> Tracks: ...
    def __getitem__(self, key: int | slice | str) -> Run | list[Run] | Tracks:
        if not isinstance(key, str):
            return self._runs[key]
        if key not in self._tracks:
            self._tracks[key] = Tracks([run[key] for run in self._runs])
        return self._tracks[key]

    def __repr__(self) -> str:
        return f"<Runs of {len(self)} simulations>"
