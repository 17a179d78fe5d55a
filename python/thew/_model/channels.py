"""The arrays that a live character and a recorded one have in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any

import numpy as np

from thew._base.checks import Array, choose

EQUIPMENT = ("weapon", "second_weapon", "shield")
#: The channels that are read as true or false, and so have no NaN.
FLAGS = ("fallen", "conscious")


class Channels(ABC):
    """Each channel is an attribute. In a recording it has one more axis in front, for the frame."""

    com: Array
    com_velocity: Array
    angular_momentum: Array
    root_velocity: Array
    q: Array
    qd: Array
    torque: Array
    excitation: Array
    activation: Array
    fatigue: Array
    injury: Array
    positions: Array
    orientations: Array
    contact_forces: Array
    contact_points: Array
    impact: Array
    push_force: Array
    push_point: Array
    drag_force: Array
    felt_force: Array
    capture_point: Array
    support: Array
    grip: Array
    move: Array
    pace: Array
    curb: Array
    planned_pressure: Array
    footstep: Array
    goal_positions: Array
    goal_orientations: Array
    goal_q: Array
    goal_torque: Array
    torque_limited: Array
    range_limited: Array
    friction_limited: Array
    holding: Array
    hand_load: Array
    hand_activation: Array
    hand_fatigue: Array
    held_forces: Array
    held_point: Array
    goal_tips: Array
    dodge: Array
    candidates: Array
    skill_weight: Array
    fall_chance: Array
    skill_id: Array
    cost_terms: Array
    pursuit: Array
    sweep: Array
    last_hit: Array
    plate_poses: Array
    plate_condition: Array
    plate_loads: Array
    dents: Array
    chafe: Array
    fly: Array
    wind: Array
    wing_force: Array
    panel_points: Array
    panel_airflow: Array
    panel_attack: Array
    panel_forces: Array
    darkfire_force: Array
    darkfire_vents: Array
    darkfire_torque: Array
    darkfire_reserve: Array
    darkfire_power: Array
    energy: Array
    power: Array
    craters: Array
    audit: Array
    joint_audit: Array
    qpos: Array

    @abstractmethod
    def _channel_names(self) -> Collection[str]: ...

    @abstractmethod
    def _read(self, channel: str) -> Array: ...

    @property
    @abstractmethod
    def segment_names(self) -> list[str]:
        """The order of `positions`, `orientations` and `contact_forces`."""

    def _segment(self, segment: str) -> int:
        names = self.segment_names
        return names.index(choose(segment, names, "segment"))

    @abstractmethod
    def _equipment(self, name: str, channel: str) -> Array: ...

    @property
    def conscious(self) -> Any:
        """False once the head or the trunk is hurt so badly that the body goes limp."""
        flags = self._read("conscious") == 1
        return flags if flags.ndim else bool(flags)

    def position(self, segment: str) -> Array:
        """The centre of mass of a segment, or of its "weapon", "second_weapon" or "shield", m."""
        if segment in EQUIPMENT:
            return self._equipment(segment, "position")
        return self.positions[..., self._segment(segment), :]

    def orientation(self, segment: str) -> Array:
        """Likewise the quaternion: w, x, y, z."""
        if segment in EQUIPMENT:
            return self._equipment(segment, "orientation")
        return self.orientations[..., self._segment(segment), :]

    @property
    def heading(self) -> Any:
        """Where the pelvis faces, seen from above: an angle from -pi to pi, like `facing`."""
        w, x, y, z = np.moveaxis(self.orientation("pelvis"), -1, 0)
        return np.arctan2(2 * (w * z - x * y), 1 - 2 * (x * x + z * z))

    def contact_force(self, segment: str) -> Array:
        """The force on the segment from the ground, props and other characters, N."""
        return self.contact_forces[..., self._segment(segment), :]

    def foot_force(self, side: str) -> Array:
        """The same on the "left" or "right" foot and its toes together."""
        letter = choose(side, ["left", "right"], "side")[0]
        return self.contact_force(f"foot_{letter}") + self.contact_force(f"toes_{letter}")

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._channel_names():
            try:
                meant = choose(name, (n for n in dir(self) if not n.startswith("_")), "attribute")
            except KeyError as error:
                raise AttributeError(str(error)) from None
            raise AttributeError(f"unknown attribute {name!r}; did you mean {meant!r}?")
        return self._read(name)

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"{name} cannot be set: only muscles move a character")
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._channel_names()})
