"""Runs the jobs that a store does not have, and stores each as it finishes."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from thew._checks import Json
from thew._sweep.definition import definition_of, digest, side_effects_ignored
from thew._sweep.points import Point
from thew._sweep.store import Record, Store
from thew._workers import Failure, Workers, open_workers


class TrialError(RuntimeError):
    """A user's code failed, perhaps in another process. Its traceback is in a note."""


def parameters_key(parameters: Mapping[str, object]) -> str:
    return digest(sorted(parameters.items()))[:32]


def jobs_of(
    points: Iterable[Point], resolve: Callable[[Json], Json] = dict
) -> tuple[list[str], dict[str, Point]]:
    """Each point's key, and the work under each key. Equal points share one."""
    keys, jobs, last = [], {}, None
    for parameters, seed in points:
        if parameters is not last:
            last, resolved = parameters, resolve(parameters)
            prefix = parameters_key(resolved)
        keys.append(f"{prefix}/{seed}")
        jobs[keys[-1]] = Point(resolved, seed)
    return keys, jobs


def _record(outcome: str | Failure) -> Record:
    if isinstance(outcome, str):
        return Record(outcome)
    error, detail = (
        text.encode(errors="backslashreplace").decode() for text in (outcome.error, outcome.detail)
    )
    return Record(error=error, traceback=detail)


class Runner:
    """Made by `open_runner`, for one definition."""

    def __init__(self, pool: Workers, store: Store, defined: tuple[object, ...]) -> None:
        self._pool = pool
        self._store = store
        self._defined = defined
        self._stored = store.read()

    def finished(self, jobs: Mapping[str, Point], retry_failed: bool) -> dict[str, Record]:
        """Those of the jobs that need not be run."""
        found = ((key, self._stored[key]) for key in jobs.keys() & self._stored.keys())
        return {key: record for key, record in found if not (retry_failed and record.error)}

    def run(
        self,
        work: Callable[[Point], str],
        jobs: Mapping[str, Point],
        records: dict[str, Record],
        on_each: Callable[[], object],
        vital: str | None = None,
    ) -> None:
        """Add to `records` each job that it lacks. `work` returns figures as JSON.

        `vital` names work of which one failure ends the call.
        """
        if not (waiting := [key for key in jobs if key not in records]):
            return
        with (
            side_effects_ignored(*self._defined) if self._pool.count == 1 else nullcontext(),
            closing(self._pool.map_unordered(work, [jobs[key] for key in waiting])) as outcomes,
        ):
            for index, outcome in outcomes:
                key, record = waiting[index], _record(outcome)
                self._store.write(key, jobs[key], record)
                records[key] = record
                if vital and record.error:
                    error = TrialError(f"{vital} failed: {record.error}")
                    error.add_note(record.traceback or "")
                    raise error
                on_each()


def store_path(store: object) -> Path | None:
    if store is not None and not isinstance(store, str | os.PathLike):
        raise TypeError(f"store must be a file's path, not {store!r}")
    return None if store is None else Path(store).expanduser()


@contextmanager
def open_runner(
    defined: tuple[object, ...], path: Path | None, workers: object, talk: bool
) -> Iterator[Runner]:
    with open_workers(workers) as pool, closing(Store(path, definition_of(*defined))) as store:
        runner = Runner(pool, store, defined)
        if talk and not runner._stored and (others := store.count_others()):
            message = f"{path} has {others} trials of another definition; they are kept, not used."
            print(message, file=sys.stderr)
        yield runner
