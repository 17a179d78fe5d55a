"""Shapes a pattern's plates to a body's flesh, before they are cut back for its motions.

All is worked out for the left side, in the frame of the plate's segment.
"""

import math
from typing import NamedTuple

import numpy as np

from thew._checks import Array, Json
from thew._native import core
from thew._pattern import unsided
from thew._presets import HUMAN_HEIGHT

_SPHERES_IN_LINE = 24
_SAMPLES_IN_ROW = 9
#: For a shell along each axis: where its arc starts, where that turns to, and the axis itself.
_AXES = {"z": [0, 1, 2], "x": [2, 1, 0], "y": [0, 2, 1]}


class Link(NamedTuple):
    parent: int
    offset: Array
    rotation: Array
    ball: bool
    axes: dict[str, Array]
    shapes: list[tuple[Array, Array, float]]


class Frame:
    """A body's skeleton and flesh, by the names that patterns use."""

    def __init__(self, body: core.Body) -> None:
        self.names = body.segment_names
        self.joint_names = body.joint_names
        self.links = [Link(*link) for link in core.links(body)]

    def index(self, segment: str) -> int:
        """Of the left one, if there are two."""
        name = unsided(segment)
        return self.names.index(name if name in self.names else f"{name}_l")

    def place(self, link: int, seen_from: int) -> tuple[Array, Array]:
        """The origin and axes of one link in another's frame, with every joint at zero."""

        def in_root(index: int) -> tuple[Array, Array]:
            origin, axes = np.zeros(3), np.eye(3)
            while index > 0:
                own = self.links[index]
                origin, axes = own.offset + own.rotation @ origin, own.rotation @ axes
                index = own.parent
            return origin, axes

        (origin, axes), (base, turn) = in_root(link), in_root(seen_from)
        return turn.T @ (origin - base), turn.T @ axes

    def children(self, link: int) -> list[int]:
        return [i for i, each in enumerate(self.links) if each.parent == link]

    def basis(self, link: int) -> Array:
        """Forward, left and up as the body stands. An upper arm's axes are turned from those."""
        return self.links[self.children(link)[0]].rotation if self.links[link].ball else np.eye(3)

    def spheres(self, links: list[int], seen_from: int) -> Array:
        """Rows of x, y, z and radius, that together make up the flesh. A box is its long edges."""
        rows = []
        for link in links:
            origin, axes = self.place(link, seen_from)
            for start, end, radius in self.links[link].shapes:
                lines = [(start, end)]
                if radius == 0:
                    corners = [(y, z) for y in (start[1], end[1]) for z in (start[2], end[2])]
                    lines = [(np.r_[start[0], c], np.r_[end[0], c]) for c in corners]
                for line in lines:
                    centres = origin + np.linspace(*line, _SPHERES_IN_LINE) @ axes.T
                    rows.append(np.column_stack([centres, np.full(len(centres), radius)]))
        if not rows:
            raise ValueError("its segment has no flesh; name the segments that it goes `around`")
        return np.vstack(rows)


def _reach(spheres: Array, normals: Array, level: float) -> Array:
    """How far a slice through the spheres reaches along each normal."""
    beyond = np.abs(spheres[:, 2] - level) - spheres[:, 3]
    near = spheres[beyond <= max(beyond.min(), 0) + 1e-9]
    radii = np.sqrt(np.maximum(near[:, 3] ** 2 - (near[:, 2] - level) ** 2, 0))
    reach: Array = (near[:, :2] @ normals.T + radii[:, None]).max(axis=0)
    return reach


def _shell(frame: Frame, link: int, plate: Json, clear: float, scale: float) -> Array:
    """Flat staves that just hold the padded flesh."""
    axes = frame.basis(link)[:, _AXES[plate["along"]]]
    around = [
        index
        for name in plate["around"]
        for index, each in enumerate(frame.names)
        if name in (each, unsided(each))
    ]
    spheres = frame.spheres([link, *around], link)
    spheres = np.column_stack([spheres[:, :3] @ axes, spheres[:, 3] + clear])
    ends = [(spheres[:, 2] - spheres[:, 3]).min(), (spheres[:, 2] + spheres[:, 3]).max()]
    joints = [frame.links[child].offset @ axes[:, 2] for child in frame.children(link)]
    length = next((joint for joint in joints if abs(joint) > 1e-3), max(ends, key=abs))
    levels = length * np.array(plate["rows"])

    # There is one more stave at each side, which only gives the last real one its edge.
    pitch = (plate["arc"][1] - plate["arc"][0]) / plate["staves"]
    angles = plate["arc"][0] + pitch * (np.arange(plate["staves"] + 2) - 0.5)
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    span = ends if plate["domed"] else [spheres[:, 2].min(), spheres[:, 2].max()]

    def needed(level: float) -> Array:
        return _reach(spheres, normals, np.clip(level, *span))

    middle = math.cos(np.mean(plate["arc"])), math.sin(np.mean(plate["arc"]))
    forward = np.maximum(normals @ middle, 0) ** 2
    reaches = np.array([needed(level) for level in levels])
    reaches += scale * (np.array(plate["flare"])[:, None] + np.outer(plate["swell"], forward))
    for row in range(len(levels) - 1):
        between = np.linspace(levels[row], levels[row + 1], _SAMPLES_IN_ROW)
        chord = np.linspace(reaches[row], reaches[row + 1], _SAMPLES_IN_ROW)
        reaches[row : row + 2] += max((np.array(list(map(needed, between))) - chord).max(), 0)

    lines = []
    for edge in range(plate["staves"] + 1):
        corners = np.linalg.solve(normals[edge : edge + 2], reaches[:, edge : edge + 2].T).T
        lines.append(np.column_stack([corners, levels]))
    grid = np.array(lines)
    if plate["cap"]:
        apex = [*grid[:-1, -1, :2].mean(axis=0), levels[-1] + math.copysign(0.01 * scale, length)]
        grid = np.concatenate([grid, np.tile(apex, (len(grid), 1, 1))], axis=1)
    if (length < 0) != (plate["along"] != "z"):
        grid = grid[::-1]
    points: Array = grid @ axes.T
    return points


def _globe(frame: Frame, link: int, anchor: int, plate: Json, clear: float, step: float) -> Array:
    """A gore of a sphere about a joint, that swings about the axis from side to side."""
    centre = frame.place(anchor, link)[0]
    spheres = frame.spheres([link, anchor], link)
    girth = (spheres[:, 3] - 0.5 * np.linalg.norm(spheres[:, :3] - centre, axis=1)).argmax()
    radius = plate["size"] * (spheres[girth, 3] + clear)
    # A flat facet sags inside its sphere, and must still pass over the layer below.
    sag = math.cos((plate["arc"][1] - plate["arc"][0]) / plate["staves"] / 2)
    for _ in range(plate["layer"]):
        radius = (radius + step / math.cos(np.ptp(plate["band"]) / plate["bands"] / 2)) / sag
    across, round_ = np.meshgrid(
        np.linspace(plate["band"][0], plate["band"][1], plate["bands"] + 1),
        np.linspace(plate["arc"][0], plate["arc"][1], plate["staves"] + 1),
        indexing="ij",
    )
    ways = [np.cos(across) * np.cos(round_), np.sin(across), np.cos(across) * np.sin(round_)]
    points: Array = centre + radius * np.stack(ways, axis=-1) @ frame.basis(link).T
    return points


def blank(frame: Frame, link: int, anchor: int, plate: Json, suit: Json, height: float) -> Array:
    """Lines of points on the outer face, side by side and anticlockwise from outside."""
    clear = suit["padding"] + plate["thickness"]
    if plate["shape"] == "globe":
        return _globe(frame, link, anchor, plate, clear, plate["thickness"] + suit["gap"])
    return _shell(frame, link, plate, clear, height / HUMAN_HEIGHT)


def rivet(frame: Frame, link: int, plate: Json, lines: Array) -> tuple[Array, Array] | None:
    """The pivot and the axis of a plate that moves."""
    edge = max(lines[:, 0], lines[:, -1], key=lambda points: points[:, 2].mean())
    pivot = edge[len(edge) // 2]
    if plate["mail"]:
        outward = np.array([math.cos(np.mean(plate["arc"])), math.sin(np.mean(plate["arc"])), 0])
        return pivot, np.cross(outward, (0, 0, 1))
    if not plate["follows"]:
        return None
    for owner in [link, *frame.children(link)]:
        for name, direction in frame.links[owner].axes.items():
            if unsided(name) == plate["follows"] and not name.endswith("_r"):
                origin, axes = frame.place(owner, link)
                return pivot if plate["hangs"] else origin, axes @ direction
    raise ValueError(f"{plate['follows']} is not a joint at either end of its segment")
