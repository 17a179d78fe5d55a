"""The case of the combat proof that fires blades at blades and at plates.

Each strike is made backwards from a moment at which the two would be inside each other, so one
that passes with no contact, or through it, has tunnelled.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np

from thew._base.checks import Array
from thew._base.geometry import rotate
from thew._base.native import mujoco
from thew._model.scene import Scene
from thew._model.weapon import Weapon
from thew._proofs.harness.figures import (
    Figure,
    below,
    count,
    enough,
)
from thew._sim.simulation import Simulation

_FASTEST = 40.0
_PLATE = (0.0015, 0.4, 0.4)
_X, _Y, _Z = np.eye(3)
_HIGH = 20 * _Z
#: The meeting comes this long before the end of the third tick, s: at any phase of a step.
_EARLY = (3e-4, 2.4e-3)
_TICKS = 3


def _turn(axis: Array, angle: float) -> Array:
    return np.array([math.cos(angle / 2), *(math.sin(angle / 2) * axis)])


def _product(*turns: Array) -> Array:
    total = np.array([1.0, 0, 0, 0])
    for turn in turns:
        mujoco.mju_mulQuat(total, total.copy(), turn)
    return total


def _flight(
    place: Array, turn: Array, velocity: Array, spin: float, time: float
) -> tuple[Array, Array]:
    """The `qpos` and `qvel` of a body `time` before its point `place` is at the meeting.

    That point then has `velocity`, and the body spins about its own y, which is a principal axis.
    """
    centre = _HIGH - rotate(turn, place)
    own = velocity - rotate(turn, np.cross(spin * _Y, place))
    return np.array([*(centre - time * own), *_product(turn, _turn(_Y, -spin * time))]), np.array(
        [*own, 0, spin, 0]
    )


class Range:
    """A longsword and its mark, another or a steel plate of 1.5 mm, with no gravity and no air."""

    def __init__(self, on_plate: bool, collides: bool = True) -> None:
        scene = Scene(gravity=0, air_density=0)
        scene.add_prop("sword", weapon="longsword", position=_HIGH)
        mark = (
            {"shape": "box", "size": _PLATE, "material": "steel"}
            if on_plate
            else {"weapon": "longsword"}
        )
        scene.add_prop("mark", position=2 * _HIGH, ignores=[] if collides else ["weapons"], **mark)
        self._on_plate, self._weapon = on_plate, Weapon()
        self._simulation = Simulation(scene)
        self._start = self._simulation._stage.snapshot()
        self._ends = dict(zip(self._start._names, accumulate(self._start._sizes), strict=True))
        self._sword, self._mark = self._simulation.props.values()

    def strike(self, random: np.random.Generator) -> tuple[bool, float]:
        """Whether it went through, and the kinetic energy after it over that before."""
        uniform, reach, balance = random.uniform, self._weapon.reach, self._weapon.balance
        speed, time = uniform(8, _FASTEST), _TICKS * Simulation.dt - uniform(*_EARLY)
        # The sword travels along -z of the world at the meeting. It cuts at any roll, or thrusts.
        thrusts = self._on_plate and random.random() < 0.4
        along = (
            reach - 0.002 if thrusts else uniform(0.35, reach - (0.002 if self._on_plate else 0.15))
        )
        pitch = uniform(1.0, 1.57) if thrusts else uniform(-0.3, 0.3)
        spin = 0.0 if thrusts else uniform(0, 0.5) * speed
        turn = _product(_turn(_Y, pitch), _turn(_X, uniform(-1.57, 1.57) * random.integers(2)))
        share = 1.0 if self._on_plate else uniform(0.5, 1)
        sword = _flight((along - balance) * _X, turn, -share * speed * _Z, spin, time)
        if self._on_plate:
            tilt = _product(_turn(_Z, uniform(0, 6.3)), _turn(_Y, uniform(-0.5, 0.5) - math.pi / 2))
            mark = _flight(np.array([0, *uniform(-0.08, 0.08, 2)]), tilt, 0 * _Z, 0, time)
        else:
            across = _product(_turn(_Z, uniform(0.7, 2.4)), _turn(_X, uniform(-3.14, 3.14)))
            place = (uniform(0.35, reach - 0.15) - balance) * _X
            mark = _flight(place, across, (1 - share) * speed * _Z, uniform(-5, 5), time)
        if not self._place(sword, mark):
            return self.strike(random)

        before, side = self._energy(), self._side(along)[0]
        self._simulation._stage.native.advance(_TICKS)
        after, crosses = self._side(along)
        self._simulation._stage.native.advance(1)
        return crosses and after != side, self._energy() / before

    def _place(self, *motions: tuple[Array, Array]) -> bool:
        """False if the two would start in contact."""
        values = self._start._values.copy()
        for name, motion in zip(("sword", "mark"), motions, strict=True):
            for field, numbers in zip(("position", "velocity"), motion, strict=True):
                end = self._ends[f"props/{name}/motion/{field}"]
                values[end - len(numbers) : end] = numbers
        self._simulation._stage.restore(replace(self._start, _values=values))
        start, way = self._sword.origin, self._sword.tip - self._sword.origin
        touching = (
            self._simulation.overlap_sphere(start + s * way, 0.06) for s in np.linspace(-0.2, 1, 13)
        )
        return all(len(found) <= 1 for found in touching)

    def _energy(self) -> float:
        return float(self._sword.kinetic_energy + self._mark.kinetic_energy)

    def _side(self, along: float) -> tuple[bool, bool]:
        """Which side of its mark the sword is on, and whether it is over it and not beside it."""
        start, turn = self._sword.origin, self._mark.orientation
        way = rotate(self._sword.orientation, _X)
        if self._on_plate:
            x, *across = rotate(turn, start + along * way - self._mark.position, inverse=True)
            return x > 0, max(map(abs, across)) < _PLATE[1] / 2
        other = rotate(turn, _X)
        lines = np.column_stack([way, -other, np.cross(way, other)])
        *nearest, gap = np.linalg.solve(lines, self._mark.origin - start)
        return gap > 0, all(0 < each < self._weapon.reach for each in nearest)


def tunnelling(_: str, quick: bool) -> Iterator[Figure]:
    strikes, random = (40 if quick else 5000), np.random.default_rng(6)
    for name, on_plate in [("blade on blade", False), ("blade on plate", True)]:
        real, ghost = Range(on_plate), Range(on_plate, collides=False)
        through, energies = zip(*(real.strike(random) for _ in range(strikes)), strict=True)
        yield count(f"{name} at 8 to 40 m/s: strikes that go through", through, 0)
        yield enough(below(f"{name}: most energy after an impact, over before", max(energies), 1))
        seen = [ghost.strike(random)[0] for _ in range(strikes // 10)]
        yield count(f"{name} with contact off: strikes seen to go through", seen, len(seen))
