"""Long runs and random scenes: nothing blows up, leaks or grows faster than the job."""

import math
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from thew._analysis.verify import audit
from thew._base.native import SimulationError
from thew._bench.frames import resident_mb
from thew._bench.workloads import Workload
from thew._model.armour import Armour
from thew._model.intent_kinds import Fight, Move
from thew._model.scene import Scene
from thew._proofs.harness.figures import (
    Figure,
    above,
    at_most,
    count,
    enough,
    equal,
    holds,
)
from thew._proofs.harness.samples import spread
from thew._proofs.system.random_scenes import random_simulation
from thew._sim.simulation import Simulation, resume
from thew._sweep.sweep import sweep
from thew._trials import bodies as trials

#: Thin iron, so that plates dent, buckle and come off.
_HELMET, _CUIRASS = (Armour(name, gauge=0.35, quality=0.3) for name in ("helmet", "cuirass"))
_FIGHTERS: dict[str, dict[str, Any]] = {
    "ada": {"weapon": "longsword"},
    "bob": {"weapon": "mace", "shield": "buckler", "armour": _HELMET},
    "cy": {"weapon": "arming_sword", "armour": _CUIRASS},
    "di": {"weapon": "spear", "armour": _HELMET},
}
#: Seconds after which those who are down or disarmed are replaced.
_ROUND = 10
#: What the allocator may keep back, in a job whose memory should not grow.
_SLACK_MB = 20
_ROOMS = (1, 1.5, 2.25, 3.4, 5, 8, 12)


def _is_overlap(error: ValueError) -> bool:
    """Between two things, and not within one."""
    found = re.search(r"(\w+)\S* is [\d.]+ m inside (\w+)", str(error))
    return found is not None and found[1] != found[2]


def _started(seed: int) -> Simulation:
    """Things that are drawn inside each other are moved apart. Nothing else may be refused."""
    for room in _ROOMS[:-1]:
        try:
            return random_simulation(seed, room)
        except ValueError as error:
            if not _is_overlap(error):
                raise
    return random_simulation(seed, _ROOMS[-1])


def fault(seed: int) -> str:
    """What goes wrong in a random scene, if anything."""
    try:
        simulation = _started(seed)
    except ValueError as error:
        return f"{seed}: {error}"
    try:
        run = simulation.run(1, rate=20)
        other = resume(simulation.snapshot())
        for each in (simulation, other):
            each.run(0.1, record=False)
    except SimulationError as error:
        return f"{seed}: {error}"
    for name in run:
        track = run[name]
        muscles = run.scene._characters[name].body().muscles
        # A muscle that is being stretched gives more than it can hold still.
        most = 1.35 * np.array([muscle["max_torque"] for muscle in muscles])
        if not (np.isfinite(track.q).all() and audit(track).holds):
            return f"{seed}: the audit of {name} fails"
        if (track.torque > most[0::2]).any() or (-track.torque > most[1::2]).any():
            return f"{seed}: {name} is too strong"
    return "" if simulation.state_hash() == other.state_hash() else f"{seed}: inexact"


def scenes(_: str, quick: bool) -> Iterator[Figure]:
    faults = spread(fault, [[seed] for seed in range(24 if quick else 1000)])
    figure = count("random scenes that are refused, fail or break an invariant", faults, 0)
    yield figure.noting("; ".join([*filter(None, faults)][:3]))


def _enter(simulation: Simulation, name: str, rng: np.random.Generator) -> None:
    """Beside the others, wherever there is room."""
    others = [simulation[other].com[:2] for other in simulation]
    centre = np.mean(others, axis=0) if others else np.zeros(2)
    while name not in simulation:
        angle = rng.uniform(-math.pi, math.pi)
        place = centre - rng.uniform(1.5, 3) * np.array([math.cos(angle), math.sin(angle)])
        try:
            simulation.spawn(name, position=place, facing=angle, **_FIGHTERS[name])
        except ValueError as error:
            if not _is_overlap(error):
                raise
    simulation[name].set_gains(search_budget=0)
    simulation[name].intend(Fight())


def melee(_: str, quick: bool) -> Iterator[Figure]:
    simulation, rng = Simulation(Scene()), np.random.default_rng(0)
    duration, memory, fatigue = 12 if quick else 3600, [], []

    def next_round(_: object) -> None:
        if simulation.time % _ROUND:
            return
        memory.append(resident_mb())
        for name in _FIGHTERS:
            if name in simulation:
                fatigue.append(simulation[name].fatigue.max())
                away = simulation.props[f"{name}/weapon"].position - simulation[name].com
                if simulation[name].fallen or np.linalg.norm(away) > 1.5:
                    simulation.remove(name)
            if name not in simulation:
                _enter(simulation, name, rng)

    next_round(None)
    with tempfile.TemporaryDirectory() as folder:
        run = simulation.run(duration, next_round, rate=1, path=Path(folder) / "melee.thew")
        yield equal("seconds of a melee of four, streamed to a file", run.duration, duration)
        yield holds("the audit holds on every tick", all(audit(run[name]).holds for name in run))
        kinds = Counter(event.kind for event in run.events)
    for kind in ("hit", "injury") if quick else ("hit", "injury", "fall", "damage"):
        yield enough(above(f"its events of the kind {kind}", kinds[kind], 0))
    yield enough(above("its most fatigue, %", 100 * max(fatigue), 0 if quick else 30))
    if not quick:
        sixth = len(memory) // 6
        early, late = np.median(memory[sixth : 2 * sixth]), np.median(memory[-sixth:])
        ratio = at_most("its memory in the last ten minutes over the second ten", late / early, 1.1)
        yield enough(ratio).timed(0)


def _trial(speed: float) -> dict[str, float]:
    return {"steps": trials.push_trial("human", speed, 0.0, duration=1.0).steps}


def _walk(seconds: int) -> None:
    simulation, character = trials.alone("human")
    character.intend(Move(1.2))
    with tempfile.TemporaryDirectory() as folder:
        simulation.run(seconds, path=Path(folder) / "walk.thew")


def _crowd(count: int) -> None:
    workload = Workload(count=count)
    simulation = workload.simulation()
    workload.begin(simulation)
    simulation.run(1)


def _many(count: int) -> None:
    sweep(_trial, grid={"speed": np.linspace(0.1, 1, count)}, workers=1, progress=False)


def _cost_of_tenfold(job: Callable[[int], None], size: int) -> tuple[float, float, float]:
    """Its time over the usual job's, and the most MB that each added. It needs a new process."""

    def seconds(times: int) -> float:
        began = time.process_time()
        job(times * size)
        return time.process_time() - began

    def added_mb() -> float:
        # `getrusage` would give the peak of the parent, if that is higher.
        status = Path("/proc/self/status").read_text()
        return 1024 * int(status.partition("VmHWM:")[2].split()[0]) / 1e6 - at_start

    job(1)
    at_start = resident_mb()
    # The large job runs between usual ones, so that a drift in the machine's speed cancels.
    before, usual_mb = sum(seconds(1) for _ in range(2)), added_mb()
    large, large_mb = seconds(10), added_mb()
    return 4 * large / (before + sum(seconds(1) for _ in range(2))), usual_mb, large_mb


def growth(_: str, quick: bool) -> Iterator[Figure]:
    for name, job, usual in [
        ("duration", _walk, 10),
        ("characters", _crowd, 8),
        ("trials", _many, 20),
    ]:
        [(ratio, usual_mb, large_mb)] = spread(_cost_of_tenfold, [(job, 3 if quick else usual)])
        yield enough(at_most(f"time for ten times the {name}", ratio, 13)).timed(2)
        if job is _crowd:
            memory = at_most(f"memory for ten times the {name}", large_mb / usual_mb, 13)
        else:
            memory = at_most(f"MB more for ten times the {name}", large_mb - usual_mb, _SLACK_MB)
        yield enough(memory).timed(0).noting(f"{large_mb:.0f} against {usual_mb:.0f} MB")
