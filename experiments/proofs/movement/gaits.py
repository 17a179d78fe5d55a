"""The cases that compare walking, running and jumping with people's.

The people's figures are Bovi and others' (2011) for walking, Moosabhoy and Gard's (2006) for toe
clearance, Fukuchi and others' (2017) for running, Weyand and others' (2000) for sprinting
and Harper and others' (2020) for stopping.
"""

import math
from collections.abc import Iterator

import numpy as np

from thew._model.intent_kinds import Jump, Move
from thew._model.scene import Scene
from thew._model.terrain import Box
from thew._proofs.harness.figures import (
    Figure,
    above,
    at_least,
    below,
    between,
    count,
    enough,
    equal,
    holds,
)
from thew._sim.run import Run
from thew._sim.simulation import Simulation
from thew._trials import bodies as trials
from thew._trials.bodies import NAME
from thew._trials.strides import Gait

WALK = 1.2
RUN = 3.5
FLAT_OUT = 12.0
GAP = 2.0
#: A stop from 4 m/s in 2.5 m, m/s².
_BRAKING = 3.2

#: Seconds from a stand in which any speed below a sprint is reached.
_LEAD_IN = 8.0
#: Moments at which a running jump is asked for. They span a step.
_WAITS = (0.0, 0.06, 0.12, 0.18, 0.24, 0.3)


def steady(build: str, speed: float) -> Gait:
    simulation, character = trials.alone(build)
    character.intend(Move(speed))
    simulation.run(_LEAD_IN, record=False)
    return Gait(simulation.run(6.0, rate=240))


def speeds(build: str, quick: bool) -> Iterator[Figure]:
    duration = 5 if quick else 20
    forward = [0.3, 2.0, 5.0] if quick else [0.3, 0.7, 1.2, 1.8, 2.0, 2.5, 3.5, 4.2, 5.0]
    asked = [*(("forward", speed) for speed in [*forward, -1.2]), ("left", 0.8), ("left", -0.8)]
    moves = [(field, Move(**{field: speed})) for field, speed in asked]
    falls = 0
    for field, move in [*moves, ("turn", Move(1.0, 0, 1.5)), ("turn", Move(0, 0, -1.5))]:
        result = trials.walk_trial(build, move, _LEAD_IN + duration, stop_for=6, lead_in=_LEAD_IN)
        wanted, falls = getattr(move, field), falls + result.fell
        what = f"{wanted:g} rad/s and {move.forward:g}" if field == "turn" else f"{wanted:g}"
        band = sorted([0.93 * wanted, 1.07 * wanted])
        yield between(f"{field} at {what} m/s for {duration} s", getattr(result, field), *band)
    yield equal("falls, from a stand to a stand", falls, 0)


def sprint_run(build: str) -> tuple[Simulation, Run]:
    simulation, character = trials.alone(build)
    character.intend(Move(FLAT_OUT))
    return simulation, simulation.run(12)


def sprint(build: str, quick: bool) -> Iterator[Figure]:
    simulation, run = sprint_run(build)
    top = trials.top_speed(run)
    yield at_least("top speed, over a second, m/s", top, 6.2).beside("6.2 to 11.1")
    simulation[NAME].release()
    start, stop = simulation[NAME].com[0], simulation.run(6)
    yield holds("stays up, and stops", not (run[NAME].fallen.any() or stop[NAME].fallen.any()))
    distance = stop[NAME].com[:, 0].max() - start
    braking = at_least("mean braking, m/s²", top**2 / (2 * distance), _BRAKING)
    yield braking.noting(f"it stops in {distance:.3g} m").beside("4.2 to 5.0")


def _skating(gait: Gait) -> Figure:
    return below("foot skating in the worst stance, mm", 1e3 * gait.skating().max(), 3)


def walk(build: str, quick: bool) -> Iterator[Figure]:
    gait = steady(build, WALK)
    first, dip, second = gait.humps()
    clearance = 1e3 * gait.toe_clearance()
    correlation, swing = gait.arm_swing()
    knee = math.degrees(gait.straightest_knee())
    yield between("steps a minute at 1.2 m/s", gait.cadence(), 100, 122).beside("110 ± 9")
    yield between("duty factor, %", 100 * gait.duty(), 57, 67).beside("62.6 ± 2")
    yield enough(below("straightest knee in stance, degrees", knee, 12)).beside("6")
    yield between("first hump of the vertical force", first, 0.92, 1.24).beside("1.08 ± 0.08")
    yield between("second hump of the vertical force", second, 0.99, 1.31).beside("1.15 ± 0.08")
    depth = enough(above("depth of the dip between the humps", min(first, second) - dip, 0.1))
    yield depth.beside("0.29")
    yield enough(below("highest vertical force in any tick", gait.peak_load(), 1.35))
    yield between("toe clearance: least, mm", clearance.min(), 10, 45).beside("19 ± 5")
    yield between("toe clearance: most, mm", clearance.max(), 10, 45)
    yield enough(at_least("toes up at landing, degrees", math.degrees(gait.strike_pitch()), 3))
    bend = math.degrees(gait.joint_curve("knee").max())
    yield between("most bend of the knee, degrees", bend, 52, 76).beside("64 ± 6")
    yield below("correlation of each hand with its foot", correlation, -0.7)
    yield enough(at_least("travel of each hand, m", swing, 0.1))
    yield _skating(gait)


def run(build: str, quick: bool) -> Iterator[Figure]:
    gait = steady(build, RUN)
    knee = np.degrees(gait.joint_curve("knee"))
    yield between("steps a minute at 3.5 m/s", gait.cadence(), 155, 190).beside("171")
    yield between("duty factor, %", 100 * gait.duty(), 30, 43).beside("35 ± 2")
    yield below("highest vertical force in any tick", gait.peak_load(), 3.2)
    yield between("most bend of the knee in stance, degrees", knee[:30].max(), 32, 56).beside("44")
    yield between("most bend of the knee in swing, degrees", knee[40:].max(), 94, 124).beside("109")
    yield below("correlation of each hand with its foot", gait.arm_swing()[0], -0.7)
    yield _skating(gait)


def standing_jump(build: str, effort: float = 1.0) -> Run:
    simulation, character = trials.alone(build)
    simulation.run(0.5, record=False)
    character.intend(Jump(effort))
    return simulation.run(4, rate=240)


def jump_height(run: Run) -> float:
    """By take-off speed. Zero if there was no jump, or the body fell."""
    heights = [event.height for event in run.events if event.kind == "jump"]
    return 0.0 if run[NAME].fallen.any() else float(max(heights, default=0.0))


def running_jump(
    build: str, scene: Scene | None = None, speed: float = FLAT_OUT, wait: float = 0.0
) -> Run:
    simulation, character = trials.alone(build, scene=scene)
    character.intend(Move(speed))
    simulation.run(_LEAD_IN + wait, record=False)
    character.intend(Jump())
    return simulation.run(4, rate=240)


def _leap(run: Run) -> tuple[float, float]:
    """Where the toes took off and where the other heel landed, along x."""
    gait = Gait(run)
    landing = next((event for event in run.events if event.kind == "landing"), None)
    if landing is None:
        return 0.0, 0.0
    loads = np.maximum(*gait.load.values())
    down = int(np.searchsorted(run.time, landing.time - 1e-6))
    up = np.flatnonzero(loads[: down - 1] > 0.3)[-1]
    leaving = max(gait.load, key=lambda side: gait.load[side][up])
    heels = [gait.end_of_sole(side, tip=False)[down, 0] for side in gait.load]
    return float(gait.end_of_sole(leaving, tip=True)[up, 0]), float(max(heels))


def _over_a_gap(build: str, wait: float) -> Run:
    """A player times a jump to the edge. Here the edge is put where a rehearsal took off."""

    def banks(*spans: tuple[float, float]) -> Scene:
        scene = Scene()
        scene.add_terrain(*(Box((b - a, 8, 2), position=((a + b) / 2, 0)) for a, b in spans))
        return scene

    edge = _leap(running_jump(build, banks((-2, 80)), wait=wait))[0] + 0.1
    return running_jump(build, banks((-2, edge), (edge + GAP, 80)), wait=wait)


def _drop(build: str, height: float) -> Run:
    return trials.alone(build, height=height)[0].run(5, rate=240)


def lands_on_its_feet(run: Run) -> bool:
    track = run[NAME]
    others = [not name.startswith(("foot", "toes")) for name in track.segment_names]
    return not (track.fallen.any() or track.contact_forces[:, others].any())


def jumps(build: str, quick: bool) -> Iterator[Figure]:
    full, half = (jump_height(standing_jump(build, effort)) for effort in (1.0, 0.5))
    yield at_least("from a stand, by take-off speed, m", full, 0.3).beside("0.30 to 0.40")
    yield between("at half the effort, over the full height", half / max(full, 1e-9), 0.3, 0.7)
    waits = _WAITS[:: 2 if quick else 1]
    for name, speed in [(f"{RUN:g} m/s", RUN), ("top speed", FLAT_OUT)]:
        runs = [running_jump(build, speed=speed, wait=wait) for wait in waits]
        lengths = [heel - toes for toes, heel in map(_leap, runs)]
        figure = at_least(f"from {name}: toes to heel, median, m", np.median(lengths), GAP)
        yield figure.noting(f"{max(lengths):.3g} at best")
        yield count(f"from {name}: falls", [not lands_on_its_feet(run) for run in runs], 0)
    crossings = [_over_a_gap(build, wait) for wait in waits]
    cleared = [lands_on_its_feet(run) and run[NAME].com[:, 2].min() > 2.5 for run in crossings]
    yield count("it clears a 2 m gap and runs on", cleared, len(waits))
    low, high = _drop(build, 1), _drop(build, 5)
    yield holds("a 1 m drop lands on the feet", lands_on_its_feet(low))
    yield equal("worst injury from a 1 m drop", low[NAME].injury.max(), 0)
    yield holds("a 5 m drop ends in a fall", high[NAME].fallen[-1])
    yield enough(at_least("worst injury from a 5 m drop", high[NAME].injury.max(), 0.3))
