"""How things show in a notebook's cell."""

import base64
import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from thew._base.extras import require

_MOST_OPEN_ROWS = 12


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (escape(f"{cell:.4g}" if isinstance(cell, float) else str(cell)) for cell in cells)
        return (
            "<tr>" + "".join(f'<{tag} style="text-align:left">{t}</{tag}>' for t in texts) + "</tr>"
        )

    return f"<table>{line('th', heading)}{''.join(line('td', row) for row in rows)}</table>"


def folded(summary: str, content: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{content}</details>"


def title(value: object) -> str:
    return f"<p><code>{escape(repr(value))}</code></p>"


def folded_table(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    listed = table(heading, rows)
    return folded(f"All {len(rows)} values", listed) if len(rows) > _MOST_OPEN_ROWS else listed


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


def slider(name: str, unit: str, meaning: str, lowest: float, highest: float, value: float) -> Any:
    require("notebooks", "A slider")
    import ipywidgets

    shared = {
        "value": value,
        "description": f"{name}, {unit}" if unit else name,
        "tooltip": meaning,
        "continuous_update": False,
        "readout_format": ".3g",
        "style": {"description_width": "14em"},
        "layout": {"width": "40em"},
    }
    if 0 < 100 * lowest <= highest:
        low, high = math.log10(lowest), math.log10(highest)
        # Inside the ends, which a power of ten may round past.
        return ipywidgets.FloatLogSlider(min=low + 1e-9, max=high - 1e-9, step=0.01, **shared)
    step = (highest - lowest) / 200
    return ipywidgets.FloatSlider(min=lowest, max=highest, step=step, **shared)
