"""How far a suit lets a body move, from sweeps of prescribed poses."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from thew._base.checks import Array
from thew._base.native import core

_STEP = math.radians(1)
_AHEAD = math.pi / 2
_ARMS_OUT = {"arm_plane": 0.6, "arm_raise": 0.7}
_ARMS_UP = {"arm_plane": 0.6, "arm_raise": 1.2}
_SPREAD = {"wing_sweep": 0.0, "wing_twist": 0.0, "wing_elbow": 0.04, "wing_wrist": 0.04}

#: For each motion: what stays, and then where each of the joints that move starts and ends. The
#: angle that is reported is that of the first, and of any others of the trunk or the neck.
_MOTIONS: dict[str, tuple[dict[str, float], dict[str, tuple[float, float]]]] = {
    "shoulder flexion": ({"arm_plane": 1.25}, {"arm_raise": (0.6, 2.9)}),
    "shoulder abduction": ({"arm_plane": 0.2}, {"arm_raise": (0.45, 2.9)}),
    "shoulder extension": ({"arm_plane": -0.9}, {"arm_raise": (0.5, 0.9)}),
    "elbow flexion": (_ARMS_OUT, {"elbow": (0.25, 2.55)}),
    "pronation": ({**_ARMS_OUT, "elbow": _AHEAD}, {"forearm_twist": (0, 1.4)}),
    "supination": ({**_ARMS_OUT, "elbow": _AHEAD}, {"forearm_twist": (0, -1.4)}),
    "wrist flexion": (_ARMS_OUT, {"wrist_flex": (0, 1.35)}),
    "wrist extension": (_ARMS_OUT, {"wrist_flex": (0, -1.25)}),
    "trunk flexion": (_ARMS_UP, {"lumbar_flex": (0, 0.8), "chest_flex": (0, 0.5)}),
    "trunk extension": (_ARMS_UP, {"lumbar_flex": (0, -0.3), "chest_flex": (0, -0.22)}),
    "trunk bending": (_ARMS_UP, {"lumbar_bend": (0, 0.32), "chest_bend": (0, 0.3)}),
    "trunk rotation": (_ARMS_UP, {"lumbar_twist": (0, 0.25), "chest_twist": (0, 0.55)}),
    "neck flexion": ({}, {"neck_flex": (0, 0.5), "head_flex": (0, 0.3)}),
    "neck extension": ({}, {"neck_flex": (0, -0.45), "head_flex": (0, -0.35)}),
    "neck bending": ({}, {"neck_bend": (0, 0.78)}),
    "head rotation": ({}, {"head_twist": (0, 1.25)}),
    "hip flexion": ({**_ARMS_UP, "knee": 1.0}, {"hip_flex": (0, 2.18)}),
    "hip extension": (_ARMS_UP, {"hip_flex": (0, -0.45)}),
    "hip abduction": (_ARMS_UP, {"hip_abduct": (0.1, 0.79)}),
    "knee flexion": ({}, {"knee": (0.13, 2.3)}),
    "crouching": (
        _ARMS_UP,
        {"knee": (0.13, 2.0), "hip_flex": (0, 1.7), "ankle": (0.1, 0.55), "lumbar_flex": (0, 0.3)},
    ),
    "raising a weapon": (
        {"arm_plane": 1.2},
        {"arm_raise": (0.6, 2.4), "elbow": (1.4, 1.2), "arm_turn": (0.4, 0.4)},
    ),
    "wing spreading": (
        {},
        {
            "wing_sweep": (-1.54, 0.0),
            "wing_twist": (-2.7, -1.5),
            "wing_elbow": (3.08, 0.04),
            "wing_wrist": (3.08, 0.04),
        },
    ),
    "wing raising": (_SPREAD, {"wing_flap": (0, 1.0)}),
    "wing lowering": (_SPREAD, {"wing_flap": (0, -0.8)}),
}


@dataclass(frozen=True)
class Mobility:
    """How far one motion goes, rad: in the suit, and bare. Limbs move on both sides at once."""

    angle: float
    bare: float
    #: The two parts that stop it, if the suit does.
    blocked_by: tuple[str, str] | None

    @property
    def share(self) -> float:
        return self.angle / self.bare if self.bare else 1.0


@dataclass(frozen=True, repr=False)
class FitReport:
    """How a suit fits a body. Made by `Armour.report`. It prints as a table."""

    #: How far each motion goes, by its name.
    motions: Mapping[str, Mobility]
    #: The plates that are too small, and how far each rides out from its place, m.
    tight: Mapping[str, float]
    #: Those that are too large, and by how much, m.
    loose: Mapping[str, float]
    mass: float

    def __repr__(self) -> str:
        lines = [f"{self.mass:.1f} kg"]
        for name, motion in self.motions.items():
            if motion.blocked_by:
                angles = f"{math.degrees(motion.angle):.0f}° of {math.degrees(motion.bare):.0f}°"
                lines.append(f"{name}: {' meets '.join(motion.blocked_by)} at {angles}")
        for word, sizes in (("tight", self.tight), ("loose", self.loose)):
            if sizes:
                worst = max(sizes, key=sizes.__getitem__)
                lines.append(f"{len(sizes)} {word}, most {worst} by {1000 * sizes[worst]:.0f} mm")
        return "\n".join(lines)


def path_of(body: core.Body, motion: str) -> tuple[Array, Array]:
    """The poses of a motion, and the size of its angle in each."""
    held, moved = _MOTIONS[motion]
    spans = np.array(list(moved.values()))
    whole = np.abs(spans.sum(axis=0) if motion.startswith(("trunk", "neck")) else spans[0])
    if whole[0] > whole[1]:  # It unfolds, and is measured from where it starts.
        whole = whole[0] - whole
    count = math.ceil((whole[1] - whole[0]) / _STEP) + 1
    steps = np.linspace(spans[:, 0], spans[:, 1], count)
    poses = [core.pose_with(body, held | dict(zip(moved, angles, strict=True))) for angles in steps]
    return np.array(poses), np.linspace(whole[0], whole[1], count)


def _mobility(body: core.Body, parts: list[str], name: str) -> Mobility:
    poses, angles = path_of(body, name)

    def angle_at(pose: int) -> float:
        return float(angles[max(pose - 1, 0)])

    bare, dressed = core.first_block(body, poses, False), core.first_block(body, poses, True)
    end = bare[0] if bare else len(poses)
    # Mail stops a joint by growing taut, and not by touching anything.
    for axis, upper, limit, pair in core.fitted_armour(body)["hindrances"]:
        beyond = np.flatnonzero((poses[:, axis] - limit) * (1 if upper else -1) > 0)
        moves = poses[0, axis] != poses[-1, axis]
        taut = max(pair) < len(body.segment_names) and moves and len(beyond)
        if taut and (not dressed or beyond[0] < dressed[0]):
            dressed = int(beyond[0]), pair
    if not dressed or dressed[0] >= end:
        return Mobility(angle_at(end), angle_at(end), None)
    first, second = dressed[1]
    return Mobility(angle_at(dressed[0]), angle_at(end), (parts[first], parts[second]))


def survey(body: core.Body, parts: list[str]) -> dict[str, Mobility]:
    names = (
        name for name, (_, moved) in _MOTIONS.items() if all(core.has_joint(body, j) for j in moved)
    )
    return {name: _mobility(body, parts, name) for name in names}
