"""The cases that ask how often a body gets clear, and whether its misses are honest."""

import math
import time
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from thew._base.checks import Array
from thew._model.intent_kinds import Evade, Roll
from thew._model.presets import Controller
from thew._model.scene import Scene
from thew._model.snapshot import Snapshot
from thew._model.terrain import Box
from thew._proofs.harness.figures import (
    Figure,
    above,
    at_most,
    enough,
    equal,
    holds,
    share,
)
from thew._proofs.harness.samples import FIRST_SEED, nudge, percent, resampled, spread
from thew._sim.simulation import Simulation
from thew._trials.threats import NAME, falling_cut, random_threat, standing, suffer

_DEFAULT = Controller().search_budget
_BUDGETS = (4, _DEFAULT, 2 * _DEFAULT)
_SHORT_WARNING = 0.3
_HARDSHIPS = ("0.3 s of warning", "ice", "exhaustion", "a wall")
_BALL_RADIUS = 0.015


class _Trial(NamedTuple):
    hit: bool
    fell: bool
    seconds: float


@cache
def _ready(budget: float, hardship: str) -> tuple[Simulation, Snapshot]:
    scene = Scene("ice" if hardship == "ice" else "stone")
    if hardship == "a wall":
        scene.add_terrain(Box(position=(-0.4, 0), size=(0.3, 3, 2.5)))
    simulation = standing(
        scene,
        controller=Controller(search_budget=budget),
        fatigue=0.7 if hardship == "exhaustion" else 0.0,
    )
    return simulation, simulation.snapshot()


def _trial(seed: int, budget: float | None, hardship: str = "", after: float = 1.8) -> _Trial:
    """With no budget, it does not respond."""
    simulation, start = _ready(budget or 0, hardship)
    simulation.restore(start)
    threat = random_threat(simulation, seed, _SHORT_WARNING if hardship == _HARDSHIPS[0] else None)
    began = time.process_time()
    outcome = suffer(simulation, threat, None if budget is None else Evade(), after)
    return _Trial(bool(outcome.struck), outcome.fell, time.process_time() - began)


def search(_: str, quick: bool) -> Iterator[Figure]:
    wanted = 24 if quick else 500
    seeds = range(FIRST_SEED, FIRST_SEED + wanted + wanted // 10)
    still = dict(zip(seeds, spread(_trial, [(seed, None) for seed in seeds]), strict=True))
    sure = [seed for seed in seeds if still[seed].hit][:wanted]
    unmoved = [still[seed] for seed in sure]
    found = equal("threats that hit a body that does not respond", len(sure), wanted)
    yield found.noting(f"{percent([trial.fell for trial in unmoved]):.3g}% fell it")
    hits = {}
    for budget in (0, _DEFAULT) if quick else (0, *_BUDGETS):
        trials = spread(_trial, [(seed, budget) for seed in sure])
        hits[budget] = [trial.hit for trial in trials]
        name = f"search with {budget:g} steps a tick" if budget else "the derived dodge"
        name = f"{name}, the default" if budget == _DEFAULT else name
        cost = sum(trial.seconds for trial in trials) / sum(trial.seconds for trial in unmoved)
        avoided = [not hit for hit in hits[budget]]
        figure = share(f"{name}: avoided", avoided, least=85 if budget >= _DEFAULT else 50)
        yield figure.noting(f"{cost:.1f} times the processor time of no response")
        yield share(f"{name}: falls", [trial.fell for trial in trials], under=3)
        unstruck = [trial.fell and not trial.hit for trial in trials]
        yield share(f"{name}: falls with no hit", unstruck, under=1)
    ratio = sum(hits[_DEFAULT]) / max(sum(hits[0]), 1)
    interval = resampled(lambda a, b: a / np.maximum(b, 1 / wanted), hits[_DEFAULT], hits[0])
    yield at_most("the default search's hits over the derived dodge's", ratio, 0.5).within(interval)


def hardships(_: str, quick: bool) -> Iterator[Figure]:
    seeds = range(FIRST_SEED, FIRST_SEED + (12 if quick else 150))

    def hits(hardship: str) -> list[bool]:
        return [t.hit for t in spread(_trial, [(seed, _DEFAULT, hardship, 0) for seed in seeds])]

    usual = hits("")
    for hardship in _HARDSHIPS:
        hard = hits(hardship)
        rise = above(f"more hits with {hardship}, points", percent(hard) - percent(usual), 0)
        yield enough(rise).within(resampled(lambda a, b: 100 * (a - b), hard, usual))


def weave(_: str, quick: bool) -> Iterator[Figure]:
    """The same weave under the same falling cut, with more and more time to make it."""
    simulation = standing()
    start, struck = simulation.snapshot(), []
    for warning in np.arange(0.15, 0.56, 0.08 if quick else 0.02):
        simulation.restore(start)
        cut = falling_cut(simulation, warning)
        struck.append(suffer(simulation, cut, Evade((0, 1, -0.7)), after=0).struck)
    shoulder = {"shoulder_r", "upper_arm_r"}
    yield holds("a weave that is begun too late leaves the head hit", "head" in struck[0])
    yield holds(
        "a sooner one clears the head and leaves the shoulder hit",
        any(each and set(each) <= shoulder for each in struck),
    )


def _first_on_ray(simulation: Simulation, start: Array, way: Array) -> bool | None:
    """Whether a ball would meet the shield before the body. None if that is too close to call."""
    across = np.cross(way, (0, 0, 1)) / math.hypot(*way[:2])
    verdicts: set[bool | None] = set()
    for offset in (0 * way, across, -across, np.cross(way, across), np.cross(across, way)):
        hit = simulation.raycast(start + 0.06 * offset, way)
        meets = hit is not None and hit.distance > 0.1 and hit.name.startswith(f"{NAME}/")
        verdicts.add(hit.name == f"{NAME}/shield" if hit and meets else None)
    return verdicts.pop() if len(verdicts) == 1 else None


def shielding(_: str, quick: bool) -> Iterator[Figure]:
    """Balls are shot at the chest from all round, at each moment of a roll with a shield."""
    simulation = standing(shield="heater")
    simulation[NAME].intend(Roll("right"))
    stopped: dict[bool, list[bool]] = {True: [], False: []}
    for _moment in range(3 if quick else 10):
        simulation.run(0.5 if quick else 0.15, record=False)
        now, chest = simulation.snapshot(), simulation[NAME].position("spine_upper")
        for bearing in np.linspace(0, math.tau, 24, endpoint=False):
            for rise in (0.15, 0.8):
                way = -np.array([math.cos(bearing), math.sin(bearing), rise]) / math.hypot(1, rise)
                covered = _first_on_ray(simulation, chest - 1.1 * way, way)
                if covered is None:
                    continue
                ball = {"shape": "sphere", "radius": _BALL_RADIUS, "mass": 0.05}
                simulation.spawn("ball", **ball, position=chest - 1.1 * way, velocity=60 * way)
                events = simulation.run(0.07, rate=1).events
                hits = [e for e in events if e.kind == "hit" and "ball" in (e.body, e.other)]
                first = min(hits, key=lambda event: event.time, default=None)
                stopped[covered].append(
                    bool(first and f"{NAME}/shield" in (first.body, first.other))
                )
                simulation.restore(now)
    for covered, name in [(True, "are on a line with the shield"), (False, "are not")]:
        figure = equal(
            f"it stops of the balls that {name}, %", percent(stopped[covered]), 100 * covered
        )
        yield figure.noting(f"of {len(stopped[covered])}")


def _rolls_to_its_feet(angle: float, seed: int) -> bool:
    simulation = standing()
    nudge(simulation[NAME], seed)
    simulation[NAME].intend(Roll(angle))
    simulation.run(7, record=False)
    return bool(simulation[NAME].position("head")[2] > 1.5)


def rolls(_: str, quick: bool) -> Iterator[Figure]:
    seeds = range(FIRST_SEED, FIRST_SEED + (8 if quick else 100))
    for turns, way in enumerate(["forward", "to the left", "backward", "to the right"]):
        ends = spread(_rolls_to_its_feet, [(turns * math.pi / 2, seed) for seed in seeds])
        yield share(f"rolls {way} that end on the feet within 7 s", ends, least=95)
