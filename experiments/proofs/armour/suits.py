"""The cases of the armour proofs that are about a whole suit, its protection, and its straps."""

import math
import os
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from thew._base.checks import Array
from thew._model.armour import Armour
from thew._model.intent_kinds import Fight, Guard, Limp, Move, Posture, Swing
from thew._model.presets import Build
from thew._model.scene import Scene
from thew._model.weapon import Weapon
from thew._proofs.armour.rays import disagreements, drawn, struck
from thew._proofs.harness.figures import (
    MACHINE_NOISE,
    Figure,
    above,
    at_least,
    at_most,
    between,
    count,
    enough,
    equal,
    holds,
    not_run,
)
from thew._proofs.harness.samples import FIRST_SEED, spread
from thew._sim.run import Run
from thew._sim.simulation import Simulation
from thew._trials.blows import armed_scene, settled, strike
from thew._trials.bodies import random_build, shove
from thew._trials.bouts import NAMES, arena
from thew._trials.fixtures import DART, NAME, afloat, dart, shoot

SUIT = "full_suit"

#: The motions that make up each of Jaquet's, and his wearer's degrees in armour and out of it.
_JAQUET = {
    ("shoulder flexion",): (62, 128),
    ("shoulder abduction",): (84, 149),
    ("shoulder extension",): (17, 35),
    ("elbow flexion",): (72, 109),
    ("wrist flexion",): (7, 29),
    ("wrist extension",): (11, 24),
    ("trunk bending",): (59, 61),
    ("trunk rotation",): (73, 81),
    ("hip flexion", "hip extension"): (75, 99),
    ("hip abduction",): (30, 60),
    ("knee flexion",): (100, 130),
}


def _suited(build: str | Build = "human", armour: Any = SUIT, **more: Any) -> Simulation:
    scene = Scene()
    scene.add_character(NAME, build, armour=armour, **more)
    return settled(scene)


def _shares(build: Build) -> list[float]:
    motions = Armour(SUIT).report(build).motions
    return [
        sum(motions[name].angle for name in names) / sum(motions[name].bare for name in names)
        for names in _JAQUET
    ]


def mobility(build: str, quick: bool) -> Iterator[Figure]:
    suit = Armour(SUIT, fitted_to=build)
    yield enough(at_least("plates", len(suit.plate_names), 50))
    yield between("mass, kg", suit.mass, 20, 32)
    for (names, (armoured, bare)), kept in zip(_JAQUET.items(), _shares(Build(build)), strict=True):
        name = f"kept of {' and '.join(names)}, %"
        yield at_least(name, 100 * kept, round(100 * armoured / bare, 1))


def _fits(seed: int) -> bool:
    """It goes on, leaves every share that is asked for, and the body walks in it with a sword."""
    build = random_build(np.random.default_rng(seed))
    kept = all(s >= a / b for s, (a, b) in zip(_shares(build), _JAQUET.values(), strict=True))
    simulation = _suited(build, weapon="arming_sword")
    simulation[NAME].intend(Move(forward=1))
    run = simulation.run(2.5, rate=10)
    return kept and _is_unharmed(run) and len(run[NAME].plate_names) >= 50


def _is_unharmed(run: Run) -> bool:
    return not any(event.kind in ("fall", "damage") for event in run.events)


def bodies(_: str, quick: bool) -> Iterator[Figure]:
    fitting = spread(_fits, [(FIRST_SEED + i,) for i in range(2 if quick else 30)])
    yield count("random bodies that it fits", fitting, len(fitting))


def _rays_at(simulation: Simulation, random: np.random.Generator, number: int) -> Array:
    places = simulation[NAME].positions
    aims = places[random.integers(len(places), size=number)] + random.normal(0, 0.03, (number, 3))
    ways = random.normal(size=(number, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    return np.hstack([aims - 1.2 * ways, ways])


def _thrusts(seed: int, number: int) -> list[tuple[str | None, str | None]]:
    """For each, what is drawn where it is aimed and what it hits. Aims at an edge are not taken."""
    simulation = afloat(Build(), Armour(SUIT), pose={"elbow_l": 1.2, "knee_r": 0.9})
    simulation[NAME].intend(Limp())
    start, random = simulation.snapshot(), np.random.default_rng(seed)
    rays = _rays_at(simulation, random, 6 * number)
    seen, distances = drawn(simulation, rays)
    results: list[tuple[str | None, str | None]] = []
    for ray, name, distance in zip(rays, seen, distances, strict=True):
        way = ray[3:]
        around = np.cross(way, np.vstack([np.eye(3), -np.eye(3)]))
        near = ray + np.hstack([0.012 * around, np.zeros_like(around)])
        beside, reaches = drawn(simulation, near)
        if not name or set(beside) != {name} or np.abs(reaches - distance).max() > 0.015:
            continue
        run = shoot(simulation, dart(ray[:3] + distance * way, way, speed=8, mass=0.5))
        hit = next((e for e in run.events if e.kind == "hit" and e.body == DART), None)
        met = hit.other_part if hit else None
        results.append((name, hit.other.partition("/")[2] if hit and met == "segment" else met))
        simulation.restore(start)
        if len(results) == number:
            break
    return results


def coverage(_: str, quick: bool) -> Iterator[Figure]:
    simulation, random = _suited(weapon="longsword"), np.random.default_rng(FIRST_SEED)
    simulation[NAME].intend(Posture(crouch=0.4), Guard("left"))
    number, wrong, plated = 100 if quick else 1000, 0, []
    for _pose in range(10):
        simulation.run(0.1, record=False)
        rays = _rays_at(simulation, random, number)
        (hit, far), (seen, seen_far) = struck(simulation, rays), drawn(simulation, rays)
        seen = [
            "weapon" if a == "weapon" and b == "terrain" else b
            for a, b in zip(hit, seen, strict=True)
        ]
        wrong += disagreements(hit, seen, far - seen_far)
        own = (name for name in hit if name not in (None, "terrain", "weapon"))
        plated += [name in simulation[NAME].plate_names for name in own]
    yield equal(f"of {10 * number} rays, hit is not what is drawn", wrong, 0)
    yield at_least("rays at the body that meet a plate, %", 100 * np.mean(plated), 50)
    batches = spread(_thrusts, [(FIRST_SEED + i, 5 if quick else 250) for i in range(2)])
    thrusts = [thrust for batch in batches for thrust in batch]
    yield equal("thrusts", len(thrusts), 10 if quick else 500)
    yield equal(
        "of the thrusts, hit is not what is drawn", sum(seen != hit for seen, hit in thrusts), 0
    )
    segments = simulation[NAME].segment_names
    yield enough(
        above("thrusts that reach an opening", sum(hit in segments for _, hit in thrusts), 0)
    )


def _pushed(direction: float) -> bool:
    simulation = _suited()
    shove(simulation[NAME], 0.8, direction)
    return _is_unharmed(simulation.run(3, rate=1))


def _tiredness(build: Build, armour: str | None, duration: float) -> float:
    """The mean of every muscle's, after a brisk walk."""
    simulation = _suited(build, armour)
    simulation[NAME].intend(Move(forward=1.4))
    simulation.run(duration, record=False)
    return math.nan if simulation[NAME].fallen else float(simulation[NAME].fatigue.mean())


def _on_the_trunk(mass: float) -> Armour:
    """That mass as a thick breast and back, and nothing else."""
    plates = [p for p in Armour("cuirass").plates if p["on"] in ("spine_upper", "spine_lower")]
    light = Armour("cuirass", plates=plates, mail=[])
    for plate in plates:
        plate["material"]["density"] *= mass / light.mass / 2
    return Armour(light, plates=plates, gauge=2)


def moving(_: str, quick: bool) -> Iterator[Figure]:
    for name, speed in (("walks", 1.2), ("runs", 3.0)):
        simulation = _suited()
        simulation[NAME].intend(Move(forward=speed))
        simulation.run(5, record=False)
        run = simulation.run(2 if quick else 10, rate=1)
        held = np.linalg.norm(run[NAME].com[-1] - run[NAME].com[0]) / np.ptp(run.time)
        yield between(
            f"{name}, asked for {speed:g} m/s", held * _is_unharmed(run), 0.93 * speed, 1.07 * speed
        )
    simulation = _suited()
    simulation[NAME].intend(Posture(crouch=1))
    run = simulation.run(2, rate=1)
    sunk = run[NAME].position("head")[0, 2] - run[NAME].position("head")[-1, 2]
    yield at_least("a crouch lowers the head, m", sunk * _is_unharmed(run), 0.3)
    directions = np.linspace(0, math.tau, 2 if quick else 16, endpoint=False)
    taken = spread(_pushed, [(direction,) for direction in directions])
    yield count("directions from which it takes 0.8 m/s", taken, len(directions))

    simulation = _suited(weapon="longsword")
    simulation[NAME].intend(Guard("high"))
    run = simulation.run(1.5)
    blade = np.mean([run.props["ada/weapon"].position[-1, 2], run.props["ada/weapon"].tip[-1, 2]])
    clear = blade - run[NAME].position("head")[-1, 2]
    yield enough(above("a high guard has its blade above the head, m", clear, 0))
    for side in ("high", "right"):
        blow = strike(settled(armed_scene(armour=SUIT)), Swing((1.15, 0, 1.4), side), Weapon())
        yield at_least(f"a cut from {side!r}: tip, m/s", blow.speeds.max() * (not blow.fell), 18)
        yield at_most(f"a cut from {side!r}: miss, m", blow.miss, 0.08)

    weighted, duration = _on_the_trunk(Armour(SUIT).mass), 10 if quick else 60
    bare, trunk, suited = spread(
        _tiredness, [(Build(), a, duration) for a in (None, weighted, SUIT)]
    )
    name = f"fatigue after walking {duration} s"
    yield enough(above(f"{name}, over a bare body's", suited / bare, 1))
    yield enough(above(f"{name}, over one with that mass on its trunk", suited / trunk, 1))
    yield between("that mass, over the suit's", weighted.mass / Armour(SUIT).mass, 0.95, 1.05)


def duel(_: str, quick: bool) -> Iterator[Figure]:
    if (os.cpu_count() or 1) < 2:
        yield not_run("two in suits: simulated over real time", "needs two cores")
        return
    fighter, runs, began = {"weapon": "longsword", "armour": SUIT}, [], time.perf_counter()
    for seed in range(FIRST_SEED, FIRST_SEED + (1 if quick else 6)):
        simulation = Simulation(arena(seed, fighter, fighter), threads=2)
        for name in NAMES:
            simulation[name].intend(Fight())
        runs.append(simulation.run(5 if quick else 12, rate=1))
    simulated = sum(float(run.time[-1]) for run in runs)
    pace = simulated / (time.perf_counter() - began)
    yield at_least("two in suits: simulated over real time", pace, 1).timed(MACHINE_NOISE * pace)
    events = [event for run in runs for event in run.events]
    blows = [e for e in events if e.kind == "hit" and e.part in ("point", "edge") and e.energy > 2]
    on_body = [e for e in blows if not e.other.endswith("weapon") and e.other != "terrain"]
    strokes = sum(event.kind in ("swing", "thrust") for event in events)
    openings = sum(event.other_part == "segment" for event in on_body)
    note = f"{len(on_body)} blows land, {openings} of them in an opening"
    yield enough(above("their strokes", strokes, 0)).noting(note)


def _target(thickness: float | None) -> Armour:
    """A breastplate over nothing, or with no thickness, mail."""
    if thickness is None:
        return Armour("mail_shirt", plates=[])
    plate = {"name": "breast", "on": "spine_upper", "arc": (-1.5, 1.5), "staves": 3}
    return Armour(
        "cuirass", plates=[{**plate, "rows": (0, 1), "thickness": thickness}], mail=[], motions=[]
    )


def _blow(armour: Armour, energy: float, edge_on: bool) -> tuple[Run, float]:
    """A light blade at the chest, square on, and the energy that it lost there."""
    simulation = afloat(Build(), armour)
    aim = simulation[NAME].position("spine_upper") + np.array([0, 0.038, 0])
    hit, mass = simulation.raycast(aim + np.array([1, 0, 0]), (-1, 0, 0)), 0.25
    assert hit is not None
    prop = dart(hit.point, np.array([-1.0, 0, 0]), math.sqrt(2 * energy / mass), mass, edge_on)
    run = shoot(simulation, prop)
    return run, sum(event.energy for event in run.events if event.kind == "hit")


def _is_opened(run: Run) -> bool:
    """A plate is pierced; or under mail, the wound is worse than any blunt one of that energy."""
    if run[NAME].plate_names:
        return bool(run[NAME].plate_condition[-1, :, 2].any())
    energy = sum(event.energy for event in run.events if event.kind == "hit")
    return bool(run[NAME].injury[-1].max() > -math.expm1(-max(0.5 * energy - 20, 0) / 250) + 1e-3)


def _piercing(armour: Armour, passes: int) -> float:
    low, high = 20.0, 340.0
    for _ in range(passes):
        middle = (low + high) / 2
        low, high = (low, middle) if _is_opened(_blow(armour, middle, False)[0]) else (middle, high)
    return (low + high) / 2


def protection(_: str, quick: bool) -> Iterator[Figure]:
    for name, thickness in (("2 mm plate", 0.002), ("mail", None)):
        run, lost = _blow(_target(thickness), 120, edge_on=True)
        yield enough(at_least(f"a cut loses to {name}, J", lost, 100))
        yield holds(f"that cut does not open {name}", not _is_opened(run))
    for name, thickness, published in [
        ("1 mm plate", 0.001, 55),
        ("1.5 mm plate", 0.0015, 110),
        ("2 mm plate", 0.002, 175),
        ("mail over padding", None, 110),
    ]:
        energy = _piercing(_target(thickness), 5 if quick else 7)
        yield between(
            f"a point pierces {name} at, J", energy, 0.8 * published, 1.2 * published
        ).beside(f"{published}")
    scene = armed_scene(Weapon("mace", hands=2), "demon")
    scene.add_character("bob", armour=SUIT, position=(1.7, 0), facing=math.pi)
    simulation = Simulation(scene)
    simulation[NAME].intend(Swing("bob/head", "high"))
    run = simulation.run(2.5)
    hits = [
        e for e in run.events if e.kind == "hit" and e.other.startswith("bob/") and e.energy > 8
    ]
    yield holds("a mace hits only plate", hits and all(e.other_part != "segment" for e in hits))
    yield enough(above("its injury through the plate", run["bob"].injury[-1].max(), 0))


def straps(build: str, quick: bool) -> Iterator[Figure]:
    body = Build(build)
    larger = Armour("elbow", fitted_to=Build(body, mass=1.4 * body.mass), lames="free")
    for name, armour in (("fitted", Armour("elbow", lames="free")), ("loose", larger)):
        simulation = _suited(body, armour)
        simulation[NAME].push("upper_arm_l", (0, 60, 0), 0.2)
        run = simulation.run(1)
        track, index = run[NAME], run[NAME].plate_names.index("rerebrace_l")
        data = simulation.to_mujoco()[1]
        shift = np.linalg.norm(track.plate_poses[-1, index, :3] - data.body("ada/upper_arm_l").xpos)
        text = f"a {name} plate shifts on its straps, mm"
        shift *= 1000
        yield enough(above(text, shift, 1) if name == "loose" else at_most(text, shift, 0.01))

    # An elbow that is cut for half its range, with poor straps, is bent with all its strength.
    simulation = afloat(body, Armour("elbow", ease=0.5, strap_strength=100))
    character = simulation[NAME]
    character.excite([float(name == "elbow_flexor_l") for name in character.muscle_names])
    run = simulation.run(1.5)
    damage = [event.damage for event in run.events if event.kind == "damage"]
    yield holds(
        "an overloaded one breaks its straps, and comes off", {"strap", "shed"} <= set(damage)
    )
    yield at_least(
        "the elbow then bends to, degrees",
        math.degrees(run[NAME].q[:, character.joint_names.index("elbow_l")].max()),
        135,
    )
