"""Objectives that a user adds to the whole-body solve, beside the planners' own."""

import math
from dataclasses import KW_ONLY, dataclass, fields
from numbers import Real
from typing import Any, ClassVar

from thew._checks import Json, Numbers, about, choose, number, radians, vector
from thew._native import core
from thew._presets import Build

_ZERO = (0.0, 0.0, 0.0)


def _weights(weight: object) -> tuple[float, ...]:
    return vector((weight,) * 3 if isinstance(weight, Real) else weight, "weight")


@dataclass(frozen=True)
class Objective:
    """A critically damped pull of natural `frequency`, rad/s, on top of an `acceleration`."""

    #: The field that names its part, and the core's number for its kind.
    _part: ClassVar[str]
    _kind: ClassVar[int]

    def __post_init__(self) -> None:
        with about(type(self).__name__):
            if not isinstance(part := getattr(self, self._part), str):
                raise TypeError(f"{self._part} must be a name, not {part!r}")
            frequency = number(vars(self)["frequency"], "frequency")
            vars(self).update(self._checked(), frequency=frequency)

    def _checked(self) -> Json:
        raise NotImplementedError

    def _vectors(self) -> list[Any]:
        """The point, target, velocity, acceleration and weights that the core takes."""
        raise NotImplementedError

    def _native(self, build: Build) -> core.Goal:
        body = build._body()
        names = body.joint_names if self._part == "joint" else body.segment_names
        part = names.index(choose(getattr(self, self._part), names, self._part))
        return core.Goal(self._kind, part, self._vectors(), vars(self)["frequency"])


@dataclass(frozen=True)
class PointObjective(Objective):
    """Bring a segment's centre of mass, or a `point` in its frame, to a world `target`.

    `weight` is one number, or one for each world axis; an axis with none is left free.
    """

    _part = "segment"
    _kind = 0

    segment: str
    target: Numbers
    weight: float | Numbers = 30.0
    _: KW_ONLY
    frequency: float = 12.0
    velocity: Numbers = _ZERO
    acceleration: Numbers = _ZERO
    point: Numbers = _ZERO

    def _checked(self) -> Json:
        names = ("target", "velocity", "acceleration", "point")
        return {"weight": _weights(self.weight)} | {n: vector(getattr(self, n), n) for n in names}

    def _vectors(self) -> list[Any]:
        return [self.point, self.target, self.velocity, self.acceleration, self.weight]


@dataclass(frozen=True)
class TurnObjective(Objective):
    """Turn a segment to an `orientation`: a world quaternion as w, x, y, z.

    `weight` is one number, or one about each world axis. `velocity` is angular.
    """

    _part = "segment"
    _kind = 1

    segment: str
    orientation: Numbers
    weight: float | Numbers = 5.0
    _: KW_ONLY
    frequency: float = 12.0
    velocity: Numbers = _ZERO
    acceleration: Numbers = _ZERO

    def _checked(self) -> Json:
        if not any(orientation := vector(self.orientation, "orientation", [4])):
            raise ValueError("orientation cannot be all zeros")
        vectors = {name: vector(getattr(self, name), name) for name in ("velocity", "acceleration")}
        return {"orientation": orientation, "weight": _weights(self.weight), **vectors}

    def _vectors(self) -> list[Any]:
        w, *axis = self.orientation
        sine = math.hypot(*axis)
        turn = [2 * math.atan2(sine, w) * part / sine for part in axis] if sine else _ZERO
        return [_ZERO, turn, self.velocity, self.acceleration, self.weight]


@dataclass(frozen=True)
class JointObjective(Objective):
    """Bring a joint to an `angle`, or as near as its range allows."""

    _part = "joint"
    _kind = 2

    joint: str
    angle: float
    weight: float = 5.0
    _: KW_ONLY
    frequency: float = 12.0
    velocity: float = 0.0
    acceleration: float = 0.0

    def _checked(self) -> Json:
        checked = {n: number(getattr(self, n), n) for n in ("weight", "velocity", "acceleration")}
        return {"angle": radians(self.angle, "angle"), **checked}

    def _vectors(self) -> list[Any]:
        figures = (0.0, self.angle, self.velocity, self.acceleration, self.weight)
        return [(figure, 0.0, 0.0) for figure in figures]


_KINDS: dict[str, type[Objective]] = {
    kind.__name__: kind for kind in (PointObjective, TurnObjective, JointObjective)
}


def objective_to_json(objective: object) -> Json:
    for name, kind in _KINDS.items():
        if isinstance(objective, kind):
            return {"kind": name, **{field: vars(objective)[field] for field in _FIELDS[name]}}
    raise TypeError(f"expected an objective ({', '.join(_KINDS)}), not {objective!r}")


def objective_from_json(stored: Json) -> Objective:
    arguments = dict(stored)
    return _KINDS[arguments.pop("kind")](**arguments)


_FIELDS = {name: [field.name for field in fields(kind)] for name, kind in _KINDS.items()}
