"""The cases of the combat proof in which one character attacks."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from thew._blows import (
    NAME,
    WEAPON,
    Blow,
    armed_scene,
    hang_bag,
    hits_on,
    reachable_target,
    settled,
    strike,
)
from thew._events import Event
from thew._intents import Guard, Move, Swing, Thrust
from thew._presets import Build
from thew._proofs.report import Figure, at_least, below, between, equal, holds, noted
from thew._proofs.samples import percent
from thew._simulation import Simulation
from thew._weapon import Weapon

CHEST_HIGH = (1.2, 0.0, 1.4)
_SIDES = {
    "right": -math.pi / 2,
    "upper right": -0.8,
    "high": 0.0,
    "upper left": 0.8,
    "left": math.pi / 2,
}
_TRUNK_AND_SHOULDERS = ("lumbar", "chest", "clavicle", "shoulder")


@cache
def random_blows(weapon_name: str, thrust: bool, count: int) -> list[Blow]:
    """Full-effort attacks from a stand. Cuts come from anywhere between left, above and right."""
    weapon, simulation = Weapon(weapon_name), settled(armed_scene(weapon_name))
    start, random, blows = simulation.snapshot(), np.random.default_rng(6), []
    for _ in range(count):
        target = reachable_target(random, Build(), weapon, thrust)
        side = random.uniform(-math.pi / 2, math.pi / 2)
        simulation.restore(start)
        blows.append(strike(simulation, Thrust(target) if thrust else Swing(target, side), weapon))
    return blows


def cut(build: str, quick: bool) -> Iterator[Figure]:
    falls = 0
    for name, side in list(_SIDES.items())[:: 2 if quick else 1]:
        blow = strike(settled(armed_scene(build=build)), Swing(CHEST_HIGH, side), Weapon(), 2.5)
        yield between(f"tip from the {name}, m/s", blow.tip_speed, 18, 30).beside("20 to 30")
        scene = armed_scene(build=build)
        scene.add_prop("post", "sphere", radius=0.12, position=CHEST_HIGH, motion="static")
        stopped = strike(settled(scene), Swing(CHEST_HIGH, side), Weapon(), 2.5)
        falls += blow.fell + (stopped.fell or not hits_on(stopped, "post"))
    yield equal("falls, in those and in the same cuts into a post", falls, 0)


def accuracy(_: str, quick: bool) -> Iterator[Figure]:
    count = 5 if quick else 100
    for weapon in ("longsword", "arming_sword"):
        cuts, thrusts = random_blows(weapon, False, count), random_blows(weapon, True, count)
        name = weapon.replace("_", " ")
        good = percent([blow.miss < 0.08 and blow.skew < 20 for blow in cuts])
        yield at_least(f"{name}: cuts within 8 cm and 20°, % of {count}", good, 95)
        yield noted("  median miss, cm", 100 * np.median([blow.miss for blow in cuts]))
        speeds = np.percentile([blow.tip_speed for blow in cuts], [5, 50])
        yield noted("  tip, m/s: 5th percentile", speeds[0])
        yield noted("  median", speeds[1])
        yield at_least(
            "  thrusts within 8 cm, %", percent([blow.miss < 0.08 for blow in thrusts]), 95
        )
        yield noted(
            "  thrusts within 20° of their length, %", percent([b.skew < 20 for b in thrusts])
        )
        yield noted("  their median speed, m/s", float(np.median([b.tip_speed for b in thrusts])))
        yield equal("  falls", sum(blow.fell for blow in cuts + thrusts), 0)

        def touches(hit: Event) -> bool:
            parts = {hit.body: hit.part, hit.other: hit.other_part}
            return "terrain" in parts or parts.get(WEAPON) in ("edge", "flat", "point")

        hits = [hits_on(blow, NAME) + hits_on(blow, "terrain") for blow in cuts]
        clear = percent([not any(map(touches, each)) for each in hits])
        yield at_least("  cuts whose blade meets neither wielder nor floor, %", clear, 95)
        yield noted(
            "  whose hilt does not brush the wielder either, %", percent([not h for h in hits])
        )

    simulation = settled(armed_scene())
    simulation[NAME].push("hand_r", (-1500, 0, 1200), 0.15)
    simulation[NAME].excite(np.zeros(len(simulation[NAME].muscle_names)))
    run = simulation.run(1.5)
    struck = [e for e in hits_on(run, NAME) if {e.part, e.other_part} & {"edge", "flat", "point"}]
    yield holds("a blade that is knocked into its wielder hits", struck)


def _thrust_into_bag(speed: float, distance: float) -> tuple[float, float, float]:
    """The first hit's energy and closing speed, and the body's speed at it. Zeros for a miss."""
    scene = armed_scene()
    hang_bag(scene, (distance, 0.0, 1.3))
    simulation = settled(scene)
    if speed:
        simulation[NAME].intend(Move(speed))
        simulation.run(8, until=lambda sim: sim[NAME].com[0] > 7, record=False)
    simulation[NAME].intend(Thrust("bag"))
    run = simulation.run(2.0)
    for hit in hits_on(run, "bag"):
        pace = float(np.interp(hit.time, run.time, run[NAME].com_velocity[:, 0]))
        return hit.energy, hit.closing_speed, pace
    return 0, 0, 0


def charge(_: str, quick: bool) -> Iterator[Figure]:
    shares = np.linspace(0, 1, 3 if quick else 9)
    energy, closing, pace = np.median([_thrust_into_bag(0, 1.5 + 0.15 * s) for s in shares], axis=0)
    # Over the length of a stride, so that the thrust falls in every phase of it.
    run = np.median([_thrust_into_bag(3.5, 12 + 2 * s) for s in shares], axis=0)
    yield noted(
        f"thrust from a stand into a hanging bag, median of {len(shares)}: energy, J", energy
    )
    yield noted("  closing speed, m/s", closing)
    yield at_least("from a run: energy over that", run[0] / energy, 1.5)
    added = (run[1] - closing) / (run[2] - pace)
    yield between("  added closing speed, over the body's added speed", added, 0.7, 1.3)
    expected = ((closing + run[2] - pace) / closing) ** 2
    yield between(
        "  the energy's gain, over the square of the speed's", run[0] / energy / expected, 0.5, 2
    )


def reversal(mass: float, at_speed: float, strength: float) -> tuple[float, float]:
    """A level cut is countermanded when its point reaches a speed. The strength is set only then.

    Gives the weapon's angular momentum about the body's axis, and the time until that has turned.
    """
    weapon = Weapon(mass=mass)
    simulation = settled(armed_scene(weapon))
    ada, sword = simulation[NAME], simulation.props[WEAPON]

    def momentum() -> float:
        arm, velocity = sword.position - ada.com, sword.velocity
        own = weapon.inertia[1, 1] * sword.spin[2]
        return float(mass * (arm[0] * velocity[1] - arm[1] * velocity[0]) + own)

    ada.intend(Swing(CHEST_HIGH, "right"))
    simulation.run(
        2, lambda _: momentum() > 0 and np.linalg.norm(sword.tip_velocity) > at_speed, record=False
    )
    start, before = simulation.time, momentum()
    for joint in ada.joint_names:
        if joint.startswith(_TRUNK_AND_SHOULDERS):
            ada.set_strength(joint, strength)
    ada.intend(Guard("right"))
    simulation.run(2, lambda _: momentum() <= 0, record=False)
    return before, simulation.time - start


@cache
def reversals() -> dict[str, list[tuple[float, float]]]:
    return {
        "speed": [reversal(1.5, speed, 1) for speed in (6, 9, 12)],
        "mass": [reversal(mass, 9, 1) for mass in (1.0, 1.5, 2.5)],
        "strength": [reversal(1.5, 9, strength) for strength in (0.5, 1, 2)],
    }


def commitment(_: str, quick: bool) -> Iterator[Figure]:
    for cause, trials in reversals().items():
        momenta, times = np.transpose(trials)
        for i, (momentum, time) in enumerate(trials):
            detail = f"× {(0.5, 1, 2)[i]:g}" if cause == "strength" else f"{momentum:.1f} kg·m²/s"
            yield noted(f"time to reverse, by {cause}: {detail}, ms", 1000 * time)
        if cause == "strength":
            yield holds("  it falls with shoulder and trunk strength", (np.diff(times) < 0).all())
        else:
            rises = (np.diff(times) > 0).all() and (np.diff(momenta) > 0).all()
            yield holds("  it rises with the angular momentum", rises)

    def reaches_post(speed: float) -> bool:
        scene = armed_scene()
        scene.add_prop("post", "sphere", radius=0.1, position=CHEST_HIGH, motion="static")
        simulation = settled(scene)
        sword = simulation.props[WEAPON]
        simulation[NAME].intend(Swing("post", "right"))
        simulation.run(
            2,
            lambda _: sword.spin[2] > 0 and np.linalg.norm(sword.tip_velocity) > speed,
            record=False,
        )
        simulation[NAME].release(Swing)
        return bool(hits_on(simulation.run(1), "post"))

    yield holds("a cut that is called back at 5 m/s stops short", not reaches_post(5))
    yield holds("  and one at 16 m/s cannot", reaches_post(16))


def _cut_for(simulation: Simulation, seconds: float) -> list[tuple[float, float]]:
    """The time and the top speed of each cut, when one follows another from the upper right."""
    end, cuts = simulation.time + seconds, []
    while simulation.time < end:
        simulation[NAME].intend(Swing(CHEST_HIGH, -0.8))
        run = simulation.run(6, lambda sim: any(e.kind == "swing" for e in sim.events), rate=1)
        cuts += [(event.time, event.speed) for event in run.events if event.kind == "swing"]
    return cuts


@cache
def tiring() -> tuple[list[tuple[float, float]], list[tuple[float, float]]]:
    """A minute of cuts, and a few more after five minutes with the sword at rest."""
    simulation = settled(armed_scene())
    cuts = _cut_for(simulation, 60)
    simulation.run(300, record=False)
    return cuts, _cut_for(simulation, 3)


def fatigue(_: str, quick: bool) -> Iterator[Figure]:
    cuts, rested = tiring()
    fresh, tired, again = (
        float(np.mean([s for _, s in part])) for part in (cuts[:4], cuts[-4:], rested[:4])
    )
    yield noted("cuts in 60 s", len(cuts))
    yield noted("tip in the first four, m/s", fresh)
    yield at_least("  slower in the last four, %", 100 * (1 - tired / fresh), 15)
    yield below("  slower after five minutes' rest, %", 100 * (1 - again / fresh), 5)


def _build_figures(name: str) -> dict[str, float]:
    build, weapon = Build(name), Weapon()
    scale = build.height / Build().height
    far = strike(settled(armed_scene(build=build)), Thrust((6, 0, 1.35 * scale)), weapon)
    cuts = [Swing((1.22, 0, 1.45), side) for side in _SIDES.values()]
    thrusts = [Thrust((1.5, y, z)) for y, z in [(0, 1.35), (0.2, 1.1), (-0.2, 1.55)]]
    times = [
        float(np.mean([strike(settled(armed_scene(build=build)), a, weapon).time for a in attacks]))
        for attacks in (cuts, thrusts)
    ]

    scene = armed_scene(build=build)
    hang_bag(scene, (1.35, 0, 1.45))
    simulation = settled(scene)
    simulation[NAME].intend(Swing("bag", -0.8))
    energy = max(hit.energy for hit in hits_on(simulation.run(2), "bag"))

    simulation = settled(armed_scene(build=build))
    chest, before = simulation[NAME].position("spine_upper"), simulation[NAME].com
    place = chest + np.array([0, 0.8, 0])
    simulation.spawn(
        "sack", shape="sphere", radius=0.12, mass=10, position=place, velocity=(0, -6, 0.6)
    )
    moved = np.linalg.norm(simulation.run(2.5)[NAME].com - before, axis=1).max()
    reach = far.tip[:, 0].max()
    return {"reach": reach, "cut": times[0], "thrust": times[1], "energy": energy, "moved": moved}


def builds(_: str, quick: bool) -> Iterator[Figure]:
    human, angel, demon = map(_build_figures, ("human", "angel", "demon"))
    yield noted("the human's point reaches, m", human["reach"])
    yield at_least(
        "  the angel's reaches further by, cm", 100 * (angel["reach"] - human["reach"]), 1
    )
    yield noted("the human's thrusts at three targets arrive after, ms", 1000 * human["thrust"])
    yield at_least("  the angel's are sooner by, ms", 1000 * (human["thrust"] - angel["thrust"]), 1)
    yield noted("the human's cuts from five sides arrive after, ms", 1000 * human["cut"])
    yield noted("  the angel's are sooner by, ms", 1000 * (human["cut"] - angel["cut"]))
    yield noted("the human's cut gives a bag, J", human["energy"])
    yield at_least("  the demon's, over that", demon["energy"] / human["energy"], 1.1)
    yield noted("a 10 kg sack at 6 m/s moves the human, m", human["moved"])
    yield below("  the demon, over that", demon["moved"] / human["moved"], 0.9)
