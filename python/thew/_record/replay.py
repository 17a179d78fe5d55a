"""Simulates a run again from its snapshots and its log of inputs."""

from bisect import bisect_right
from pathlib import Path

from thew._model.snapshot import Snapshot
from thew._model.stage import Stage
from thew._record.course import Course, ticks_in
from thew._record.recorded import Recorded
from thew._record.recording import Recording
from thew._record.run_file import damage_named


def _stage_at(snapshot: Snapshot) -> Stage:
    stage = Stage(snapshot._scene)
    stage.restore(snapshot)
    return stage


def snapshot_at(run: Recorded, time: float) -> Snapshot:
    """The state at the tick nearest to `time`, with the inputs of that tick taken."""
    tick = ticks_in(time, "time")
    with damage_named(run._source, "its snapshots"):
        entries = run._snapshot_index["snapshots"]
        ticks = [int(entry["tick"]) for entry in entries]
    if not ticks[0] <= tick <= ticks[-1]:
        raise ValueError(f"time must be from {run.time[0]:g} to {run.time[-1]:g} s, not {time:g}")
    index = bisect_right(ticks, tick) - 1
    stage = _stage_at(run._stored_snapshot(index))
    with damage_named(run._source, "its inputs"):
        inputs = run._inputs(*(entry["inputs"] for entry in entries[index : index + 2]))
        Course(stage, None, tick - ticks[index], inputs, stage.apply).run()
    return stage.snapshot()


def replay(run: Recorded, path: Path | None = None) -> Recorded:
    """A new recording of the same inputs from the same start."""
    first, last = run._stored_snapshot(0), run._stored_snapshot(-1)
    with damage_named(run._source, "its inputs"):
        ticks = ticks_in(last.time - first.time, "duration")
        recording = Recording(stage := _stage_at(first), run._manifest["rate"], path)
        try:
            Course(stage, recording, ticks, run._inputs(), recording.apply).run()
        except BaseException as error:
            recording.finish(error, Recorded)
            raise
        return recording.finish(None, Recorded)
