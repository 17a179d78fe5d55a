"""Lays finished trials out as a DataFrame."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from thew._sweep.figures import decode
from thew._sweep.points import Point
from thew._sweep.workers import Outcome


def _column(values: list[Any], index: list[int], gaps: bool) -> "pd.Series[Any]":
    """With `gaps`, None is a missing figure. Otherwise it is a value like any other."""
    kinds = {type(value) for value in values}
    missing = gaps and type(None) in kinds
    if missing:
        kinds.remove(type(None))
    if kinds == {bool} and missing:
        return pd.Series(values, index, dtype="boolean")
    if kinds in ({bool}, {str}, {int}, {float}, {int, float}):
        return pd.Series(values, index)
    cells = np.empty(len(values), dtype=object)
    for i, value in enumerate(values):
        cells[i] = value
    return pd.Series(cells, index, dtype=object)


def _same(one: object, other: object) -> bool:
    try:
        return bool(np.array_equal(one, other))  # type: ignore[arg-type]
    except ValueError:
        return False


def tabulate(points: Sequence[Point], records: Mapping[int, Outcome]) -> pd.DataFrame:
    """A row for each point that has a record, under the point's number."""
    index = sorted(records)
    given = {name: [points[i].parameters[name] for i in index] for name in points[0].parameters}
    given["seed"] = [points[i].seed for i in index]
    columns = {name: _column(values, index, gaps=False) for name, values in given.items()}
    rows = [decode(records[i].text) for i in index]
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [row.get(name) for row in rows]
        if name in given and all(
            name not in row or _same(row[name], own)
            for row, own in zip(rows, given[name], strict=True)
        ):
            continue
        while name in columns or name == "error":
            name = f"result.{name}"
        columns[name] = _column(values, index, gaps=True)
    columns["error"] = pd.Series([records[i].error for i in index], index, dtype=object)
    table = pd.DataFrame(columns)
    return table.reset_index(drop=True) if len(index) == len(points) else table
