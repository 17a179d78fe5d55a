"""`thew tune`."""

import argparse
from pathlib import Path

from thew._base.files import output_path, user_path
from thew._cli.options import add_runner_options, resumable
from thew._tune.scores import SCORES
from thew._tune.tune import tune

_COUNTS = {
    "generations": "30 by default",
    "population": "candidates in each generation",
    "cases": "trials of each candidate",
    "held_out": "cases that judge the result; 32 by default",
    "seed": "for another search",
}


def _ranges(texts: list[str]) -> dict[str, tuple[float, float] | None]:
    ranges: dict[str, tuple[float, float] | None] = {}
    for text in filter(str.strip, ",".join(texts).split(",")):
        name, equals, span = text.partition("=")
        if name in ranges:
            raise ValueError(f"{name} is given twice")
        try:
            low, high = map(float, span.split(":")) if equals else (0, 0)
        except ValueError:
            raise ValueError(f"{text}: expected GAIN or GAIN=LOW:HIGH") from None
        ranges[name] = (low, high) if equals else None
    return ranges


def _tune(arguments: argparse.Namespace) -> int:
    output: Path = arguments.output
    output_path(output)
    store: Path = arguments.store or output.with_suffix(".sweep")
    options = ("start", "score", "build", "spread", "workers", *_COUNTS)
    given = {name: value for name in options if (value := getattr(arguments, name)) is not None}
    with resumable(store):
        tuning = tune(
            _ranges(arguments.gains) or None,
            **given,
            output=output,
            store=store,
            progress=not arguments.quiet,
        )
    print(tuning)
    print(f"Wrote {output}")
    return 0


def add_parser(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "tune", help="search for better gains, and write a controller file"
    )
    add = parser.add_argument
    add("gains", nargs="*", metavar="GAIN[=LOW:HIGH]", help="by default, the score's own")
    add("--start", default="skilled", metavar="PRESET | GAINS.toml")
    add(
        "--score",
        metavar="NAME | FILE.py:FUNCTION",
        help=f"{', '.join(SCORES)}; the first by default",
    )
    add("--build", metavar="PRESET | BUILD.toml", help="the body of every case; random by default")
    for name, text in _COUNTS.items():
        add(f"--{name.replace('_', '-')}", type=int, metavar="N", help=text)
    add(
        "--spread", type=float, metavar="SHARE", help="the first step; 0.1 of each range by default"
    )
    add("-o", "--output", type=user_path, default=Path("tuned.toml"), metavar="GAINS.toml")
    add_runner_options(parser, "GAINS.sweep by default", "no progress")
    parser.set_defaults(command=_tune)
