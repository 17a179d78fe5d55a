"""An assembly of armour on a body, and the exercise that it is put through."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

import thew
from thew._base.checks import Array
from thew._base.geometry import rotate
from thew._model.armour import Armour
from thew._model.fit_report import path_of
from thew._model.presets import HUMAN, Build
from thew._proofs.armour import envelope
from thew._proofs.armour.envelope import CELLS, Cell
from thew._sim.run import Run
from thew._sim.simulation import Simulation
from thew._trials.fixtures import NAME, Gauge, Servo, afloat

#: Seconds that an exercise takes to reach the first pose of its motion.
APPROACH = 0.5
_HOLD = 1.5
_ROLL = math.radians(78)
#: Free clavicles would give way to a plate that stops the arm.
_CLAMPS = {
    name: {"min_angle": -0.002, "max_angle": 0.002}
    for name in HUMAN.joint_names
    if name.startswith("clavicle")
}


class Exercise(NamedTuple):
    run: Run
    gauge: Gauge
    #: The angle of the motion in each frame.
    angles: Array
    #: When the first hold ends, s.
    held: float


@dataclass(frozen=True)
class Specimen:
    """An assembly on a body."""

    cell: Cell
    build: Build
    armour: Armour
    #: Done to each simulation of it, as it starts to move. For showing that a criterion can fail.
    tamper: Callable[[Simulation], object] = lambda _: None

    @cached_property
    def stop(self) -> thew.Mobility:
        return self.armour.report(self.build).motions[self.cell.motion]

    @cached_property
    def path(self) -> tuple[Array, Array]:
        poses, angles = path_of(self.armour._on(self.build), self.cell.motion)
        within = angles <= self.cell.angle + math.radians(1.5)
        return poses[within], angles[within]

    @property
    def is_blocked(self) -> bool:
        return self.stop.angle < self.cell.angle

    def exercise(self, lames: str) -> Exercise:
        """Slowly out and held; then, if it is not blocked, rolled, and back and out again fast."""
        poses, angles = self.path
        if self.is_blocked:
            poses = poses[angles <= self.stop.angle + math.radians(envelope.POOR_STOP + 5)]
        simulation = afloat(Build(self.build, joints=_CLAMPS), Armour(self.armour, lames=lames))
        slow, fast = envelope.MOTION_TIMES
        eased = np.arccos(np.linspace(1, -1, len(poses))) / math.pi
        held = APPROACH + slow + _HOLD
        times = [np.zeros(1), APPROACH + slow * eased, np.array([held])]
        goals = [simulation[NAME].q, poses, poses[-1:]]
        servo = Servo(np.zeros(0), poses)
        if self.is_blocked:
            way = poses[-1] - poses[0]
            servo.press = APPROACH + slow, envelope.PRESS * way / np.abs(way).max()
        else:
            twists = np.char.startswith(simulation[NAME].joint_names, "forearm_twist")
            rolls = np.outer([1, 1, -1, -1, 0], twists * _ROLL * (self.cell == CELLS["elbow"]))
            times += [held + np.array([0.3, 0.6, 1.1, 1.4, 1.7])]
            times += [held + 1.8 + slow * eased, held + 1.9 + slow + fast * eased]
            goals += [poses[-1] + rolls, poses[::-1], poses[0] + 0.7 * (poses - poses[0])]
        servo.times, servo.poses = np.concatenate(times), np.vstack(goals)
        simulation[NAME].excite(servo, rate=120)
        gauge = Gauge(simulation)
        self.tamper(simulation)
        run = simulation.run(servo.times[-1] + 0.2 * (not self.is_blocked), gauge)
        return Exercise(run, gauge, self.angles_in(run), held)

    def angles_in(self, run: Run) -> Array:
        """How far the motion has got in each frame. Of several joints, the hindmost counts."""
        poses, angles = path_of(self.armour._on(self.build), self.cell.motion)
        moving = np.ptp(poses, axis=0) > 0
        apart = np.square(run[NAME].q[:, np.newaxis, moving] - poses[:, moving])
        if self.cell.motion.startswith("shoulder"):  # Its three angles are one joint.
            apart = apart.sum(axis=2, keepdims=True)
        nearest: Array = angles[apart.argmin(axis=1).min(axis=1)]
        return nearest

    @cached_property
    def coupled(self) -> Exercise:
        return self.exercise("coupled")

    @cached_property
    def free(self) -> Exercise:
        return self.exercise("free")

    def rays(self, simulation: Simulation, count: int) -> Array:
        """Towards the cell's joint from its outer side: rows of origin and direction."""
        random, character = np.random.default_rng(5), simulation[NAME]
        segment = "upper_arm_l" if self.cell.segment == "shoulder_l" else self.cell.segment
        joint = simulation.to_mujoco()[1].body(f"{NAME}/{segment}").xpos
        # The shoulder's plates hang below its joint, and the helmet stands above the head's.
        rise = {"upper_arm_l": -0.05, "head": 0.06}.get(segment, 0) * self.build.height / 1.8
        aims = joint + np.array([0, 0, rise]) + random.uniform(-0.025, 0.025, (count, 3))
        outside = rotate(character.orientation(self.cell.segment), self.cell.outside)
        ways = -outside + random.uniform(-0.45, 0.45, (count, 3))
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        return np.hstack([aims - 0.3 * ways, ways])

    def first_plate(self, simulation: Simulation) -> tuple[Array, Array]:
        """The place at which a ray meets a plate most squarely, and its direction."""
        rays = self.rays(simulation, 40)
        hits = [(simulation.raycast(ray[:3], ray[3:]), ray[3:]) for ray in rays]
        squares = [(hit.normal @ way, hit.point, way) for hit, way in hits if hit and hit.plate]
        return min(squares, key=lambda each: each[0])[1:]


def _pattern_of(cell: Cell) -> Armour:
    return Armour(cell.patterns[0], plates=[], mail=[], motions=[], include=cell.patterns)


@cache
def specimens(cell: str, proportion: str) -> tuple[Specimen, Specimen]:
    """Made to measure; and made for a lighter body, and cut for less of each motion."""
    build, pattern = CELLS[cell].bodies[proportion], _pattern_of(CELLS[cell])
    lighter = Build(build, mass=0.85 * build.mass)
    return (
        Specimen(CELLS[cell], build, Armour(pattern, fitted_to=build)),
        Specimen(CELLS[cell], build, Armour(pattern, fitted_to=lighter, ease=0.5)),
    )
