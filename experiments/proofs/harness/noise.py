"""Shows how far chaos alone moves a figure.

If `THEW_NUDGE` is a number, the Earth's gravity in each scene of a proof is off by that many parts
in a million. As a variable of the environment, it reaches every process that the proof starts.
"""

import os
from functools import wraps
from typing import Any

from thew._analysis.verify import EARTH_GRAVITY
from thew._base.host import STORED
from thew._model.scene import Scene

VARIABLE = "THEW_NUDGE"


def nudge_scenes() -> None:
    parts, plain = float(os.environ.get(VARIABLE, 0)), Scene.__init__

    @wraps(plain)
    def nudged(scene: Scene, *arguments: Any, **keywords: Any) -> None:
        plain(scene, *arguments, **keywords)
        if scene.gravity == EARTH_GRAVITY:
            scene._begin(scene._setting | {"gravity": EARTH_GRAVITY * (1 + 1e-6 * parts)}, STORED)

    if parts:
        Scene.__init__ = nudged  # type: ignore[method-assign,assignment]
