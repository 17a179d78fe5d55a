"""The cases of the planning model: how fast it is, and how near to MuJoCo."""

import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from tempfile import TemporaryDirectory

import numpy as np

from thew._base.checks import Array
from thew._model.intent_kinds import Move
from thew._practice.practise import practise
from thew._proofs.harness.figures import Figure, at_least, below
from thew._proofs.harness.samples import FIRST_SEED
from thew._proofs.practice.floor import lying
from thew._sim.simulation import Simulation
from thew._skill.body import TracedBody
from thew._trials.threats import NAME, standing

_TICKS = 120
#: How often a step solves for its contacts, as in practice and in a pursuit.
_PASSES = 1
_WORLDS = 256
_REPEATS = 5


def _imagined(simulation: Simulation, excitations: Array, worlds: int = 1) -> Array:
    who = simulation[NAME]._member().id
    return simulation._stage.native.imagined(who, excitations, _PASSES, worlds)


def _drift(simulation: Simulation) -> float:
    """The mean distance between the two models' segments after the same excitations, cm."""
    start = simulation.snapshot()
    track = simulation.run(_TICKS * Simulation.dt, rate=240)[NAME]
    simulation.restore(start)
    apart = _imagined(simulation, track.excitation[1:]) - track.positions[-1]
    return float(100 * np.linalg.norm(apart, axis=1).mean())


def drifts(seeds: range, pace: float = 1) -> dict[str, float]:
    """The mean for each kind of movement. A gait has a moment for each seed, at this `pace`."""
    means = {}
    for gait, speed in [("walking", 1.2), ("running", 3.5)]:
        simulation, each = standing(), []
        simulation[NAME].intend(Move(pace * speed))
        simulation.run(6, record=False)
        for _moment in seeds:
            each.append(_drift(simulation))
            simulation.run(0.13, record=False)
        means[gait] = float(np.mean(each))
    for manner, rises in [
        ("lying, with random excitations up to 0.2", False),
        ("lying, as it begins to get up", True),
    ]:
        each = []
        for seed in seeds:
            simulation = lying("human", seed)
            body = simulation[NAME]
            if rises:
                body.intend(Move(0.3))
            else:
                body.excite(np.random.default_rng(seed).uniform(0, 0.2, len(body.muscle_names)))
            each.append(_drift(simulation))
        means[manner] = float(np.mean(each))
    return means


def drift(_: str, quick: bool) -> Iterator[Figure]:
    for manner, mean in drifts(range(FIRST_SEED, FIRST_SEED + (6 if quick else 100))).items():
        limit = 1 if manner == "walking" else 3
        yield below(f"{manner}: its drift from MuJoCo after 0.5 s, cm", mean, limit)


def _least_time(work: Callable[[], object]) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(once() for _ in range(_REPEATS))


def _stand(body: TracedBody) -> None:
    body.stand()


def speed(_: str, quick: bool) -> Iterator[Figure]:
    """MuJoCo has the model's step, pyramidal cones, and the fewest iterations that are stable."""
    import mujoco
    from mujoco import rollout

    simulation = lying("human", FIRST_SEED)
    excitations = np.zeros((_TICKS, len(simulation[NAME].muscle_names)))
    model, data = simulation.to_mujoco()
    model.opt.timestep = Simulation.dt
    model.opt.cone = mujoco.mjtCone.mjCONE_PYRAMIDAL
    state = np.empty(mujoco.mj_stateSize(model, full := mujoco.mjtState.mjSTATE_FULLPHYSICS))
    mujoco.mj_getState(model, data, state, full)
    for model.opt.iterations in (3, 4, 6, 8, 12, 100):
        with TemporaryDirectory() as folder, chdir(folder):  # MuJoCo logs a blow-up to a file.
            last = rollout.rollout(model, data, state, nstep=_TICKS)[0][0, -1]
        if last[0] - state[0] > (_TICKS - 0.5) * Simulation.dt:
            break
    else:
        raise RuntimeError("MuJoCo's rollout blew up, so it is no baseline")
    states = np.tile(state, (8, 1))
    theirs = _least_time(lambda: rollout.rollout(model, data, states, nstep=_TICKS)) / len(states)
    ours = []
    for simulation.threads in (1, 2):
        ours.append(_least_time(lambda: _imagined(simulation, excitations, _WORLDS)) / _WORLDS)
    note = f"{1e6 * ours[0] / _TICKS:.2f} and {1e6 * theirs / _TICKS:.0f} µs a step"
    note += f", the latter with {model.opt.iterations} iterations"
    yield at_least("over mujoco.rollout, on one thread", theirs / ours[0], 25).timed().noting(note)
    yield at_least("rollouts: two threads over one", ours[0] / ours[1], 1.8).timed()

    lessons, times = 10 if quick else 60, []
    for threads in (1, 2):
        report = practise(_stand, lessons=lessons, trials=0, threads=threads, progress=False).report
        assert report is not None
        times.append(report.seconds)
    note = f"{times[1] / lessons:.2f} s a lesson"
    yield at_least("practice: two threads over one", times[0] / times[1], 1.8).timed().noting(note)
