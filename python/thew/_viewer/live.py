"""A simulation that is being played, with its recent past.

It keeps the last minute of frames, and the log of every input since its start. A saved run is
that log simulated again, so memory hardly grows however long it is played.
"""

import os
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from thew._base.checks import Array, Json
from thew._base.native import TICKS_PER_SECOND, draw
from thew._display.frames import column_of, revision_of, rows_of
from thew._model.events import Event
from thew._model.snapshot import Snapshot
from thew._sim.hooks import LEVELS
from thew._sim.run import Run
from thew._sim.simulation import DEFAULT_RATE, resume

RATE = 60
_SECONDS_KEPT = 60
_PROFILE_TICKS = 120
_MOST_THREADS = 4


class _Moment(NamedTuple):
    time: float
    rows: list[Array]


class Live:
    """It stands in for the simulation's recording, so every input passes through `apply`."""

    def __init__(
        self, start: Snapshot, script: Iterable[Json] = (), history: Iterable[Json] = ()
    ) -> None:
        """`script` holds inputs that are yet to come, and `history` those that led to `start`."""
        self.history = list(history)
        self.simulation = resume(start)
        self.simulation.threads = min(os.cpu_count() or 1, _MOST_THREADS)
        self._stage = self.simulation._stage
        self._first = self._stage.snapshot()  # With no hooks: the log has what they returned.
        self._script = list(script)
        self._waiting = deque(self._script)
        revision = revision_of(self._stage)
        self._characters, self._cast = revision.characters, revision.compile()

        self.inputs: list[Json] = []
        self.events: deque[Event] = deque()
        self.events_version = 0
        self._snapshots = deque([self.simulation.snapshot()], maxlen=_SECONDS_KEPT + 2)
        self._moments: deque[_Moment] = deque(maxlen=_SECONDS_KEPT * RATE)
        self._profile: dict[str, float] = {}
        self._listen()

    @property
    def tick(self) -> int:
        return self._stage.native.tick()

    @property
    def start(self) -> float:
        return self._moments[0].time

    @property
    def end(self) -> float:
        return self.simulation.time

    def apply(self, change: Json) -> None:
        if (action := change["action"]) in ("spawn", "remove"):
            raise ValueError(f"a live view cannot {action} anything; record a run, and view that")
        self._stage.apply(change)
        self.inputs.append({**change, "tick": self.tick})

    def reached(self, tick: int) -> None:
        if tick == self.next_snapshot:
            self.next_snapshot += TICKS_PER_SECOND
            self._snapshots.append(self.simulation.snapshot())

    def advance(self, ticks: int) -> None:
        before = self.tick
        due = []
        while self._waiting and self._waiting[0]["tick"] < before + ticks:
            due.append(self._waiting.popleft())
        try:
            self.simulation._advance(ticks, due, None)
        finally:
            self._collect(self.tick - before)
        # Ticks that are taken one at a time can be gone back through one at a time.
        if ticks == 1 and self._moments[-1].time < self.end:
            self._moments.append(self._now())

    def rewind(self, time: float) -> None:
        """Go back to a time, and forget all that came after it."""
        tick = round(min(max(time, self.start), self.end) * TICKS_PER_SECOND)
        self._stage.native.take_frames(True)
        while len(self._snapshots) > 1 and self._snapshots[-1]._tick > tick:
            self._snapshots.pop()
        self.simulation.restore(self._snapshots[-1])
        # Hooks are called again on the way, so that their own state comes along.
        since = [
            c for c in self.inputs if self.tick <= c["tick"] < tick and c.get("by") not in LEVELS
        ]
        self.inputs = [change for change in self.inputs if change["tick"] < self.tick]
        self.next_snapshot = self.tick + TICKS_PER_SECOND
        self.simulation._advance(tick - self.tick, since, None)

        self._waiting = deque(change for change in self._script if change["tick"] >= tick)
        while self._moments and self._moments[-1].time >= self.end:
            self._moments.pop()
        self.events = deque(event for event in self.events if event.time < self.end)
        self.events_version += 1
        self._listen()

    def picture(self, time: float) -> draw.Picture:
        if time >= self.end:
            return draw.Picture(self._cast, *self._now())
        after = bisect_right(self._moments, time, key=lambda moment: moment.time)
        near = [self._moments[min(max(i, 0), len(self._moments) - 1)] for i in (after - 1, after)]
        return draw.Picture(self._cast, *min(near, key=lambda moment: abs(moment.time - time)))

    def times(self) -> Array:
        """Those of the frames that are kept."""
        return np.array([moment.time for moment in self._moments])

    def signal(self, character: str, channel: str, index: int) -> tuple[Array, Array]:
        description = self._characters.get(character)
        if not description or (column := column_of(description, channel, index)) is None:
            return np.empty(0), np.empty(0)
        role = list(self._characters).index(character)
        return self.times(), np.array([moment.rows[role][column] for moment in self._moments])

    def profile(self) -> list[tuple[str, float]]:
        """Microseconds for each stage of a recent tick."""
        return list(self._profile.items())

    def to_run(self) -> Run:
        """All that has been played."""
        again = resume(self._first)
        run = again._record(self.tick - self._first._tick, DEFAULT_RATE, self.inputs)
        if again.state_hash() != self.simulation.state_hash():
            raise RuntimeError("the log of inputs does not give what was played")
        return run

    def _now(self) -> _Moment:
        return _Moment(self.end, rows_of(self._stage))

    def _listen(self) -> None:
        self.next_snapshot = self._snapshots[-1]._tick + TICKS_PER_SECOND
        self.simulation._recording = self
        self._stage.native.start_recording(RATE)
        self._collect(0)

    def _collect(self, ticks: int) -> None:
        times, tracks, events = self._stage.native.take_frames(False)
        for i, time in enumerate(times):
            frames = {who: rows[i] for who, rows in tracks}
            self._moments.append(_Moment(float(time), rows_of(self._stage, frames)))
        fresh = list(map(Event._from_json, events))
        self.events.extend(sorted(fresh, key=lambda event: event.time))
        self.events_version += bool(fresh)
        while self.events and self.events[0].time < self.start:
            self.events.popleft()

        for stage, seconds in self._stage.native.take_profile(True):
            if ticks:
                latest = 1e6 * seconds / ticks
                usual = self._profile.get(stage, latest)
                self._profile[stage] = usual + min(ticks / _PROFILE_TICKS, 1) * (latest - usual)
