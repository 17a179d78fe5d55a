"""A walk over stepping stones, by a footstep planner that gives each `Step` itself."""

from dataclasses import dataclass

import numpy as np

from thew._base.checks import Array
from thew._base.geometry import rotate
from thew._model.intent_kinds import Step
from thew._model.presets import Build, Controller
from thew._model.scene import Scene
from thew._model.terrain import Box
from thew._sim.character import Character
from thew._trials.bodies import alone

FEET = ("foot_l", "foot_r")
_TOP = 0.3
_STONE = (0.28, 0.2, _TOP)
#: From the middle of the path to that of a stone, m.
_ASIDE = 0.11
_LONGEST_STEP = 4.0


def sole_of(character: Character, foot: str) -> Array:
    """The x and y of the middle of a sole, from the heel to the tip of the toes."""
    ends = [
        character.position(segment) + rotate(character.orientation(segment), end)
        for segment, end in zip(
            (foot, foot.replace("foot", "toes")), character.build._body().heel_and_tip, strict=True
        )
    ]
    middle: Array = np.mean(ends, axis=0)[:2]
    return middle


def random_stones(seed: int, count: int, gaps: tuple[float, float] = (0.3, 0.8)) -> Array:
    """The x and y of each, for the left foot and the right by turns. `gaps` are between centres."""
    random, places = np.random.default_rng([10, seed]), [np.array([0.05, -_ASIDE])]
    for i in range(count):
        y = (-1) ** i * (_ASIDE + random.uniform(0, 0.03))
        ahead = np.sqrt(random.uniform(*gaps) ** 2 - (y - places[-1][1]) ** 2)
        places.append(np.array([places[-1][0] + ahead, y]))
    return np.array(places[1:])


@dataclass(frozen=True)
class Crossing:
    #: For each stone that was tried, from its middle to that of the sole as the step ended, m.
    misses: list[float]
    fell: bool


def scene_of(stones: Array) -> Scene:
    """Each stands alone, as high as the bank from which the walk starts."""
    scene = Scene()
    scene.add_terrain(Box((0.6, 0.6, _TOP), position=(-0.1, 0, 0)))
    scene.add_terrain(*(Box(_STONE, position=(x, y, 0)) for x, y in stones))
    return scene


def cross(build: Build | str, stones: Array, controller: Controller | str = "skilled") -> Crossing:
    """It stops at a stone that it misses."""
    simulation, character = alone(build, controller, scene_of(stones))
    simulation.run(0.5, record=False)
    misses = []
    for i, stone in enumerate(stones):
        foot = FEET[i % 2]
        character.intend(Step(foot, stone, facing=0.0))
        simulation.run(
            _LONGEST_STEP,
            lambda sim, foot=foot: any(e.kind == "step" and e.segment == foot for e in sim.events),  # type: ignore[misc]
            record=False,
        )
        misses.append(float(np.linalg.norm(sole_of(character, foot) - stone)))
        if misses[-1] > _STONE[0]:
            break
    return Crossing(misses, bool(simulation.run(3, rate=10)[character.name].fallen.any()))
