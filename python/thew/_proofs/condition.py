"""The cases that ask how other bodies get on: other builds, and tired, hurt or unskilled ones."""

import math
from collections.abc import Iterator

import numpy as np

from thew import _trials as trials
from thew._intents import Jump, Move, Posture
from thew._presets import Build
from thew._proofs.gaits import FLAT_OUT, WALK, jump_height
from thew._proofs.report import Figure, at_least, below, between, equal, holds, noted
from thew._simulation import Simulation
from thew._strides import Gait
from thew._trials import NAME

_LEG = ("hip_flex", "hip_abduct", "hip_twist", "knee", "ankle", "ankle_roll", "toe")
_REST = 300


def _keeps(build: Build, speed: float) -> bool:
    result = trials.walk_trial(build, Move(speed), 10, stop_for=4, lead_in=6)
    return not result.fell and abs(result.forward / speed - 1) < 0.1


def builds(build: str, quick: bool) -> Iterator[Figure]:
    count = 6 if quick else 100
    rng = np.random.default_rng(2011)
    results = []
    for _ in range(count):
        body, direction = trials.random_build(rng), rng.uniform(0, 2 * math.pi)
        pushed = trials.push_trial(body, 0.8, direction)
        results.append([_keeps(body, WALK), _keeps(body, 3.0), not pushed.fell])
    acts = ["walk at 1.2 m/s", "run at 3 m/s", "take a 0.8 m/s push"]
    for act, passes in zip(acts, np.sum(results, axis=0), strict=True):
        yield noted(f"of {count} random bodies, those that {act}", passes)
    yield at_least("those that do all three", np.all(results, axis=1).sum(), int(0.97 * count))


def _sprint(simulation: Simulation) -> float:
    """The top speed of a sprint and a stop. Zero if the body falls."""
    simulation[NAME].intend(Move(FLAT_OUT))
    run = simulation.run(12, rate=20)
    simulation[NAME].release()
    stop = simulation.run(5, rate=20)
    return 0.0 if run[NAME].fallen.any() or stop[NAME].fallen.any() else trials.top_speed(run)


def _jump(simulation: Simulation) -> float:
    simulation[NAME].intend(Jump())
    return jump_height(simulation.run(2.5, rate=20))


def fatigue(build: str, quick: bool) -> Iterator[Figure]:
    rest = _REST // 5 if quick else _REST
    for name, unit, act, count in [("sprint", "m/s", _sprint, 6), ("jump", "m", _jump, 40)]:
        simulation, _ = trials.alone(build)
        first, *_, last = results = [act(simulation) for _ in range(count)]
        simulation.run(rest, record=False)
        yield noted(f"the first of {count} {name}s, {unit}", first)
        yield between("  the last, over the first", last / max(first, 1e-9), 0.3, 0.97)
        yield equal("  falls", results.count(0), 0)
        regained = (act(simulation) - last) / max(first - last, 1e-9)
        yield at_least(f"  share of the loss regained in {rest} s of standing", regained, 0.3)

    simulation, character = trials.alone(build)
    minutes = 1 if quick else 10
    simulation.run(60 * minutes, record=False)
    yield below(
        f"{minutes} min of standing: worst muscle's loss, %", 100 * character.fatigue.max(), 5
    )

    for tired in (0.3, 0.6):
        simulation, character = trials.alone(build, fatigue=tired)
        character.intend(Move(5))
        run = simulation.run(20)
        yield between(
            f"{100 * tired:g}% tired and asked for 5 m/s: top speed",
            trials.top_speed(run),
            0.5,
            4.8,
        )
        yield holds("  it stays up", not run[NAME].fallen.any())


def _unevenness(simulation: Simulation) -> tuple[float, float]:
    """The speed of a walk, and how much less of it is spent on the left foot than on the right."""
    simulation[NAME].intend(Move(1.0))
    simulation.run(5, record=False)
    run = simulation.run(15, rate=240)
    if run[NAME].fallen.any():
        return 0.0, 0.0
    gait = Gait(run)
    speed = float(np.ptp(run[NAME].com[:, 0])) / 15
    return speed, 100 * (1 - gait.duty("left") / gait.duty("right"))


def injury(build: str, quick: bool) -> Iterator[Figure]:
    sound, weak, hurt = (trials.alone(build)[0] for _ in range(3))
    for joint in _LEG:
        weak[NAME].set_strength(f"{joint}_l", 0.5)
    hurt[NAME].injure("shin_l", 0.5)
    yield between("a sound body: less time on the left foot, %", _unevenness(sound)[1], -1, 1)
    for name, simulation in [
        ("left leg at half strength", weak),
        ("left shin injured by 0.5", hurt),
    ]:
        speed, unevenness = _unevenness(simulation)
        yield at_least(f"{name}: speed, m/s", speed, 0.6)
        yield at_least("  less time on the left foot, %", unevenness, 5)


def _manner(build: str, controller: str) -> tuple[float, float, float]:
    """Co-contraction and fatigue after a walk, and the overshoot of a lean, rad."""
    simulation, character = trials.alone(build, controller)
    character.intend(Posture(lean_forward=0.4))
    tilt = trials.tilt(simulation.run(3)[NAME])
    character.release()
    character.intend(Move(WALK))
    track = simulation.run(30, rate=30)[NAME]
    opposed = np.minimum(track.activation[:, ::2], track.activation[:, 1::2]).mean()
    tired = math.nan if track.fallen.any() else track.fatigue[-1].mean()
    return float(opposed), float(tired), float(tilt.max() - tilt[-1])


def skill(build: str, quick: bool) -> Iterator[Figure]:
    skilled, novice = _manner(build, "skilled"), _manner(build, "novice")
    yield at_least("novice over skilled: co-contraction in a walk", novice[0] / skilled[0], 2)
    yield at_least("fatigue after 30 s of it", novice[1] / skilled[1], 1.5)
    yield at_least("extra overshoot of a lean, degrees", math.degrees(novice[2] - skilled[2]), 0.5)
