"""Random cases of standing, being pushed and walking, each with its cost.

Posture and smoothness are scored with survival, which alone is best served by folding the trunk.
"""

import math
from functools import partial

import numpy as np

from thew._analysis.verify import EARTH_GRAVITY
from thew._base.checks import Array
from thew._model.intent_kinds import Move
from thew._model.presets import HUMAN_HEIGHT, Build, Controller, Surface
from thew._model.scene import Scene
from thew._sim.run import Run
from thew._sim.simulation import Simulation
from thew._trials import bodies as trials
from thew._trials.resistance import SETTLING, share_survived
from thew._trials.strides import Gait

FALL = 12.0


def _sliding(run: Run) -> float:
    """How far loaded feet slide, m."""
    gait = Gait(run)
    return float(gait.slides("left").sum() + gait.slides("right").sum())


def _peak_load(run: Run) -> float:
    track = run[trials.NAME]
    return float(track.contact_forces[:, :, 2].sum(axis=1).max() / (EARTH_GRAVITY * track.mass))


def _joint(run: Run, name: str) -> Array:
    track = run[trials.NAME]
    return track.q[:, [track.joint_names.index(f"{name}_{side}") for side in "lr"]]


def _push(result: trials.PushResult) -> float:
    run = result.run
    recovery = min(result.recovery, 4.0)
    flailing = float(_joint(run, "shoulder_raise").max())
    return (
        0.4 * recovery
        + 2 * max(recovery - 2.5, 0)
        + 3 * result.tilt**2
        + 0.25 * flailing
        + 4 * _sliding(run)
        + 0.15 * _peak_load(run)
    )


def _walk(result: trials.WalkResult, move: Move) -> float:
    if result.fell:
        return FALL
    run, track = result.run, result.run[trials.NAME]
    speed = max(math.hypot(move.forward, move.left), 0.4)
    error = math.hypot(result.forward - move.forward, result.left - move.left) / speed
    loads = np.stack([track.foot_force(side)[:, 2] for side in ("left", "right")], axis=1)
    stance_knee = float(_joint(run, "knee")[loads > 0.4 * EARTH_GRAVITY * track.mass].mean())
    return (
        8 * error
        + 4 * abs(result.turn - move.turn)
        + 1.2 * max(_peak_load(run) - 1.25, 0)
        + 60 * _sliding(run) / max(trials.count_steps(run), 1)
        + 2.5 * stance_knee
        + 4 * float(trials.tilt(track).max())
        + 25 * float(np.mean(track.activation**2))
        + 30 * float(np.abs(np.diff(track.activation, axis=0)).mean())
        + max(min(result.stopping, 5.0) - 2.2, 0)
    )


def _ground(rng: np.random.Generator) -> Scene:
    slope = rng.uniform(-0.15, 0.15) if rng.random() < 0.3 else 0.0
    return Scene(Surface(friction=rng.uniform(0.65, 1.0)), slope)


def nudge(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    scene, direction = _ground(rng), rng.uniform(0, math.tau)
    result = trials.push_trial(build, 0.24, direction, controller, 2.0, scene)
    return FALL if result.fell else 3.0 * (result.steps > 0) + 0.3 * min(result.recovery, 2.5)


def push(
    controller: Controller,
    build: Build,
    rng: np.random.Generator,
    speeds: tuple[float, float] = (0.5, 1.2),
    directions: tuple[float, float] = (0, math.tau),
) -> float:
    scene, direction, speed = _ground(rng), rng.uniform(*directions), rng.uniform(*speeds)
    result = trials.push_trial(build, speed, direction, controller, 3.5, scene)
    if not result.fell:
        return _push(result)
    # When every candidate falls, how much each could have taken shows the way.
    simulation = Simulation(result.run.scene)
    simulation.run(SETTLING, record=False)
    return FALL * (2 - share_survived(simulation, speed, direction))


hard_push = partial(push, speeds=(1.1, 1.7))
side_push = partial(push, directions=(0.9, 2.4))


def push_in_stride(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    simulation, character = trials.alone(build, controller, _ground(rng))
    character.intend(Move(rng.uniform(0.4, 1.3)))
    simulation.run(rng.uniform(1.8, 2.8), record=False)
    trials.shove(character, rng.uniform(0.4, 0.8), rng.uniform(0, math.tau))
    track = simulation.run(2.5, rate=30)[trials.NAME]
    return FALL / 2 if track.fallen.any() else 3 * float(trials.tilt(track).max()) ** 2


def walk(controller: Controller, build: Build, rng: np.random.Generator, way: str) -> float:
    scene = _ground(rng)
    move = {
        "slow": Move(rng.uniform(0.3, 1.0)),
        "fast": Move(rng.uniform(1.1, 1.5) * math.sqrt(build.height / HUMAN_HEIGHT)),
        "back": Move(-rng.uniform(0.3, 0.7)),
        "side": Move(0, rng.uniform(0.3, 0.48)),
        "turn": Move(rng.uniform(0, 1.0), 0, rng.uniform(0.5, 1.0)),
    }[way]
    return _walk(trials.walk_trial(build, move, 5.5, controller, scene, 3.0), move)


WALKS = tuple(partial(walk, way=way) for way in ("slow", "fast", "fast", "back", "side", "turn"))
