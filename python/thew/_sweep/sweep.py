"""Runs the trials that the store does not have."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thew._extras import require
from thew._run import Run
from thew._scenario import Scenario
from thew._sweep.definition import definition_of, digest, side_effects_ignored
from thew._sweep.figures import Measure, encode
from thew._sweep.origin import origin_of
from thew._sweep.points import Point, combinations, points_of, seeds_of
from thew._sweep.store import Record, Store
from thew._sweep.trials import Trial, trial_of
from thew._workers import Failure, open_workers, progress_bar

if TYPE_CHECKING:
    import pandas as pd


def plan(
    source: object,
    grid: object,
    sample: object,
    samples: object,
    sample_seed: object,
    seeds: object,
) -> tuple[Trial, list[Point]]:
    """The trial, and the point of each row."""
    settings = combinations(grid, sample, samples, sample_seed)
    trial = trial_of(source, list(settings[0]), seeded=seeds is not None)
    return trial, points_of(settings, [trial.seed] if seeds is None else seeds_of(seeds))


def _figures(trial: Trial, measure: Measure | None, point: Point) -> str:
    return encode(trial(point), measure)


def _record(outcome: str | Failure) -> Record:
    if isinstance(outcome, str):
        return Record(outcome)
    error, detail = (
        text.encode(errors="backslashreplace").decode() for text in (outcome.error, outcome.detail)
    )
    return Record(error=error, traceback=detail)


def _jobs(trial: Trial, points: list[Point]) -> tuple[list[str], dict[str, Point]]:
    """Each row's key, and the work under each key. Equal rows share one."""
    keys, jobs, last = [], {}, None
    for parameters, seed in points:
        if parameters is not last:
            last, resolved = parameters, trial.resolve(parameters)
            prefix = digest(sorted(resolved.items()))[:32]
        keys.append(f"{prefix}/{seed}")
        jobs[keys[-1]] = Point(resolved, seed)
    return keys, jobs


def sweep(
    trial: Callable[..., object] | Scenario | str | os.PathLike[str],
    grid: Mapping[str, Iterable[Any]] | None = None,
    *,
    sample: Mapping[str, Iterable[Any]] | None = None,
    samples: int | None = None,
    sample_seed: int = 0,
    seeds: int | Iterable[int] | None = None,
    measure: Callable[[Run], object] | None = None,
    store: str | os.PathLike[str] | None = None,
    retry_failed: bool = False,
    workers: Any = None,
    progress: bool = True,
) -> "pd.DataFrame":
    """Run a function or a scenario over a grid or a random sample, and return a row for each trial.

    A function gets the parameters by name, and `seed` if it takes one. It returns a number, a dict
    of figures or a `Run`, which is summarised or given to `measure`. A scenario's parameters are
    paths such as "characters.ada.build.mass". A trial that fails has its message in `error`.

    `grid` gives each parameter a list of values. `sample` gives each `(low, high)`,
    `(low, high, "log")` or a list of choices, which are drawn `samples` times. `seeds` is a count
    or a list.

    `store` is a file that keeps each trial as it finishes, so that none is run twice. `workers` is
    a number of processes, a Dask client or a scheduler's address: by default every core, and with 1
    this process. Ctrl-C raises `KeyboardInterrupt`, whose `table` has the finished rows.
    """
    require("sweep", "thew.sweep")
    from thew._sweep.table import tabulate

    if measure is not None and not callable(measure):
        raise TypeError(f"measure must be a function of a Run, not {measure!r}")
    if store is not None and not isinstance(store, str | os.PathLike):
        raise TypeError(f"store must be a file's path, not {store!r}")
    runner, points = plan(trial, grid, sample, samples, sample_seed, seeds)
    keys, jobs = _jobs(runner, points)
    defined = runner.definition, measure
    attrs = origin_of(runner, points)
    path = None if store is None else Path(store).expanduser()
    records: dict[str, Record] = {}

    def table() -> "pd.DataFrame":
        made = tabulate(points, {i: records[key] for i, key in enumerate(keys) if key in records})
        made.attrs = attrs
        return made

    def say(message: str) -> None:
        if progress:
            print(message, file=sys.stderr)

    try:
        with open_workers(workers) as pool, closing(Store(path, definition_of(*defined))) as kept:
            stored = kept.read()
            if not stored and (others := kept.count_others()):
                say(f"{path} has {others} trials of another definition; they are kept, not used.")
            for key in jobs.keys() & stored.keys():
                if not (retry_failed and stored[key].error):
                    records[key] = stored[key]
            waiting = [key for key in jobs if key not in records]
            work = partial(_figures, runner, measure)
            with (
                side_effects_ignored(*defined) if pool.count == 1 else nullcontext(),
                progress_bar(len(jobs), "trial", progress, len(records)) as bar,
                closing(pool.map_unordered(work, [jobs[key] for key in waiting])) as outcomes,
            ):
                for index, outcome in outcomes if waiting else ():
                    key, record = waiting[index], _record(outcome)
                    kept.write(key, jobs[key], record)
                    records[key] = record
                    bar.update()
    except KeyboardInterrupt as error:
        error.table = table()  # type: ignore[attr-defined]
        place = "this exception's `table`" + (f", and in {path}" if path else "")
        error.add_note(f"{len(records)} of {len(jobs)} trials finished. They are in {place}.")
        raise
    if failed := [i for i, key in enumerate(keys) if records[key].error]:
        first = records[keys[failed[0]]].error
        say(f"{len(failed)} of {len(keys)} trials failed. Row {failed[0]}: {first}")
    return table()
