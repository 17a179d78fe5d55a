"""The choices of camera and overlays that videos and the window share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from thew._base.checks import choose, vector
from thew._base.native import draw

CannotDrawError = draw.CannotDrawError

WINDOW_SIZE = (1280, 800)
VIDEO_OVERLAYS: tuple[str, ...] = ("pushes", "sweeps", "hits", "darkfire")
WINDOW_OVERLAYS: tuple[str, ...] = (
    "com",
    "support",
    "capture_point",
    "footsteps",
    "pushes",
    "impact",
    "sweeps",
    "hits",
    "force_path",
    "candidates",
    "airflow",
    "lift",
    "darkfire",
)


@dataclass(frozen=True)
class Look:
    size: tuple[int, int]
    #: A position in `draw.CAMERAS`.
    camera: int
    #: A character's name, or "" for everybody.
    follow: str
    overlays: list[str]

    @classmethod
    def of(
        cls,
        names: list[str],
        size: tuple[int, int],
        camera: str,
        follow: str | None,
        overlays: Iterable[str],
    ) -> Self:
        """`names` are those of the characters that could be followed."""
        width, height = vector(size, "size", [2])
        if not all(16 <= side <= 4096 and side % 2 == 0 for side in (width, height)):
            raise ValueError(f"size must be two even numbers of pixels from 16 to 4096, not {size}")
        chosen = [overlays] if isinstance(overlays, str) else overlays
        return cls(
            size=(int(width), int(height)),
            camera=draw.CAMERAS.index(choose(camera, draw.CAMERAS, "camera")),
            follow="" if follow is None else choose(follow, names, "character"),
            overlays=[choose(name, draw.OVERLAYS, "overlay") for name in chosen],
        )
