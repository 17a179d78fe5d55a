"""`thew bench`."""

import argparse
from pathlib import Path

from thew._base.checks import choose
from thew._base.files import output_path, user_path
from thew._cli.options import add_runner_options, resumable
from thew._tune.push_bench import BUILDS, FATIGUES, PHASES, bench_push

_QUICK = {"builds": BUILDS[:1], "phases": (), "fatigues": (), "directions": 8}
_PICTURES = [".png", ".svg", ".pdf"]


def _costs(arguments: argparse.Namespace) -> int:
    from thew._bench.cost_chart import draw_costs
    from thew._bench.costs import PATHS, SOLVERS, bench_costs
    from thew._bench.workloads import QUICK, WORKLOADS
    from thew._proofs.harness.results import save_results

    usual = [*(QUICK if arguments.sample else WORKLOADS), PATHS, SOLVERS]
    only = [
        choose(name, [*WORKLOADS, PATHS, SOLVERS], "workload") for name in arguments.only or usual
    ]
    if arguments.chart:
        choose(arguments.chart.suffix, _PICTURES, "kind of picture")
        if set(only) <= {PATHS, SOLVERS}:
            raise ValueError("--plot needs a workload to draw")
        output_path(arguments.chart)
    if arguments.results:
        output_path(arguments.results, ".json", ".txt")
    ratios, measurements = bench_costs(list(dict.fromkeys(only)), arguments.sample)
    if arguments.results:
        save_results(ratios, arguments.results, **measurements)
    if arguments.chart:
        draw_costs(measurements["rows"], arguments.chart)
    return 0


def _push(arguments: argparse.Namespace) -> int:
    if arguments.sample or arguments.only or arguments.results or arguments.chart:
        raise ValueError("the options of the push benchmark go after the word push")
    picture: Path = arguments.output
    choose(picture.suffix, _PICTURES, "kind of picture")
    figures = picture.with_suffix(".json")
    output_path(picture)
    output_path(figures)
    given = {name: value for name in _QUICK if (value := getattr(arguments, name)) is not None}
    with resumable(arguments.store):
        chart = bench_push(
            arguments.controllers or "skilled",
            **{**(_QUICK if arguments.quick else {}), **given},
            baseline=not arguments.no_baseline,
            store=arguments.store,
            workers=arguments.workers,
            progress=not arguments.quiet,
        )
    print(chart)
    chart.save(figures)
    chart.plot(picture)
    print(f"Wrote {picture} and {figures}")
    return 0


def add_parser(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    bench = commands.add_parser("bench", help="measure what scenes cost, or resistance to pushes")
    add = bench.add_argument
    add("--quick", dest="sample", action="store_true", help="only a sample, in under a minute")
    add(
        "--only",
        nargs="+",
        metavar="WORKLOAD",
        help='such as walker, "pile of 8", paths or solvers',
    )
    add("-o", "--output", dest="results", type=user_path, metavar="RESULTS.json")
    add("--plot", dest="chart", type=user_path, metavar="PLOT.png")
    bench.set_defaults(command=_costs)

    kinds = bench.add_subparsers(metavar="BENCHMARK")
    parser = kinds.add_parser("push", help="plot the largest push survived, by direction")
    add = parser.add_argument
    add("controllers", nargs="*", metavar="PRESET | GAINS.toml | FILE.py[:FUNCTION]")
    add("--builds", nargs="+", metavar="BUILD", help=f"by default {', '.join(BUILDS)}")
    add(
        "--phases", type=float, nargs="*", metavar="SHARE", help=f"of a stride; by default {PHASES}"
    )
    add("--fatigues", type=float, nargs="*", metavar="SHARE", help=f"by default {FATIGUES}")
    add("--directions", type=int, metavar="N", help="16 by default")
    add("--quick", action="store_true", help="only the human, standing, from 8 directions")
    add("--no-baseline", action="store_true", help="leave out the pose-holding PD controller")
    add("-o", "--output", type=user_path, default=Path("push.png"), metavar="PLOT.png")
    add_runner_options(parser, "keep each direction, to resume", "no progress")
    parser.set_defaults(command=_push)
