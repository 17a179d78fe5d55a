"""Trials of single attacks, and what their recordings show."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from thew._base.checks import Array
from thew._base.geometry import rotate
from thew._base.native import TICKS_PER_SECOND
from thew._model.events import Event
from thew._model.intent_kinds import Swing, Thrust
from thew._model.presets import HUMAN_HEIGHT, Build
from thew._model.scene import Scene
from thew._model.weapon import Weapon
from thew._sim.run import Run
from thew._sim.simulation import Simulation

NAME = "ada"
WEAPON = "ada/weapon"
SETTLING = 0.6

#: The middle of the human's chest, m above the floor.
_CHEST = 1.35
#: Frames after an attack's event in which it may still be arriving.
_ARRIVING = 24


def armed_scene(
    weapon: str | Weapon = "longsword", build: str | Build = "human", **more: Any
) -> Scene:
    scene = Scene()
    scene.add_character(NAME, build, weapon=weapon, **more)
    return scene


def settled(scene: Scene) -> Simulation:
    simulation = Simulation(scene)
    simulation.run(SETTLING, record=False)
    return simulation


def hang_bag(scene: Scene, place: tuple[float, float, float], mass: float = 15.0) -> None:
    scene.add_prop("bag", "sphere", radius=0.17, mass=mass, material="straw", position=place)
    scene.add_joint("rope", "rope", "bag", second_anchor=np.add(place, (0, 0, 2.5)))


def reachable_target(
    random: np.random.Generator, build: Build, weapon: Weapon, thrust: bool
) -> Array:
    """From the hips to the crown, 23° to either side, and as far as a bent to a straight arm puts
    the weapon's striking place.
    """
    scale = build.height / HUMAN_HEIGHT
    arm = random.uniform(0.42, 0.62) if thrust else random.uniform(0.25, 0.52)
    distance = weapon.reach * (1 if thrust else weapon.sweet_spot) + scale * arm
    height, bearing = scale * random.uniform(0.85, 1.75), random.uniform(-0.4, 0.4)
    level = math.sqrt(distance**2 - (height - scale * _CHEST) ** 2)
    return np.array([level * math.cos(bearing), level * math.sin(bearing), height])


def hits_on(run: "Run | Blow", name: str, by: str = WEAPON) -> list[Event]:
    """Those between a body and a prop, or any segment of a character."""

    def is_struck(body: str) -> bool:
        return body == name or (
            body.startswith(f"{name}/") and not body.endswith(("weapon", "shield"))
        )

    hits = (event for event in run.events if event.kind == "hit")
    return [
        e
        for e in hits
        if (e.body == by and is_struck(e.other)) or (e.other == by and is_struck(e.body))
    ]


@dataclass(frozen=True)
class Blow:
    """An attack where it passed nearest to its target."""

    events: list[Event]
    fell: bool
    #: The point's place and speed at each tick from the request.
    tip: Array
    speeds: Array
    #: From the request, s.
    time: float
    #: From the sweet spot of a cut, or the point of a thrust, m.
    miss: float
    #: Between the way that place travels and the edge of a cut, or the length of a thrust, degrees.
    skew: float
    tip_speed: float


def strike(
    simulation: Simulation, attack: Swing | Thrust, weapon: Weapon, duration: float = 1.6
) -> Blow:
    """Gives an attack at a point, and measures it from the weapon's own recording."""
    target = np.asarray(attack.target, float)
    simulation[NAME].intend(attack)
    run = simulation.run(duration, rate=TICKS_PER_SECOND)
    track, thrusts = run.props[WEAPON], isinstance(attack, Thrust)
    ended = next((e.time for e in run.events if e.kind in ("swing", "thrust")), math.inf)
    frames = slice(int(np.searchsorted(run.time, ended)) + (_ARRIVING if thrusts else 3))
    path = (track.origin + (1 if thrusts else weapon.sweet_spot) * (track.tip - track.origin))[
        frames
    ]

    steps = np.diff(path, axis=0)
    along = np.sum((target - path[:-1]) * steps, axis=1) / (np.sum(steps**2, axis=1) + 1e-12)
    misses = np.linalg.norm(path[:-1] + np.clip(along, 0, 1)[:, None] * steps - target, axis=1)
    # A thrust slows as it arrives, so its speed is taken 5 cm short.
    i = int(np.argmax(misses <= misses.min() + 0.05) if thrusts else misses.argmin())
    x, y, z = rotate(track.orientation[i : i + 2], steps[i], inverse=True).sum(axis=0)
    skew = math.atan2(math.hypot(y, z), x) if thrusts else math.atan2(abs(y), abs(z))
    speeds = np.linalg.norm(track.tip_velocity, axis=1)
    return Blow(
        run.events,
        bool(run[NAME].fallen.any()),
        track.tip,
        speeds,
        i / TICKS_PER_SECOND,
        misses.min(),
        math.degrees(skew),
        speeds[i : i + 2].mean(),
    )
