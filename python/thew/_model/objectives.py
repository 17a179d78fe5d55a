"""Objectives that a user adds to the whole-body solve, beside the planners' own."""

from dataclasses import KW_ONLY, dataclass, fields
from numbers import Real
from typing import ClassVar

from thew._base.checks import Json, Numbers, about, number, radians, vector

_ZERO = (0.0, 0.0, 0.0)


def _weights(weight: object) -> tuple[float, ...]:
    return vector((weight,) * 3 if isinstance(weight, Real) else weight, "weight")


@dataclass(frozen=True)
class Objective:
    """A critically damped pull of natural `frequency`, rad/s, on top of an `acceleration`."""

    #: The field that names its part.
    _part: ClassVar[str]

    def __post_init__(self) -> None:
        with about(type(self).__name__):
            if not isinstance(part := getattr(self, self._part), str):
                raise TypeError(f"{self._part} must be a name, not {part!r}")
            frequency = number(vars(self)["frequency"], "frequency")
            vars(self).update(self._checked(), frequency=frequency)

    def _checked(self) -> Json:
        raise NotImplementedError


@dataclass(frozen=True)
class PointObjective(Objective):
    """Bring a segment's centre of mass, or a `point` in its frame, to a world `target`.

    `weight` is one number, or one for each world axis; an axis with none is left free. `segment`
    may also be "weapon", "shield", or a part of one such as "weapon/tip". An objective on a foot
    takes that leg out of the support.
    """

    _part = "segment"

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


@dataclass(frozen=True)
class TurnObjective(Objective):
    """Turn a segment, "weapon" or "shield" to an `orientation`: a world quaternion, w, x, y, z.

    `weight` is one number, or one about each world axis. `velocity` is angular.
    """

    _part = "segment"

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


@dataclass(frozen=True)
class JointObjective(Objective):
    """Bring a joint to an `angle`, or as near as its range allows."""

    _part = "joint"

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


_KINDS: dict[str, type[Objective]] = {
    kind.__name__: kind for kind in (PointObjective, TurnObjective, JointObjective)
}


def objective_to_json(objective: object) -> Json:
    for name, kind in _KINDS.items():
        if isinstance(objective, kind):
            return {"kind": name, **{field: vars(objective)[field] for field in _FIELDS[name]}}
    raise TypeError(f"expected an objective ({', '.join(_KINDS)}), not {objective!r}")


_FIELDS = {name: [field.name for field in fields(kind)] for name, kind in _KINDS.items()}
