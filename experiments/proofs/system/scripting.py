"""The cases that ask what scripting costs, and whether tuning works."""

import importlib
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from thew._base.extras import require
from thew._model.intent_kinds import Move
from thew._model.percept import Percept
from thew._model.presets import Controller
from thew._model.scene import Scene
from thew._proofs.harness.figures import (
    Figure,
    at_least,
    below,
    enough,
    not_run,
)
from thew._sim.batch import Batch
from thew._sim.simulation import Simulation
from thew._sweep.sweep import sweep
from thew._trials import bodies as trials
from thew._tune.tune import HELD_OUT, push_resistance, tune

#: Slow, short and timid steps.
DETUNED = {
    "shortest_swing": 0.4,
    "swing_acceleration": 10.0,
    "reach_forward": 0.45,
    "reach_backward": 0.4,
    "reach_sideways": 0.45,
    "stumble_speed": 2.6,
    "stumble_reach": 1.1,
    "ankle_response": 0.4,
}


def _least_times(
    jobs: list[Callable[[], object]], repeats: int, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """They take turns, so that a slow spell of the machine falls on all."""
    times = np.empty((repeats, len(jobs)))
    for repeat, index in np.ndindex(times.shape):
        began = clock()
        jobs[index]()
        times[repeat, index] = clock() - began
    return [float(least) for least in times.min(axis=0)]


def _walker(build: str) -> Simulation:
    simulation, character = trials.alone(build)
    character.intend(Move(1.0))
    simulation.run(3.0, record=False)
    return simulation


def _shoved(build: str, seed: int) -> int:
    return trials.push_trial(build, 0.8, seed).steps


def throughput(build: str, quick: bool) -> Iterator[Figure]:
    if len(os.sched_getaffinity(0)) < 2:
        yield not_run("two cores over one", "needs two cores")
        return
    batches = [Batch(_walker(build), 16, threads=threads) for threads in (1, 2)]
    one, two = _least_times([partial(b.run, 1.0, record=False) for b in batches], 3 if quick else 9)
    gain = at_least("Batch of 16: two threads over one", one / two, 1.7)
    yield gain.timed().noting(f"{16 / two:.0f} simulated seconds a second")
    if quick:
        return
    walker, candidates = _walker(build), [Move(1.0, turn=turn) for turn in np.linspace(-1, 1, 64)]

    def roll_out(threads: int) -> None:
        walker.threads = threads
        walker.rollouts(trials.NAME, candidates, 1.0)

    one, two = _least_times([partial(roll_out, threads) for threads in (1, 2)], 5)
    yield at_least("64 rollouts of a second: two threads over one", one / two, 1.6).timed()
    count = 200
    run = partial(sweep, _shoved, {"build": [build]}, seeds=count, progress=False)
    one, two = _least_times([partial(run, workers=workers) for workers in (1, 2)], 2)
    gain = at_least(f"sweep of {count} pushes: two cores over one, start included", one / two, 1.7)
    yield gain.timed().noting(f"{count / two:.2g} trials a second")


def _cruise(percept: Percept) -> Move:
    return Move(1.0 + 0.1 * (1.0 - percept.com_velocity[0]), turn=-0.1 * percept.com[1])


def policy(build: str, quick: bool) -> Iterator[Figure]:
    simulation = _walker(build)
    plain = simulation.snapshot()
    simulation[trials.NAME].policy(_cruise, rate=50)
    snapshots = [plain, simulation.snapshot()]

    def run(index: int, record: bool) -> None:
        simulation.restore(snapshots[index])
        simulation.run(2.0, record=record)

    for name, record in [("a recorded run", True), ("an unrecorded run", False)]:
        jobs: list[Callable[[], object]] = [partial(run, i, record) for i in (0, 1)]
        bare, hooked = _least_times(jobs, 9 if quick else 41, time.process_time)
        added = 100 * (hooked / bare - 1)
        yield below(f"added to {name} by a policy at 50 Hz, %", added, 15).timed(10)


def _delay(call: Callable[[], object], after: float) -> float:
    """Seconds from a Ctrl-C to the end of a call that would take far longer."""
    timer = threading.Timer(after, os.kill, [os.getpid(), signal.SIGINT])
    # A shell starts a job in the background with the signal ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    due = time.perf_counter() + after
    timer.start()
    try:
        call()
    except KeyboardInterrupt:
        return time.perf_counter() - due
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    return np.inf


def _stand(seed: int) -> None:
    trials.alone("human")[0].run(3600, record=False)


def interruption(build: str, quick: bool) -> Iterator[Figure]:
    require("tune", "This proof")
    crowd = Scene()
    for i in range(40):
        crowd.add_character(f"c{i}", build, position=(1.5 * (i % 8), 1.5 * (i // 8)))
    recorded = _walker(build).run(20 if quick else 60)
    for module in ("cmaes", "tqdm.auto"):  # Python cannot finish an import that Ctrl-C cuts short.
        importlib.import_module(module)
    calls: dict[str, Callable[[], object]] = {
        "a run": partial(_walker(build).run, 3600),
        "a run of 40 characters": partial(Simulation(crowd).run, 3600),
        "a Batch of 200": partial(Batch(_walker(build), 200).run, 3600, record=False),
        "verify": recorded.verify,
        "a sweep": partial(sweep, _stand, seeds=8, progress=False),
        "a tuning": partial(tune, progress=False),
    }
    for name, call in calls.items():
        waits = [0.3] if quick or name == "verify" else [0.3, 1.1, 2.3]
        delay = max(_delay(call, wait) for wait in waits)
        yield enough(below(f"from Ctrl-C to the end of {name}, s", delay, 1)).timed(0)


def _resistance(controller: Controller, seed: int) -> float:
    return push_resistance(controller, HELD_OUT + seed)


def tuning(build: str, quick: bool) -> Iterator[Figure]:
    start, cases = Controller("skilled", **DETUNED), 4 if quick else 48
    size: dict[str, Any] = (
        {"generations": 3, "population": 6, "cases": 1} if quick else {"generations": 24}
    )
    result = tune(
        list(DETUNED), start=start, score="push", spread=0.2, held_out=cases, progress=False, **size
    )
    table = sweep(_resistance, {"controller": [Controller()]}, seeds=cases, progress=False)
    default, (detuned, tuned) = table["value"].mean(), result.held_out_push
    yield at_least(f"the default's largest push, mean of {cases} unseen cases, m/s", default, 1.1)
    yield enough(below("with eight gains detuned, % of the default's", 100 * detuned / default, 70))
    name = f"after {size['generations']} generations of tuning, % of the default's"
    yield replace(at_least(name, 100 * tuned / default, 90), noise=10)
