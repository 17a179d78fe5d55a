"""The chart that goes with the combat proof."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from thew._base.charts import new_figure, save_figure
from thew._proofs.combat import clashes, strikes
from thew._sim.simulation import Simulation
from thew._trials.blows import NAME


def _cuts(speeds: Axes, misses: Axes, count: int) -> None:
    for weapon in ("longsword", "arming_sword"):
        blows = strikes.random_blows(weapon, False, count)
        misses.plot(
            [100 * b.miss for b in blows],
            [b.skew for b in blows],
            ".",
            label=weapon.replace("_", " "),
        )
    for blow in strikes.random_blows("longsword", False, count)[:25]:
        time = Simulation.dt * np.arange(len(blow.speeds)) - blow.time
        speeds.plot(time, blow.speeds, color="C0", linewidth=0.6)
    speeds.axhspan(18, 30, color="grey", alpha=0.12, linewidth=0)
    speeds.set(
        title="Longsword's tip in random cuts",
        xlabel="s from the target",
        ylabel="m/s",
        xlim=(-0.6, 0.6),
    )
    misses.plot([0, 8, 8], [20, 20, 0], color="black", linestyle="--", linewidth=0.8)
    misses.set(title="Accuracy of cuts", xlabel="miss, cm", ylabel="edge from its travel, degrees")
    misses.legend()


def _binds(forces: Axes, ground: Axes) -> None:
    run = clashes.bind_run()
    blade, shear = clashes.bind_forces(run, NAME)
    forces.plot(run.time, shear, label="under the feet", linewidth=0.8)
    forces.plot(run.time, -blade, label="at the blade", linewidth=0.8)
    forces.set(title="The bind between equals", xlabel="s", ylabel="N", ylim=(-50, 300))
    forces.legend()
    for label, each in [
        ("equal", run),
        ("weaker", clashes.bind_run(0.6)),
        ("on ice", clashes.bind_run(on_ice=True)),
    ]:
        place = each[clashes.FOE].com[:, 0]
        ground.plot(each.time, place - place[0], label=label)
    ground.set(title="Ground given in the bind", xlabel="s", ylabel="m")
    ground.legend()


def draw_combat(path: Path, quick: bool) -> None:
    figure = new_figure((13, 7), to_show=False)
    grid = figure.subplots(2, 3)
    _cuts(grid[0, 0], grid[0, 1], 5 if quick else 100)
    for cause, trials in strikes.reversals().items():
        momenta, times = np.transpose(trials)
        grid[0, 2].plot(momenta, 1000 * times, "o-", label=f"by {cause}")
    grid[0, 2].set(title="Time to reverse a cut", xlabel="angular momentum, kg·m²/s", ylabel="ms")
    grid[0, 2].legend()
    grid[1, 0].plot(*np.transpose(strikes.tiring()[0]), ".")
    grid[1, 0].set(title="A minute of full cuts", xlabel="s", ylabel="tip, m/s")
    _binds(grid[1, 1], grid[1, 2])
    for axes in grid.flat:
        axes.grid(alpha=0.3)
    save_figure(figure, path, dpi=90)
