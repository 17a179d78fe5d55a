"""The chart that goes with the flight proof."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from thew._base.charts import new_figure, save_figure
from thew._proofs.movement import darkfire, wings
from thew._trials.bodies import NAME


def _lift(axes: Axes) -> None:
    speeds, lifts = wings.lift_against_speed()
    axes.plot(speeds, lifts, "o", label="one pose")
    fine = np.linspace(0, speeds[-1])
    axes.plot(fine, lifts[0] * (fine / speeds[0]) ** 2, color="grey", label="v²")
    axes.set(title="Lift", xlabel="m/s", ylabel="N")


def _heights(axes: Axes) -> None:
    for label, run in [
        ("glide", wings.glide_run(wings.CRUISE)),
        ("level", wings.level_run(wings.wings_only().mass, 0)),
        ("climb", wings.climb_run(False)),
        ("out of a stall", wings.stall_run()),
    ]:
        axes.plot(run.time - run.time[0], run[NAME].com[:, 2] - run[NAME].com[0, 2], label=label)
    axes.set(title="Height on wings alone", xlabel="s", ylabel="m")


def _energy(axes: Axes) -> None:
    run = wings.climb_run(False)
    time, work = run.time[1:] - run.time[0], wings.work(run) / 1000
    gain = (run[NAME].energy[1:] - run[NAME].energy[0]) / 1000
    axes.plot(time, work[:, 0], label="muscles' work")
    axes.plot(time, gain - work[:, 2:].sum(axis=1), "--", label="gain and losses")
    axes.plot(time, gain, label="gain")
    axes.set(title="Energy in that climb", xlabel="s", ylabel="kJ")


def _course(axes: Axes, quick: bool) -> None:
    for armour in (None,) if quick else (None, "full_suit"):
        place = darkfire.course_run(armour)[NAME].com
        axes.plot(place[:, 0], place[:, 1], label="armoured" if armour else "bare")
    axes.plot(*darkfire.example()["WAYPOINTS"][:, :2].T, "ko", fillstyle="none")
    axes.set(title="The course, from above", xlabel="m", ylabel="m", aspect="equal")


def draw_flight(path: Path, quick: bool) -> None:
    figure = new_figure((13, 7), to_show=False)
    grid = figure.subplots(2, 3)
    for draw, axes in zip((_lift, _heights, _energy), grid[0], strict=True):
        draw(axes)
    for build in darkfire.FLIERS[: 1 if quick else None]:
        hover, sprint = darkfire.hover_run(build), darkfire.sprint_run(build)
        grid[1, 0].plot(hover.time - hover.time[0], 100 * darkfire.straying(hover), label=build)
        grid[1, 1].plot(sprint.time, sprint[NAME].com_velocity[:, 0], label=build, linewidth=0.8)
    grid[1, 0].set(title="Hover in gusts, pushed at 10 s", xlabel="s", ylabel="cm")
    grid[1, 1].set(title="Darkfire sprint", xlabel="s", ylabel="m/s")
    _course(grid[1, 2], quick)
    for axes in grid.flat:
        axes.grid(alpha=0.3)
        axes.legend()
    save_figure(figure, path, dpi=90)
