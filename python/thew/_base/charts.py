"""What every chart needs. Matplotlib is slow to load, so it is imported only to draw."""

from pathlib import Path
from typing import TYPE_CHECKING

from thew._base.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def new_figure(size: tuple[float, float], to_show: bool) -> "Figure":
    """Only one that is to be shown belongs to pyplot."""
    if to_show:
        from matplotlib import pyplot

        return pyplot.figure(figsize=size, layout="constrained")
    from matplotlib.figure import Figure

    return Figure(figsize=size, layout="constrained")


def save_figure(figure: "Figure", path: Path, dpi: int) -> None:
    with replacing(path) as file:
        figure.savefig(file, dpi=dpi, format=path.suffix[1:] or "png")


def plain(text: str) -> str:
    """A leading underscore would hide a label, and dollar signs would make it mathematics."""
    return " " + text.replace("$", r"\$")
