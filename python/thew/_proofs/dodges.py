"""The cases that ask how often a body gets clear, and whether its misses are honest."""

import math
import time
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from thew._checks import Array
from thew._intents import Evade, Roll
from thew._presets import Controller
from thew._proofs.report import Figure, above, at_least, at_most, below, equal, holds, noted
from thew._proofs.samples import FIRST_SEED, percent, resampled, spread, wilson
from thew._scene import Scene
from thew._simulation import Simulation
from thew._snapshot import Snapshot
from thew._terrain import Box
from thew._threats import NAME, falling_cut, random_threat, standing, suffer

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
    count = 12 if quick else 500
    seeds = range(FIRST_SEED, FIRST_SEED + count + count // 10)
    still = dict(zip(seeds, spread(_trial, [(seed, None) for seed in seeds]), strict=True))
    sure = [seed for seed in seeds if still[seed].hit][:count]
    yield equal("threats that hit a body that does not respond", len(sure), count)
    unmoved = [still[seed] for seed in sure]
    yield noted("  it falls, %", percent([trial.fell for trial in unmoved]))
    hits = {}
    for budget in (0, *_BUDGETS):
        trials = spread(_trial, [(seed, budget) for seed in sure])
        hits[budget], falls = [trial.hit for trial in trials], [trial.fell for trial in trials]
        name = f"search with {budget:g} steps a tick" if budget else "the derived dodge"
        yield noted(f"{name}: hit, %", percent(hits[budget])).within(wilson(hits[budget]))
        fell = (
            below("  falls, %", percent(falls), 3)
            if budget == _DEFAULT
            else noted("  falls, %", percent(falls))
        )
        yield fell.within(wilson(falls))
        unstruck = [trial.fell and not trial.hit for trial in trials]
        yield noted("    with no hit to cause it, %", percent(unstruck)).within(wilson(unstruck))
        cost = sum(trial.seconds for trial in trials) / sum(trial.seconds for trial in unmoved)
        yield noted("  processor time, over that of no response", cost)
    avoided = [not hit for hit in hits[_DEFAULT]]
    yield at_least("the default search avoids, %", percent(avoided), 85).within(wilson(avoided))
    ratio = sum(hits[_DEFAULT]) / max(sum(hits[0]), 1)
    interval = resampled(lambda a, b: a / np.maximum(b, 1 / count), hits[_DEFAULT], hits[0])
    yield at_most("  its hits over the derived dodge's", ratio, 0.5).within(interval)


def hardships(_: str, quick: bool) -> Iterator[Figure]:
    seeds = range(FIRST_SEED, FIRST_SEED + (12 if quick else 150))

    def hits(hardship: str) -> list[bool]:
        return [t.hit for t in spread(_trial, [(seed, _DEFAULT, hardship, 0) for seed in seeds])]

    usual = hits("")
    yield noted("hit, %", percent(usual)).within(wilson(usual))
    for hardship in _HARDSHIPS:
        hard = hits(hardship)
        rise = above(f"  points more with {hardship}", percent(hard) - percent(usual), 0)
        yield rise.within(resampled(lambda a, b: 100 * (a - b), hard, usual))


def weave(_: str, quick: bool) -> Iterator[Figure]:
    """The same weave under the same falling cut, with more and more time to make it."""
    simulation = standing()
    start, struck = simulation.snapshot(), []
    for warning in np.arange(0.15, 0.56, 0.08 if quick else 0.02):
        simulation.restore(start)
        cut = falling_cut(simulation, warning)
        struck.append(suffer(simulation, cut, Evade((0, 1, -0.7)), after=0).struck)
    shoulder = {"shoulder_r", "upper_arm_r"}
    yield holds("begun too late, it leaves the head hit", "head" in struck[0])
    yield holds(
        "sooner, it clears the head and leaves the shoulder hit",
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


def roll(_: str, quick: bool) -> Iterator[Figure]:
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
    yield above("balls whose line the shield is on", len(stopped[True]), 0)
    yield equal("  of those, it stops", sum(stopped[True]), len(stopped[True]))
    yield above("balls whose line it is not on", len(stopped[False]), 0)
    yield equal("  of those, it stops", sum(stopped[False]), 0)
