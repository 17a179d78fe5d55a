"""`thew.bench_push`."""

import json
import math
import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from thew._base.checks import about, number, whole
from thew._base.user_code import load_function
from thew._model.presets import Build, Controller, Source
from thew._sim.character import Character
from thew._sweep.points import Point
from thew._sweep.runner import open_runner, parameters_key, store_path
from thew._sweep.trials import seed_global_streams
from thew._sweep.workers import progress_bar
from thew._trials.baseline import hold_pose
from thew._trials.resistance import Contender, largest_push, ready
from thew._tune.push_chart import Curve, PushChart

Entry: TypeAlias = Source | Controller | Callable[[Character], object]

BASELINE = "pose-holding PD"
BUILDS = ("human", "angel", "demon", "hybrid")
PHASES = (0.0, 0.25, 0.5, 0.75)
FATIGUES = (0.25, 0.5)


def _contender(entry: Any) -> tuple[str, Contender]:
    text = os.fspath(entry) if isinstance(entry, str | os.PathLike) else ""
    if text.endswith(".py") or ".py:" in text:
        reference = f"{text}:install" if text.endswith(".py") else text
        label = Path(reference).name.removesuffix(":install").replace(".py", "")
        return label, load_function(reference)
    if callable(entry):
        return getattr(entry, "__name__", "custom"), entry
    controller = Controller(entry)
    return controller._label, controller


def _several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _labelled(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A label that is taken gets a number."""
    labelled: dict[str, Any] = {}
    for label, value in pairs:
        name, count = label, 1
        while name in labelled:
            name = f"{label} {(count := count + 1)}"
        labelled[name] = value
    return labelled


def _shares(values: object, field: str) -> list[float]:
    shares = list(dict.fromkeys(number(value, field) for value in _several(values)))
    for share in shares:
        if not 0 <= share < 1:
            raise ValueError(f"{field} must be at least 0 and below 1, not {share:g}")
    return shares


def _measure(contenders: dict[str, Contender], point: Point) -> str:
    case = point.parameters
    seed_global_streams(point.seed)
    body = ready(contenders[case["controller"]], case["build"], case["fatigue"], case["phase"])
    return json.dumps(None if body is None else largest_push(body, case["direction"]))


def bench_push(
    controllers: Entry | Iterable[Entry] | Mapping[str, Entry] = "skilled",
    *,
    builds: Iterable[Source | Build] = BUILDS,
    phases: Iterable[float] = PHASES,
    fatigues: Iterable[float] = FATIGUES,
    directions: int = 16,
    baseline: bool = True,
    store: Source | None = None,
    workers: Any = None,
    progress: bool = True,
) -> PushChart:
    """Find the largest push that each controller survives from each direction.

    A controller is a preset, a TOML file, a `Controller`, a function that puts hooks on the
    character that it is given, or "file.py:function". Each build is pushed standing. The first is
    also pushed at each phase of a stride, and at each fatigue. `store` and `workers` are a sweep's.
    """
    count = whole(directions, "directions", 1, 360)
    if isinstance(controllers, Mapping):
        entries = [(str(label), _contender(entry)[1]) for label, entry in controllers.items()]
    else:
        entries = [_contender(entry) for entry in _several(controllers)]
    with about("builds"):
        bodies = _labelled((build._label, build) for build in map(Build, _several(builds)))
    if not entries or not bodies:
        raise ValueError("the benchmark needs at least one controller and one build")
    contenders = _labelled([*entries, *[(BASELINE, hold_pose)] * bool(baseline)])
    first = next(iter(bodies))
    conditions: list[tuple[str, float | None, float]] = [(build, None, 0.0) for build in bodies]
    conditions += [(first, phase, 0.0) for phase in _shares(phases, "a phase")]
    conditions += [(first, None, tired) for tired in _shares(fatigues, "a fatigue") if tired]

    jobs: dict[str, Point] = {}
    curves: dict[tuple[str, str, float | None, float], list[str]] = {}
    for label, contender in contenders.items():
        for build, phase, fatigue in conditions:
            keys = curves[label, build, phase, fatigue] = []
            for k in range(count):
                case = {"build": bodies[build], "phase": phase, "fatigue": fatigue}
                case["direction"] = 2 * math.pi * k / count
                keys.append(parameters_key({**case, "controller": contender}))
                jobs[keys[-1]] = Point({**case, "controller": label}, 0)

    with open_runner(("bench push",), store_path(store), workers, progress) as runner:
        records = runner.finished(jobs, retry_failed=True)
        with progress_bar(len(jobs), "direction", progress, len(records)) as bar:
            runner.run(partial(_measure, contenders), jobs, records, bar.update, "a controller")
    return PushChart(
        [
            Curve(*condition, tuple(json.loads(records[key].text) for key in keys))
            for condition, keys in curves.items()
        ]
    )
