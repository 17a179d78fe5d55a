"""The standard chart of a run."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from thew._analysis.verify import EARTH_GRAVITY, FORCE_LIMIT
from thew._base.charts import new_figure, plain, save_figure
from thew._base.checks import Array
from thew._record.recorded import Recorded, Track

_PANELS = {
    "speed": "speed, m/s",
    "height": "height of the\ncentre of mass, m",
    "load": "vertical contact,\nbody weights",
    "activation": "highest\nactivation",
    "fatigue": "highest\nfatigue",
    "audit": "unexplained force,\n% of weight",
}
_SMALLEST_AUDIT = 1e-14


def _plot_signals(
    axes: dict[str, Axes], run: Recorded, track: Track, colour: str, slope: float
) -> None:
    weight = track.mass * EARTH_GRAVITY
    signals = {
        "speed": np.linalg.norm(track.com_velocity[:, :2], axis=1),
        "height": track.com[:, 2] - np.tan(slope) * track.com[:, 0],
        "load": track.contact_forces[:, :, 2].sum(axis=1) / weight,
        "activation": track.activation.max(axis=1),
        "fatigue": track.fatigue.max(axis=1),
        "audit": np.maximum(100 * track.audit[:, 0] / weight, _SMALLEST_AUDIT),
    }
    for panel, values in signals.items():
        # The first frame has no tick before it, and so no contact force or audit.
        first = 1 if panel in ("load", "audit") else 0
        axes[panel].plot(run.time[first:], values[first:], color=colour, linewidth=0.9)
    for event in run.events:
        if event.character == track.name and event.kind == "push":
            end = min(event.time + event.duration, run.time[-1])
            for panel in _PANELS:
                axes[panel].axvspan(event.time, end, color=colour, alpha=0.15, linewidth=0)


def _plot_path(axes: Axes, run: Recorded, track: Track, colour: str) -> None:
    axes.plot(*track.com[:, :2].T, color=colour, label=plain(track.name))
    for kind, marker in [("step", "."), ("fall", "x")]:
        places = [e.position[:2] for e in run.events if (e.character, e.kind) == (track.name, kind)]
        if places:
            axes.plot(*np.transpose(places), marker, color=colour)


def _plot_costs(axes: Axes, time: Array, costs: dict[str, dict[str, Array]]) -> None:
    for who, terms in costs.items():
        for name, values in terms.items():
            axes.plot(time, values, label=plain(f"{who}: {name}" if len(costs) > 1 else name))
    axes.set(xlabel="time, s", ylabel="cost of each second", title="What it wanted")
    axes.set_yscale("symlog", linthresh=0.1)
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")


def plot(run: Recorded, path: Path | None) -> Figure:
    figure = new_figure((13, 9), to_show=path is None)
    grid = figure.add_gridspec(len(_PANELS), 2, width_ratios=[2, 3])
    costs = {name: terms for name in run if (terms := run[name].costs)}
    path_axes = figure.add_subplot(grid[: len(_PANELS) // 2 if costs else None, 0])
    if costs:
        _plot_costs(figure.add_subplot(grid[len(_PANELS) // 2 :, 0]), run.time, costs)
    axes: dict[str, Axes] = {}
    for row, (panel, label) in enumerate(_PANELS.items()):
        axes[panel] = figure.add_subplot(grid[row, 1], sharex=axes.get("speed"), ylabel=label)
        axes[panel].grid(alpha=0.3)
        axes[panel].tick_params(labelbottom=panel == "audit")

    slope = run.scene.slope
    for index, name in enumerate(run):
        _plot_signals(axes, run, run[name], f"C{index}", slope)
        _plot_path(path_axes, run, run[name], f"C{index}")
    axes["audit"].axhline(100 * FORCE_LIMIT, color="black", linestyle="--", linewidth=0.8)
    axes["audit"].set(yscale="log", ylim=(_SMALLEST_AUDIT, 100), xlabel="time, s (pushes shaded)")
    path_axes.set(xlabel="x, m", ylabel="y, m", title="Centre of mass and footsteps, from above")
    path_axes.set_aspect("equal", adjustable="datalim")
    path_axes.grid(alpha=0.3)
    if run.names:
        path_axes.legend()
    if path is not None:
        save_figure(figure, path, dpi=110)
    return figure
