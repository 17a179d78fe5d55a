"""What became of each character in a run, as the command and a notebook sum it up."""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from thew._run import Run

#: The kinds of event that are counted, with their plurals.
COUNTED = {"step": "steps", "push": "pushes", "hit": "hits", "injury": "injuries", "fall": "falls"}


class Tally(NamedTuple):
    name: str
    #: Of each kind in `COUNTED`.
    counts: dict[str, int]
    #: Along the ground, m.
    travel: float
    ending: str


def tallies(run: "Run") -> list[Tally]:
    counts = Counter((event.character, event.kind) for event in run.events)

    def tally(name: str) -> Tally:
        path = run[name].com[:, :2]
        x, y = path[-1]
        state = "down" if run[name].fallen[-1] else "on its feet"
        return Tally(
            name,
            {kind: counts[name, kind] for kind in COUNTED},
            float(np.nansum(np.linalg.norm(np.diff(path, axis=0), axis=1))),
            "gone" if np.isnan(x) else f"{state} at ({x:z.2f}, {y:z.2f})",
        )

    return [tally(name) for name in run]
