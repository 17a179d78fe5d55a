"""Many simulations, stepped together on native threads."""

import copy
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import Literal, TypeAlias, overload

import numpy as np

from thew._base.checks import Array, number, whole
from thew._base.native import SimulationError, core
from thew._model.scene import Scene
from thew._model.snapshot import Snapshot
from thew._record.course import WORK_PER_CALL, Course, ticks_in
from thew._record.recording import Recording
from thew._sim.simulation import DEFAULT_RATE, MOST_THREADS, Simulation, Until, check_until, resume
from thew._sim.stacks import Characters, Runs

Seed: TypeAlias = Scene | Snapshot | Simulation

_MOST_SIMULATIONS = 100_000


def _simulation(seed: object) -> Simulation:
    if isinstance(seed, Simulation):
        return seed
    if isinstance(seed, Snapshot):
        return resume(seed)
    if isinstance(seed, Scene):
        return Simulation(seed)
    raise TypeError(f"a Batch takes scenes, snapshots or simulations, not {seed!r}")


class Batch:
    """`Batch(scene, 64)` holds 64 copies, and `Batch([a, b])` one simulation for each item.

    A scene, a snapshot or a simulation can stand in either place. A simulation in a list is used
    itself, and not copied. `batch[i]` is a simulation, and `batch["ada"]` that character in all.
    """

    __slots__ = ("__weakref__", "_errors", "_simulations", "_threads")

    dt = Simulation.dt

    def __init__(
        self, source: Seed | Iterable[Seed], count: int | None = None, *, threads: int | None = None
    ) -> None:
        usable = len(os.sched_getaffinity(0)) if threads is None else threads
        self._threads = whole(usable, "threads", 1, MOST_THREADS)
        if isinstance(source, Seed):
            count = whole(1 if count is None else count, "count", 1, _MOST_SIMULATIONS)
            start = _simulation(source).snapshot()
            self._simulations = [resume(start) for _ in range(count)]
        elif count is not None:
            raise ValueError("count goes with one scene, snapshot or simulation, not with several")
        else:
            is_several = isinstance(source, Iterable) and not isinstance(source, str)
            several = source if is_several else [source]
            self._simulations = list(map(_simulation, several))
        if not self._simulations:
            raise ValueError("a Batch needs at least one simulation")
        if len(set(map(id, self._simulations))) < len(self._simulations):
            raise ValueError("a simulation is in the batch twice; Batch(sim, count) makes copies")
        self._errors: list[Exception | None] = [None] * len(self)

    @property
    def time(self) -> Array:
        return np.array([simulation.time for simulation in self])

    @property
    def errors(self) -> list[Exception | None]:
        """For each simulation, what stopped it in the last `step` or `run`."""
        return list(self._errors)

    def __len__(self) -> int:
        return len(self._simulations)

    def __iter__(self) -> Iterator[Simulation]:
        return iter(self._simulations)

    @overload
    def __getitem__(self, key: int) -> Simulation: ...
    @overload
    def __getitem__(self, key: slice) -> list[Simulation]: ...
    @overload
    def __getitem__(self, key: str) -> Characters: ...
    def __getitem__(self, key: int | slice | str) -> Simulation | list[Simulation] | Characters:
        if isinstance(key, str):
            return Characters([simulation[key] for simulation in self])
        return self._simulations[key]

    def step(self) -> None:
        """Advance each by one tick."""
        self._run(1, None, None)

    @overload
    def run(
        self,
        duration: float,
        until: Until | None = None,
        rate: float = DEFAULT_RATE,
        *,
        record: Literal[True] = True,
    ) -> Runs: ...
    @overload
    def run(
        self,
        duration: float,
        until: Until | None = None,
        rate: float = DEFAULT_RATE,
        *,
        record: bool,
    ) -> Runs | None: ...
    def run(
        self,
        duration: float,
        until: Until | None = None,
        rate: float = DEFAULT_RATE,
        *,
        record: bool = True,
    ) -> Runs | None:
        """As `Simulation.run`, for each. One that fails stops there, and the others finish.

        A failure of the physics gives a warning. An exception from a hook or from `until` is
        raised at the end, and carries the recordings as its `run`.
        """
        check_until(until)
        ticks = ticks_in(duration, "duration")
        return self._run(ticks, until, number(rate, "rate") if record else None)

    def __copy__(self) -> "Batch":
        return Batch(map(copy.copy, self), threads=self._threads)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} simulations on {self._threads} threads>"

    def _run(self, ticks: int, until: Until | None, rate: float | None) -> Runs | None:
        with ExitStack() as turns:
            for simulation in self:
                turns.enter_context(simulation._turn("run"))
            self._errors = [None] * len(self)
            recordings: list[Recording] = []
            interruption = None
            try:
                if rate is not None:
                    recordings.extend(simulation._start_recording(rate) for simulation in self)
                self._advance(dict(enumerate(s._course(ticks, (), until) for s in self)))
            except BaseException as error:
                interruption = error
            ends = zip(self, recordings, self._errors, strict=False)
            runs = [s._end_recording(recording, e or interruption) for s, recording, e in ends]
        stacked = Runs(runs) if len(runs) == len(self) else None
        self._report(interruption, stacked)
        return stacked

    def _advance(self, courses: dict[int, Course]) -> None:
        while courses:
            cast = sum(course.stage.work for course in courses.values())
            longest = 2 * WORK_PER_CALL * min(self._threads, os.cpu_count() or 1) // cast + 1
            jobs = {}
            for index, course in courses.items():
                try:
                    if stride := course.next_stride(min(longest, WORK_PER_CALL // 2)):
                        jobs[index] = (course.stage.native, stride)
                except Exception as error:
                    error.add_note(f"in simulation {index} of the batch")
                    self._errors[index] = error
            failures = core.advance_all(list(jobs.values()), self._threads)
            for index, failure in zip(jobs, failures, strict=True):
                self._errors[index] = None if failure is None else SimulationError(failure)
            courses = {index: courses[index] for index in jobs if self._errors[index] is None}

    def _report(self, interruption: BaseException | None, runs: Runs | None) -> None:
        failed = {index: error for index, error in enumerate(self._errors) if error is not None}
        raised = [error for error in failed.values() if not isinstance(error, SimulationError)]
        if error := interruption or next(iter(raised), None):
            with suppress(AttributeError):
                error.run = runs  # type: ignore[attr-defined]
            raise error
        for index, first in failed.items():
            warnings.warn(
                f"{len(failed)} of {len(self)} simulations failed; see batch.errors. "
                f"Simulation {index} failed {first}",
                stacklevel=4,
            )
            break
