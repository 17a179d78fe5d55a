"""Scenes drawn from all the presets, with no care for whether they make sense."""

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from thew import terrain
from thew._base.native import core
from thew._model import intent_kinds as intents
from thew._model.armour import Armour
from thew._model.presets import Build, Controller, Material, Surface
from thew._model.scene import Scene
from thew._model.weapon import Weapon
from thew._sim.simulation import Simulation
from thew._trials import bodies as trials

Item = TypeVar("Item")

_SHIELDS = ("buckler", "heater")


class _Dice:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng([11, seed])

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.rng.integers(len(items)))]

    def maybe(self, chance: float, items: Sequence[Item]) -> Item | None:
        return self.pick(items) if self.rng.random() < chance else None

    def within(self, most: float) -> float:
        return self.rng.uniform(-most, most)

    def place(self, most: float) -> tuple[float, float]:
        return self.within(most), self.within(most)


def _scene(dice: _Dice, seed: int, room: float) -> Scene:
    scene = Scene(
        dice.pick(Surface.presets()),
        slope=dice.pick([0, 0, dice.within(0.3)]),
        gravity=dice.pick([9.81, 9.81, 9.81, 1.6, 20]),
        wind=(*dice.place(dice.pick([0, 15])), 0),
        gusts=dice.pick([0, 5]),
        seed=seed,
    )
    pieces = [
        terrain.Stairs(4, position=dice.place(4)),
        terrain.Box((1, 1, 0.3), position=dice.place(4)),
        terrain.Patch(dice.pick(Surface.presets()), dice.place(2), (2, 2)),
        terrain.Platform((2, 2, 0.1), velocity=(0.5, 0, 0), position=dice.place(5)),
        terrain.HeightField(dice.rng.uniform(0, 0.05, (8, 8)), (4, 4), position=dice.place(4)),
    ]
    if piece := dice.maybe(0.5, pieces):
        scene.add_terrain(piece)
    weapons = [name for name in Weapon.presets() if name not in _SHIELDS]
    for i in range(dice.pick([1, 1, 2, 2, 3, 4])):
        scene.add_character(
            f"c{i}",
            dice.pick([*map(Build, Build.presets()), trials.random_build(dice.rng)]),
            dice.pick(Controller.presets()),
            dice.place(2.5 * room),
            dice.within(math.pi),
            dice.maybe(0.5, weapons),
            dice.maybe(0.15, _SHIELDS),
            dice.maybe(0.25, Armour.presets()),
            fatigue=dice.pick([0, 0, 0.5]),
        )
    for i in range(dice.pick([0, 0, 1, 3])):
        scene.add_prop(
            f"p{i}",
            "box",
            size=dice.rng.uniform(0.03, 0.4, 3),
            material=dice.pick(Material.presets()),
            position=(*dice.place(3 * room), 2.5),
            velocity=(*dice.place(10), 0),
        )
    return scene


def random_simulation(seed: int, room: float = 1.0) -> Simulation:
    """With its intents given and its pushes waiting. `room` spreads out what is in it."""
    dice = _Dice(seed)
    simulation = Simulation(_scene(dice, seed, room), quality=dice.pick(["high", *core.QUALITIES]))
    for name in simulation:
        mark = (*dice.place(3), 1.3)
        choices = [
            intents.Move(*dice.place(3), dice.within(2)),
            intents.Fly(dice.within(8), dice.within(2)),
            intents.Posture(dice.rng.random(), *dice.place(0.5)),
            *(kind(mark) for kind in (intents.Face, intents.Swing, intents.Thrust, intents.Throw)),
            *(kind() for kind in (intents.Jump, intents.Evade, intents.Roll, intents.Guard)),
            intents.Fight(),
            intents.Limp(),
        ]
        for _ in range(2):
            simulation[name].intend(dice.pick(choices))
        trials.shove(simulation[name], dice.within(2.5), dice.within(math.pi), at=0.2)
    return simulation
