"""The push benchmark's baseline: a spring and a damper at each joint, through the same muscles."""

import numpy as np

from thew._base.checks import Array
from thew._model.percept import Percept
from thew._sim.character import Character

#: The error, rad, at which a joint asks for the mean strength of its two muscles, and its damping
#: over its stiffness, s. They are the best of `experiments/tuning/baseline.py`.
SATURATION = 0.05
DAMPING_TIME = 0.01


class PoseHolder:
    def __init__(self, start: Percept, saturation: float, damping_time: float) -> None:
        self._pose, self._holding = start.q, start.torque
        strengths = np.reshape([m["max_torque"] for m in start.build.muscles.values()], (-1, 2))
        self._stiffness = strengths.mean(axis=1) / saturation
        self._damping = damping_time * self._stiffness

    def __call__(self, percept: Percept) -> Array:
        spring = self._stiffness * (self._pose - percept.q)
        return percept.excitation_for(self._holding + spring - self._damping * percept.qd)


def hold_pose(
    character: Character, saturation: float = SATURATION, damping_time: float = DAMPING_TIME
) -> None:
    character.excite(PoseHolder(character.percept, saturation, damping_time))
