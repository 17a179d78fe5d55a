"""The case that asks what a run's length costs in the viewer: opening it, and scrubbing in it."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import thew
from thew._display.frames import RunFrames
from thew._proofs.harness.figures import Figure, at_most, not_run
from thew._trials import bodies as trials

REPEATS = 7


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def record(duration: float, path: Path) -> tuple[Path, thew.Run]:
    simulation, character = trials.alone("human")
    character.intend(thew.Move(0.8, 0, 0.2))
    run = simulation.run(duration)
    assert not run[trials.NAME].fallen.any()
    run.save(path)
    return path, run


def time_to_first_frame(source: Path | thew.Run) -> float:
    began = time.perf_counter()
    with (thew.load(source) if isinstance(source, Path) else source).view():
        return time.perf_counter() - began


def time_to_jump(path: Path, at: float) -> float:
    """To a part that has not been read."""
    frames = RunFrames(thew.load(path))
    frames.cast(0)
    return seconds(lambda: frames.picture(at))


def _ratio(name: str, short: Callable[[], float], long: Callable[[], float]) -> Figure:
    rounds = [(short(), long()) for _ in range(REPEATS)]
    brief, lengthy = map(statistics.median, zip(*rounds, strict=True))
    figure = at_most(f"a run of 600 s over one of 10 s: {name}", lengthy / brief, 1.5)
    return figure.timed().noting(f"{lengthy:.2g} over {brief:.2g} s")


def viewing(_: str, quick: bool) -> Iterator[Figure]:
    if quick or "DISPLAY" not in os.environ:
        yield not_run(
            "a long run over a short one", "not with --quick" if quick else "needs a display"
        )
        return
    with tempfile.TemporaryDirectory() as folder:
        (short, short_run), (long, long_run) = (
            record(length, Path(folder, f"{length}.thew")) for length in (10, 600)
        )
        opening = partial(partial, time_to_first_frame)
        yield _ratio("to the first frame, from a file", opening(short), opening(long))
        yield _ratio("to the first frame, from memory", opening(short_run), opening(long_run))
        jumps = partial(time_to_jump, short, 5), partial(time_to_jump, long, 595)
        yield _ratio("a jump to an unread part", *jumps)
