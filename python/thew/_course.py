"""One stretch of a simulation, cut into strides at every tick at which Python has work to do."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from thew._checks import Json

if TYPE_CHECKING:
    from thew._simulation import Simulation

Until = Callable[["Simulation"], object]

#: Character-ticks for each thread in one native call. Python sees Ctrl-C only between calls.
WORK_PER_CALL = 960


class Course:
    def __init__(
        self, simulation: "Simulation", ticks: int, timeline: Iterable[Json], until: Until | None
    ) -> None:
        """`timeline` holds inputs in the order of their `tick`."""
        self.simulation = simulation
        self._timeline = iter(timeline)
        self._waiting = next(self._timeline, None)
        self._until = until
        self._now = self._start = simulation._stage.native.tick()
        self._end = self._now + ticks

    def next_stride(self, longest: int) -> int:
        """Do what is due, and return the ticks that the caller must advance by. 0 at the end."""
        simulation, now = self.simulation, self._now
        log = simulation._recording
        if now > self._start:
            if log:
                log.reached(now)
            if self._until and self._until(simulation):
                return 0
        while self._waiting and self._waiting["tick"] <= now:
            simulation._apply(self._waiting)
            self._waiting = next(self._timeline, None)
        if now == self._end:
            return 0
        stop = min(simulation._hooks.call(now), self._end, now + (1 if self._until else longest))
        if self._waiting:
            stop = min(stop, self._waiting["tick"])
        if log:
            stop = min(stop, log.next_snapshot)
        self._now = stop
        return stop - now


def check_until(until: object) -> None:
    if until is not None and not callable(until):
        raise TypeError(f"until must be a function of the simulation, not {until!r}")
