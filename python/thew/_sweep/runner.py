"""Runs the jobs that a store does not have, and stores each as it finishes."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from thew._base.checks import Json, about
from thew._base.files import user_path
from thew._sweep.definition import UNSURE, definition_of, digest
from thew._sweep.points import Point
from thew._sweep.store import Store
from thew._sweep.workers import Outcome, Workers, open_workers

_UNSURE = (
    "The trial refers to an object that has no pickle, and so may have changed. "
    "Nothing in {} is used; make that object inside the trial."
)


class TrialError(RuntimeError):
    """A user's code failed, perhaps in another process. Its traceback is in a note."""


def parameters_key(parameters: Mapping[str, object]) -> str:
    return digest(sorted(parameters.items()))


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


class Runner:
    """Made by `open_runner`, for one definition."""

    def __init__(self, pool: Workers, store: Store, stored: list[tuple[str, Outcome]]) -> None:
        self._pool = pool
        self._store = store
        now = pool.file_digests(sorted({path for _, each in stored for path in each.files or ()}))
        self._stored = {
            key: outcome
            for key, outcome in stored
            if (outcome.files or {}).items() <= now.items() and not key.startswith(UNSURE)
        }

    def finished(self, jobs: Mapping[str, Point], retry_failed: bool) -> dict[str, Outcome]:
        """Those of the jobs that need not be run."""
        found = ((key, self._stored[key]) for key in jobs.keys() & self._stored.keys())
        return {key: record for key, record in found if not (retry_failed and record.error)}

    def run(
        self,
        work: Callable[[Point], str],
        jobs: Mapping[str, Point],
        records: dict[str, Outcome],
        on_each: Callable[[], object],
        vital: str | None = None,
    ) -> None:
        """Add to `records` each job that it lacks. `work` returns figures as JSON.

        `vital` names work of which one failure ends the call.
        """
        if not (waiting := [key for key in jobs if key not in records]):
            return
        with closing(self._pool.map_unordered(work, [jobs[key] for key in waiting])) as outcomes:
            for index, record in outcomes:
                key = waiting[index]
                self._store.write(key, jobs[key], record)
                records[key] = record
                if vital and record.error:
                    error = TrialError(f"{vital} failed: {record.error}")
                    error.add_note(record.detail or "")
                    raise error
                on_each()


def store_path(store: object) -> Path | None:
    with about("store"):
        return None if store is None else user_path(store)


@contextmanager
def open_runner(
    defined: tuple[object, ...], path: Path | None, workers: object, talk: bool
) -> Iterator[Runner]:
    definition = definition_of(*defined) if path else ""
    with open_workers(workers) as pool, closing(Store(path, definition)) as store:
        stored = [] if definition.startswith(UNSURE) else store.read()
        if talk and definition.startswith(UNSURE):
            print(_UNSURE.format(path), file=sys.stderr)
        elif talk and not stored and (others := store.count_others()):
            message = f"{path} has {others} trials of another definition; they are kept, not used."
            print(message, file=sys.stderr)
        yield Runner(pool, store, stored)
