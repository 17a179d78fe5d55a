from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike, NDArray

CAMERAS: list[str]
OVERLAYS: list[str]

class CannotDrawError(RuntimeError): ...

class Cast:
    def __init__(self, mjcf: str, characters: Mapping[str, Any], /) -> None: ...

class Picture:
    def __init__(self, cast: Cast, time: float, frames: Sequence[ArrayLike], /) -> None: ...
    @property
    def time(self) -> float: ...
    def trace(self, rays: ArrayLike, /) -> NDArray[Any]: ...

class Film:
    def __init__(
        self, width: int, height: int, camera: int, azimuth: float, overlays: Sequence[str], /
    ) -> None: ...
    def shoot(
        self, picture: Picture, ghost: Picture | None, follow: str, dt: float, /
    ) -> bytes: ...
    @property
    def shape_count(self) -> int: ...
