"""The cases that ask how other bodies get on: other builds, and tired, hurt or unskilled ones."""

import math
from collections.abc import Iterator

import numpy as np

from thew._model.intent_kinds import Jump, Move, Posture
from thew._model.presets import Build
from thew._proofs.harness.figures import (
    Figure,
    at_least,
    below,
    between,
    count,
    enough,
    holds,
    share,
)
from thew._proofs.movement.gaits import FLAT_OUT, WALK, jump_height
from thew._sim.simulation import Simulation
from thew._trials import bodies as trials
from thew._trials.bodies import NAME
from thew._trials.strides import Gait

_LEG = ("hip_flex", "hip_abduct", "hip_twist", "knee", "ankle", "ankle_roll", "toe")
_REST = 300


def _keeps(build: Build, speed: float) -> bool:
    result = trials.walk_trial(build, Move(speed), 10, stop_for=4, lead_in=6)
    return not result.fell and abs(result.forward / speed - 1) < 0.1


def builds(build: str, quick: bool) -> Iterator[Figure]:
    rng = np.random.default_rng(2011)
    results = []
    for _ in range(6 if quick else 100):
        body, direction = trials.random_build(rng), rng.uniform(0, 2 * math.pi)
        pushed = trials.push_trial(body, 0.8, direction)
        results.append([_keeps(body, WALK), _keeps(body, 3.0), not pushed.fell])
    acts = ["walk at 1.2 m/s", "run at 3 m/s", "take a 0.8 m/s push"]
    for act, passes in zip(acts, zip(*results, strict=True), strict=True):
        yield share(f"random bodies that {act}", passes, least=97)
    yield share("random bodies that do all three", [*map(all, results)], least=97)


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
    for name, unit, act, times in [("sprint", "m/s", _sprint, 6), ("jump", "m", _jump, 40)]:
        simulation, _ = trials.alone(build)
        first, *_, last = results = [act(simulation) for _ in range(times)]
        simulation.run(rest, record=False)
        ratio = between(
            f"the last of {times} {name}s over the first", last / max(first, 1e-9), 0.3, 0.97
        )
        yield ratio.noting(f"{last:.3g} over {first:.3g} {unit}")
        yield count(f"falls in those {name}s", [result == 0 for result in results], 0)
        regained = (act(simulation) - last) / max(first - last, 1e-9)
        yield enough(at_least(f"share of a {name}'s loss regained in {rest} s", regained, 0.3))

    simulation, character = trials.alone(build)
    minutes = 1 if quick else 10
    simulation.run(60 * minutes, record=False)
    yield below(
        f"{minutes} min of standing: worst muscle's loss, %", 100 * character.fatigue.max(), 5
    )

    runs = {}
    for tired in (0, 30, 60):
        simulation, character = trials.alone(build, fatigue=tired / 100)
        character.intend(Move(5))
        runs[tired] = simulation.run(20)
    fresh = trials.top_speed(runs.pop(0))
    for tired, run in runs.items():
        name, top = f"{tired}% tired and asked for 5 m/s", trials.top_speed(run)
        ratio = between(f"{name}: top speed over a fresh body's", top / fresh, 0.1, 0.9)
        yield ratio.noting(f"{top:.3g} over {fresh:.3g} m/s")
        yield holds(f"{name}: it stays up", not run[NAME].fallen.any())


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
        yield enough(at_least(f"{name}: less time on that foot, %", unevenness, 5))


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
    for name, value, least in [
        ("co-contraction in a walk, over a skilled body's", novice[0] / skilled[0], 2),
        ("fatigue after a walk of 30 s, over a skilled body's", novice[1] / skilled[1], 1.5),
        ("extra overshoot of a lean, degrees", math.degrees(novice[2] - skilled[2]), 0.5),
    ]:
        yield enough(at_least(f"a novice's {name}", value, least))
