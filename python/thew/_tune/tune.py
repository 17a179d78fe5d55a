"""`thew.tune`."""

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from thew._base.checks import Array, choose, number, whole
from thew._base.extras import require
from thew._base.files import output_path
from thew._base.native import SimulationError
from thew._base.user_code import load_function
from thew._model.presets import Build, Controller, Source
from thew._sweep.points import Point
from thew._sweep.runner import Runner, jobs_of, open_runner, store_path
from thew._sweep.trials import seed_global_streams
from thew._sweep.workers import progress_bar
from thew._trials import bodies as trials
from thew._trials.resistance import largest_push, ready
from thew._tune.scores import SCORES, Score, StandardScore, for_build
from thew._tune.search import Search, ranges_of

#: The search sees only seeds below this, and the judging only those from it.
HELD_OUT = 2**31

_USER_CASES = 8


class Comparison(NamedTuple):
    start: float
    tuned: float


@dataclass(frozen=True)
class Tuning:
    """Made by `thew.tune`. It prints as a summary."""

    start: Controller
    controller: Controller
    #: Each candidate's mean score, with a row for each generation.
    scores: Array
    #: The mean score on the held-out cases, of the `start` and of the `tuned` gains.
    held_out_score: Comparison
    #: Likewise the mean of the largest push survived, m/s.
    held_out_push: Comparison

    def __str__(self) -> str:
        old, new = self.start._numbers(), self.controller._numbers()
        rows = [(name, old[name], new[name]) for name in old if old[name] != new[name]]
        if not math.isnan(self.held_out_score.start):
            rows.append(("held-out score; less is better", *self.held_out_score))
            rows.append(("held-out largest push, m/s", *self.held_out_push))
        lines = [f"{'':32}{'start':>10}{'tuned':>10}"]
        lines += [f"{name:32}{before:10.4g}{after:10.4g}" for name, before, after in rows]
        if self.held_out_score.tuned >= self.held_out_score.start:
            lines.append("The tuned gains are no better than the start on the held-out cases.")
        return "\n".join(lines)

    __repr__ = __str__


def push_resistance(controller: Controller, seed: int, build: Build | None = None) -> float:
    """The largest push that a body, or a random one, survives from a random direction, m/s."""
    rng = np.random.default_rng([seed, 1])
    simulation = ready(controller, build or trials.random_build(rng))
    return 0.0 if simulation is None else largest_push(simulation, rng.uniform(0, 2 * math.pi))


class _Measures(NamedTuple):
    score: Score
    push: Score


def _measure(measures: _Measures, point: Point) -> str:
    figure = point.parameters["figure"]
    try:
        seed_global_streams(point.seed)
        value = getattr(measures, figure)(Controller(**point.parameters["gains"]), point.seed)
    except SimulationError:
        value = math.inf if figure == "score" else 0.0
    if isinstance(value, bool | np.bool_) or (isinstance(value, Real) and value == math.inf):
        return json.dumps(float(value))
    return json.dumps(number(value, "a score"))


def _means(
    runner: Runner,
    measures: _Measures,
    controllers: Sequence[Controller],
    seeds: range,
    figure: str,
    bar: Any,
) -> list[float]:
    settings = [{"figure": figure, "gains": controller._numbers()} for controller in controllers]
    keys, jobs = jobs_of(Point(parameters, seed) for parameters in settings for seed in seeds)
    records = runner.finished(jobs, retry_failed=True)
    bar.update(len(records) + len(keys) - len(jobs))
    runner.run(partial(_measure, measures), jobs, records, bar.update, "the score")
    values = np.reshape([json.loads(records[key].text) for key in keys], (len(controllers), -1))
    return [float(mean) for mean in values.mean(axis=1)]


def _score_of(score: str | Callable[..., float]) -> Score:
    if isinstance(score, str):
        return load_function(score) if ".py" in score else SCORES[choose(score, SCORES, "score")]
    if not callable(score):
        raise TypeError(
            f"score must be a name, or a function of a controller and a seed: {score!r}"
        )
    return score


def _checked_output(output: Source, start: Source | Controller, store: Path | None) -> Path:
    output = output_path(output)
    if store and store.resolve() == output.resolve():
        raise ValueError(f"{output} cannot be both the controller file and the store")
    if output.suffix.lower() != ".toml":
        raise ValueError(f"{output}: a controller file's name must end in .toml")
    if not isinstance(start, Controller) and Path(start).expanduser().resolve() == output.resolve():
        raise ValueError(f"{output} is the start, which resuming needs; give another output")
    return output


def tune(
    gains: Iterable[str] | Mapping[str, tuple[float, float] | None] | None = None,
    *,
    start: Source | Controller = "skilled",
    score: str | Callable[..., float] = "balance",
    build: Source | Build | None = None,
    generations: int = 30,
    population: int | None = None,
    cases: int | None = None,
    held_out: int = 32,
    spread: float = 0.1,
    seed: int = 0,
    output: Source | None = None,
    store: Source | None = None,
    workers: Any = None,
    progress: bool = True,
) -> Tuning:
    """Search for better gains by CMA-ES, and judge them on cases that the search never saw.

    `gains` are names, or a dict of each one's `(low, high)`. `score` is the name of a standard one,
    such as "balance" or "strike", or a function of a controller and a case's seed, which returns a
    number to be made small. With a `build`, every case has that body, and such a function is given
    it as the keyword `build`. Each generation tries `population` candidates on the same new
    `cases`. `spread` is the first step, as a share of each range. With `held_out=0` nothing is
    judged, and those figures are NaN.

    The controller file `output` is written after each generation. `store` and `workers` are a
    sweep's: with a store, the same call resumes, and more generations go on from the last.
    """
    require("tune", "thew.tune")
    first, judge = Controller(start), _score_of(score)
    standard = judge if isinstance(judge, StandardScore) else SCORES["balance"]
    ranges = ranges_of(standard.gains if gains is None else gains, first)
    usual = len(judge.cases) if isinstance(judge, StandardScore) else _USER_CASES
    measures = _Measures(judge, push_resistance)
    if build is not None:
        measures = _Measures(*(for_build(each, Build(build)) for each in measures))
    cases = whole(usual if cases is None else cases, "cases", 1, 10_000)
    usual = max(4 + int(3 * math.log(len(ranges))), 8)
    population = whole(usual if population is None else population, "population", 4, 10_000)
    generations = whole(generations, "generations", 1, 100_000)
    unseen = range(HELD_OUT, HELD_OUT + whole(held_out, "held_out", 0, 100_000))
    seed = whole(seed, "seed", 0, 2**32 - 1)
    if not 0 < (spread := number(spread, "spread")) <= 1:
        raise ValueError(f"spread must be above 0 and at most 1, not {spread:g}")
    path = store_path(store)
    if output is not None:
        output = _checked_output(output, start, path)

    search, best, history = Search(first, ranges, population, spread, seed), first, []
    offset = int(np.random.default_rng(seed).integers(HELD_OUT // 2))
    total = generations * population * cases + 4 * len(unseen)
    with (
        open_runner((measures, "tune"), path, workers, progress) as runner,
        progress_bar(total, "trial", progress) as bar,
    ):
        for generation in range(generations):
            seen = range(offset + generation * cases, offset + (generation + 1) * cases)
            history.append(_means(runner, measures, search.ask(), seen, "score", bar))
            best = search.tell(history[-1])
            bar.set_postfix_str(f"generation {generation + 1}, median {np.median(history[-1]):.3g}")
            if output is not None:
                best.save(output)
        verdicts = [
            Comparison(*_means(runner, measures, [first, best], unseen, figure, bar))
            if unseen
            else Comparison(math.nan, math.nan)
            for figure in ("score", "push")
        ]
    return Tuning(first, best, np.array(history), *verdicts)
