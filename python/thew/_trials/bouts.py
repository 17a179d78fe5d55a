"""Bouts between two fighters, each won by the first hit that injures."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from thew._base.checks import Json
from thew._model.events import Event
from thew._model.intent_kinds import Fight
from thew._model.scene import Scene
from thew._sim.simulation import Simulation

NAMES = ("ada", "bob")
LONGEST = 30.0

_STRIDE = 0.1
#: A fall is forced if something struck the faller or its weapon this recently, s.
_FORCED_WITHIN = 2.0


def arena(seed: int, first: Json, second: Json) -> Scene:
    """Two who face each other, 3 to 3.6 m apart. Each is given by the keywords of a character."""
    random, scene = np.random.default_rng([8, seed]), Scene(seed=seed)
    place = random.uniform(3, 3.6), random.uniform(-0.3, 0.3)
    scene.add_character(NAMES[0], **first)
    scene.add_character(NAMES[1], **second, position=place, facing=math.pi)
    return scene


def lists(
    seed: int, first: Any = "skilled", second: Any = "skilled", threads: int = 1
) -> Simulation:
    """Two equal bodies with longswords and these controllers, who are told to fight."""
    scene = arena(seed, *({"controller": each, "weapon": "longsword"} for each in (first, second)))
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


class Referee:
    """Follows the events of a bout. One who falls may get up and go on."""

    def __init__(self) -> None:
        self.unforced_fall = False
        self._clashes: list[Event] = []

    def verdict(self, news: list[Event]) -> Bout | None:
        self._clashes += filter(_is_clash, news)
        for event in news:
            recent = [e for e in self._clashes if 0 <= event.time - e.time < _FORCED_WITHIN]
            self.unforced_fall |= event.kind == "fall" and not recent
            wounded = f"{event.character}/{event.segment}"
            if event.kind == "injury" and any(wounded in (e.body, e.other) for e in recent):
                return Bout(NAMES[event.character == NAMES[0]], event.time, self.unforced_fall)
        return None


def fight_out(simulation: Simulation) -> Bout:
    referee = Referee()
    while simulation.time < LONGEST:
        if bout := referee.verdict(simulation.run(_STRIDE, rate=1).events):
            return bout
    return Bout(None, simulation.time, referee.unforced_fall)
