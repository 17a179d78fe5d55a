"""The body that a cost's function is given."""

from typing import Any

import numpy as np

from thew._base.checks import Numbers, about, choose, flag, number, vector
from thew._base.native import core
from thew._skill.quantity import Quantity, nodes_of, traced

#: Where they are among a skill's inputs.
TARGET, AMOUNT = slice(0, 3), 3


class TracedBody:
    """What a cost's function is given. Its quantities stand for those of any body at any instant.

    Places and directions are from the ground under the pelvis as the move begins, with x along its
    heading, y to the left and z up. That frame moves with the ground.
    """

    def __init__(self) -> None:
        self._builder = core.CostBuilder()

    def position(self, segment: str) -> Quantity:
        """Of a segment's centre of mass, m."""
        return self._read("position", segment)

    def velocity(self, segment: str) -> Quantity:
        """Likewise, m/s."""
        return self._read("velocity", segment)

    def spin(self, segment: str) -> Quantity:
        """Its angular velocity, rad/s."""
        return self._read("spin", segment)

    def axis(self, segment: str, which: str) -> Quantity:
        """Its own "x", "y" or "z". In a stand, those of the trunk are forward, left and up."""
        return self._read(choose(which, "xyz", "axis"), segment)

    def height(self, segment: str) -> Quantity:
        """Of its centre of mass over the ground under it, m."""
        return self._read("height", segment)

    def load(self, segment: str) -> Quantity:
        """From the ground, in body weights at the scene's gravity, since the last action."""
        return self._read("load", segment)

    def impact(self, segment: str) -> Quantity:
        """The fastest that it has closed on the ground since the last action, m/s."""
        return self._read("impact", segment)

    def grip(self, hand: str = "right") -> Quantity:
        """The load of a weapon on the hand that leads it. Above 1, it is being torn out."""
        return self._read("grip", hand)

    def angle(self, joint: str) -> Quantity:
        """In radians."""
        return self._read("angle", joint)

    def limits(self, joint: str) -> Quantity:
        """Its least and greatest angle. Flesh and plates can stop it before its own ends."""
        return self._read("limits", joint)

    def speed(self, joint: str) -> Quantity:
        """In radians a second."""
        return self._read("speed", joint)

    def exertion(self, joint: str) -> Quantity:
        """The net torque of its muscles, as a share of their mean strength."""
        return self._read("exertion", joint)

    def tip(self, hand: str = "right") -> Quantity:
        """The point of the weapon that a hand leads, or with none its palm, m."""
        return self._read("tip", hand)

    @property
    def com(self) -> Quantity:
        """The centre of mass, with what the hands hold, m."""
        return self._read("com")

    @property
    def com_velocity(self) -> Quantity:
        return self._read("com_velocity")

    @property
    def angular_momentum(self) -> Quantity:
        """About the centre of mass, and over the mass, m²/s."""
        return self._read("angular_momentum")

    @property
    def time(self) -> Quantity:
        """Since the move began, s."""
        return self._read("time")

    @property
    def mass(self) -> Quantity:
        return self._read("mass")

    @property
    def stature(self) -> Quantity:
        """Its height when it stands, m."""
        return self._read("stature")

    @property
    def hip_height(self) -> Quantity:
        """With straight legs, m."""
        return self._read("hip_height")

    @property
    def standing(self) -> Quantity:
        """1 if it is tall, slow and over its feet, and otherwise 0."""
        return self._read("standing", is_condition=True)

    @property
    def fallen(self) -> Quantity:
        """1 if its hips or its head are down, and otherwise 0."""
        return self._read("fallen", is_condition=True)

    def target(self, low: Numbers, high: Numbers) -> Quantity:
        """The `target` of `Perform` or `Pursue`. Practice draws it from the box with these corners,
        and with none given it is the middle of that.
        """
        ranges = list(zip(vector(low, "low"), vector(high, "high"), strict=True))
        return Quantity(self._builder, self._builder.inputs(TARGET.start, ranges))

    def amount(self, low: float, high: float) -> Quantity:
        """Likewise their `amount`, which means what the cost makes of it."""
        ranges = [(number(low, "low"), number(high, "high"))]
        return Quantity(self._builder, self._builder.inputs(AMOUNT, ranges)[0])

    def ramp(self, value: Any, start: Any, end: Any) -> Quantity:
        """0 where `value` is at `start`, and 1 at `end`. It holds those beyond them."""
        share: Quantity = np.clip((traced(self._builder, value) - start) / (end - start), 0, 1)
        return share

    def most(self, value: Any) -> Quantity:
        """The highest that it has been so far, and at least 0. A condition stays true."""
        value = traced(self._builder, value)
        most: Quantity = value._at(self._builder.most(self._one(value, "most")))
        return most

    def total(self, rate: Any) -> Quantity:
        """Its integral over the time so far."""
        return Quantity(self._builder, self._builder.total(self._one(rate, "total")))

    def want(self, name: str, value: Any, weight: float = 1.0) -> None:
        """Want `value` to be zero. Each second costs `weight` times the sum of its squares."""
        self._term(name, value, weight, is_manner=False)

    def prefer(self, name: str, value: Any, weight: float = 1.0) -> None:
        """The same for a matter of style. Practice gives it more weight once the move is learnt."""
        self._term(name, value, weight, is_manner=True)

    def stand(self, share: Any = 1.0) -> None:
        """Want to stand, by this `share`: the terms "tall", "balance", "feet" and "still"."""
        self._builder.stand(self._one(share, "stand"))

    def done(self, condition: Any) -> None:
        """The move has succeeded once all such conditions have held for 0.2 s."""
        self._builder.done(self._one(condition, "done"))

    def failed(self, condition: Any) -> None:
        """It has failed as soon as any such condition holds."""
        self._builder.failed(self._one(condition, "failed"))

    def cue(self, value: Any, *, sided: bool = False) -> None:
        """Tell the policy more numbers, best from -2 to 2. A mirror negates `sided` ones."""
        for node in nodes_of(self._builder, value):
            self._builder.cue(node, flag(sided, "sided"))

    def _read(self, quantity: str, part: str = "", is_condition: bool = False) -> Quantity:
        return Quantity(self._builder, np.squeeze(self._builder.read(quantity, part)), is_condition)

    def _one(self, value: Any, what: str) -> int:
        if len(nodes := nodes_of(self._builder, value)) != 1:
            raise ValueError(f"{what} takes one number, not {len(nodes)}")
        return nodes[0]

    def _term(self, name: str, value: Any, weight: float, is_manner: bool) -> None:
        with about(f"term {name!r}"):
            if isinstance(weight, Quantity):
                raise TypeError("a weight is a plain number; multiply the value by a quantity")
            nodes = nodes_of(self._builder, value)
            self._builder.want(name, number(weight, "weight"), nodes, is_manner)
