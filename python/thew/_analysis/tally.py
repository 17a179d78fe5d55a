"""What became of each character in a run, as the command and a notebook sum it up."""

from collections import Counter
from html import escape
from typing import NamedTuple

import numpy as np

from thew._base.html import folded, table, title
from thew._record.recorded import Recorded

_MOST_EVENTS = 200

#: The kinds of event that are counted, with their plurals.
COUNTED = {"step": "steps", "push": "pushes", "hit": "hits", "injury": "injuries", "fall": "falls"}


class Tally(NamedTuple):
    name: str
    #: Of each kind in `COUNTED`.
    counts: dict[str, int]
    #: Along the ground, m.
    travel: float
    ending: str


def tallies(run: Recorded) -> list[Tally]:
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


def run_html(run: Recorded) -> str:
    rows = [(each.name, each.travel, *each.counts.values(), each.ending) for each in tallies(run)]
    parts = [title(run), table(["character", "travel, m", *COUNTED.values(), "ends"], rows)]
    if run.error:
        parts.append(f"<p>Ended early: {escape(run.error)}</p>")
    if run.events:
        shown = [(e.time, e.character, e.kind, e.segment or "") for e in run.events[:_MOST_EVENTS]]
        summary = f"Events: {len(shown)} of {len(run.events)}"
        parts.append(folded(summary, table(["time, s", "character", "kind", "segment"], shown)))
    return "".join(parts)
