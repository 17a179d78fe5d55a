"""What the push benchmark found: as numbers, text, a file and polar plots."""

import json
import math
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from thew._base.charts import new_figure, plain, save_figure
from thew._base.files import output_path, write_text
from thew._base.native import MUJOCO_VERSION, VERSION, core

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: It goes up whenever a change of method makes figures incomparable with earlier ones.
PROTOCOL = 1

_STYLES = ["-", "--", ":", "-."]


@dataclass(frozen=True)
class Curve:
    """The largest pushes that one controller survives in one setting."""

    controller: str
    build: str
    #: The share of a stride since the left foot landed. None is standing.
    phase: float | None
    fatigue: float
    #: The largest change of velocity survived, m/s, at even angles from forward round to the left.
    #: None if the body fell before the push, or did not walk.
    speeds: tuple[float | None, ...]

    @property
    def mean(self) -> float:
        return float(np.array(self.speeds, dtype=float).mean())

    @property
    def least(self) -> float:
        return float(np.array(self.speeds, dtype=float).min())


def _doing(curve: Curve) -> str:
    return "standing" if curve.phase is None else f"walking, {curve.phase:.0%} of a stride"


@dataclass(frozen=True)
class PushChart:
    """Made by `thew.bench_push`. It prints as a table."""

    curves: list[Curve]

    def __str__(self) -> str:
        rows = [("controller", "build", "doing", "fatigue", "least, m/s", "mean, m/s")]
        for c in self.curves:
            figures = ("-", "-") if math.isnan(c.mean) else (f"{c.least:.2f}", f"{c.mean:.2f}")
            rows.append((c.controller, c.build, _doing(c), f"{c.fatigue:.0%}", *figures))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    __repr__ = __str__

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write every figure as JSON, with the versions that it was measured with."""
        versions = {"thew": VERSION, "mujoco": MUJOCO_VERSION, "build": core.FINGERPRINT}
        heading = json.dumps({"version": 1, "protocol": PROTOCOL, **versions})[:-1]
        curves = ",\n".join(json.dumps(asdict(c), ensure_ascii=False) for c in self.curves)
        write_text(output_path(path, ".json", ".txt"), f'{heading}, "curves": [\n{curves}\n]}}\n')

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """A polar plot for each of gait phase, build and fatigue; to a file, if given."""
        panels = self._panels()
        figure = new_figure((5.2 * len(panels), 6.8), to_show=path is None)
        most = max((s for curve in self.curves for s in curve.speeds if s), default=1.0)
        for column, (title, curves, name) in enumerate(panels, 1):
            axes = figure.add_subplot(1, len(panels), column, projection="polar")
            self._draw(axes, curves, name)
            axes.set(title=plain(title), ylim=(0, 1.05 * most))
        figure.suptitle(
            "The largest push survived, m/s, by the direction in which it throws the body"
        )
        if path is not None:
            save_figure(figure, output_path(path), dpi=100)
        return figure

    def _panels(self) -> list[tuple[str, list[Curve], Callable[[Curve], str]]]:
        first = self.curves[0].build
        rested = [c for c in self.curves if not c.fatigue]
        own = [c for c in self.curves if c.build == first]
        panels: list[tuple[str, list[Curve], Callable[[Curve], str]]] = [
            (f"Gait phase, {first}", [c for c in own if not c.fatigue], _doing),
            ("Build, standing", [c for c in rested if c.phase is None], lambda c: c.build),
            (
                f"Fatigue, {first} standing",
                [c for c in own if c.phase is None],
                lambda c: f"{c.fatigue:.0%} tired",
            ),
        ]
        varied = [panel for panel in panels if len(set(map(panel[2], panel[1]))) > 1]
        return varied or [(first, own, _doing)]

    def _draw(self, axes: Any, curves: list[Curve], name: Callable[[Curve], str]) -> None:
        """Colour is the condition, and the line's style is the controller."""
        controllers = list(dict.fromkeys(curve.controller for curve in self.curves))
        conditions = list(dict.fromkeys(map(name, curves)))
        for curve in curves:
            speeds = np.array([*curve.speeds, curve.speeds[0]], dtype=float)
            style = _STYLES[controllers.index(curve.controller) % len(_STYLES)]
            colour = f"C{conditions.index(name(curve))}"
            axes.plot(np.linspace(0, 2 * np.pi, len(speeds)), speeds, style, color=colour)
        for i, condition in enumerate(conditions):
            axes.plot([], [], color=f"C{i}", label=plain(condition))
        for i, controller in enumerate(controllers):
            axes.plot([], [], _STYLES[i % len(_STYLES)], color="black", label=plain(controller))
        axes.set_theta_zero_location("N")
        axes.set_xticks(np.arange(4) * np.pi / 2, ["forward", "left", "back", "right"])
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.08), ncols=2, fontsize="small")
