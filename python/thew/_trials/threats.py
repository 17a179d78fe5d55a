"""Machines that attack a character, and trials of its evasion."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from thew._base.checks import Array, Json
from thew._base.geometry import orientation_of
from thew._model.events import Event
from thew._model.intent_kinds import Evade
from thew._model.presets import Material
from thew._model.scene import Scene
from thew._sim.simulation import Simulation

NAME = "ada"
THREAT = "threat"
KINDS = ("cut", "thrust", "missile")
SETTLING = 0.3

_BLADE = (0.55, 1.45)
_MARKS = ("head", "spine_upper", "spine_lower")


@dataclass(frozen=True)
class Threat:
    kind: str
    #: From its appearing until it would reach its mark, s.
    warning: float
    #: The keywords of `spawn`.
    prop: Json


def _cut(mark: Array, back: Array, warning: float, side: float, depth: float) -> Json:
    """A blade that turns steadily about a shoulder-high hub, from 2.9 rad before its mark."""
    hub = np.array([mark[0], mark[1], 1.4]) + back * math.sqrt(depth**2 - (mark[2] - 1.4) ** 2)
    toward = (mark - hub) / depth
    left = np.cross((0, 0, 1), toward) / math.hypot(*toward[:2])
    wound = math.sin(side) * left + math.cos(side) * np.cross(toward, left)
    axis, angle = np.cross(wound, toward), 2.9
    rod = {"shape": "capsule", "radius": 0.012, "length": _BLADE[1] - _BLADE[0], "axis": "x"}
    # The hub is so dense that the centre of mass, about which a prop turns, is in it.
    return {
        "parts": [
            {"shape": "sphere", "radius": 0.025, "material": Material(density=20_000)},
            {**rod, "position": (sum(_BLADE) / 2, 0, 0), "material": Material(density=10)},
        ],
        "motion": "kinematic",
        "position": hub,
        "orientation": orientation_of(math.cos(angle) * toward + math.sin(angle) * wound, axis),
        "spin": axis * angle / warning,
    }


def _thrust(mark: Array, back: Array, warning: float, speed: float) -> Json:
    """A rod that comes on end first, and is withdrawn once it is well past its mark."""
    return {
        "shape": "capsule",
        "radius": 0.012,
        "length": 1.0,
        "axis": "x",
        "motion": "kinematic",
        "position": mark + back * (0.5 + speed * warning),
        "orientation": orientation_of(-back, np.array([0, 0, 1.0])),
        "velocity": -speed * back,
    }


def _missile(mark: Array, back: Array, warning: float, speed: float) -> Json:
    velocity = -speed * back + (0, 0, 0.5 * 9.81 * warning)
    place = mark + back * speed * warning
    return {
        "shape": "sphere",
        "radius": 0.035,
        "mass": 0.3,
        "position": place,
        "velocity": velocity,
    }


def random_threat(
    simulation: Simulation, seed: int, warning: float | None = None, bearing: float | None = None
) -> Threat:
    """From within 0.6 rad of straight ahead, at the head, the chest or the belly."""
    random, kind = np.random.default_rng([7, seed]), KINDS[seed % 3]
    mark = simulation[NAME].position(_MARKS[random.integers(3)]) + random.uniform(-0.05, 0.05, 3)
    drawn = random.uniform(0.4, 0.7), random.uniform(-0.6, 0.6)
    time, angle = drawn[0] if warning is None else warning, drawn[1] if bearing is None else bearing
    back = np.array([math.cos(angle), math.sin(angle), 0])
    # The mark is inside the body, which is met a little sooner.
    if kind == "cut":
        side, depth = random.uniform(-math.pi / 2, math.pi / 2), random.uniform(1.2, 1.45)
        return Threat(kind, time, _cut(mark, back, 1.04 * time, side, depth))
    speed = random.uniform(3, 6) if kind == "thrust" else random.uniform(8, 20)
    make = _thrust if kind == "thrust" else _missile
    return Threat(kind, time, make(mark, back, time + 0.1 / speed, speed))


def falling_cut(simulation: Simulation, warning: float) -> Threat:
    """From straight ahead and above, at the head."""
    mark = simulation[NAME].position("head")
    return Threat("cut", warning, _cut(mark, np.array([1.0, 0, 0]), 1.04 * warning, 0, 1.25))


@dataclass(frozen=True)
class Outcome:
    #: The segments that were struck.
    struck: list[str]
    fell: bool
    events: list[Event]


def standing(scene: Scene | None = None, **character: Any) -> Simulation:
    scene = scene or Scene()
    scene.add_character(NAME, **character)
    simulation = Simulation(scene)
    simulation.run(SETTLING, record=False)
    return simulation


def suffer(
    simulation: Simulation, threat: Threat, evade: Evade | None, after: float = 1.8
) -> Outcome:
    """The threat is taken away at its first touch, or once it is past: nothing could stop it."""
    simulation.spawn(THREAT, **threat.prop)
    if evade:
        simulation[NAME].intend(evade)
    prop = simulation.props[THREAT]
    events = simulation.run(max(threat.warning - 0.12, 0), rate=1).events
    events += simulation.run(0.26, lambda _: prop.contact_force.any(), rate=1).events
    forces = np.linalg.norm(simulation[NAME].contact_forces, axis=1)
    names = simulation[NAME].segment_names
    hits = [e for e in events if e.kind == "hit" and THREAT in (e.body, e.other)]
    struck = {body.partition("/")[2] for e in hits for body in (e.body, e.other) if "/" in body}
    if prop.contact_force.any():
        touched = {names[i] for i in np.flatnonzero(forces)}
        struck |= {name for name in touched if not name.startswith(("foot", "toes"))}
    simulation.remove(THREAT)
    events += simulation.run(after, lambda sim: sim[NAME].fallen, rate=1).events if after else []
    return Outcome(sorted(struck), bool(simulation[NAME].fallen), events)
