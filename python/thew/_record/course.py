"""One stretch of a simulation, cut into strides at every tick at which Python has work to do."""

from collections.abc import Callable, Iterable
from typing import Protocol

from thew._base.checks import Json, within
from thew._base.native import TICKS_PER_SECOND
from thew._model.stage import Stage

#: Character-ticks for each thread in one native call. Python sees Ctrl-C only between calls.
WORK_PER_CALL = 960
_LONGEST_RUN = 1e7


class Log(Protocol):
    """What stands between a simulation and its stage while it is being recorded."""

    #: The tick at which `reached` must be called next.
    next_snapshot: int

    def apply(self, change: Json) -> None: ...

    def reached(self, tick: int) -> None: ...


def ticks_in(seconds: object, field: str) -> int:
    """A time to the nearest tick."""
    return round(within(seconds, field, 0, _LONGEST_RUN, "s") * TICKS_PER_SECOND)


class Course:
    def __init__(
        self,
        stage: Stage,
        log: Log | None,
        ticks: int,
        timeline: Iterable[Json],
        apply: Callable[[Json], None],
        hooks: Callable[[int], int] | None = None,
        until: Callable[[], object] | None = None,
    ) -> None:
        """`timeline` holds inputs for `apply`, in the order of their `tick`.

        `hooks` is called with the present tick, and returns the one at which it is due next.
        """
        self.stage = stage
        self._log, self._apply, self._hooks, self._until = log, apply, hooks, until
        self._timeline = iter(timeline)
        self._waiting = next(self._timeline, None)
        self._now = self._start = stage.native.tick()
        self._end = self._now + ticks

    def next_stride(self, longest: int) -> int:
        """Do what is due, and return the ticks that the caller must advance by. 0 at the end."""
        now, log = self._now, self._log
        if now > self._start:
            if log:
                log.reached(now)
            if self._until and self._until():
                return 0
        while self._waiting and self._waiting["tick"] <= now:
            self._apply(self._waiting)
            self._waiting = next(self._timeline, None)
        if now == self._end:
            return 0
        stop = min(self._end, now + (1 if self._until else longest))
        if self._hooks:
            stop = min(stop, self._hooks(now))
        if self._waiting:
            stop = min(stop, self._waiting["tick"])
        if log:
            stop = min(stop, log.next_snapshot)
        self._now = stop
        return stop - now

    def run(self) -> None:
        while stride := self.next_stride(WORK_PER_CALL // self.stage.work + 1):
            self.stage.native.advance(stride)
