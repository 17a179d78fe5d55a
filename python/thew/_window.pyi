from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from thew._viewer.session import Session

ACTIONS: list[tuple[str, str]]
DEFAULT_BINDINGS: dict[str, list[str]]
INPUTS: list[str]

class Window:
    def __init__(
        self,
        session: Session,
        title: str,
        size: tuple[int, int],
        font: str,
        bindings: Mapping[str, Sequence[str]],
        overlays: Sequence[str],
        camera: int,
        follow: str,
        ticks_per_second: int,
        /,
    ) -> None: ...
    def frame(self, elapsed: float, /) -> bool: ...
    def screenshot(self) -> tuple[int, int, bytes]: ...
    def describe(self) -> dict[str, Any]: ...
    def pixel_of(self, point: ArrayLike, /) -> NDArray[np.float64]: ...
    def close(self) -> None: ...
