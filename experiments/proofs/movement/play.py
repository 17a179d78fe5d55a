"""The proof that plays a body as a person with a gamepad would, and counts its falls."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from thew._base.checks import Array
from thew._model.intent_kinds import Evade, Face, Guard, Jump, Move, Posture, Swing, Thrust
from thew._model.intents import Intent
from thew._model.scene import Scene
from thew._proofs.harness.figures import Figure, below, share
from thew._proofs.harness.samples import FIRST_SEED, poisson
from thew._sim.character import Character
from thew._sim.simulation import Simulation
from thew._trials.bodies import NAME, alone, random_build

KITS: dict[str, dict[str, Any]] = {
    "bare": {},
    "with a longsword": {"weapon": "longsword"},
    "with a longsword and a full suit": {"weapon": "longsword", "armour": "full_suit"},
}

#: How often each control is used.
_CONTROLS = {Move: 8, Face: 2, Jump: 2, Posture: 2, Swing: 2, Thrust: 1, Guard: 1, Evade: 2}
#: One press takes these up, and the next lets them go.
_TOGGLES = (Face, Posture, Guard)
#: What the keys ask for: forward, left and turn.
_STICKS = ((0, 1.1, 1.1, 3.5, 3.5, -0.6), (0, 0, 0.45, -0.45), (0, 0, 1.2, -1.2))
_SIDES = ("left", "right", "high", "low")
_WAYS = ("left", "right", "back", "forward", "down")
#: Seconds between one press and the next.
_PAUSE = (0.2, 1.5)
_LIFE = 20.0
#: A deep duck can take the head under 40% of its height, and only a fall under this.
_DOWN = 0.25
_HURT = 0.05
_MOST_FALLS = 40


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


class _Sticks:
    """Analogue sticks, which wander or now and then jump."""

    _ENDS = np.array([(-1.5, -1.5, -2.5), (6, 1.5, 2.5)])

    def __init__(self, character: Character, seed: int) -> None:
        self._body, self._random = character, np.random.default_rng([24, seed])
        self._move = np.zeros(3)

    def pause(self) -> float:
        return 0.1

    def press(self) -> None:
        fresh = self._random.uniform(*self._ENDS)
        wandered = (self._move + 0.15 * (fresh - self._ENDS.mean(axis=0))).clip(*self._ENDS)
        self._move = fresh if self._random.random() < 0.08 else wandered
        self._body.intend(Move(*self._move))


def falls_in_a_life(
    simulation: Simulation,
    seed: int,
    kind: type[_Player | _Sticks] = _Player,
    watch: Callable[[Simulation], bool] | None = None,
) -> bool:
    """Plays a fresh body for 20 s, or until it falls."""
    body, end, rise = simulation[NAME], simulation.time + _LIFE, math.tan(simulation.scene.slope)
    player, floor = kind(body, seed), _DOWN * body.position("head")[2]
    due = simulation.time + player.pause()
    while simulation.time < end - simulation.dt / 2:
        if simulation.time >= due - simulation.dt:
            player.press()
            due += player.pause()
        seconds = min(0.1, due - simulation.time, end - simulation.time)
        simulation.run(seconds, until=watch, record=False)
        if body.position("head") @ (-rise, 0, 1) < floor:
            return True
    return False


def _same(build: str, scene: Scene | None = None, **kit: Any) -> Callable[[int], Simulation]:
    scene = scene or Scene()
    scene.add_character(NAME, build, **kit)
    simulation = Simulation(scene)
    start = simulation.snapshot()

    def fresh(_seed: int) -> Simulation:
        simulation.restore(start)
        return simulation

    return fresh


def _played(
    name: str,
    fresh: Callable[[int], Simulation],
    minutes_a_fall: float,
    most_minutes: float,
    kind: type[_Player | _Sticks] = _Player,
) -> tuple[Figure, list[bool]]:
    """The rate of falls, and whether each life with no fall hurt the body. It stops early if it has
    fallen often enough to give the rate.
    """
    minutes, fallen, hurts = 0.0, 0, []
    for seed in count(FIRST_SEED):
        simulation = fresh(seed)
        if falls_in_a_life(simulation, seed, kind):
            fallen += 1
        else:
            hurts.append(bool(simulation[NAME].injury.max() > _HURT))
        minutes += simulation.time / 60
        if minutes >= most_minutes - 1e-6 or fallen == _MOST_FALLS:
            break
    low, high = poisson(fallen)
    rate = below(f"{name}: falls a minute", fallen / minutes, 1 / minutes_a_fall)
    noted = rate.noting(f"{fallen} in {minutes:.3g} min")
    return noted.within((low / minutes, high / minutes)), hurts


def falls(build: str, quick: bool) -> Iterator[Figure]:
    for name, kit in KITS.items():
        minutes = 2 if quick else 20 if "armour" in kit else 40
        rate, hurts = _played(name, _same(build, **kit), 20, minutes)
        yield rate
        # The count of those lives varies, so it is no part of the name.
        hurt = share("", hurts, under=2).noting(f"of {len(hurts)}")
        yield replace(hurt, name=f"{name}: lives in which it hurts itself, %")


def hardships(build: str, quick: bool) -> Iterator[Figure]:
    minutes = 1 if quick else 100 * _LIFE / 60
    yield _played("on mud", _same(build, Scene("mud")), 5, minutes)[0]
    yield _played("on a 15° slope", _same(build, Scene(slope=math.radians(15))), 5, minutes)[0]
    yield _played("analogue sticks", _same(build), 10, minutes, _Sticks)[0]

    def another(seed: int) -> Simulation:
        return alone(random_build(np.random.default_rng([25, seed])))[0]

    yield _played("random bodies", another, 10, minutes)[0]
