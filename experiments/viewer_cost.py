"""What a run's length costs in the viewer: opening it, and scrubbing in it.

xvfb-run python experiments/viewer_cost.py > experiments/results/viewer_cost.txt
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import thew
from thew import _trials as trials
from thew._viewer.frames import RunFrames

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


def scrubbing(path: Path, at: float) -> tuple[float, float]:
    """Seconds for a jump to a part that has not been read, and then for a move within it."""
    frames = RunFrames(thew.load(path))
    frames.cast(0)
    return seconds(lambda: frames.picture(at)), seconds(lambda: frames.picture(at + 1))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (short, brief_run), (long, long_run) = (
            record(length, Path(folder, f"{length}.thew")) for length in (10, 600)
        )
        print(f"medians of {REPEATS}; one walking character at 120 frames a second")
        pairs: dict[str, list[Path | thew.Run]] = {
            "a file": [short, long],
            "memory": [brief_run, long_run],
        }
        for kind, pair in pairs.items():
            rounds = [[time_to_first_frame(source) for source in pair] for _ in range(REPEATS)]
            brief, lengthy = map(statistics.median, zip(*rounds, strict=True))
            print(
                f"from {kind} to the first frame: 10 s run {brief:.2f} s, "
                f"600 s run {lengthy:.2f} s, ratio {lengthy / brief:.2f}"
            )

        places = [(short, 5.0), (long, 5.0), (long, 305.0), (long, 595.0)]
        costs = [[scrubbing(*place) for place in places] for _ in range(REPEATS)]
        base = statistics.median(row[0][0] for row in costs)
        for i, (path, at) in enumerate(places):
            jump, move = (statistics.median(row[i][k] for row in costs) for k in (0, 1))
            print(
                f"scrub to {at:3.0f} s of {path.stem:>3} s: jump {1e3 * jump:.1f} ms, "
                f"ratio {jump / base:.2f}; move nearby {1e3 * move:.2f} ms"
            )


if __name__ == "__main__":
    main()
