"""Pieces of terrain, as values. Each checks itself when it is made."""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from thew._checks import (
    Json,
    Numbers,
    about,
    arguments_of,
    choose,
    flag,
    number,
    positive,
    radians,
    rows,
    vector,
    vector_3d,
    whole,
)
from thew._native import core
from thew._presets import Source, Surface

_STILL = (0.0, 0.0, 0.0)
_MOST_STEPS = 500
_STEEPEST_RAMP = 1.3


def _sizes(value: object, count: int) -> tuple[float, ...]:
    return tuple(positive(size, "each size") for size in vector(value, "size", (count,)))


@dataclass(frozen=True)
class Piece:
    def __post_init__(self) -> None:
        with about(_kind_of(self)):
            vars(self).update(self._checked())
            self._solids()

    def _checked(self) -> Json:
        """Its fields, as plain values."""
        raise NotImplementedError

    def _solids(self) -> list[core.Solid]:
        return []

    def _surface(self) -> Surface | None:
        surface: Surface | None = vars(self)["surface"]
        return surface


@dataclass(frozen=True)
class Patch(Piece):
    """A rectangle of another surface, flush with the ground. `position` is its centre."""

    surface: Source | Surface
    position: Numbers
    size: Numbers

    def _checked(self) -> Json:
        return {
            "surface": Surface(self.surface),
            "position": vector(self.position, "position", (2,)),
            "size": _sizes(self.size, 2),
        }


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

    def _checked(self) -> Json:
        return {
            "position": vector_3d(self.position, "position"),
            "facing": radians(self.facing, "facing"),
            "surface": None if self.surface is None else Surface(self.surface),
            "seen": flag(self.seen, "seen"),
        }

    def _box(
        self,
        ahead: float,
        size: Numbers,
        route: tuple[Numbers, Numbers, float] = (_STILL, _STILL, 1),
    ) -> core.Solid:
        """A box on the piece's base, with its centre `ahead` of the piece's position."""
        offset = ahead * math.cos(self.facing), ahead * math.sin(self.facing), size[2] / 2
        return core.Solid.box(np.add(self.position, offset), self.facing, self.seen, size, *route)


@dataclass(frozen=True)
class Box(Solid):
    """A block, ledge, wall or ceiling. `position` is the middle of its base."""

    size: Numbers

    def _checked(self) -> Json:
        return {**super()._checked(), "size": _sizes(self.size, 3)}

    def _solids(self) -> list[core.Solid]:
        return [self._box(0, self.size)]


@dataclass(frozen=True, kw_only=True)
class Platform(Box):
    """A box that drifts at `velocity`, and goes smoothly out by `travel` and back each `period`."""

    velocity: Numbers = _STILL
    travel: Numbers = _STILL
    period: float = 4.0

    def _checked(self) -> Json:
        motion = {name: vector_3d(getattr(self, name), name) for name in ("velocity", "travel")}
        return {**super()._checked(), **motion, "period": positive(self.period, "period")}

    def _solids(self) -> list[core.Solid]:
        return [self._box(0, self.size, (self.velocity, self.travel, self.period))]


@dataclass(frozen=True)
class Stairs(Solid):
    """A flight that climbs along `facing` from `position`, to a top that is `landing` long."""

    steps: int
    rise: float = 0.17
    tread: float = 0.29
    _: KW_ONLY
    width: float = 2.0
    landing: float = 1.5

    def _checked(self) -> Json:
        sizes = {n: positive(getattr(self, n), n) for n in ("rise", "tread", "width", "landing")}
        return {**super()._checked(), **sizes, "steps": whole(self.steps, "steps", 1, _MOST_STEPS)}

    def _solids(self) -> list[core.Solid]:
        lengths = [self.tread] * (self.steps - 1) + [self.landing]
        return [
            self._box(i * self.tread + length / 2, (length, self.width, (i + 1) * self.rise))
            for i, length in enumerate(lengths)
        ]


@dataclass(frozen=True)
class Ramp(Solid):
    """A wedge that climbs along `facing` from `position`. `length` is measured on the level."""

    length: float
    slope: float
    _: KW_ONLY
    width: float = 2.0

    def _checked(self) -> Json:
        if not 0 < (slope := number(self.slope, "slope")) <= _STEEPEST_RAMP:
            raise ValueError(
                f"slope is in radians, above 0 and at most {_STEEPEST_RAMP}, not {slope:g}"
            )
        sizes = {name: positive(getattr(self, name), name) for name in ("length", "width")}
        return {**super()._checked(), **sizes, "slope": slope}

    def _solids(self) -> list[core.Solid]:
        profile = [
            (0.0, 0.0),
            (self.length, 0.0),
            (self.length, self.length * math.tan(self.slope)),
        ]
        vertices = [(x, side * self.width / 2, z) for side in (-1, 1) for x, z in profile]
        ends = [(0, 1, 2), (3, 5, 4)]
        sides = [(0, 2, 5), (0, 5, 3), (1, 4, 5), (1, 5, 2), (0, 3, 4), (0, 4, 1)]
        return [core.Solid.mesh(self.position, self.facing, self.seen, vertices, ends + sides)]


@dataclass(frozen=True)
class HeightField(Solid):
    """A grid of `heights`, with a row for each x, spread over `size` about `position`."""

    heights: ArrayLike = dataclasses.field(repr=False)
    size: Numbers

    def _checked(self) -> Json:
        heights = rows(self.heights, "heights", None)
        return {**super()._checked(), "heights": heights, "size": _sizes(self.size, 2)}

    def _solids(self) -> list[core.Solid]:
        heights = np.asarray(self.heights, float)
        return [core.Solid.field(self.position, self.facing, self.seen, self.size, heights)]


@dataclass(frozen=True)
class Mesh(Solid):
    """Triangles, each as three indices into `vertices`, anticlockwise as seen from outside."""

    vertices: ArrayLike = dataclasses.field(repr=False)
    triangles: ArrayLike = dataclasses.field(repr=False)

    def _checked(self) -> Json:
        vertices, triangles = (
            rows(self.vertices, "vertices", 3),
            rows(self.triangles, "triangles", 3, "iu"),
        )
        for corner in itertools.chain(*triangles):
            if not 0 <= corner < len(vertices):
                raise ValueError(f"there is no vertex {corner}: they count from 0")
        return {**super()._checked(), "vertices": vertices, "triangles": triangles}

    def _solids(self) -> list[core.Solid]:
        return [
            core.Solid.mesh(self.position, self.facing, self.seen, self.vertices, self.triangles)
        ]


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


def piece_from(fields: Json) -> Piece:
    """The reverse of `fields_of`, with names as a user may type them."""
    arguments = dict(fields)
    kind = KINDS[choose(arguments.pop("kind"), KINDS, "kind of terrain")]
    return kind(**arguments_of(kind, arguments))


def piece_to_json(piece: Piece) -> Json:
    surface = piece._surface()
    return fields_of(piece) | ({} if surface is None else {"surface": surface._to_json()})


def piece_from_json(stored: Json) -> Piece:
    surface = {"surface": Surface._from_json(stored["surface"])} if "surface" in stored else {}
    return piece_from(stored | surface)


def surfaces_of(ground: Surface, pieces: Iterable[Piece]) -> list[Surface]:
    """Each different surface, in the order in which the core numbers them."""
    surfaces = [ground]
    for piece in pieces:
        if (surface := piece._surface()) is not None and surface not in surfaces:
            surfaces.append(surface)
    return surfaces


def native_terrain(ground: Surface, slope: float, pieces: Sequence[Piece]) -> core.Terrain:
    surfaces = surfaces_of(ground, pieces)
    patches, solids = [], []
    for piece in pieces:
        index = surfaces.index(piece._surface() or ground)
        solids += [(solid, index) for solid in piece._solids()]
        if isinstance(piece, Patch):
            half = np.divide(piece.size, 2)
            patches.append((piece.position - half, piece.position + half, index))
    return core.Terrain([surface._numbers() for surface in surfaces], slope, patches, solids)
