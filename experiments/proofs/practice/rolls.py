"""The cases of the roll's skill."""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from thew._model.intent_kinds import Move, Roll
from thew._model.snapshot import Snapshot
from thew._proofs.harness.figures import Figure, below, share
from thew._proofs.harness.samples import FIRST_SEED, spread
from thew._sim.simulation import Simulation, resume
from thew._trials.bodies import shove, time_from_which
from thew._trials.threats import NAME, standing

WAYS = {"forward": 0, "to the left": math.pi / 2, "back": math.pi, "to the right": -math.pi / 2}
_WEAPONS = (None, "arming_sword", "longsword")
_RUNNING = 3.0
_WATCHED = 4.0
#: Of the head's height in a stand.
_UPRIGHT = 0.8
_HURT = 0.01


class _Roll(NamedTuple):
    #: From which only its feet touch, and it is upright. Infinite unless it went over its back.
    seconds: float
    #: From the line that was asked, by then, in degrees.
    astray: float
    is_whole: bool


@cache
def _ready(weapon: str | None, runs: bool) -> Snapshot:
    simulation = standing(weapon=weapon)
    if runs:
        simulation[NAME].intend(Move(_RUNNING))
        simulation.run(5, record=False)
    return simulation.snapshot()


def about_to_roll(runs: bool, seed: int) -> Simulation:
    random = np.random.default_rng([22, seed])
    simulation = resume(_ready(_WEAPONS[seed % len(_WEAPONS)], runs))
    shove(simulation[NAME], random.uniform(0, 0.1), random.uniform(0, math.tau))
    simulation.run(random.uniform(0.2, 0.9), record=False)
    simulation[NAME].release(Move)
    return simulation


def _roll(angle: float, runs: bool, seed: int) -> _Roll:
    simulation = about_to_roll(runs, seed)
    body = simulation[NAME]
    heading, held = body.heading + angle, body.holding.any()
    tall = _UPRIGHT * Simulation(simulation.scene)[NAME].position("head")[2]
    body.intend(Roll(angle))
    run = simulation.run(_WATCHED, rate=30)
    track = run[NAME]
    w, x, y, z = track.orientation("spine_upper").T
    is_up = (track.position("head")[:, 2] > tall) & ~track.fallen
    for part in ("hand_l", "hand_r", "shin_l", "shin_r"):
        is_up &= track.position(part)[:, 2] > 0.12
    seconds = time_from_which(run, is_up) if (2 * (x * z - w * y)).max() > 0.6 else math.inf
    gone = track.com[round(30 * min(seconds, _WATCHED))] - track.com[0]
    astray = abs(math.remainder(math.atan2(gone[1], gone[0]) - heading, math.tau))
    is_whole = body.injury.max() < _HURT and body.holding.any() == held
    return _Roll(seconds, math.degrees(astray), bool(is_whole))


def rolling(_: str, quick: bool) -> Iterator[Figure]:
    seeds = range(FIRST_SEED, FIRST_SEED + (3 if quick else 100))
    for start, runs in [("a stand", False), ("a run", True)]:
        for way, angle in WAYS.items():
            rolls = spread(_roll, [(angle, runs, seed) for seed in seeds])
            times = [roll.seconds for roll in rolls]
            straight = [roll.astray < 30 for roll in rolls]
            whole = [roll.is_whole for roll in rolls]
            good = list((np.array(times) <= 2) & straight & whole)
            note = (
                f"{np.isfinite(times).sum()} up within {_WATCHED:g} s, {sum(straight)} within 30°, "
                f"{sum(whole)} unhurt and armed as before"
            )
            name = f"{way} from {start}"
            yield share(f"{name}: up within 2 s, on its line and unhurt", good, 95).noting(note)
            yield below(f"{name}: the median time, s", float(np.median(times)), 2)
