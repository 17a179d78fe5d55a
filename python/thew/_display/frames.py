"""Single frames of a run, at the same cost wherever they lie in it."""

import math
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from thew._base.checks import Array, Json
from thew._base.native import core, draw
from thew._model.props import PropDef
from thew._model.stage import Stage
from thew._model.things import split_row
from thew._record.recorded import PropTrack, Recorded
from thew._record.recording import describe
from thew._record.run_file import damage_named

_CHUNKS_KEPT = 3


class Frame(NamedTuple):
    #: Which of the run's casts it shows.
    revision: int
    time: float
    #: For each of that cast, every channel in turn. Then `props_row`.
    rows: list[Array]


class Revision(NamedTuple):
    mjcf: str
    characters: dict[str, Json]

    def compile(self) -> draw.Cast:
        core.check_stored_mjcf(self.mjcf)
        return draw.Cast(self.mjcf, self.characters)


def props_row(things: Iterable[tuple[bool, Mapping[str, Array]]]) -> Array:
    """What the drawing needs of props and joints, given for each: is it attached, its channels."""
    rows: list[tuple[int, Array]] = []
    for attached, channels in things:
        if "ends" in channels:
            rows.append((2, np.ravel(channels["ends"]) * (np.nan if channels["broken"] else 1)))
        else:
            rows.append((attached, channels["qpos"]))
    return np.concatenate([[], *(row for _, row in sorted(rows, key=lambda pair: pair[0]))])


def rows_of(stage: Stage, frames: Mapping[int, Array] | None = None) -> list[Array]:
    """A frame's rows, from those of each character and thing by its id, or from the present."""
    if frames is None:
        frames = {who: stage.native.read_frame(who) for who, _ in stage.cast.values()}
        frames |= {which: stage.native.read_thing(which) for which, _ in stage.things.values()}
    things = props_row(
        (
            isinstance(definition, PropDef) and bool(definition.rigid.bodies),
            split_row(definition, frames[i]),
        )
        for i, definition in stage.things.values()
    )
    return [*(frames[member.id] for member in stage.cast.values()), things]


def revision_of(stage: Stage) -> Revision:
    characters = {name: describe(member.definition) for name, member in stage.cast.items()}
    return Revision(stage.native.mjcf(), characters)


def column_of(description: Json, channel: str, index: int) -> int | None:
    """Where one number of a channel stands in a character's row."""
    column = 0
    for name, layout in description["channels"].items():
        size = math.prod(layout["shape"])
        if name == channel:
            return column + index if 0 <= index < size else None
        column += size
    return None


_Run = TypeVar("_Run", bound=Recorded, covariant=True)


class RunFrames(Generic[_Run]):
    def __init__(self, run: _Run) -> None:
        self.run = run
        self._starts = [0, *accumulate(run._chunks)]
        with damage_named(run._source, "revisions.json"):
            stored = list(run._members["revisions.json"])
            self._first_frames = [int(revision["first_frame"]) for revision in stored]
            self._casts = [[m["entrance"]["name"] for m in r["cast"]] for r in stored]
            self._things = [[t["design"]["name"] for t in r["things"]] for r in stored]
            self.start, self.end = float(run.time[0]), float(run.time[-1])
            if not 0 <= self.start <= self.end < math.inf:
                raise ValueError("its times are impossible")
        self._rows: OrderedDict[tuple[str, int], Array] = OrderedDict()
        self._compiled: dict[int, draw.Cast] = {}

    def revision(self, index: int) -> Revision:
        with damage_named(self.run._source, f"model {index}"):
            characters = {name: self.run[name]._description for name in self._casts[index]}
            return Revision(self.run._members[f"models/{index}.xml"], characters)

    def cast(self, index: int) -> draw.Cast:
        if index not in self._compiled:
            with damage_named(self.run._source, f"model {index}"):
                self._compiled[index] = self.revision(index).compile()
        return self._compiled[index]

    def at(self, time: float) -> Frame:
        """The frame nearest to a time."""
        times = self.run.time
        index = min(int(np.searchsorted(times, time)), len(times) - 1)
        if index > 0 and time - times[index - 1] < times[index] - time:
            index -= 1
        chunk = bisect_right(self._starts, index) - 1
        revision = bisect_right(self._first_frames, index) - 1
        with damage_named(self.run._source, f"frame {index}"):
            names = self._casts[revision]
            rows = [self._chunk(name, chunk)[index - self._starts[chunk]].copy() for name in names]
            rows.append(props_row(self._drawn(name, index) for name in self._things[revision]))
        return Frame(revision, float(times[index]), rows)

    def _drawn(self, name: str, index: int) -> tuple[bool, dict[str, Array]]:
        track = PropTrack(self.run, name)
        wanted = track._described()["channels"].keys() & {"qpos", "ends", "broken"}
        return bool(track.body_names), {channel: track._read(channel)[index] for channel in wanted}

    def picture(self, time: float) -> draw.Picture:
        revision, exact, rows = self.at(time)
        with damage_named(self.run._source, f"the frame at {exact:g} s"):
            return draw.Picture(self.cast(revision), exact, rows)

    def _chunk(self, name: str, chunk: int) -> Array:
        key = (name, chunk)
        if key not in self._rows:
            frames = self.run._chunks[chunk]
            channels = self.run[name]._channel_names()
            parts = (self.run._members[f"frames/{name}/{c}/{chunk}.npy"] for c in channels)
            self._rows[key] = np.hstack([part.reshape(frames, -1) for part in parts])
            if len(self._rows) > _CHUNKS_KEPT * len(self.run.names):
                self._rows.popitem(last=False)
        self._rows.move_to_end(key)
        return self._rows[key]
