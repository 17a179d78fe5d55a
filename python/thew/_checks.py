"""Turns what users pass or type into plain values, or into an error that names the field."""

import difflib
import math
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Json: TypeAlias = dict[str, Any]
Numbers: TypeAlias = Sequence[float] | NDArray[Any]

_MOST_NAMES_LISTED = 24


class UnknownNameError(KeyError, ValueError):
    """A name that is not one of the valid ones. It is both a failed look-up and a bad value."""

    def __str__(self) -> str:
        return str(self.args[0])


@contextmanager
def about(subject: object) -> Iterator[None]:
    """Put `subject` before the message of any bad input found inside."""
    try:
        yield
    except (ValueError, TypeError) as error:
        error.args = (f"{subject}: " + str(error).removeprefix(f"{subject}: "),)
        raise


def fold(name: str) -> str:
    """The form in which names are compared: letter case and outer spaces do not count."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def is_among(name: object, names: Iterable[str]) -> bool:
    return isinstance(name, str) and fold(name) in map(fold, names)


def choose(name: object, valid: Iterable[str], what: str) -> str:
    """The one of `valid` that `name` means, or an error that offers the nearest."""
    if not isinstance(name, str):
        raise TypeError(f"{what} must be a name, not {name!r}")
    names = list(valid)
    if name in names:
        return name
    folded = {fold(candidate): candidate for candidate in names}
    wanted = fold(name)
    if wanted in folded:
        return folded[wanted]

    # The words may be in another order, as in "left_knee", or only some of them may be there.
    words = [word for word in wanted.replace(" ", "_").split("_") if len(word) > 2]
    nearest = difflib.get_close_matches(wanted, folded, n=3, cutoff=0.6)
    nearest += [c for c in folded if c not in nearest and any(word in c for word in words)]
    message = f"unknown {what} {name!r}"
    if nearest:
        message += f"; did you mean {' or '.join(repr(folded[c]) for c in nearest[:4])}?"
    elif not names:
        message += "; there are none"
    else:
        more = ", ..." if len(names) > _MOST_NAMES_LISTED else ""
        message += f"; choose from {', '.join(names[:_MOST_NAMES_LISTED])}{more}"
    raise UnknownNameError(message)


def table(value: object, valid: Iterable[str], what: str) -> Json:
    """A mapping whose keys are all among `valid`, spelt as they are there."""
    if not isinstance(value, Mapping):
        raise TypeError(f"expected a table with a value for each {what}, not {value!r}")
    names = list(valid)
    result: Json = {}
    for key, item in value.items():
        name = choose(key, names, what)
        if name in result:
            raise ValueError(f"{what} {name!r} is given twice")
        result[name] = item
    return result


def number(value: object, field: str) -> float:
    """A finite float."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{field} must be a number, not {value!r}")
    try:
        result = float(value)
    except OverflowError:
        result = math.inf
    if not math.isfinite(result):
        raise ValueError(f"{field} must be finite, not {result}")
    return result


def vector(value: object, field: str, sizes: Sequence[int] = (3,)) -> tuple[float, ...]:
    """A tuple of finite floats, of one of these sizes."""
    wanted = f"{field} must be {' or '.join(map(str, sizes))} numbers"
    if isinstance(value, np.ndarray):
        value = (value.astype(float) if value.dtype == bool else value).tolist()
    if isinstance(value, str | bytes) or not isinstance(value, Sequence):
        raise TypeError(f"{wanted}, not {value!r}")
    if len(value) not in sizes:
        raise ValueError(f"{wanted}, not {len(value)}")
    return tuple(number(item, field) for item in value)
