"""What a live character and a percept have in common: the body's model of itself."""

from abc import abstractmethod

import numpy as np

from thew._base.checks import Array, Numbers, vector
from thew._base.native import TICKS_PER_SECOND, core
from thew._model.channels import Channels
from thew._model.presets import Build


class SelfModel(Channels):
    """The equations of motion, where `a` is the rate of `velocity`:

    mass_matrix @ a + bias = actuation @ (torque + passive_torque) + sum of jacobian.T @ wrench
    """

    @property
    @abstractmethod
    def build(self) -> Build: ...

    @abstractmethod
    def _dressed(self) -> core.Body: ...

    @abstractmethod
    def _model(self) -> core.SelfModel: ...

    def _interval(self) -> float:
        """For how long an excitation will be held, s."""
        return 1 / TICKS_PER_SECOND

    @property
    def mass(self) -> float:
        """With the armour that is still on it, kg."""
        body = self._dressed()
        return body.mass if body is self.build._body() else self._model().mass()

    @property
    def segment_names(self) -> list[str]:
        return self.build._body().segment_names

    @property
    def joint_names(self) -> list[str]:
        """The order of `q`, `qd` and `torque`."""
        return self.build._body().joint_names

    @property
    def muscle_names(self) -> list[str]:
        """The order of `excitation`, `activation` and `fatigue`. Joint i has 2i and 2i + 1."""
        return self.build._body().muscle_names

    @property
    def fallen(self) -> bool:
        """Whether its hips or its head are down."""
        return bool(self._read("fallen"))

    @property
    def velocity(self) -> Array:
        """`root_velocity` and `qd`, joined: the coordinates of the matrices."""
        return np.concatenate([self.root_velocity, self.qd])

    def jacobian(self, segment: str) -> Array:
        """From `velocity` to the velocity and angular velocity of a segment's centre of mass."""
        return self._model().jacobian(self._segment(segment))

    @property
    def mass_matrix(self) -> Array:
        """From the rate of `velocity` to generalised force, with what the hands hold."""
        return self._model().mass_matrix()

    @property
    def bias(self) -> Array:
        """The generalised force that gravity and velocity take."""
        return self._model().bias()

    @property
    def actuation(self) -> Array:
        """From joint torques to generalised force. It differs from an identity at ball joints."""
        return self._model().actuation()

    @property
    def passive_torque(self) -> Array:
        """From each joint's stiffness, damping and ligaments, N·m."""
        return self._model().passive_torque()

    @property
    def muscle_limits(self) -> Array:
        """The most torque that each muscle has at its present speed and fatigue, N·m."""
        return self._model().capacity()

    @property
    def torque_limits(self) -> Array:
        """The same for each joint: a row of its lowest and its highest torque."""
        limits: Array = self.muscle_limits.reshape(-1, 2)[:, ::-1] * [-1, 1]
        return limits

    @property
    def joint_limits(self) -> Array:
        """For each joint, a row of its least and its greatest angle."""
        return np.array([[j["min_angle"], j["max_angle"]] for j in self._dressed().joints])

    def excitation_for(self, torque: Numbers) -> Array:
        """The least excitations that bring the muscles nearest to these torques, despite lag."""
        torques = vector(torque, "torque", [len(self.q)])
        return self._model().excitation_for(torques, self._interval())
