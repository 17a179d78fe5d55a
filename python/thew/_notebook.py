"""How things show in a notebook's cell."""

import base64
import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from thew._extras import require
from thew._parameters import Parameter
from thew._tally import COUNTED, tallies

if TYPE_CHECKING:
    from thew._run import Run

_MOST_EVENTS = 200
_MOST_OPEN_ROWS = 12


def _table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (escape(f"{cell:.4g}" if isinstance(cell, float) else str(cell)) for cell in cells)
        return (
            "<tr>" + "".join(f'<{tag} style="text-align:left">{t}</{tag}>' for t in texts) + "</tr>"
        )

    return f"<table>{line('th', heading)}{''.join(line('td', row) for row in rows)}</table>"


def _folded(summary: str, content: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{content}</details>"


def _title(value: object) -> str:
    return f"<p><code>{escape(repr(value))}</code></p>"


def preset_html(preset: object, values: Mapping[str, float], fields: Iterable[Parameter]) -> str:
    rows = [
        (f.name, values[f.name], f.unit, f"{f.lowest:g} to {f.highest:g}", f.help) for f in fields
    ]
    listed = _table(["name", "value", "unit", "range", "meaning"], rows)
    is_long = len(rows) > _MOST_OPEN_ROWS
    return _title(preset) + (_folded(f"All {len(rows)} values", listed) if is_long else listed)


def run_html(run: "Run") -> str:
    rows = [(each.name, each.travel, *each.counts.values(), each.ending) for each in tallies(run)]
    parts = [_title(run), _table(["character", "travel, m", *COUNTED.values(), "ends"], rows)]
    if run.error:
        parts.append(f"<p>Ended early: {escape(run.error)}</p>")
    if run.events:
        shown = [(e.time, e.character, e.kind, e.segment or "") for e in run.events[:_MOST_EVENTS]]
        summary = f"Events: {len(shown)} of {len(run.events)}"
        parts.append(_folded(summary, _table(["time, s", "character", "kind", "segment"], shown)))
    return "".join(parts)


class Film:
    """A video that plays in a cell, and is stored in the notebook."""

    def __init__(self, content: bytes, suffix: str) -> None:
        self._content, self._suffix = content, suffix

    def _repr_html_(self) -> str:
        data = base64.b64encode(self._content).decode()
        if self._suffix == ".gif":
            return f'<img alt="A run" src="data:image/gif;base64,{data}">'
        return f'<video autoplay controls loop muted src="data:video/mp4;base64,{data}"></video>'

    def __repr__(self) -> str:
        return "<Film for a notebook; give video() a path to write a file>"


def slider(field: Parameter, value: float) -> Any:
    require("notebooks", "A slider")
    import ipywidgets

    shared = {
        "value": value,
        "description": f"{field.name}, {field.unit}" if field.unit else field.name,
        "tooltip": field.help,
        "continuous_update": False,
        "readout_format": ".3g",
        "style": {"description_width": "14em"},
        "layout": {"width": "40em"},
    }
    if 0 < 100 * field.lowest <= field.highest:
        low, high = math.log10(field.lowest), math.log10(field.highest)
        # Inside the ends, which a power of ten may round past.
        return ipywidgets.FloatLogSlider(min=low + 1e-9, max=high - 1e-9, step=0.01, **shared)
    step = (field.highest - field.lowest) / 200
    return ipywidgets.FloatSlider(min=field.lowest, max=field.highest, step=step, **shared)
