"""The cases that ask what ground a body can cross."""

import math
from collections.abc import Iterator

import numpy as np

from thew._model.intent_kinds import Move
from thew._model.scene import Scene
from thew._model.terrain import Box, HeightField, Patch, Piece, Platform, Ramp, Stairs
from thew._proofs.harness.figures import (
    Figure,
    at_least,
    at_most,
    between,
    count,
    enough,
    equal,
    holds,
)
from thew._proofs.harness.samples import FIRST_SEED, spread
from thew._proofs.movement.gaits import lands_on_its_feet
from thew._sim.run import Run
from thew._trials import bodies as trials, stones as stepping
from thew._trials.bodies import NAME

_SLOPE = math.radians(15)
_STAIRS = 8


def _with(*pieces: Piece) -> Scene:
    scene = Scene()
    scene.add_terrain(*pieces)
    return scene


def courses(seed: int) -> dict[str, tuple[Scene, float]]:
    """Each course, and the x that has to be passed. The seed shifts it against the steps."""
    rng = np.random.default_rng(seed)
    start = rng.uniform(1.5, 2.2)
    foot = start + 0.29 * (_STAIRS - 1)
    places = start + 1.1 * np.arange(5) + rng.uniform(0, 0.5, 5)
    bumps = [Box((rng.uniform(0.15, 0.5), 4, 0.05), position=(x, 0), seen=False) for x in places]
    x, y = np.meshgrid(np.linspace(0, 6, 41), np.linspace(0, 4, 21), indexing="ij")
    hills = 0.12 * np.sin(np.pi * x / 6) * (1.3 + np.sin(1.7 * x + y + 6 * rng.random()))
    ramp = Ramp(3, _SLOPE, position=(start, 0))
    ridge = Ramp(3, _SLOPE, position=(start + 6, 0), facing=math.pi)
    return {
        "up a 15° slope": (Scene(slope=_SLOPE), 8),
        "down a 15° slope": (Scene(slope=-_SLOPE), 8),
        "over a ridge of two 15° ramps": (_with(ramp, ridge), 9),
        "up 17 cm stairs": (_with(Stairs(_STAIRS, position=(start, 0), landing=20)), 5.5),
        "down 17 cm stairs": (
            _with(Stairs(_STAIRS, position=(foot, 0), facing=math.pi, landing=4)),
            5.5,
        ),
        "over unseen 5 cm bumps": (_with(*bumps), 8.5),
        "under a 1.4 m ceiling": (_with(Box((2.5, 4, 0.2), position=(start + 1.5, 0, 1.4))), 6),
        "over a height field": (_with(HeightField(hills, (6, 4), position=(start + 3, 0))), 9),
        "through mud": (_with(Patch("mud", (start + 2, 0), (4, 4))), 7),
        "along a moving platform": (
            _with(Platform((40, 6, 0.2), travel=(1, 0.4, 0.4), period=6)),
            8,
        ),
        "into a 15 m/s side wind": (Scene(wind=(0, 15)), 8),
    }


def cross(build: str, scene: Scene, end: float) -> bool:
    """Whether a body that is asked for 1 m/s gets there, touching nothing but with its feet."""
    simulation, character = trials.alone(build, scene=scene)
    character.intend(Move(1.0))
    for _ in range(20):
        if not lands_on_its_feet(simulation.run(1)):
            return False
        if character.com[0] > end:
            return True
    return False


def terrain(build: str, quick: bool) -> Iterator[Figure]:
    seeds = range(1 if quick else 6)
    for name in courses(0):
        crossed = [cross(build, *courses(seed)[name]) for seed in seeds]
        yield count(f"crossings {name}", crossed, len(seeds))


def _slips(run: Run) -> int:
    return sum(event.kind == "slip" for event in run.events)


def _sprint_stop(build: str, surface: str) -> Run:
    simulation, character = trials.alone(build, scene=_with(Patch(surface, (70, 0), (100, 20))))
    character.intend(Move(5))
    simulation.run(15, until=lambda _: character.com[0] > 20, record=False)
    character.release()
    return simulation.run(6)


def _sidestep(build: str, surface: str) -> Run:
    simulation, character = trials.alone(build, scene=Scene(surface))
    character.intend(Move(0, 3))
    return simulation.run(2)


def ice(build: str, quick: bool) -> Iterator[Figure]:
    careful = trials.walk_trial(build, Move(0.2), 20, scene=Scene("ice"))
    yield holds("a careful walk at friction 0.08 stays up", not careful.fell)
    yield at_least("a careful walk, asked for 0.2 m/s", careful.forward, 0.15)
    believed = careful.run[NAME].grip[-1].min()
    yield between("the friction that it comes to believe in", believed, 0.04, 0.16)
    yield enough(at_least("a hard sidestep: slips on ice", _slips(_sidestep(build, "ice")), 1))
    yield equal("a hard sidestep: slips on stone", _slips(_sidestep(build, "stone")), 0)
    on_ice, on_stone = (_sprint_stop(build, surface) for surface in ("ice", "stone"))
    distances = [float(np.ptp(run[NAME].com[:, 0])) for run in (on_ice, on_stone)]
    yield enough(at_least("a stop from a run: slips on ice", _slips(on_ice), 1))
    ratio = at_least("a stop on ice over one on stone", distances[0] / distances[1], 1.5)
    yield enough(ratio).noting("{:.3g} over {:.3g} m".format(*distances))


_STONES = 20


def _crossing(build: str, seed: int) -> stepping.Crossing:
    return stepping.cross(build, stepping.random_stones(seed, _STONES))


def stones(build: str, quick: bool) -> Iterator[Figure]:
    crossings = spread(_crossing, [(build, FIRST_SEED + i) for i in range(4 if quick else 40)])
    name = f"{_STONES} stones, 0.3 to 0.8 m apart, by `Step`"
    yield count(f"{name}: falls", [crossing.fell for crossing in crossings], 0)
    worst = max(max(crossing.misses) for crossing in crossings)
    yield enough(at_most(f"{name}: the worst foot is off by, cm", 100 * worst, 3))
