"""`thew sweep`."""

import argparse
import json
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from numbers import Number
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from thew._base.checks import Json, about
from thew._base.files import output_path, replacing, user_path
from thew._base.toml import parse_toml
from thew._base.user_code import load_function
from thew._cli.options import add_runner_options, resumable
from thew._record.run_file import run_path
from thew._sim.run import Run
from thew._sweep.figures import decode, encode
from thew._sweep.origin import run_point
from thew._sweep.sweep import plan, sweep

if TYPE_CHECKING:
    import pandas as pd

#: Apostrophes that are already there count too, so that taking off the first gives the value back.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-+=@\uff0d\uff0b\uff1d\uff20])")


def _split(text: str) -> Iterator[str]:
    """At the commas that are outside brackets and quotes."""
    depth = start = 0
    for found in re.finditer(r""""[^"]*"|'[^']*'|[][{},]""", text):
        depth += (found[0] in "[{") - (found[0] in "]}")
        if found[0] == "," and depth == 0:
            yield text[start : found.start()]
            start = found.end()
    yield text[start:]


def _value(text: str) -> object:
    """A number, a TOML value or a bare word."""
    text = text.strip()
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if text and text[0] not in "[{(\"'":
        return text
    try:
        value = parse_toml(f"value = {text}")["value"]
    except ValueError:
        raise ValueError(f"{text!r} is not a number, a word or a list such as [0,1,0]") from None
    return tuple(value) if isinstance(value, list) else value


def _values(text: str) -> list[object]:
    return [_value(part) for part in _split(text)]


def _grid_values(text: str) -> list[object]:
    if re.fullmatch(r"[-+.\de]+(:[-+.\de]+)+", text):
        raise ValueError("list the values, as in 1,2,3; a range is for --sample")
    return _values(text)


def _space(text: str) -> object:
    return tuple(map(_value, text.split(":"))) if ":" in text and "," not in text else _values(text)


def _settings(texts: list[str], option: str, parse: Callable[[str], object]) -> Json:
    settings: Json = {}
    for text in texts:
        with about(f"{option} {text}"):
            name, equals, values = (part.strip() for part in text.partition("="))
            if not name or not equals:
                raise ValueError("expected NAME=VALUES")
            if name in settings:
                raise ValueError(f"{name} is given twice")
            settings[name] = parse(values)
    return settings


def _cell(value: object) -> object:
    """An array as JSON, because its own text is rounded and leaves out its middle.

    Text that a spreadsheet would take for a formula gets an apostrophe before it.
    """
    if isinstance(value, np.ndarray | tuple):
        return json.dumps(value, default=_listed, ensure_ascii=False)
    if not isinstance(value, Number) and _FORMULA.match(str(value)):
        return f"'{value}"
    return value


def _listed(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray) else str(value)


def _write(table: "pd.DataFrame", output: Path) -> None:
    texts = (name for name in table.columns if table[name].dtype.kind == "O")
    safe = table.assign(**{name: table[name].map(_cell) for name in texts}).rename(columns=_cell)
    with replacing(output) as file:
        safe.to_csv(file, index_label="" if "row" in table else "row", errors="backslashreplace")
    print(f"Wrote {len(table)} {'row' if len(table) == 1 else 'rows'} to {output}")


def _one_row(arguments: argparse.Namespace, definition: Json, measure: Any) -> int:
    trial, points = plan(arguments.trial, **definition)
    if not 0 <= arguments.row < len(points):
        raise ValueError(f"--row must be from 0 to {len(points) - 1}, not {arguments.row}")
    if arguments.save:
        run_path(arguments.save)
    point = points[arguments.row]
    for name, value in {**point.parameters, "seed": point.seed}.items():
        print(f"{name} = {value!r}", flush=True)
    result: Any = None
    failed = False
    try:
        result = run_point(trial, point)
        for name, value in decode(encode(result, measure)).items():
            print(f"  {name}: {value}")
    except Exception as error:
        traceback.print_exc()
        result, failed = getattr(error, "run", result), True
    found = result.values() if isinstance(result, dict) else [result]
    run = next((item for item in found if isinstance(item, Run)), None)
    if run is None and (arguments.save or arguments.view) and not failed:
        raise ValueError("--save and --view need a trial that returns a Run")
    if run is not None and arguments.save:
        run.save(arguments.save)
        print(f"Wrote {arguments.save}")
    if run is not None and arguments.view:
        with run.view() as viewer:
            viewer.wait()
    return int(failed)


def _sweep(arguments: argparse.Namespace) -> int:
    definition = {
        "grid": _settings(arguments.grid, "--grid", _grid_values),
        "sample": _settings(arguments.sample, "--sample", _space),
        **{name: getattr(arguments, name) for name in ("samples", "sample_seed", "seeds")},
    }
    measure = load_function(arguments.measure) if arguments.measure else None
    if arguments.row is not None:
        return _one_row(arguments, definition, measure)
    if arguments.save or arguments.view:
        raise ValueError("--save and --view need --row")
    stem = re.sub(r"\.py:", "-", Path(arguments.trial).name).removesuffix(".toml")
    output: Path = arguments.output or Path(f"{stem}.csv")
    output_path(output)
    if output.suffix.lower() != ".csv":
        raise ValueError(f"{output}: the table is CSV, so its name must end in .csv")
    store: Path = arguments.store or output.with_suffix(".sweep")
    if store.resolve() == output.resolve():
        raise ValueError(f"{output} cannot be both the table and the store")
    with resumable(store):
        table = sweep(
            arguments.trial,
            **definition,
            measure=measure,
            store=store,
            retry_failed=arguments.retry_failed,
            workers=arguments.workers,
            progress=not arguments.quiet,
        )
    if not arguments.quiet:
        print(
            table.to_string(max_rows=20, max_colwidth=40, na_rep="", float_format="{:.4g}".format)
        )
    _write(table, output)
    return int(table["error"].notna().any())


def add_parser(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser("sweep", help="run a scenario or a function over many parameters")
    add = parser.add_argument
    add("trial", metavar="SCENARIO.toml | FILE.py:FUNCTION")
    add("--grid", action="append", default=[], metavar="NAME=V1,V2", help="once for each name")
    add(
        "--sample",
        action="append",
        default=[],
        metavar="NAME=LOW:HIGH",
        help="or LOW:HIGH:log, or choices V1,V2; once for each name",
    )
    add("--samples", type=int, metavar="N", help="how many draws")
    add("--sample-seed", type=int, default=0, metavar="N", help="for other draws")
    add("--seeds", type=int, metavar="N", help="run each point with seeds 0 to N - 1")
    add("--measure", metavar="FILE.py:FUNCTION", help="from a run to its figures")
    add("-o", "--output", type=user_path, metavar="TABLE.csv")
    add_runner_options(parser, "TABLE.sweep by default", "no progress and no table")
    add("--retry-failed", action="store_true", help="run the stored failures again")
    add("--row", type=int, metavar="N", help="run only this row again")
    add("--save", type=user_path, metavar="RUN.thew", help="save that row's run")
    add("--view", action="store_true", help="open that row's run in the viewer")
    parser.set_defaults(command=_sweep)
