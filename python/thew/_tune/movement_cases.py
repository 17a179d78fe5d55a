"""Random cases of the other ways in which a body moves by itself, each with its cost."""

import math

import numpy as np

from thew._model.intent_kinds import Fly, Jump, Look, Move, Posture, Reach, Roll
from thew._model.presets import HUMAN_HEIGHT, Build, Controller
from thew._model.scene import Scene
from thew._trials import bodies as trials
from thew._trials.bodies import NAME
from thew._trials.falls import PATIENCE, fallen, time_to_rise
from thew._trials.stones import cross, random_stones
from thew._tune.balance_cases import FALL


def _travel(controller: Controller, build: Build, speed: float, duration: float) -> float:
    simulation, character = trials.alone(build, controller)
    character.intend(Move(speed))
    run = simulation.run(duration, lambda _: character.fallen, rate=30)
    if character.fallen:
        return FALL + 1 - run.duration / duration
    error = abs(run[NAME].com_velocity[-30:, 0].mean() - speed) / speed
    return float(8 * error + 2 * trials.tilt(run[NAME]).max())


def run(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    return _travel(controller, build, rng.uniform(2.2, 4.4), 7.0)


def boost(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    return _travel(controller, build, rng.uniform(7, 12), 14.0)


def jump(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    simulation, character = trials.alone(build, controller)
    simulation.run(0.3, record=False)
    effort = rng.uniform(0.5, 1)
    character.intend(Jump(effort))
    track = simulation.run(3, rate=60)[NAME]
    height = track.com_velocity[:, 2].max() ** 2 / (2 * simulation.scene.gravity)
    return FALL if track.fallen.any() else float(10 * abs(0.4 * effort - height))


def step(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    """A few stepping stones, most of them far apart."""
    size, count = build.height / HUMAN_HEIGHT, 6
    gaps = size * rng.uniform(0.3, 0.7), size * 0.85
    crossing = cross(build, random_stones(int(rng.integers(2**31)), count, gaps), controller)
    misses = np.minimum(np.pad(crossing.misses, (0, count - len(crossing.misses)), "edge"), 0.1)
    return float(FALL / 2 * crossing.fell + 60 * misses.mean())


def reach(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    """In a posture, and looking at the hand's target."""
    simulation, character = trials.alone(build, controller)
    target = build.height / HUMAN_HEIGHT * rng.uniform((0.25, -0.1, 0.9), (0.55, 0.45, 1.5))
    posture = Posture(rng.uniform(0, 0.5), rng.uniform(0, 0.3), 0, rng.uniform(-0.3, 0.3))
    character.intend(Reach("left", target), Look(target), posture)
    track = simulation.run(1.5, rate=60)[NAME]
    miss = np.linalg.norm(track.position("hand_l") - target, axis=1)
    effort = np.mean(track.activation**2)
    return FALL if track.fallen.any() else float(5 * miss.mean() + 20 * miss[-1] + 25 * effort)


def roll(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    simulation, character = trials.alone(build, controller)
    tall = trials.UPRIGHT_HEAD_SHARE * character.position("head")[2]
    character.intend(Roll(rng.integers(4) * math.pi / 2))
    run = simulation.run(7, rate=20)
    down = trials.time_from_which(run, run[NAME].position("head")[:, 2] > tall)
    return float(min(down, FALL) + 10 * character.injury.max())


def rise(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    simulation = fallen(int(rng.integers(2**31)), build=build, controller=controller)
    return min(time_to_rise(simulation), 1.5 * PATIENCE)


def fly(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    """A take-off, a level flight in gusts, and a landing."""
    scene = Scene(gusts=rng.uniform(0, 4), seed=int(rng.integers(2**31)))
    simulation, character = trials.alone(build, controller, scene)
    character.intend(Fly(climb=2))
    simulation.run(2, record=False)
    forward = rng.uniform(0, 6)
    character.intend(Fly(forward))
    velocity = simulation.run(4, rate=10)[NAME].com_velocity[-10:]
    character.release(Fly)
    fell = simulation.run(6, rate=10)[NAME].fallen.any()
    error = np.linalg.norm(velocity - (forward, 0, 0), axis=1).mean()
    return float(min(error, FALL / 2) + FALL / 2 * fell)
