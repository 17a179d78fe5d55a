"""Bouts between two fighters, each won by the first hit that injures."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from thew._events import Event
from thew._intents import Fight
from thew._scene import Scene
from thew._simulation import Simulation

NAMES = ("ada", "bob")
LONGEST = 30.0

_STRIDE = 0.1
#: A fall is forced if something struck the faller or its weapon this recently, s.
_FORCED_WITHIN = 2.0


def lists(
    seed: int, first: Any = "skilled", second: Any = "skilled", threads: int = 1
) -> Simulation:
    """Two equal bodies with longswords, 3 to 3.6 m apart, who are told to fight."""
    random, scene = np.random.default_rng([8, seed]), Scene(seed=seed)
    place = random.uniform(3, 3.6), random.uniform(-0.3, 0.3)
    scene.add_character(NAMES[0], controller=first, weapon="longsword")
    scene.add_character(
        NAMES[1], controller=second, weapon="longsword", position=place, facing=math.pi
    )
    simulation = Simulation(scene, threads=threads)
    for name, other in (NAMES, NAMES[::-1]):
        simulation[name].intend(Fight(other))
    return simulation


@dataclass(frozen=True)
class Bout:
    #: None if nobody has won.
    winner: str | None
    time: float
    unforced_fall: bool


def _is_clash(event: Event) -> bool:
    return event.kind == "hit" and {b.partition("/")[0] for b in (event.body, event.other)} == {
        *NAMES
    }


def fight_out(simulation: Simulation) -> Bout:
    events: list[Event] = []
    while simulation.time < LONGEST:
        news = simulation.run(_STRIDE, rate=1).events
        events += news
        for event in news:
            clashes = [e for e in events if _is_clash(e) and event.time - e.time < _FORCED_WITHIN]
            if event.kind == "fall":
                return Bout(None, event.time, not clashes)
            wounded = f"{event.character}/{event.segment}"
            if event.kind == "injury" and any(wounded in (e.body, e.other) for e in clashes):
                return Bout(NAMES[event.character == NAMES[0]], event.time, False)
    return Bout(None, simulation.time, False)
