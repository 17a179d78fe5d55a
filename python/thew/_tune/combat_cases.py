"""Random cases with a weapon or against one, each with its cost."""

import math
from typing import Any

import numpy as np

from thew._model.intent_kinds import Drop, Evade, Fight, Grab, Guard, Press, Swing, Throw, Thrust
from thew._model.presets import HUMAN_HEIGHT, Build, Controller
from thew._model.weapon import Weapon
from thew._sim.simulation import Simulation
from thew._trials import blows, bouts, threats
from thew._trials.blows import NAME, WEAPON
from thew._tune.balance_cases import FALL

_FOE = "bob"


def _armed(controller: Controller, build: Build, weapon: str | Weapon) -> Simulation:
    return blows.settled(blows.armed_scene(weapon, build, controller=controller))


def _facing(controller: Controller, build: Build, rng: np.random.Generator) -> Simulation:
    """A swordsman, and a `skilled` one of the same build just out of range."""
    scene = blows.armed_scene(build=build, controller=controller)
    place = rng.uniform(2.0, 2.2) * build.height / HUMAN_HEIGHT, 0
    scene.add_character(_FOE, build, weapon="longsword", position=place, facing=math.pi)
    return Simulation(scene)


def strike(
    controller: Controller, build: Build, rng: np.random.Generator, weapon: str, thrusts: bool
) -> float:
    held = Weapon(weapon)
    target = blows.reachable_target(rng, build, held, thrusts)
    attack = Thrust(target) if thrusts else Swing(target, rng.uniform(-math.pi / 2, math.pi / 2))
    blow = blows.strike(_armed(controller, build, held), attack, held)
    slowness = 10 / max(blow.tip_speed * (3 if thrusts else 1), 2)
    return FALL if blow.fell else float(10 * blow.miss + blow.skew / 30 + blow.time + slowness)


def guard(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    simulation, side = _facing(controller, build, rng), rng.uniform(-math.pi / 2, math.pi / 2)
    simulation[NAME].intend(Guard(-side))
    simulation[_FOE].intend(Swing(f"{NAME}/head", side))
    run = simulation.run(3.5, rate=10)
    collapsed = any(e.kind == "guard_collapse" and e.character == NAME for e in run.events)
    struck = bool(blows.hits_on(run, NAME, by=f"{_FOE}/weapon"))
    return FALL if run[NAME].fallen.any() else 4.0 * struck + 2.0 * collapsed


def press(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    """The share of the time for which the blades are apart, and the ground that is given."""
    simulation = _facing(controller, build, rng)
    for name in simulation:
        simulation[name].intend(Press())
    simulation.run(4, record=False)
    track = simulation.run(3, rate=60)[NAME]
    apart = np.mean(track.held_forces.sum(axis=1)[:, 0] >= 0)
    return FALL if track.fallen.any() else float(4 * apart + 2 * (track.com[0] - track.com[-1])[0])


def throw(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    simulation = _armed(controller, build, str(rng.choice(["arming_sword", "mace"])))
    target = rng.uniform((2.5, -0.5, 0.8), (5, 0.5, 1.6))
    simulation[NAME].intend(Throw(target))
    run = simulation.run(2.5)
    miss = np.linalg.norm(run.props[WEAPON].origin - target, axis=1).min()
    return FALL if run[NAME].fallen.any() else float(2 * miss)


def grab(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    """The time that it takes to pick up a weapon that it has dropped."""
    simulation = _armed(controller, build, str(rng.choice(["arming_sword", "mace"])))
    character = simulation[NAME]
    character.intend(Drop())
    simulation.run(1.5, record=False)
    character.intend(Grab(str(rng.choice(["left", "right"])), WEAPON))
    run = simulation.run(8, lambda _: character.holding.any(), rate=1)
    return FALL if simulation.run(1.5, rate=10)[NAME].fallen.any() else run.duration


def evade(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    simulation = threats.standing(build=build, controller=controller)
    threat = threats.random_threat(simulation, int(rng.integers(2**31)))
    outcome = threats.suffer(simulation, threat, Evade())
    return FALL / 2 * (bool(outcome.struck) + outcome.fell)


def fight(controller: Controller, build: Build, rng: np.random.Generator) -> float:
    """A bout against a `skilled` one of the same build."""
    both: dict[str, Any] = {"build": build, "weapon": "longsword"}
    scene = bouts.arena(int(rng.integers(2**31)), both | {"controller": controller}, both)
    simulation = Simulation(scene)
    for name in simulation:
        simulation[name].intend(Fight())
    bout = bouts.fight_out(simulation)
    return {NAME: 0, None: FALL / 4, _FOE: FALL / 2}[bout.winner] + FALL / 2 * bout.unforced_fall
