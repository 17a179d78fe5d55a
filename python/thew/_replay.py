"""Simulates a run again from its snapshots and its log of inputs."""

from bisect import bisect_right
from pathlib import Path

from thew._run import Run
from thew._run_file import damage_named
from thew._simulation import resume, ticks_in
from thew._snapshot import Snapshot


def snapshot_at(run: Run, time: float) -> Snapshot:
    """The state at the tick nearest to `time`, with the inputs of that tick taken."""
    tick = ticks_in(time, "time")
    with damage_named(run._source, "its snapshots"):
        entries = run._snapshot_index["snapshots"]
        ticks = [int(entry["tick"]) for entry in entries]
    if not ticks[0] <= tick <= ticks[-1]:
        raise ValueError(f"time must be from {run.time[0]:g} to {run.time[-1]:g} s, not {time:g}")
    index = bisect_right(ticks, tick) - 1
    simulation = resume(run._stored_snapshot(index))
    with damage_named(run._source, "its inputs"):
        inputs = run._inputs(*(entry["inputs"] for entry in entries[index : index + 2]))
        simulation._advance(tick - ticks[index], inputs, None)
    return simulation._stage.snapshot()


def replay(run: Run, path: Path | None = None) -> Run:
    """A new recording of the same inputs from the same start."""
    first, last = run._stored_snapshot(0), run._stored_snapshot(-1)
    with damage_named(run._source, "its inputs"):
        ticks = ticks_in(last.time - first.time, "duration")
        return resume(first)._record(ticks, run._manifest["rate"], run._inputs(), path=path)
