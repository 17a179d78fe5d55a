"""The chart that goes with the locomotion proof."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from thew._base.charts import new_figure, save_figure
from thew._proofs.movement import gaits
from thew._trials.bodies import NAME
from thew._trials.strides import Gait

#: People's extremes, from the sources that `gaits` names, as the share of the stride near which
#: each comes, its value and its spread. The shares are only for placing the marks.
_PEOPLE: dict[tuple[float, str], list[tuple[float, float, float]]] = {
    (gaits.WALK, "force"): [(14, 1.08, 0.08), (29, 0.79, 0.09), (47, 1.15, 0.08)],
    (gaits.WALK, "knee"): [(13, 19, 5), (40, 6, 5), (72, 64, 5)],
    (gaits.RUN, "knee"): [(14, 44, 0), (68, 109, 0)],
}


def _stride(axes: Axes, gait: Gait, speed: float, what: str) -> None:
    curve = gait.mean_curve(gait.load) if what == "force" else np.degrees(gait.joint_curve(what))
    axes.plot(curve, label="Thew")
    axes.axvspan(0, 100 * gait.duty(), color="grey", alpha=0.12, linewidth=0, label="stance")
    if marks := _PEOPLE.get((speed, what)):
        phase, value, spread = np.transpose(marks)
        axes.errorbar(phase, value, spread, fmt="o", color="black", label="people")
    unit = "body weights" if what == "force" else "degrees"
    name = {"force": "Vertical force", "hip_flex": "Hip"}.get(what, what.capitalize())
    axes.set(title=f"{name} at {speed:g} m/s", xlabel="% of the stride", ylabel=unit, xlim=(0, 100))


def draw_gaits(path: Path, build: str = "human") -> None:
    figure = new_figure((15, 6.5), to_show=False)
    grid = figure.subplots(2, 5)
    for row, speed in zip(grid, (gaits.WALK, gaits.RUN), strict=True):
        if (gait := gaits.steady(build, speed)).strides:
            for axes, what in zip(row, ("force", "knee", "hip_flex", "ankle"), strict=False):
                _stride(axes, gait, speed, what)
    grid[0, 0].legend()

    _, sprint = gaits.sprint_run(build)
    grid[0, 4].plot(sprint.time, sprint[NAME].com_velocity[:, 0])
    grid[0, 4].axhline(6.2, color="black", linestyle="--", linewidth=0.8)
    grid[0, 4].set(title="Sprint, and the slowest person's", xlabel="s", ylabel="m/s")
    jump = gaits.standing_jump(build)
    grid[1, 4].plot(jump.time - jump.time[0], jump[NAME].com[:, 2])
    grid[1, 4].set(title="Centre of mass in a jump", xlabel="s", ylabel="m", xlim=(0, 2.5))
    for axes in grid.flat:
        axes.grid(alpha=0.3)
    save_figure(figure, path, dpi=90)
