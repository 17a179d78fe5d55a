"""Pieces of terrain, as values. Each checks itself when it is made."""

import dataclasses
from dataclasses import KW_ONLY, dataclass

from numpy.typing import ArrayLike

from thew._base.checks import Json, Numbers
from thew._base.host import PROGRAM
from thew._base.native import core
from thew._model.presets import Source, Surface

_STILL = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Piece:
    def __post_init__(self) -> None:
        vars(self).update(_standard(fields_of(self), PROGRAM)[1])


@dataclass(frozen=True)
class Patch(Piece):
    """A rectangle of another surface, flush with the ground. `position` is its centre."""

    surface: Source | Surface
    position: Numbers
    size: Numbers


@dataclass(frozen=True)
class Solid(Piece):
    """`position` is x and y, and optionally the level of its base. `facing` turns it about there.

    With no `surface` it has the ground's. One that is not `seen` is found only by touch.
    """

    _: KW_ONLY
    position: Numbers = (0, 0)
    facing: float = 0.0
    surface: Source | Surface | None = None
    seen: bool = True


@dataclass(frozen=True)
class Box(Solid):
    """A block, ledge, wall or ceiling. `position` is the middle of its base."""

    size: Numbers


@dataclass(frozen=True, kw_only=True)
class Platform(Box):
    """A box that drifts at `velocity`, and goes smoothly out by `travel` and back each `period`."""

    velocity: Numbers = _STILL
    travel: Numbers = _STILL
    period: float = 4.0


@dataclass(frozen=True)
class Stairs(Solid):
    """A flight that climbs along `facing` from `position`, to a top that is `landing` long."""

    steps: int
    rise: float = 0.17
    tread: float = 0.29
    _: KW_ONLY
    width: float = 2.0
    landing: float = 1.5


@dataclass(frozen=True)
class Ramp(Solid):
    """A wedge that climbs along `facing` from `position`. `length` is measured on the level."""

    length: float
    slope: float
    _: KW_ONLY
    width: float = 2.0


@dataclass(frozen=True)
class HeightField(Solid):
    """A grid of `heights`, with a row for each x, spread over `size` about `position`."""

    heights: ArrayLike = dataclasses.field(repr=False)
    size: Numbers


@dataclass(frozen=True)
class Mesh(Solid):
    """Triangles, each as three indices into `vertices`, anticlockwise as seen from outside."""

    vertices: ArrayLike = dataclasses.field(repr=False)
    triangles: ArrayLike = dataclasses.field(repr=False)


KINDS: dict[str, type[Piece]] = {
    kind.__name__: kind for kind in (Patch, Box, Platform, Stairs, Ramp, HeightField, Mesh)
}


def _kind_of(piece: object) -> str:
    for kind in type(piece).__mro__:
        if KINDS.get(kind.__name__) is kind:
            return kind.__name__
    raise TypeError(f"expected a piece of thew.terrain ({', '.join(KINDS)}), not {piece!r}")


def fields_of(piece: Piece) -> Json:
    """Its kind and its arguments, without a surface that it leaves to the ground."""
    kind = _kind_of(piece)
    values = {field.name: getattr(piece, field.name) for field in dataclasses.fields(KINDS[kind])}
    return {"kind": kind, **{name: value for name, value in values.items() if value is not None}}


def _standard(table: object, reader: core.Reader) -> tuple[str, Json]:
    fields = core.read_terrain(table, reader)[1]
    if "surface" in fields:
        fields["surface"] = Surface._made(**fields["surface"])
    return fields.pop("kind"), fields


def piece_from(table: object, reader: core.Reader) -> Piece:
    """The reverse of `fields_of`, with names as a user may type them."""
    kind, fields = _standard(table, reader)
    return KINDS[kind](**fields)


def piece_to_json(piece: Piece) -> Json:
    fields = fields_of(piece)
    return fields | ({"surface": fields["surface"]._to_json()} if "surface" in fields else {})
