"""Raw excitations: stand by inverse dynamics, in place of the whole controller. It never steps."""

import numpy as np
from numpy.typing import NDArray

import thew

FEET = ("foot_l", "foot_r")
JOINT_RATE = 14.0  # rad/s with which each joint returns to its pose.
SWAY_RATE = 3.0  # The same for the centre of mass.


class AnkleStrategy:
    def __init__(self, start: thew.Percept) -> None:
        self.pose, self.home = start.q, start.com

    def __call__(self, percept: thew.Percept) -> NDArray[np.float64]:
        mass_matrix, bias = percept.mass_matrix, percept.bias
        feet = np.vstack([percept.jacobian(foot) for foot in FEET])
        com = mass_matrix[:3] / percept.mass  # The Jacobian of the centre of mass.
        joints = np.eye(len(bias))[6:]

        # The accelerations that best keep the feet still, the weight at home and the pose held.
        sway = SWAY_RATE**2 * (self.home - percept.com) - 2 * SWAY_RATE * percept.com_velocity
        pull = JOINT_RATE**2 * (self.pose - percept.q) - 2 * JOINT_RATE * percept.qd
        rows = np.vstack([100 * feet, 100 * com[:2], joints])
        goals = np.concatenate([100 * -20 * feet @ percept.velocity, 100 * sway[:2], pull])
        needed = mass_matrix @ np.linalg.solve(rows.T @ rows, rows.T @ goals) + bias

        # Only the ground acts on the root, so its six rows give the feet's wrenches.
        wrenches = np.linalg.lstsq(feet.T[:6], needed[:6], rcond=None)[0]
        torque = np.linalg.solve(percept.actuation[6:], (needed - feet.T @ wrenches)[6:])
        return percept.excitation_for(torque - percept.passive_torque)


def install(character: thew.Character) -> None:
    character.excite(AnkleStrategy(character.percept))
