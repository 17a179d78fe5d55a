"""Fixtures for armour: a weightless body that its muscles take through a motion, and darts."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from thew._base.checks import Array, Json
from thew._base.geometry import orientation_of
from thew._base.native import mujoco
from thew._model.armour import Armour
from thew._model.percept import Percept
from thew._model.presets import Build
from thew._model.scene import Scene
from thew._sim.run import Run
from thew._sim.simulation import Simulation

NAME = "ada"
DART = "dart"

_FREQUENCY = 14.0
_ROOT = 6
_DART_LENGTH = 0.2


def afloat(build: Build, armour: Armour | None, **character: Any) -> Simulation:
    """With no gravity, air or ground, a pose needs no balance and a blow meets nothing else."""
    scene = Scene(gravity=0, air_density=0)
    scene.add_character(NAME, build, armour=armour, position=(0, 0, 2), **character)
    return Simulation(scene)


@dataclass
class Servo:
    """Excites the muscles so as to follow poses, each of which is due at a time."""

    times: Array
    poses: Array
    #: A torque that is added from a time on, to press against whatever is in the way.
    press: tuple[float, Array] | None = None

    _behind: Array | float = 0.0

    def _at(self, time: float) -> Array:
        later = min(max(int(np.searchsorted(self.times, time)), 1), len(self.times) - 1)
        share = np.interp(time, self.times[later - 1 : later + 1], (0, 1))
        pose: Array = self.poses[later - 1] + share * (self.poses[later] - self.poses[later - 1])
        return pose

    def __call__(self, percept: Percept) -> Array:
        goal, nudge = self._at(percept.time), 0.01
        rate = (self._at(percept.time + nudge) - goal) / nudge
        # Leathers and panels of mail pull on the joints, and are not in the body's own model.
        if not self.press or percept.time < self.press[0]:
            self._behind = np.clip(self._behind + 5 * percept.dt * (goal - percept.q), -0.3, 0.3)
        wanted = _FREQUENCY**2 * (goal + self._behind - percept.q) + 2 * _FREQUENCY * (
            rate - percept.qd
        )
        mass = percept.mass_matrix
        unknowns = np.hstack([-mass[:, :_ROOT], percept.actuation])
        needed = np.linalg.solve(unknowns, mass[:, _ROOT:] @ wanted + percept.bias)[_ROOT:]
        if self.press:
            needed += np.clip((percept.time - self.press[0]) / 0.3, 0, 1) * self.press[1]
        return percept.excitation_for(needed - percept.passive_torque)


@dataclass
class Gauge:
    """Measures a simulation on its own copy of the model, in which no plate is left out of any
    collision. Call it as the `until` of a run. Its figures are the worst so far, in m and rad.
    """

    simulation: Simulation
    plate_overlap: float = 0.0
    flesh_overlap: float = 0.0
    overtravel: float = 0.0
    distortion: float = 0.0
    #: Of a facet, from where it would be if its lame were coupled.
    straying: float = 0.0
    #: For each call, the time and where each facet is on the segment that carries it.
    trail: list[tuple[float, Array]] = field(default_factory=list)

    def __post_init__(self) -> None:
        model, self._data = self.simulation.to_mujoco()
        self._model, character = model, self.simulation[NAME]
        self._plates = np.array([model.body(f"{NAME}/{name}").id for name in character.plate_names])
        bodies = np.column_stack(np.divmod(model.exclude_signature, 2**16))
        model.exclude_signature[np.isin(bodies, self._plates).any(axis=1)] = 0
        model.exclude_signature.sort()
        self._is_plate = np.isin(model.geom_bodyid, self._plates)
        self._rivets = np.flatnonzero(
            np.isin(model.jnt_bodyid, self._plates) & (model.jnt_type == 3)
        )
        carriers = model.geom_bodyid[self._is_plate]
        while (higher := np.isin(carriers, self._plates)).any():
            carriers[higher] = model.body_parentid[carriers[higher]]
        self._carriers = carriers
        self._shape = self._local_places()
        self._couplings = [
            (
                model.jnt_qposadr[model.body_jntadr[body]],
                model.joint(f"{NAME}/{p['follows']}"),
                p["ratio"],
            )
            for body, p in zip(self._plates, character._suit("gauge")._pieces, strict=True)
            if p["follows"]
        ]

    def _local_places(self) -> Array:
        """Each facet in the frame that the `plate_poses` channel gives its plate."""
        model, data = self.simulation.to_mujoco()
        poses, places = self.simulation[NAME].plate_poses, []
        for body, pose in zip(self.simulation[NAME].plate_names, poses, strict=True):
            axes = np.zeros(9)
            mujoco.mju_quat2Mat(axes, pose[3:])
            geoms = model.geom_bodyid == model.body(f"{NAME}/{body}").id
            turned = axes.reshape(3, 3).T @ data.geom_xmat[geoms].reshape(-1, 3, 3)
            places.append((data.geom_xpos[geoms] - pose[:3]) @ axes.reshape(3, 3))
            places.append(0.1 * turned.reshape(-1, 3))
        return np.vstack(places)

    def __call__(self, simulation: Simulation) -> bool:
        tick = round(simulation.time / simulation.dt)
        if tick % 2:
            return False
        model, data = self._model, self._data
        qpos = simulation._stage.native.positions()
        if len(qpos) != model.nq:
            self.distortion = math.inf  # A plate has come off.
            return True
        data.qpos = qpos
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        plates = self._is_plate[data.contact.geom].sum(axis=1)
        self.plate_overlap = -data.contact.dist[plates == 2].min(initial=-self.plate_overlap)
        self.flesh_overlap = -data.contact.dist[plates == 1].min(initial=-self.flesh_overlap)
        angles, (lower, upper) = (
            qpos[model.jnt_qposadr[self._rivets]],
            model.jnt_range[self._rivets].T,
        )
        self.overtravel = np.maximum(lower - angles, angles - upper).max(initial=self.overtravel)
        offsets = data.geom_xpos[self._is_plate] - data.xpos[self._carriers]
        axes = data.xmat[self._carriers].reshape(-1, 3, 3)
        self.trail.append((simulation.time, np.einsum("gi,gij->gj", offsets, axes)))
        places = data.geom_xpos.copy()
        for address, joint, ratio in self._couplings:
            data.qpos[address] = ratio * qpos[joint.qposadr[0]]
        mujoco.mj_kinematics(model, data)
        self.straying = np.linalg.norm(places - data.geom_xpos, axis=1).max(initial=self.straying)
        if tick % 48 == 0:
            self.distortion = max(self.distortion, np.abs(self._local_places() - self._shape).max())
        return False

    def jitter(self, start: float, end: float) -> float:
        """How far any facet shakes on its segment between two times, beyond a steady creep."""
        places = np.array([each for time, each in self.trail if start <= time <= end])
        if len(places) < 2:
            return math.inf
        shakes = places - np.linspace(places[0], places[-1], len(places))
        return float(np.linalg.norm(np.ptp(shakes, axis=0), axis=1).max())


def dart(point: Array, way: Array, speed: float, mass: float, edge_on: bool = False) -> Json:
    """The keywords of `spawn` for a short blade whose point, or edge, is just short of a place."""
    across = np.cross(way, (0, 0, 1) if abs(way[2]) < 0.9 else (1, 0, 0))
    across /= np.linalg.norm(across)
    x, z = (across, way) if edge_on else (way, across)
    blade = {"shape": "blade", "length": _DART_LENGTH, "width": 0.012, "thickness": 0.006}
    back = 0.5 * _DART_LENGTH * x + 0.012 * way if edge_on else (_DART_LENGTH + 0.004) * way
    return {
        "parts": [{**blade, "material": "steel"}],
        "mass": mass,
        "gravity_scale": 0,
        "position": point - back,
        "orientation": orientation_of(x, z),
        "velocity": speed * way,
    }


def shoot(
    simulation: Simulation, prop: Json, then: Callable[[Simulation], object] | None = None
) -> Run:
    """Until the blow has been told."""
    simulation.spawn(DART, **prop)
    run = simulation.run(0.05, then)
    simulation.remove(DART)
    return run
