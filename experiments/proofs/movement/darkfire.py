"""The cases that ask what darkfire does: hover, land, sprint and fly a whole course."""

import runpy
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from thew._base.checks import Array
from thew._base.native import INSTALL_FOLDER, TICKS_PER_SECOND
from thew._model.intent_kinds import Fly, Move
from thew._model.presets import Build, Surface
from thew._model.scene import Scene
from thew._model.terrain import Patch
from thew._proofs.harness.figures import (
    Figure,
    above,
    at_least,
    at_most,
    below,
    enough,
    equal,
    holds,
    share,
)
from thew._proofs.movement.gaits import lands_on_its_feet
from thew._proofs.movement.wings import thrown
from thew._sim.run import Run
from thew._trials import bodies as trials
from thew._trials.bodies import NAME

FLIERS = ("angel", "demon", "hybrid")
_PUSH = 40.0
FLAT_OUT = 14.0


@cache
def hover_run(build: str, seed: int = 0) -> Run:
    """In gusts of 6 m/s, with a push half way."""
    simulation, character = trials.alone(build, scene=Scene(gusts=6, seed=seed))
    character.intend(Fly(climb=2))
    simulation.run(2.5, record=False)
    character.intend(Fly())
    simulation.run(2, record=False)
    trials.shove(character, _PUSH / character.mass, 1 + 2 * seed, at=simulation.time + 10)
    return simulation.run(20, rate=60)


def straying(run: Run) -> Array:
    distance: Array = np.linalg.norm(run[NAME].com - run[NAME].com[0], axis=1)
    return distance


def hover(build: str, quick: bool) -> Iterator[Figure]:
    runs = [hover_run(build, seed) for seed in range(1 if quick else 3)]
    worst = max(straying(run).max() for run in runs)
    yield below(f"in gusts and after a push of {_PUSH:g} N·s it strays, cm", 100 * worst, 15)
    reserve = runs[0][NAME].darkfire_reserve
    clear = holds("it touches nothing", not any(run[NAME].contact_forces.any() for run in runs))
    yield clear.noting(f"a full reserve lasts {20 * reserve[0] / (reserve[0] - reserve[-1]):.0f} s")


def on_its_feet(run: Run) -> bool:
    """Whether it ends at rest, unhurt, with only its feet ever on the ground."""
    track = run[NAME]
    stands = track.contact_forces[-1].any() and np.linalg.norm(track.com_velocity[-1]) < 0.3
    return bool(stands and lands_on_its_feet(run) and not track.injury.any())


def approach(build: str, seed: int) -> Run:
    """`Fly` is released 1 to 4 m over the ground. One approach in four is the fastest."""
    random = np.random.default_rng(seed)
    forward, sink = (6, 3) if seed % 4 == 0 else random.uniform((0, 0.3), (6, 3))
    height = random.uniform(1, 4) + 2 * sink
    simulation, character = thrown(build, (forward, 0, -sink), Scene(gusts=2, seed=seed), height)
    character.intend(Fly(forward, -sink))
    simulation.run(2, record=False)
    character.release(Fly)
    return simulation.run(6, rate=60)


def landing(build: str, quick: bool) -> Iterator[Figure]:
    landed = [on_its_feet(approach(build, seed)) for seed in range(4 if quick else 100)]
    yield share("approaches that end on the feet", landed, least=95)
    simulation, character = thrown(build, (0, 0, -15), height=0.3)
    run = simulation.run(2, rate=TICKS_PER_SECOND)
    peak = run[NAME].contact_forces[:, :, 2].sum(axis=1).max() / (9.81 * character.mass)
    yield enough(above("at 15 m/s down: the impact, in body weights", peak, 10))
    yield enough(above("at 15 m/s down: the worst injury", character.injury.max(), 0.2))


@cache
def sprint_run(build: str, ice_ahead: bool = False) -> Run:
    """From a stand on stone, with ice from 90 m on if that is asked for."""
    scene = Scene()
    if ice_ahead:
        scene.add_terrain(Patch("ice", (290, 0), (400, 40)))
    simulation, character = trials.alone(build, scene=scene)
    character.intend(Move(FLAT_OUT))
    return simulation.run(16, rate=60)


def _count(run: Run, kind: str) -> int:
    return sum(event.kind == kind for event in run.events)


def sprint(build: str, quick: bool) -> Iterator[Figure]:
    run = sprint_run(build)
    track = run[NAME]
    yield at_least("on stone, over a second, m/s", trials.top_speed(run), 12)
    yield holds("on stone it stays up", not track.fallen.any())
    carried = track.darkfire_force[-300:].mean(axis=0) / (track.mass * run.scene.gravity)
    vents = 100 * np.linalg.norm(carried)
    yield below("the vents' mean force in the last 5 s, % of its weight", vents, 5)
    yield below("footfalls that slip, %", 100 * _count(run, "slip") / trials.count_steps(run), 5)
    ice = sprint_run(build, ice_ahead=True)
    slipped = [e for e in ice.events if e.kind == "slip" and e.surface == "ice"]
    yield holds("where it runs onto ice it loses grip", slipped)
    simulation, character = trials.alone(build, scene=Scene("ice"))
    character.intend(Move(FLAT_OUT))
    on_ice = trials.top_speed(simulation.run(10))
    yield enough(below("from a stand on ice it reaches, m/s", on_ice, 3))


def _charge(build: str, scene: Scene, **gains: float) -> Run:
    simulation, character = trials.alone(build, scene=scene)
    character.set_gains(None, **gains)
    character.intend(Move(FLAT_OUT))
    return simulation.run(20, rate=30)


def care(build: str, quick: bool) -> Iterator[Figure]:
    tiles = Surface("stone", bearing=4 * 9.81 * Build(build).mass)
    run = _charge(build, Scene(tiles))
    broken = equal("tiles that break, if each bears 4 body weights", _count(run, "give_way"), 0)
    yield broken.noting(f"it keeps to {trials.top_speed(run):.2g} m/s")
    heedless = _charge(build, Scene(tiles), bearing_share=5)
    yield enough(at_least("tiles that break, with no care", _count(heedless, "give_way"), 1))
    scene = Scene()
    scene.add_character("bob", position=(70, 0))
    run = _charge(build, scene)
    gap = np.linalg.norm(run[NAME].com - run["bob"].com, axis=1)
    short = enough(above("someone 70 m ahead: it stops short by, m", gap.min(), 0.7))
    yield short.noting(f"from {trials.top_speed(run):.2g} m/s")
    yield holds("someone 70 m ahead: it stays up", not run[NAME].fallen.any())


@cache
def example() -> dict[str, Any]:
    return runpy.run_path(str(INSTALL_FOLDER / "_examples" / "flight_course.py"))


@cache
def course_run(armour: str | None) -> Run:
    run: Run = example()["fly_course"](armour)
    return run


def course(subject: str, quick: bool) -> Iterator[Figure]:
    run = course_run("full_suit" if subject == "armoured" else None)
    track = run[NAME]
    misses = np.linalg.norm(track.com[:, np.newaxis] - example()["WAYPOINTS"], axis=2).min(axis=0)
    yield at_most("it passes five waypoints within, m", misses.max(), example()["NEAR"])
    burnt = np.ptp(track.darkfire_reserve) / 1000
    landed = holds("it takes off, and lands on its feet", on_its_feet(run))
    yield landed.noting(f"{run.duration:.0f} s and {burnt:.0f} kJ")
    if track.plate_names:
        yield equal("damage to its armour, events", _count(run, "damage"), 0)
    unexplained = track.audit[:, 0].max() / (track.mass * run.scene.gravity)
    yield below("unexplained force, % of weight", 100 * unexplained, 0.5)
