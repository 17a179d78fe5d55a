"""The cases of the combat proof in which one character attacks."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from thew._model.events import Event
from thew._model.intent_kinds import Guard, Move, Swing, Thrust
from thew._model.presets import Build
from thew._model.weapon import Weapon
from thew._proofs.harness.figures import (
    Figure,
    above,
    at_least,
    below,
    between,
    count,
    enough,
    equal,
    holds,
    share,
)
from thew._sim.simulation import Simulation
from thew._trials.blows import (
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
    yield equal("falls, in cuts at the air and into a post", falls, 0)


def _meets_blade_or_floor(hit: Event) -> bool:
    parts = {hit.body: hit.part, hit.other: hit.other_part}
    return "terrain" in parts or parts.get(WEAPON) in ("edge", "flat", "point")


def _meets_wielder(sideways: float) -> bool:
    simulation = settled(armed_scene())
    simulation[NAME].push("hand_r", (-1500, sideways, 1200), 0.15)
    simulation[NAME].excite(np.zeros(len(simulation[NAME].muscle_names)))
    return any(map(_meets_blade_or_floor, hits_on(simulation.run(1.5), NAME)))


def accuracy(_: str, quick: bool) -> Iterator[Figure]:
    for weapon, least_speed in [("longsword", 18), ("arming_sword", 15)]:
        cuts, thrusts = (random_blows(weapon, each, 8 if quick else 100) for each in (False, True))
        name = weapon.replace("_", " ")
        hits = [hits_on(blow, NAME) + hits_on(blow, "terrain") for blow in cuts]
        for what, truths in {
            "cuts within 8 cm and 20°": [blow.miss < 0.08 and blow.skew < 20 for blow in cuts],
            "cuts with the tip over 14 m/s": [blow.tip_speed > 14 for blow in cuts],
            "thrusts within 8 cm": [blow.miss < 0.08 for blow in thrusts],
            "thrusts within 20° of their length": [blow.skew < 20 for blow in thrusts],
            "cuts whose blade meets neither wielder nor floor": [
                not any(map(_meets_blade_or_floor, each)) for each in hits
            ],
            "cuts in which not even the hilt does": [not each for each in hits],
        }.items():
            yield share(f"{name}: {what}", truths, least=95)
        for kind, blows, least in [("cut", cuts, least_speed), ("thrust", thrusts, 5)]:
            median = np.median([blow.tip_speed for blow in blows])
            yield at_least(f"{name}: median speed of the tip in a {kind}, m/s", median, least)
        yield count(f"{name}: falls", [blow.fell for blow in cuts + thrusts], 0)

    struck = sum(_meets_wielder(sideways) for sideways in np.linspace(-300, 300, 13))
    yield enough(
        above("of 13 blades knocked from a limp hand, those that hit the wielder", struck, 0)
    )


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
    gain = at_least("energy of a thrust from a run over one from a stand", run[0] / energy, 1.5)
    yield enough(gain).noting(f"{run[0]:.3g} over {energy:.3g} J")
    added = (run[1] - closing) / (run[2] - pace)
    yield between("added closing speed, over the body's added speed", added, 0.7, 1.3)
    expected = ((closing + run[2] - pace) / closing) ** 2
    yield between(
        "the energy's gain, over the square of the speed's", run[0] / energy / expected, 0.5, 2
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
        if cause == "strength":
            name, holding = "falls with shoulder and trunk strength", np.diff(times) < 0
        else:
            name = f"rises with the momentum that comes of {cause}"
            holding = (np.diff(times) > 0) & (np.diff(momenta) > 0)
        figure = holds(f"the time to reverse a cut {name}", holding.all())
        yield figure.noting("{:.0f}, {:.0f} and {:.0f} ms".format(*1000 * times))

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
    yield holds("a cut that is called back at 16 m/s cannot", reaches_post(16))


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
    slower = enough(at_least("slower after 60 s of cuts, %", 100 * (1 - tired / fresh), 15))
    yield slower.noting(f"{len(cuts)} cuts, from {fresh:.3g} m/s")
    yield enough(below("slower after five minutes' rest, %", 100 * (1 - again / fresh), 5))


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
    gain = {name: angel[name] - human[name] for name in human}
    for figure in [
        at_least("the angel reaches further than the human by, cm", 100 * gain["reach"], 1),
        at_least("the angel's thrusts arrive sooner by, ms", -1000 * gain["thrust"], 1),
        at_least("the angel's cuts arrive sooner by, ms", -1000 * gain["cut"], 1),
        at_least(
            "energy of the demon's cut over the human's", demon["energy"] / human["energy"], 1.1
        ),
        below(
            "how far a sack moves the demon, over the human", demon["moved"] / human["moved"], 0.9
        ),
    ]:
        yield enough(figure)
