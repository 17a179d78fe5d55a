"""The cases of the floor's skill: getting up from every side, and falling safely."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from thew._model.intent_kinds import Move
from thew._model.scene import Scene
from thew._model.snapshot import Snapshot
from thew._proofs.harness.figures import Figure, below, share
from thew._proofs.harness.report import BUILDS
from thew._proofs.harness.samples import FIRST_SEED, spread
from thew._sim.simulation import Simulation, resume
from thew._trials.bodies import UPRIGHT_HEAD_SHARE, random_build, shove
from thew._trials.falls import collapse
from thew._trials.threats import NAME, standing

_PATIENCE = 6.0
_STAYS_UP_FOR = 1.5
_HURT = 0.01
#: Body weights. A head that is only laid down bears far less.
_HEAD_STRIKE = 0.5

#: For each case: its character and its scene, the share that must stand, and their median time.
_BODIES: dict[str, tuple[dict[str, Any], float, float]] = {
    **{build: ({"build": build}, 99, 3) for build in BUILDS},
    **{f"{b} with a longsword": ({"build": b, "weapon": "longsword"}, 99, 3) for b in BUILDS},
    "in a cuirass": ({"armour": "cuirass"}, 98, 4.5),
    "in a full suit": ({"armour": "full_suit"}, 95, 4.5),
}
_HARDSHIPS = ("random bodies", "a 10° slope", "mud", "30% tired", "one dead arm")


class _Rise(NamedTuple):
    #: Infinite unless it stood in time, unhurt and with all that it held, and stayed up.
    seconds: float
    side: str


def _made(case: str, seed: int) -> Simulation:
    if case == "random bodies":
        return standing(build=random_build(np.random.default_rng([19, seed])))
    return resume(_ready(case))


@cache
def _ready(case: str) -> Snapshot:
    scene = Scene("mud" if case == "mud" else "stone", slope=math.radians(10) * ("slope" in case))
    character = _BODIES[case][0] if case in _BODIES else {"fatigue": 0.3 * ("tired" in case)}
    return standing(scene, **character).snapshot()


def lying(case: str, seed: int) -> Simulation:
    simulation = _made(case, seed)
    collapse(simulation, np.random.default_rng([20, seed]))
    if case == "one dead arm":
        for joint in simulation[NAME].joint_names:
            if joint.startswith(("shoulder", "elbow", "forearm", "wrist")):
                simulation[NAME].set_strength(joint, float(joint[-1] == "lr"[seed % 2]))
    return simulation


def _rise(case: str, seed: int) -> _Rise:
    simulation = lying(case, seed)
    body, began = simulation[NAME], simulation.time
    w, x, y, z = body.orientation("spine_upper")
    side = ("front", "side", "back")[np.digitize(2 * (x * z - w * y), (-0.6, 0.6))]
    tall = UPRIGHT_HEAD_SHARE * Simulation(simulation.scene)[NAME].position("head")[2]
    held, rise = body.holding.any(), math.tan(simulation.scene.slope)
    body.intend(Move(forward=0.3))

    def is_tall(_: Simulation) -> bool:
        head = body.position("head")
        return bool(head[2] - rise * head[0] > tall)

    simulation.run(_PATIENCE, until=is_tall, record=False)
    seconds, stood = simulation.time - began, is_tall(simulation)
    stayed = stood and not simulation.run(_STAYS_UP_FOR, rate=10)[NAME].fallen.any()
    is_whole = body.injury.max() < _HURT and body.holding.any() == held
    return _Rise(seconds if stayed and is_whole else math.inf, side)


def _rises(case: str, quick: bool, least: float) -> tuple[Figure, list[float]]:
    # A sample's median is finite only if most of it stands, and this case often does not.
    sample = 15 if case == "angel with a longsword" else 4
    seeds = range(FIRST_SEED, FIRST_SEED + (sample if quick else 100))
    rises = spread(_rise, [(case, seed) for seed in seeds])
    sides = Counter(rise.side for rise in rises)
    times = [rise.seconds for rise in rises]
    stood = share(f"{case}: stands unhurt within 6 s", list(np.isfinite(times)), least)
    return stood.noting(", ".join(f"{n} on the {side}" for side, n in sides.most_common())), times


def getting_up(_: str, quick: bool) -> Iterator[Figure]:
    for case, (_character, least, median) in _BODIES.items():
        stood, times = _rises(case, quick, least)
        yield stood
        yield below(f"{case}: the median time, s", float(np.median(times)), median)


def hardships(_: str, quick: bool) -> Iterator[Figure]:
    for case in _HARDSHIPS:
        yield _rises(case, quick, 95)[0]


def _strikes_its_head(speeds: tuple[float, float], seed: int) -> bool | None:
    """None if it does not fall."""
    simulation, random = _made("human", seed), np.random.default_rng([21, seed])
    shove(simulation[NAME], random.uniform(*speeds), random.uniform(0, math.tau))
    track = simulation.run(5, rate=240)[NAME]
    force = np.linalg.norm(track.contact_force("head"), axis=1).max()
    return bool(force > _HEAD_STRIKE * 9.81 * track.mass) if track.fallen.any() else None


def falling(_: str, quick: bool) -> Iterator[Figure]:
    wanted = 8 if quick else 100
    for speeds in [(1.8, 2.5), (2.5, 4)]:
        falls: list[bool] = []
        for first in range(FIRST_SEED, FIRST_SEED + 10 * wanted, wanted):
            trials = spread(_strikes_its_head, [(speeds, first + i) for i in range(wanted)])
            falls += [each for each in trials if each is not None]
            if len(falls) >= wanted:
                break
        name = "falls after {:g} to {:g} m/s in which the head strikes".format(*speeds)
        yield share(name, falls[:wanted], under=5)
