"""Measures the workloads, prints their costs, and holds the ratios to their targets."""

from collections.abc import Callable, Iterator, Sequence

from thew._base.checks import Json
from thew._base.extras import require
from thew._base.native import TICKS_PER_SECOND
from thew._bench.frames import FRAME_RATE, measure
from thew._bench.pairs import PAIRS, time_over_baseline
from thew._bench.paths import compare_paths
from thew._bench.solvers import AGREEMENT, compare_solvers
from thew._bench.workloads import WORKLOADS
from thew._proofs.harness.figures import Figure, at_least, at_most, below, holds, not_run
from thew._proofs.harness.records import Results
from thew._proofs.harness.report import keyed, print_case
from thew._proofs.harness.results import provenance

SOLVERS, PATHS = "solvers", "paths"
_PATH_COLUMNS = {
    "lanes": "width",
    "rolls, µs": "rollouts_us",
    "pushes, s": "pushes_s",
    "duel, s": "duel_s",
    "push, m/s": "push_resistance",
    "slip, mm": "foot_slip_mm",
    "sink, mm": "overlap_mm",
}
_COLUMNS: dict[str, Callable[[Json], float | None]] = {
    "median": lambda row: row["frame_ms"]["median"],
    "p99": lambda row: row["frame_ms"]["p99"],
    "worst": lambda row: row["frame_ms"]["worst"],
    "physics": lambda row: row["stage_ms"]["physics"],
    "contacts": lambda row: row["contacts_per_step"],
    "rows": lambda row: row["constraints_per_step"],
    "mallocs": lambda row: row["allocations_per_frame"],
    "MB": lambda row: row["memory_mb"],
    "start": lambda row: row["start_ms"]["cold"],
    "drawing": lambda row: row.get("drawing", {}).get("median_ms"),
}


def _seconds(name: str, quick: bool) -> float:
    """Simulated. A fight varies the most, and a crowd is its own average."""
    workload = WORKLOADS[name]
    if quick or workload.count > 8:
        return 1.0
    return 5.0 if workload.motion == "fight" else 3.0


def ratios(rows: dict[str, Json]) -> Iterator[Figure]:
    """Those for which every workload has been measured."""
    walker, crowd, duel = rows.get("walker"), rows.get("64 walkers, two threads"), rows.get("duel")
    paired = {name: row["over_baseline"] for name, row in rows.items() if "over_baseline" in row}
    if walker:
        yield _over_bare("a walker over bare mj_step", walker, 1.3)
    if crowd:
        yield _over_bare("64 walkers on two threads over bare mj_step on one", crowd, 0.75)
    if ratio := paired.get("64 walkers, two threads"):
        yield at_least("64 walkers: two threads over one", 1 / ratio, 1.7).timed()
    if walker and (ratio := paired.get("100 walkers")):
        yield at_most("each of 100 over one alone: time", ratio, 1.2).timed()
        each = rows["100 walkers"]["memory_mb"] / 100
        memory = at_most("each of 100 over one alone: memory", each / walker["memory_mb"], 1.2)
        yield memory.timed().noting(f"{each:.2g} MB each")
    if ratio := paired.get("suit"):
        yield at_most("a full suit over a bare body", ratio, 4).timed()
    if duel:
        slow, usual = duel["frame_ms"]["p99"], duel["frame_ms"]["median"]
        spike = at_most("a duel's 99th-percentile frame over its median", slow / usual, 3)
        yield spike.timed().noting(f"{slow:.3g} over {usual:.3g} ms")
    if ratio := paired.get("duel, 50 dead"):
        yield at_most("added to a duel by 50 dead, %", 100 * (ratio - 1), 25).timed(15)


def _over_bare(name: str, row: Json, limit: float) -> Figure:
    controlled, bare = row["replay"]["controlled_ms"], row["replay"]["bare_ms"]
    figure = at_most(name, controlled / bare, limit).timed()
    return figure.noting(f"{controlled:.3g} over {bare:.3g} ms a frame")


def _solver_ratios(solvers: Json) -> Iterator[Figure]:
    times = solvers["median_us"]
    for name, agreeing in solvers["agreeing"].items():
        ratio = below(f"the whole-body solve over {name}", times["Thew"] / times[name], 1)
        yield ratio.timed().noting(f"{times['Thew']:.0f} over {times[name]:.0f} µs")
        share = 100 * agreeing / solvers["programs"]
        figure = at_least(f"answers within {AGREEMENT:g} of {name}'s, %", share, 100)
        yield figure.noting(f"of {solvers['programs']}")


def _path_ratios(paths: dict[str, Json]) -> Iterator[Figure]:
    scalar, default = paths["scalar"], paths["default"]
    ratio = scalar["rollouts_us"] / default["rollouts_us"]
    whole = scalar["screening_us"] / default["screening_us"]
    figure = at_least("reduced-model rollouts: vectors over scalar", ratio, 3).timed()
    yield figure.noting(f"{whole:.2g} with their setting up and sorting")
    qualities = ("push_resistance", "foot_slip_mm", "overlap_mm", "duel_hash")
    matched = {
        tuple(row[key] for key in qualities) for row in paths.values() if row["quality"] == "high"
    }
    yield holds("vectors and threads change no result", len(matched) == 1)


def _print_paths(paths: dict[str, Json]) -> None:
    print(f"\n{'paths':26}{''.join(f'{name:>11}' for name in _PATH_COLUMNS)}")
    for name, row in paths.items():
        print(f"  {name:24}{''.join(f'  {_cell(row[key])}' for key in _PATH_COLUMNS.values())}")


def _cell(value: float | None) -> str:
    return f"{'':9}" if value is None else f"{value:9.{2 if value < 10 else 0}f}"


def bench_costs(names: Sequence[str], quick: bool) -> tuple[Results, Json]:
    """Measure these workloads, and the solvers and the paths if they are named, and print it."""
    print("Thew {thew}, MuJoCo {mujoco}, {hardware}".format(**provenance()))
    print(f"\n{f'ms for a {FRAME_RATE} Hz frame':26}{''.join(f'{name:>9}' for name in _COLUMNS)}")
    rows = {}
    for name in filter(WORKLOADS.__contains__, names):
        row = rows[name] = measure(WORKLOADS[name], _seconds(name, quick))
        cells = "".join(_cell(read(row)) for read in _COLUMNS.values())
        print(f"  {name:24}{cells}".rstrip(), flush=True)
    for name, baseline in PAIRS.items():
        if name in rows and baseline in rows:
            rows[name]["over_baseline"] = time_over_baseline(name, 1.0 if quick else 3.0)

    figures, solvers, paths = list(ratios(rows)), None, None
    if PATHS in names:
        paths = compare_paths(quick)
        _print_paths(paths)
        figures += _path_ratios(paths)
    if SOLVERS in names:
        try:
            require("bench", "Comparing solvers")
        except ImportError as error:
            figures.append(not_run("the whole-body solve over other solvers", str(error)))
        else:
            solvers = compare_solvers(stride=30 if quick else 3)
            figures += _solver_ratios(solvers)
    results = keyed("ratios", {"result": figures})
    if results:
        print_case(results)
    return results, {
        "quick": quick,
        "settings": {"ticks_per_second": TICKS_PER_SECOND, "frames_per_second": FRAME_RATE},
        "solvers": solvers,
        "paths": paths,
        "rows": rows,
    }
