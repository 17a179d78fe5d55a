"""What a workload costs in each 60 Hz frame. It runs in a process of its own, so that its start is
cold, its memory is its own and its allocations can be counted.
"""

import ctypes
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import numpy as np

from thew._base.checks import Json
from thew._base.native import (
    ALLOCATION_COUNTER,
    TICKS_PER_SECOND,
    SimulationError,
    core,
    draw,
    mujoco,
)
from thew._bench.workloads import Workload
from thew._display.frames import RunFrames
from thew._display.options import WINDOW_OVERLAYS, WINDOW_SIZE, Look
from thew._display.render import backends
from thew._sim.simulation import DEFAULT_RATE, Simulation

FRAME_RATE = 60
_TICKS = TICKS_PER_SECOND // FRAME_RATE
_DRAWN_FRAMES = 12
#: A crowd is replayed for only so many, so that both sides can take many turns.
_CROWD_FRAMES = 12


@contextmanager
def _timed(times: dict[str, float], name: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    times[name] = 1e3 * (time.perf_counter() - began)


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def allocation_counter() -> Callable[[], int] | None:
    """What gives the calls of malloc so far. It counts only in a process that preloaded it."""
    if not ALLOCATION_COUNTER.exists():
        return None
    count = ctypes.CDLL(str(ALLOCATION_COUNTER)).thew_allocation_count
    count.restype = ctypes.c_long
    return count


def _frames(simulation: Simulation, frames: int, recorded: bool) -> Json:
    native, count = simulation._stage.native, allocation_counter()

    def advance(ticks: int) -> tuple[float, int]:
        before, began = count() if count else 0, time.perf_counter()
        native.advance(ticks)
        return 1e3 * (time.perf_counter() - began), count() - before if count else 0

    if recorded:
        native.start_recording(DEFAULT_RATE)
    advance(0)
    _, of_the_call = advance(0)
    native.take_profile(True)
    times, allocations = np.array([advance(_TICKS) for _ in range(frames)]).T
    stages = {name: 1e3 * seconds / frames for name, seconds in native.take_profile(False)}
    effort = native.take_effort()
    native.take_frames(True)
    return {
        "frame_ms": {
            "mean": times.mean(),
            "median": np.median(times),
            "p99": np.percentile(times, 99),
            "worst": times.max(),
        },
        "stage_ms": stages | {"search, AI and recorder": times.mean() - sum(stages.values())},
        "steps_per_frame": effort["steps"] / frames,
        **{f"{n}_per_step": effort[n] / effort["steps"] for n in ("contacts", "constraints")},
        "iterations_per_step": effort["iterations"] / effort["steps"],
        "pivots_per_solve": effort["pivots"] / effort["solves"] if effort["solves"] else None,
        "deepest_overlap_mm": 1e3 * effort["deepest"],
        "allocations_per_frame": allocations.mean() - of_the_call if count else None,
    }


def _drawing(simulation: Simulation) -> Json:
    """The first picture, which loads the model, is timed apart. Each is read back."""
    frames = RunFrames(simulation.run(_DRAWN_FRAMES / FRAME_RATE, rate=FRAME_RATE))
    look = Look.of(simulation.names, WINDOW_SIZE, "orbit", None, WINDOW_OVERLAYS)
    context = mujoco.GLContext(*look.size)
    context.make_current()
    film, times = draw.Film(*look.size, look.camera, 0.0, look.overlays), []
    for moment in frames.run.time:
        began = time.perf_counter()
        film.shoot(frames.picture(moment), None, look.follow, 1 / FRAME_RATE)
        times.append(1e3 * (time.perf_counter() - began))
    shapes = film.shape_count
    del film
    context.free()
    return {
        "backend": os.environ["MUJOCO_GL"],
        "size": look.size,
        "first_ms": times[0],
        "median_ms": np.median(times[1:]),
        "shapes": shapes,
    }


def _measure_here(workload: Workload, seconds: float) -> Json:
    if workload.minimum:
        core.limit_vectors(1)
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    start: dict[str, float] = {}
    bare_mb = resident_mb()
    with _timed(start, "fitting"):
        suit = workload.suit()
    with _timed(start, "cold"):
        simulation = workload.simulation()
    with _timed(start, "first_frame"):
        simulation.run(1 / FRAME_RATE, record=False)
    workload.settle(simulation)
    workload.begin(simulation)
    under_way = simulation.snapshot() if workload.replayed else None

    frames = round(seconds * FRAME_RATE)
    row = _frames(simulation, frames, workload.recorded)
    row["memory_mb"] = resident_mb() - bare_mb
    groups = simulation._stage.native.groups()
    row["groups"], row["groups_asleep"] = len(groups), sum(asleep for _, asleep in groups)
    row["plates"] = len(suit._pieces) if suit else 0
    row["fallen"] = sum(bool(simulation[name].fallen) for name in simulation)
    if under_way:
        simulation.restore(under_way)
        replayed = frames if workload.count == 1 else _CROWD_FRAMES
        whole, bare, divergence = simulation._stage.native.measure_cost(replayed * _TICKS, 15)
        row["replay"] = {
            "controlled_ms": 1e3 * whole / replayed,
            "bare_ms": 1e3 * bare / replayed,
            "divergence": divergence,
        }
    if workload.drawn:
        row["drawing"] = _drawing(simulation)
    with _timed(start, "warm"):
        workload.simulation()
    return row | {"start_ms": start}


def main() -> None:
    """The workload and its seconds come on standard input, and its row is the last line printed."""
    fields, seconds = json.load(sys.stdin)
    print(f"\n{json.dumps(_measure_here(Workload(**fields), seconds))}")


def measure(workload: Workload, seconds: float) -> Json:
    """A workload that cannot be drawn on this machine is measured without that."""
    command = [sys.executable, "-P", "-c", f"from {__name__} import main; main()"]
    environment = {k: v for k, v in os.environ.items() if k != "PYOPENGL_PLATFORM"}
    if ALLOCATION_COUNTER.exists():
        environment["LD_PRELOAD"] = str(ALLOCATION_COUNTER)
    for backend in [*(backends() if workload.drawn else ()), "disable"]:
        fields = asdict(workload) | {"drawn": backend != "disable"}
        done = subprocess.run(
            command,
            input=json.dumps([fields, seconds]),
            env=environment | {"MUJOCO_GL": backend},
            capture_output=True,
            text=True,
        )
        if done.returncode == 0:
            row: Json = json.loads(done.stdout.splitlines()[-1])
            return {"workload": fields, "seconds": seconds, **row}
    cause = ["it crashed", *done.stderr.strip().splitlines()][-1]
    raise SimulationError(f"the benchmark failed on {workload}: {cause}")
