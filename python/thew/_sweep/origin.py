"""What a table remembers of its sweep, so that a row can be run again."""

import warnings
from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from thew._base.checks import UnknownNameError
from thew._sweep.definition import definition_of
from thew._sweep.packing import Packed, pack, pack_to_send, unpacked
from thew._sweep.points import Point, plain
from thew._sweep.trials import Trial

if TYPE_CHECKING:
    import pandas as pd

_KEY = "thew.sweep"


class _Recipe(NamedTuple):
    trial: Trial
    #: For each parameter, the whole numbers among its values. A column may hold them as floats.
    wholes: dict[str, set[int]]


class _Origin(str):
    """To pandas, which copies, compares and writes a table's `attrs`, it is the trial's digest."""

    recipe: _Recipe | None = None
    #: The recipe, in a table that came from a pickle. It is unpacked only to run a row.
    packed: bytes | None = None

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        packed = self.packed
        if self.recipe is not None:
            with suppress(Exception):  # The figures matter more.
                packed = pack_to_send(self.recipe)
        return _Origin, (str(self),), {"packed": packed}


def origin_of(trial: Trial, points: Sequence[Point]) -> dict[Hashable, Any]:
    """The `attrs` of a table of these points."""
    wholes = {
        name: {value for point in points if type(value := point.parameters[name]) is int}
        for name in points[0].parameters
    }
    origin = _Origin(definition_of(trial.definition, sorted(wholes)))
    origin.recipe = _Recipe(trial, wholes)
    return {_KEY: origin}


def run_point(trial: Trial, point: Point) -> Any:
    """On a fresh copy, as a sweep does."""
    job = Point(trial.resolve(point.parameters), point.seed)
    with unpacked(pack(trial), pack(job)) as (copy, given):
        return copy(given)


def rerun(table: "pd.DataFrame", index: Hashable) -> Any:
    """Run one row of a sweep's table again, in this process, and return what its trial returns.

    `index` is the row's label, as in `table.loc[index]`. A failed trial raises its exception.
    """
    if not hasattr(table, "columns"):
        raise TypeError(f"table must be a DataFrame from thew.sweep, not a {type(table).__name__}")
    origin: Any = table.attrs.get(_KEY)
    if not isinstance(origin, _Origin) or not (origin.recipe or origin.packed):
        raise ValueError(
            "this table does not know its trial: it was read from a file, or joins different "
            "sweeps; call thew.sweep again, with its store, for one that does"
        )
    if origin.recipe:
        return _rerun(table, index, *origin.recipe, origin)
    with unpacked(Packed(origin.packed or b"")) as [(trial, wholes)]:
        return _rerun(table, index, trial, wholes, None)


def _rerun(
    table: "pd.DataFrame",
    index: Hashable,
    trial: Trial,
    wholes: dict[str, set[int]],
    was: str | None,
) -> Any:
    for name in [*wholes, "seed"]:
        if name not in table.columns:
            raise ValueError(f"the table needs its column {name!r} to run a row again")
    rows = [row for row, label in enumerate(table.index) if _is_label(label, index)]
    if not rows:
        raise UnknownNameError(f"the table has no row with the label {index!r}")
    if len(rows) > 1:
        raise ValueError(f"{len(rows)} rows have the label {index!r}; use table.reset_index()")

    parameters = {}
    for name, known in wholes.items():
        value = plain(table[name].iloc[rows[0]])
        parameters[name] = int(value) if type(value) is float and value in known else value
    if was and definition_of(trial.definition, sorted(wholes)) != was:
        warnings.warn("the trial has changed since this table was made", stacklevel=3)
    return run_point(trial, Point(parameters, int(table["seed"].iloc[rows[0]])))


def _is_label(label: object, index: object) -> bool:
    if not isinstance(index, Hashable):
        raise TypeError(f"index must be a row's label, not a {type(index).__name__}")
    return bool(label == index)
