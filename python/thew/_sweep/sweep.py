"""`thew.sweep`."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from thew._base.extras import require
from thew._sim.run import Run
from thew._sim.scenario import Scenario
from thew._sweep.figures import Measure, encode
from thew._sweep.origin import origin_of
from thew._sweep.points import Point, combinations, points_of, seeds_of
from thew._sweep.runner import jobs_of, open_runner, store_path
from thew._sweep.trials import Trial, trial_of
from thew._sweep.workers import Outcome, progress_bar

if TYPE_CHECKING:
    import pandas as pd

_STORED_FAILURES = "Stored failures are not run again without retry_failed=True, or --retry-failed."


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
    path = store_path(store)
    planned, points = plan(trial, grid, sample, samples, sample_seed, seeds)
    keys, jobs = jobs_of(points, planned.resolve)
    defined = planned.definition, measure
    attrs = origin_of(planned, points)
    records: dict[str, Outcome] = {}

    def table() -> "pd.DataFrame":
        made = tabulate(points, {i: records[key] for i, key in enumerate(keys) if key in records})
        made.attrs = attrs
        return made

    try:
        with open_runner(defined, path, workers, progress) as runner:
            records.update(runner.finished(jobs, retry_failed))
            if progress and any(record.error for record in records.values()):
                print(_STORED_FAILURES, file=sys.stderr)
            with progress_bar(len(jobs), "trial", progress, len(records)) as bar:
                work = partial(_figures, planned, measure)
                runner.run(work, jobs, records, bar.update)
    except KeyboardInterrupt as error:
        error.table = table()  # type: ignore[attr-defined]
        place = "this exception's `table`" + (f", and in {path}" if path else "")
        error.add_note(f"{len(records)} of {len(jobs)} trials finished. They are in {place}.")
        raise
    if progress and (failed := [i for i, key in enumerate(keys) if records[key].error]):
        first = f"Row {failed[0]}: {records[keys[failed[0]]].error}"
        print(f"{len(failed)} of {len(keys)} trials failed. {first}", file=sys.stderr)
    return table()
