"""Rotations of NumPy vectors."""

import numpy as np
from numpy.typing import ArrayLike

from thew._base.checks import Array
from thew._base.native import mujoco


def rotate(quaternion: ArrayLike, vector: ArrayLike, inverse: bool = False) -> Array:
    """Quaternions are w, x, y, z. Leading axes broadcast."""
    turn, given = np.asarray(quaternion, dtype=float), np.asarray(vector, dtype=float)
    w, axis = turn[..., :1], -turn[..., 1:] if inverse else turn[..., 1:]
    turned: Array = given + 2 * np.cross(axis, np.cross(axis, given) + w * given)
    return turned


def in_heading(world: Array, heading: float | Array) -> Array:
    """Vectors as forward, left and up, for a body with that heading. Leading axes broadcast."""
    cos, sin = np.cos(heading), np.sin(heading)
    x, y, z = np.moveaxis(world, -1, 0)
    return np.stack([cos * x + sin * y, cos * y - sin * x, z], axis=-1)


def orientation_of(x: Array, z: Array) -> Array:
    """The quaternion that turns a body's x and z axes to these, unit vectors at a right angle."""
    quaternion = np.zeros(4)
    mujoco.mju_mat2Quat(quaternion, np.column_stack([x, np.cross(z, x), z]).ravel())
    return quaternion
