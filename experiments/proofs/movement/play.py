"""The proof that plays a body as a person with a gamepad would, and counts its falls."""

import math
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from thew._base.checks import Array
from thew._model.intent_kinds import Evade, Face, Guard, Jump, Move, Posture, Swing, Thrust
from thew._model.intents import Intent
from thew._model.scene import Scene
from thew._proofs.harness.figures import Figure, below
from thew._proofs.harness.samples import FIRST_SEED, poisson
from thew._sim.character import Character
from thew._sim.simulation import Simulation
from thew._trials.bodies import NAME

KITS: dict[str, dict[str, Any]] = {
    "bare": {},
    "with a longsword": {"weapon": "longsword"},
    "with a longsword and a full suit": {"weapon": "longsword", "armour": "full_suit"},
}

#: How often each control is used.
_CONTROLS = {Move: 8, Face: 2, Jump: 2, Posture: 2, Swing: 2, Thrust: 1, Guard: 1, Evade: 2}
#: One press takes these up, and the next lets them go.
_TOGGLES = (Face, Posture, Guard)
#: What the viewer's keys ask for: forward, left and turn.
_STICKS = ((0, 1.1, 1.1, 3.5, 3.5, -0.6), (0, 0, 0.45, -0.45), (0, 0, 1.2, -1.2))
_SIDES = ("left", "right", "high", "low")
_WAYS = ("left", "right", "back", "forward", "down")
#: Seconds between one press and the next.
_PAUSE = (0.2, 1.5)
_LIFE = 20.0
#: A deep duck can take the head under 40% of its height, and only a fall under this.
_DOWN = 0.25


class _Player:
    def __init__(self, character: Character, seed: int) -> None:
        self._body, self._random = character, np.random.default_rng([20, seed])
        self._held: set[type] = set()

    def pause(self) -> float:
        return self._random.uniform(*_PAUSE)

    def press(self) -> None:
        weights = np.array([*_CONTROLS.values()])
        kind = [*_CONTROLS][self._random.choice(len(weights), p=weights / weights.sum())]
        intent = self._intent(kind)
        if kind in self._held or intent == Move():
            self._body.release(kind)
        else:
            self._body.intend(intent)
        self._held ^= {kind}.intersection(_TOGGLES)

    def _ahead(self, distance: float, bearing: float = 0.0) -> Array:
        angle = self._body.heading + bearing
        way = np.array([math.cos(angle), math.sin(angle), 0])
        place: Array = self._body.position("spine_upper") + distance * way
        return place

    def _intent(self, kind: type) -> Intent:
        pick = self._random.choice
        intents: list[Intent] = [
            Move(*(pick(axis) for axis in _STICKS)),
            Face(self._ahead(10, self._random.uniform(-math.pi, math.pi))),
            Jump(),
            Posture(pick([0.35, 0.7])),
            Swing(self._ahead(1.15), pick(_SIDES)),
            Thrust(self._ahead(1.15)),
            Guard(pick(_SIDES)),
            Evade(pick(_WAYS)),
        ]
        return next(intent for intent in intents if type(intent) is kind)


def falls_in_a_life(simulation: Simulation, seed: int) -> bool:
    """Plays a fresh body for 20 s, or until it falls."""
    body, end = simulation[NAME], simulation.time + _LIFE
    player, floor = _Player(body, seed), _DOWN * body.position("head")[2]
    due = simulation.time + player.pause()
    while simulation.time < end - simulation.dt / 2:
        if simulation.time >= due - simulation.dt:
            player.press()
            due += player.pause()
        simulation.run(min(0.1, due - simulation.time, end - simulation.time), record=False)
        if body.position("head")[2] < floor:
            return True
    return False


def falls(build: str, quick: bool) -> Iterator[Figure]:
    """Each kit is played for an hour, or until it has fallen often enough to give the rate."""
    most_minutes, most_falls = (2, 10) if quick else (60, 40)
    for name, kit in KITS.items():
        scene = Scene()
        scene.add_character(NAME, build, **kit)
        simulation = Simulation(scene)
        start, minutes, fallen = simulation.snapshot(), 0.0, 0
        for seed in count(FIRST_SEED):
            simulation.restore(start)
            fallen += falls_in_a_life(simulation, seed)
            minutes += simulation.time / 60
            if minutes >= most_minutes - 1e-6 or fallen == most_falls:
                break
        low, high = poisson(fallen)
        rate = below(f"{name}: falls a minute", fallen / minutes, 1 / 20)
        yield rate.noting(f"{fallen} in {minutes:.3g} min").within((low / minutes, high / minutes))
