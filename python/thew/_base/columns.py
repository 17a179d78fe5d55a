"""Where each channel lies in a row of numbers that holds them all."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from thew._base.checks import Array

#: A channel's place in the row, and its shape.
Column: TypeAlias = tuple[slice, list[int]]


def columns_of(channels: Iterable[Sequence[Any]]) -> dict[str, Column]:
    """Each channel is given as its name, its shape and whatever else."""
    columns, end = {}, 0
    for name, shape, *_ in channels:
        columns[name] = slice(end, end := end + math.prod(shape)), shape
    return columns


def row_size(columns: dict[str, Column]) -> int:
    return max(int(part.stop) for part, _ in columns.values())


def cut_out(rows: Array, column: Column) -> Array:
    """One channel of a row, or of rows with any leading axes."""
    part, shape = column
    return rows[..., part].reshape([*rows.shape[:-1], *shape])
