"""Pictures of a simulation as it is now, for an environment's `render`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from thew._display.frames import Revision, revision_of, rows_of
from thew._display.options import VIDEO_OVERLAYS, Look
from thew._display.render import Renderer, Shot
from thew._sim.simulation import Simulation

_SIZE = (640, 480)
_AZIMUTH = 2.2


class Monitor:
    def __init__(self, fps: float) -> None:
        self._fps = fps
        self._renderer = Renderer(Look.of([], _SIZE, "orbit", None, VIDEO_OVERLAYS), _AZIMUTH, fps)
        self._revision: Revision | None = None

    def picture(self, simulation: Simulation) -> NDArray[np.uint8]:
        if (revision := revision_of(simulation._stage)) != self._revision:
            self._revision = revision
        shot = Shot(self._revision, simulation.time, rows_of(simulation._stage))
        return np.frombuffer(self._renderer.draw(shot), np.uint8).reshape(*_SIZE[::-1], 3).copy()

    def close(self) -> None:
        self._renderer.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Monitor, (self._fps,)
