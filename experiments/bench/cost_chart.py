"""The picture of `thew bench`: where each workload's time goes, and how its frames vary."""

from pathlib import Path

import numpy as np

from thew._base.charts import new_figure, save_figure
from thew._base.checks import Json
from thew._bench.frames import FRAME_RATE


def draw_costs(rows: dict[str, Json], path: Path) -> None:
    figure = new_figure((12, 1.8 + 0.23 * len(rows)), to_show=False)
    spread, shares = figure.subplots(1, 2, sharey=True)
    names = list(rows)
    median, p99, worst = (
        np.array([row["frame_ms"][key] for row in rows.values()])
        for key in ("median", "p99", "worst")
    )
    spread.hlines(names, median, worst, color="0.7")
    spread.plot(median, names, "o", color="black", label="median")
    spread.plot(p99, names, "|", color="tab:red", markersize=9, label="99th percentile")
    spread.axvline(1e3 / FRAME_RATE, color="tab:green", label="real time")
    spread.set(xscale="log", xlabel=f"ms for a {FRAME_RATE} Hz frame, up to the worst")
    spread.grid(axis="x", color="0.9")
    spread.set_ylim(len(names) - 0.4, -0.6)

    left = np.zeros(len(rows))
    for stage in rows[names[0]]["stage_ms"]:
        share = [100 * row["stage_ms"][stage] / row["frame_ms"]["mean"] for row in rows.values()]
        shares.barh(names, share, left=left, label=stage)
        left += share
    shares.set(xlim=(0, 100), xlabel="share of the time, %")
    figure.legend(loc="outside upper center", ncols=5, frameon=False)
    save_figure(figure, path, dpi=100)
