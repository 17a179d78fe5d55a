"""The cases that ask how a body answers: to a push, to an intent, and to a start that differs."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from thew._base.checks import Array
from thew._base.geometry import in_heading
from thew._base.native import SimulationError
from thew._model.intent_kinds import Face, Jump, Limp, Look, Move, Posture, Reach
from thew._model.intents import Intent
from thew._model.presets import Build, Controller
from thew._model.scene import Scene
from thew._proofs.harness.figures import (
    Figure,
    below,
    count,
)
from thew._proofs.movement.gaits import WALK
from thew._record.recorded import Track
from thew._sim.character import Character
from thew._sim.simulation import Simulation
from thew._trials import bodies as trials
from thew._trials.bodies import NAME
from thew._trials.resistance import ready

#: Shares of a stride after the left foot lands. The other half is their mirror image.
PHASES = (0.0, 0.125, 0.25, 0.375)
_WATCHED = 3.5

_Motion = Callable[[Track], Array]


def at_phase(build: str, phase: float | None) -> Simulation:
    """Standing, or walking at that phase."""
    simulation = ready(Controller(), Build(build), phase=phase, speed=WALK)
    if simulation is None:
        raise SimulationError(f"{build} fell, or did not walk, before it was pushed")
    return simulation


def _falls(simulation: Simulation, speed: float, directions: list[float]) -> list[bool]:
    start, falls = simulation.snapshot(), []
    for direction in directions:
        trials.shove(simulation[NAME], speed, direction)
        falls.append(bool(simulation.run(_WATCHED, rate=10)[NAME].fallen.any()))
        simulation.restore(start)
    return falls


def pushes(build: str, quick: bool) -> Iterator[Figure]:
    directions = [k * math.pi / 8 for k in range(0, 16, 4 if quick else 1)]
    for when, phases in [("standing", [None]), (f"at {len(PHASES)} phases of a walk", PHASES)]:
        simulations = [at_phase(build, phase) for phase in phases]
        for name, speed, ways in [("all round", 1.1, directions), ("forward", 1.6, [0.0])]:
            falls = [fell for each in simulations for fell in _falls(each, speed, ways)]
            yield count(f"{when}: falls at {speed:g} m/s {name}", falls, 0)


def _along(direction: tuple[float, ...], *segments: str) -> _Motion:
    """For each frame and each of these segments, how far it is along a direction."""
    return lambda track: np.stack([track.position(s) @ direction for s in segments], axis=1)


def _lower_body(direction: tuple[float, ...]) -> _Motion:
    return _along(direction, "shin_l", "shin_r", "thigh_l", "thigh_r", "pelvis", "spine_upper")


_SINKS = _along((0, 0, -1), "pelvis")
_COMES_ROUND = _along((1, 0, 0), "upper_arm_r")

#: Each intent, and the motion that it asks for.
_ACTS: dict[str, tuple[Intent, _Motion]] = {
    "Move forward: the legs or trunk go forward": (Move(1.2), _lower_body((1, 0, 0))),
    "Move into a run: the legs or trunk go forward": (Move(4), _lower_body((1, 0, 0))),
    "Move left: the legs or trunk go left": (Move(0, 0.6), _lower_body((0, 1, 0))),
    "Move, turning left: the right arm comes round": (Move(turn=1.5), _COMES_ROUND),
    "Face left: the right arm comes round": (Face((0, 3, 1.5)), _COMES_ROUND),
    "Look down: the head comes forward": (Look((0.5, 0, 0)), _along((1, 0, 0), "head")),
    "Posture, a crouch: the hips sink": (Posture(1), _SINKS),
    "Reach: the hand comes forward": (Reach("left", (0.6, 0.2, 1.4)), _along((1, 0, 0), "hand_l")),
    "Jump: the hips sink": (Jump(), _SINKS),
    "Limp: a hand or the hips sink": (Limp(), _along((0, 0, -1), "pelvis", "hand_l", "head")),
}


def response(build: str, quick: bool) -> Iterator[Figure]:
    simulation = at_phase(build, None)
    start = simulation.snapshot()
    twin = simulation.run(1, rate=240)
    for name, (intent, motion) in _ACTS.items():
        simulation.restore(start)
        simulation[NAME].intend(intent)
        moved = (motion(simulation.run(1, rate=240)[NAME]) - motion(twin[NAME])).max(axis=1)
        for label, distance, limit in [("1 mm", 0.001, 33.4), ("1 cm", 0.01, 100)]:
            delay = np.min(twin.time[moved > distance], initial=math.inf) - twin.time[0]
            yield below(f"{name} {label} in, ms", 1e3 * delay, limit)


def _attempts(side: int) -> dict[str, Callable[[Character, float], None]]:
    """Each takes a character and its facing. `side` is 1, or -1 for the mirror image."""
    return {
        "a curving walk": lambda c, _: c.intend(Move(1.0, 0.2 * side, 0.5 * side)),
        "a curving run": lambda c, _: c.intend(Move(3.0, 0, 0.3 * side)),
        "a push": lambda c, facing: trials.shove(c, 0.8, facing + 0.7 * side, at=0.5),
        "a jump": lambda c, _: c.intend(Jump(), Posture(twist=0.1 * side)),
    }


def _path(
    build: str, attempt: str, side: int = 1, facing: float = 0.0, nudge: float = 0.0
) -> Array:
    """The centre of mass, taken back into the frame of the plain attempt."""
    scene = Scene()
    scene.add_character(NAME, build, facing=facing, velocity=(nudge, nudge, 0))
    simulation = Simulation(scene)
    _attempts(side)[attempt](simulation[NAME], facing)
    path: Array = in_heading(simulation.run(4)[NAME].com, facing) * [1, side, 1]
    return path


def consistency(build: str, quick: bool) -> Iterator[Figure]:
    for attempt in _attempts(1):
        plain = _path(build, attempt)
        others = {
            "mirrored": _path(build, attempt, side=-1),
            "turned": _path(build, attempt, facing=2.1),
            "nudged by 1 mm/s": _path(build, attempt, nudge=1e-3),
        }
        for name, path in others.items():
            apart = np.linalg.norm(path - plain, axis=1).max()
            yield below(f"{attempt}, {name}: paths part by, m", apart, 0.1)
