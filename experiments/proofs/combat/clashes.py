"""The cases of the combat proof in which a weapon meets a guard, another weapon or a shield."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from thew._base.checks import Array
from thew._base.geometry import rotate
from thew._base.native import TICKS_PER_SECOND
from thew._model.intent_kinds import Drop, Grab, Guard, Press, Swing
from thew._model.presets import Build
from thew._model.scene import Scene
from thew._model.terrain import Patch
from thew._model.weapon import Weapon
from thew._proofs.harness.figures import (
    Figure,
    at_least,
    below,
    count,
    enough,
    equal,
    holds,
    share,
)
from thew._proofs.harness.samples import FIRST_SEED, nudge
from thew._sim.run import Run
from thew._sim.simulation import Simulation
from thew._trials.blows import NAME, WEAPON, armed_scene, hits_on, settled

FOE = "bob"
TIRED = 0.7
_BIND_TIME = 10.0
_BIND_START = 5.0
_BALL = 0.004


def guarded_cut(side: float, attacker: dict[str, Any], defender: dict[str, Any]) -> Run:
    """Ada steps in and cuts at Bob's head from her `side`, and he covers that line."""
    scene = armed_scene(**attacker)
    scene.add_character(FOE, weapon="longsword", position=(2.1, 0), facing=math.pi, **defender)
    simulation = Simulation(scene)
    simulation[FOE].intend(Guard(-side))
    simulation[NAME].intend(Swing("bob/head", side))
    return simulation.run(3.5)


def _verdicts(run: Run) -> list[str]:
    return [
        e.kind for e in run.events if e.character == FOE and e.kind in ("parry", "guard_collapse")
    ]


def guard(_: str, quick: bool) -> Iterator[Figure]:
    sides = [-math.pi / 2, -0.8, 0.0, 0.8, math.pi / 2]
    fresh = [guarded_cut(side, {}, {}) for side in sides]
    stopped = [_verdicts(run) == ["parry"] and not hits_on(run, FOE) for run in fresh]
    yield count("lines on which a fresh guard stops an equal's cut", stopped, len(sides))
    pairs: list[tuple[str, dict[str, Any], dict[str, Any]]] = [
        (f"a guard that is {TIRED:.0%} tired collapses", {}, {"fatigue": TIRED}),
        ("a demon's mace makes it collapse", {"build": "demon", "weapon": "mace"}, {}),
        (
            "a demon's mace in two hands does",
            {"build": "demon", "weapon": Weapon("mace", hands=2)},
            {},
        ),
    ]
    for name, attacker, defender in pairs:
        runs = [guarded_cut(side, attacker, defender) for side in sides]
        collapses = ["guard_collapse" in _verdicts(run) for run in runs]
        yield count(f"lines on which {name}", collapses, len(sides))


@cache
def bind_run(strength: float = 1.0, on_ice: bool = False) -> Run:
    """Both press. Bob has that strength, and stands on ice or on stone."""
    scene = armed_scene()
    if on_ice:
        scene.add_terrain(Patch("ice", (11.75, 0), (20, 20)))
    build = Build(strength=strength)
    scene.add_character(FOE, build, weapon="longsword", position=(2.1, 0), facing=math.pi)
    simulation = Simulation(scene)
    for name in simulation:
        simulation[name].intend(Press())
    return simulation.run(_BIND_START + _BIND_TIME, rate=TICKS_PER_SECOND)


def bind_forces(run: Run, name: str) -> tuple[Array, Array]:
    """Along the line of the push: on the blade, and from the ground."""
    track = run[name]
    return track.held_forces.sum(axis=1)[:, 0], (
        track.foot_force("left") + track.foot_force("right")
    )[:, 0]


def bind(_: str, quick: bool) -> Iterator[Figure]:
    run = bind_run()
    held = run.time >= _BIND_START
    blade = -bind_forces(run, NAME)[0][held]
    called = holds("it is called a bind", any(event.kind == "bind" for event in run.events))
    yield called.noting(f"the blades press with {blade.mean():.0f} N")
    yield equal("ticks of the 10 s in which the blades part", (blade <= 0).sum(), 0)
    window = TICKS_PER_SECOND // 10 + 1
    smooth = np.convolve(blade, np.ones(window) / window, "valid")
    ripple = np.std(blade[window // 2 : -(window // 2)] - smooth) / blade.mean()
    yield below("jitter: the force about its mean over 0.1 s, % RMS", 100 * ripple, 2)
    speeds = np.linalg.norm(run.props["ada/weapon"].velocity[held], axis=1)
    yield below("jitter: the sword's speed, mm/s RMS", 1000 * np.sqrt(np.mean(speeds**2)), 20)
    for name in run:
        seconds = [
            part[held][1:].reshape(-1, TICKS_PER_SECOND).mean(axis=1)
            for part in bind_forces(run, name)
        ]
        worst = np.abs(1 + seconds[1] / seconds[0]).max()
        yield below(
            f"{name}'s shear differs from the blade's force, worst second, %", 100 * worst, 10
        )
    yield equal("falls", sum(bool(run[name].fallen.any()) for name in run), 0)
    for name, other in [
        ("at 0.6 of the strength", bind_run(0.6)),
        ("on ice", bind_run(on_ice=True)),
    ]:
        ground = other[FOE].com[-1, 0] - other[FOE].com[:, 0].min()
        yielded = enough(at_least(f"one {name} gives ground, m", ground, 0.3))
        yield yielded.noting("and falls" * bool(other[FOE].fallen.any()))
        yield holds(f"the opponent of one {name} stays up", not other[NAME].fallen.any())


def _rim(shield: Weapon, count: int) -> list[tuple[Array, Array]]:
    """Places round the outline, in the shield's frame, each with its outward normal."""
    plate = shield.parts[0]
    if plate["shape"] == "cylinder":
        angles = np.linspace(0, 2 * math.pi, count, endpoint=False)
        ways = [np.array([0, math.cos(angle), math.sin(angle)]) for angle in angles]
        return [(plate["position"] + plate["radius"] * way, way) for way in ways]
    corners = np.array([vertex for vertex in plate["vertices"] if vertex[0] == 0])
    corners = corners[np.argsort(np.arctan2(corners[:, 2], corners[:, 1]))] + plate["position"]
    places = []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        outward = np.cross(end - start, (1, 0, 0)) / np.linalg.norm(end - start)
        shares = np.linspace(0.2, 0.8, max(count // len(corners), 1))
        places += [(start + part * (end - start), outward) for part in shares]
    return places


def shield(_: str, quick: bool) -> Iterator[Figure]:
    for name in ("buckler", "heater"):
        simulation = Simulation(armed_scene("arming_sword", shield=name))
        simulation[NAME].intend(Guard("left"))
        simulation.run(2.5, record=False)
        start, board = simulation.snapshot(), simulation.props["ada/shield"]
        origin, turn = board.origin, board.orientation
        normal, rim = rotate(turn, (1, 0, 0)), _rim(Weapon(name), 4 if quick else 36)
        stopped = touched = 0
        for place, outward in rim:
            for offset in (-0.01, -0.06, 0.01 + _BALL):
                simulation.restore(start)
                aim = origin + rotate(turn, place + offset * outward)
                motion = {"position": aim + 0.12 * normal, "velocity": -40 * normal}
                ball = simulation.spawn(
                    "ball", shape="sphere", radius=_BALL, material="steel", **motion
                )
                run = simulation.run(0.04)
                hit = bool(hits_on(run, "ada/shield", by="ball"))
                stopped += (
                    offset < 0
                    and hit
                    and ball.velocity @ normal > -20
                    and not hits_on(run, NAME, by="ball")
                )
                touched += offset > 0 and hit
        yield equal(
            f"{name}: stops balls at 40 m/s inside its rim, of {2 * len(rim)}",
            stopped,
            2 * len(rim),
        )
        yield equal(
            f"{name}: touches balls that pass 1 cm outside its rim, of {len(rim)}", touched, 0
        )


def _picks_it_up(seed: int) -> bool:
    simulation = settled(armed_scene("arming_sword"))
    character = simulation[NAME]
    for intent, seconds in [(Grab("left", WEAPON), 3.0), (Drop("left"), 1.5)]:
        character.intend(intent)
        simulation.run(seconds, record=False)
    nudge(character, seed)
    character.intend(Grab("right", WEAPON))
    simulation.run(8, lambda _: character.holding.any(), record=False)
    simulation.run(2.5, record=False)
    return bool(character.holding[1] and character.position("weapon")[2] > 1)


def recovery(_: str, quick: bool) -> Iterator[Figure]:
    kept = [_picks_it_up(FIRST_SEED + i) for i in range(8 if quick else 100)]
    yield share("dropped swords that are picked up and kept", kept, least=95)


def _pair(weapon: str | None, shield_name: str | None = None) -> Simulation:
    scene = Scene()
    for name, y in [(NAME, 0), (FOE, 4)]:
        scene.add_character(name, position=(0, y), weapon=weapon, shield=shield_name)
    return settled(scene)


def cost(_: str, quick: bool) -> Iterator[Figure]:
    pairs = {
        "unarmed": _pair(None),
        "longswords": _pair("longsword"),
        "arming swords": _pair("arming_sword"),
    }
    pairs["swords and shields"] = _pair("arming_sword", "heater")
    seconds = dict.fromkeys(pairs, math.inf)
    for _round in range(2 if quick else 8):
        for name, simulation in pairs.items():
            seconds[name] = min(
                seconds[name], simulation._stage.native.measure_cost(TICKS_PER_SECOND, 2)[0]
            )
    unarmed = seconds.pop("unarmed")
    for name, armed in seconds.items():
        ratio = below(f"two who stand with {name}, over two unarmed", armed / unarmed, 1.2)
        yield ratio.timed().noting(f"{1e3 * armed:.0f} over {1e3 * unarmed:.0f} ms a second")
