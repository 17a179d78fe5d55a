"""The scalar, vector and threaded paths and the quality tiers, each with the quality it gives."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from time import perf_counter

import numpy as np

from thew._base.checks import Json
from thew._base.native import core
from thew._bench.workloads import WORKLOADS
from thew._model.intent_kinds import Move
from thew._sim.simulation import Simulation
from thew._trials import bodies as trials, threats
from thew._trials.strides import Gait

WIDEST = 8
_HARDEST_PUSH = 4.0


@dataclass(frozen=True)
class Path:
    #: The most floats in a vector.
    width: int = WIDEST
    threads: int = 1
    quality: str = "high"


PATHS = {
    "scalar": Path(width=1),
    "4 lanes": Path(width=4),
    "default": Path(),
    "two threads": Path(threads=2),
    "medium quality": Path(quality="medium"),
    "low quality": Path(quality="low"),
}


@contextmanager
def vectors(width: int) -> Iterator[int]:
    try:
        yield core.limit_vectors(width)
    finally:
        core.limit_vectors(WIDEST)


def threatened(count: int) -> Iterator[Simulation]:
    """Each has seen its threat, which is a fifth of a second away."""
    for seed in range(count):
        simulation = threats.standing()
        threat = threats.random_threat(simulation, seed)
        simulation.spawn(threats.THREAT, **threat.prop)
        simulation.run(threat.warning - 0.2, record=False)
        yield simulation


def _sketch_us(cases: list[Simulation]) -> tuple[float, float]:
    times = [
        s._stage.native.measure_reduced_model(s[threats.NAME]._member().id, 5)[:2] for s in cases
    ]
    rollouts, whole = 1e6 * np.mean(times, axis=0)
    return rollouts, whole


def _push_resistance(path: Path, halvings: int) -> Json:
    """Eight who stand apart are pushed at once, each from its own side."""
    workload = WORKLOADS["8 walkers"]
    crowd = Simulation(workload.scene(), threads=path.threads, quality=path.quality)
    crowd.run(0.5, record=False)
    start, borne, began = crowd.snapshot(), np.zeros(workload.count), perf_counter()
    for halving in range(1, halvings + 1):
        crowd.restore(start)
        tried = borne + _HARDEST_PUSH / 2**halving
        for i, name in enumerate(crowd):
            trials.shove(crowd[name], tried[i], math.tau * i / workload.count)
        run = crowd.run(3, rate=10)
        borne = np.where([run[name].fallen.any() for name in run], borne, tried)
    return {"push_resistance": borne.mean(), "pushes_s": perf_counter() - began}


def _walk(path: Path) -> Json:
    simulation, character = trials.alone("human")
    simulation.quality = path.quality
    character.intend(Move(1.2))
    simulation.run(8, record=False)
    native = simulation._stage.native
    native.take_profile(True)
    gait = Gait(simulation.run(4, rate=1 / simulation.dt))
    return {
        "foot_slip_mm": 1e3 * gait.skating().max(),
        "overlap_mm": 1e3 * native.take_effort()["deepest"],
    }


def _duel(path: Path) -> Json:
    workload = WORKLOADS["duel"]
    duel = Simulation(workload.scene(), threads=path.threads, quality=path.quality)
    began = perf_counter()
    workload.begin(duel)
    duel.run(1.5, record=False)
    return {"duel_s": perf_counter() - began, "duel_hash": duel.state_hash()}


def compare_paths(quick: bool) -> dict[str, Json]:
    cases, rows = list(threatened(3 if quick else 30)), {}
    for name, path in PATHS.items():
        with vectors(path.width) as width:
            rollouts, whole = _sketch_us(cases)
            rows[name] = {
                **asdict(path),
                "width": width,
                "rollouts_us": rollouts,
                "screening_us": whole,
                **_push_resistance(path, 1 if quick else 7),
                **_walk(path),
                **_duel(path),
            }
    return rows
