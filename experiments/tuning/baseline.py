"""Finds the gains of the push benchmark's baseline, so that it is as good as its kind can be.

python experiments/tuning/baseline.py > experiments/results/tune_baseline.txt
"""

from functools import partial

import thew
from thew._trials.baseline import hold_pose


def mean_push(saturation: float, damping_time: float) -> float:
    chart = thew.bench_push(
        partial(hold_pose, saturation=saturation, damping_time=damping_time),
        builds=["human"],
        phases=[],
        fatigues=[],
        directions=4,
        baseline=False,
        workers=1,
        progress=False,
    )
    return chart.curves[0].mean


if __name__ == "__main__":
    grid = {
        "saturation": [0.0125, 0.025, 0.05, 0.1, 0.2],
        "damping_time": [0.005, 0.01, 0.02, 0.04],
    }
    table = thew.sweep(mean_push, grid)
    print("The human's largest push, m/s: the mean of 4 directions")
    print(table.pivot_table("value", "saturation", "damping_time").round(3))
