"""Turns what users pass or type into plain values, or into an error that names the field."""

import math
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from thew._base.native import core

Array: TypeAlias = NDArray[np.float64]
Json: TypeAlias = dict[str, Any]
Numbers: TypeAlias = Sequence[float] | NDArray[Any]


class UnknownNameError(KeyError, ValueError):
    """A name that is not one of the valid ones. It is both a failed look-up and a bad value."""

    def __str__(self) -> str:
        return str(self.args[0])


class about:
    """Put `subject` before the message of any bad input found inside."""

    def __init__(self, subject: object) -> None:
        self._subject = subject

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, ValueError | TypeError):
            error.args = (f"{self._subject}: " + str(error).removeprefix(f"{self._subject}: "),)


def fold(name: str) -> str:
    """The form in which names are compared: letter case and outer spaces do not count."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def is_among(name: object, names: Iterable[str]) -> bool:
    return isinstance(name, str) and fold(name) in map(fold, names)


def choose(name: object, valid: Iterable[str], what: str) -> str:
    """The one of `valid` that `name` means, or an error that offers the nearest."""
    names = list(valid)
    return name if type(name) is str and name in names else names[core.choose(name, names, what)]


def table(value: object, valid: Iterable[str], what: str) -> Json:
    """A mapping whose keys are all among `valid`, spelt as they are there."""
    if not isinstance(value, Mapping):
        raise TypeError(f"expected a table with a value for each {what}, not {value!r}")
    names = dict.fromkeys(valid)
    result: Json = {}
    for key, item in value.items():
        name = key if key in names else choose(key, names, what)
        if name in result:
            raise ValueError(f"{what} {name!r} is given twice")
        result[name] = item
    return result


def number(value: object, field: str) -> float:
    """A finite float."""
    # The usual cases come first: a hook's every call comes through here.
    if (isinstance(value, float) or type(value) is int) and -1e300 < value < 1e300:
        return float(value)
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{field} must be a number, not {reprlib.repr(value)}")
    try:
        result = float(value)
    except OverflowError:
        result = math.inf
    if not math.isfinite(result):
        raise ValueError(f"{field} must be finite, not {result}")
    return result


def flag(value: object, field: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{field} must be true or false, not {value!r}")
    return bool(value)


def whole(value: object, field: str, lowest: int, highest: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{field} must be a whole number, not {value!r}")
    if not lowest <= int(value) <= highest:
        raise ValueError(f"{field} must be from {lowest} to {highest}, not {value}")
    return int(value)


def is_listed(value: object) -> bool:
    """Whether it is a list, a tuple or any kind of array, such as a pandas Series."""
    if hasattr(value, "__array__"):
        return np.ndim(value) > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def vector(value: Any, field: str, sizes: Sequence[int] = (3,)) -> tuple[float, ...]:
    """A tuple of finite floats, of one of these sizes."""
    listed = type(value) in (tuple, list) or is_listed(value)
    if listed and len(value) in sizes:
        if hasattr(value, "__array__") and (value := np.asarray(value)).ndim == 1:
            if value.dtype.kind in "fb" and np.isfinite(value).all():
                return tuple(value.astype(float, copy=False).tolist())
            value = value.tolist()
        return tuple([number(item, field) for item in value])
    wanted = f"{field} must be {' or '.join(map(str, sizes))} numbers"
    if listed:
        raise ValueError(f"{wanted}, not {len(value)}")
    raise TypeError(f"{wanted}, not {value!r}")


def vector_3d(value: object, field: str) -> tuple[float, ...]:
    """x, y and z, where z may be left out for zero."""
    return (*vector(value, field, (2, 3)), 0.0)[:3]


def positive(value: object, field: str) -> float:
    if (size := number(value, field)) <= 0:
        raise ValueError(f"{field} must be above zero, not {size:g}")
    return size


def within(value: object, field: str, lowest: float, highest: float, unit: str = "") -> float:
    if not lowest <= (checked := number(value, field)) <= highest:
        span = f"from {lowest:g} to {highest:g} {unit}".rstrip()
        raise ValueError(f"{field} must be {span}, not {checked:g}")
    return checked


def radians(value: object, field: str, most: float = math.tau + 1e-3) -> float:
    """An angle. One that is larger is surely in degrees."""
    if abs(angle := number(value, field)) > most:
        raise ValueError(f"{field} is in radians and cannot be {angle:g}")
    return angle


def check_version(what: str, found: object, known: int) -> None:
    if found != known:
        newer = isinstance(found, int) and found > known
        raise ValueError(
            f"{what} version {found!r} {'needs a newer Thew' if newer else 'is unknown'}; "
            f"this one reads version {known}"
        )
