"""The cases that ask what the simulation guarantees: the audit, determinism and cost."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator

import numpy as np

from thew._analysis.verify import (
    EARTH_GRAVITY,
    FORCE_LIMIT,
    JOINT_LIMIT,
    TORQUE_LIMIT,
    audit as audit_of,
)
from thew._base.native import ALLOCATION_COUNTER, TICKS_PER_SECOND
from thew._bench.frames import allocation_counter
from thew._model.intent_kinds import Limp, Look, Move, Reach
from thew._model.scene import Scene
from thew._proofs.harness.figures import (
    Figure,
    below,
    between,
    equal,
    holds,
    not_run,
)
from thew._sim.simulation import Simulation
from thew._trials import bodies as trials
from thew._trials.bodies import NAME

_MOST_COST = 1.8


def _in_new_process(call: str, **environment: str) -> str:
    """What a function of this module returns, printed."""
    code = f"from {__name__} import *; print({call})"
    command = [sys.executable, "-P", "-c", code]
    done = subprocess.run(
        command, env={**os.environ, **environment}, stdout=subprocess.PIPE, text=True, check=True
    )
    return done.stdout.strip()


def _pair(build: str) -> Simulation:
    """The body is shoved into a bystander, and is in mid-stagger."""
    scene = Scene()
    scene.add_character("bystander", position=(0.75, 0.1), facing=3.0)
    scene.add_character(NAME, build)
    simulation = Simulation(scene)
    simulation[NAME].intend(Look("bystander/head"))
    trials.shove(simulation[NAME], 0.9, 0.2, at=0.2)
    simulation.run(0.45, record=False)
    return simulation


def _continued(simulation: Simulation, remove: bool = False) -> str:
    simulation.run(0.3, record=False)
    if remove:
        simulation.remove("bystander")
    simulation[NAME].intend(Move(-0.4, 0, 0.3))
    simulation.run(2.0, record=False)
    return simulation.state_hash()


def final_hash(build: str, remove: bool) -> str:
    return _continued(_pair(build), remove)


def audit(build: str, quick: bool) -> Iterator[Figure]:
    simulation = _pair(build)
    character = simulation[NAME]
    runs = [simulation.run(2.5)]
    character.intend(Move(1.0, 0, 0.8), Reach("left", "bystander/head"))
    simulation.remove("bystander")
    runs.append(simulation.run(3 if quick else 10))
    character.intend(Limp())
    runs.append(simulation.run(2))
    audits = [audit_of(run[name]) for run in runs for name in run]
    for name, worst, limit in [
        ("force, % weight", max(a.force for a in audits), FORCE_LIMIT),
        ("torque, % weight·height", max(a.torque for a in audits), TORQUE_LIMIT),
        ("torque at a joint, % weight·height", max(a.joint for a in audits), JOINT_LIMIT),
    ]:
        yield below(f"collision, walk and fall: unexplained {name}", 100 * worst, 100 * limit)
    typical = audit_of(runs[1][NAME]).typical_integration
    yield below(
        "integrator's own error in a walk, median, % weight", 100 * typical, 100 * FORCE_LIMIT
    ).noting(f"{100 * max(a.integration for a in audits):.0f}% in the worst tick of any impact")

    simulation, character = trials.alone(build)
    lift = 0.01 * character.mass * EARTH_GRAVITY
    simulation._stage.native.inject_hidden_wrench(character._member().id, [0, 0, 0, 0, 0, lift])
    found = audit_of(simulation.run(0.5)[NAME])
    yield holds("a hidden lift of 1% of its weight is caught", not found.holds)
    yield between("that lift is measured as, % weight", 100 * found.force, 0.99, 1.01)

    simulation, character = trials.alone(build)
    knee = character.joint_names.index("knee_l")
    simulation._stage.native.inject_hidden_spring(character._member().id, knee, 1.0)
    found = audit_of(simulation.run(0.5)[NAME])
    yield holds("a hidden spring of 1 N·m/rad across a knee is caught", not found.holds)


def determinism(build: str, quick: bool) -> Iterator[Figure]:
    expected = {remove: final_hash(build, remove) for remove in (False, True)}
    elsewhere = _in_new_process(f"final_hash({build!r}, False), final_hash({build!r}, True)")
    yield holds("equal hashes in another process", elsewhere.split() == list(expected.values()))

    original = _pair(build)
    snapshot = pickle.loads(pickle.dumps(original.snapshot()))
    yield holds(
        "the snapshot is taken with a foot in the air", np.isfinite(original[NAME].footstep[0])
    )
    for remove, name in [
        (False, "restored into a new simulation"),
        (True, "restored, and then a removal"),
    ]:
        simulation = Simulation(original.scene)
        simulation.restore(snapshot)
        yield holds(name, _continued(simulation, remove) == expected[remove])
    simulation.restore(snapshot)
    yield holds("restored to before the removal", _continued(simulation) == expected[False])


def allocations(build: str) -> tuple[int, int]:
    """Calls of malloc in 600 recorded ticks of a walk with a push, and for one large array."""
    count = allocation_counter()
    assert count is not None
    simulation, character = trials.alone(build)
    character.intend(Move(1.0))
    trials.shove(character, 0.5, 1.0, at=3.0)
    simulation.run(2.0, record=False)
    native = simulation._stage.native

    def during(ticks: int) -> int:
        """The call allocates, and so does making room for its frames: once, for any length."""
        native.start_recording(120)
        before = count()
        native.advance(ticks)
        after = count()
        native.take_frames(True)
        return int(after - before)

    during(10)
    overhead = during(10)
    ticking = during(610) - overhead
    before = count()
    np.ones(10000)
    return ticking, count() - before


def cost(build: str, quick: bool) -> Iterator[Figure]:
    ticks, repeats = (TICKS_PER_SECOND // 2, 9) if quick else (TICKS_PER_SECOND, 21)
    for name, speed in [("standing", 0.0), ("walking", 1.0)]:
        simulation, character = trials.alone(build)
        character.intend(Move(speed))
        simulation.run(4.0, record=False)
        controlled, bare, divergence = simulation._stage.native.measure_cost(ticks, repeats)
        times = (1e3 * each / ticks * TICKS_PER_SECOND for each in (controlled, bare))
        ratio = below(f"{name}: controlled over bare mj_step", controlled / bare, _MOST_COST)
        yield ratio.timed().noting("{:.0f} over {:.0f} ms a simulated second".format(*times))
        yield equal(f"{name}: difference between those two motions", divergence, 0)

    name = "allocations in 600 recorded ticks, with a push"
    if not ALLOCATION_COUNTER.exists():
        yield not_run(name, "needs glibc")
        return
    counts = _in_new_process(f"*allocations({build!r})", LD_PRELOAD=str(ALLOCATION_COUNTER))
    ticking, control = map(int, counts.split())
    yield equal(name, ticking, 0)
    yield holds("the counter sees a real allocation", control > 0)
