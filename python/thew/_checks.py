"""Turns what users pass or type into plain values, or into an error that names the field."""

import dataclasses
import difflib
import math
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
Json: TypeAlias = dict[str, Any]
Numbers: TypeAlias = Sequence[float] | NDArray[Any]
Rows: TypeAlias = tuple[tuple[Any, ...], ...]

_MOST_NAMES_LISTED = 24
_LONGEST_NAME = 64
_MOST_IN_ROWS = 2**20
#: Everyday words for what has another name here.
_MEANT = {"chest": "spine_upper", "torso": "spine_upper", "trunk": "spine_upper", "hips": "pelvis"}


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
    nearest = [_MEANT[wanted]] if _MEANT.get(wanted) in folded else []
    nearest = nearest or difflib.get_close_matches(wanted, folded, n=3, cutoff=0.6)
    nearest += [c for c in folded if c not in nearest and any(word in c for word in words)]
    message = f"unknown {what} {name!r}"
    if nearest:
        message += f"; did you mean {' or '.join(repr(folded[c]) for c in nearest[:4])}?"
    elif not names:
        message += "; there are none"
    else:
        more = ", ..." if len(names) > _MOST_NAMES_LISTED else ""
        message += f"; choose from {', '.join(map(_quoted, names[:_MOST_NAMES_LISTED]))}{more}"
    raise UnknownNameError(message)


def _quoted(name: str) -> str:
    return repr(name) if "," in name else name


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


def arguments_of(kind: Any, given: Json, other_keys: Sequence[str] = ()) -> Json:
    """The keywords for a dataclass. `other_keys` are offered too for a misspelt one."""
    declared = dataclasses.fields(kind)
    names = [*(field.name for field in declared), *other_keys]
    arguments = table(given, names, f"{kind.__name__} field")
    for field in declared:
        if field.default is dataclasses.MISSING and field.name not in arguments:
            raise ValueError(f"{kind.__name__} needs a {field.name}")
    return arguments


def _check_row_sizes(value: Any, field: str, wanted: str) -> None:
    """Before any copy: a broadcast array, or a list of one row again and again, costs nothing."""
    if hasattr(value, "shape"):
        count = math.prod(value.shape)
    elif is_listed(value) and len(value) and is_listed(value[0]) and len(value[0]):
        if is_listed(next(iter(value[0]))):
            raise ValueError(wanted)
        count = len(value) * len(value[0])
    else:
        count = len(value) if is_listed(value) else 0
    if count > _MOST_IN_ROWS:
        raise ValueError(f"{field} can hold at most {_MOST_IN_ROWS} numbers, not {count}")


def rows(value: ArrayLike, field: str, columns: int | None, kinds: str = "fiu") -> Rows:
    """A table of finite numbers, which cannot be changed afterwards."""
    what = "whole numbers" if "f" not in kinds else "numbers"
    wanted = f"{field} must be rows of {columns or 'equally many'} {what}"
    _check_row_sizes(value, field, wanted)
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(wanted) from None
    if array.dtype.kind not in kinds or array.ndim != 2 or columns not in (None, array.shape[1]):
        raise ValueError(wanted)
    if not np.isfinite(array).all():
        raise ValueError(f"{field} must be finite")
    return tuple(map(tuple, (array.astype(float) if "f" in kinds else array).tolist()))


def checked_name(name: object, what: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a {what}'s name must be text, not {name!r}")
    name = unicodedata.normalize("NFC", name).strip()
    if not 0 < len(name) <= _LONGEST_NAME or not name.strip("."):
        raise ValueError(f"a {what}'s name needs 1 to {_LONGEST_NAME} letters, not {name!r}")
    if "/" in name or "\\" in name:
        raise ValueError(f"a {what}'s name cannot hold slashes: {name!r}")
    return checked_text(name, f"a {what}'s name")


def unreserved_name(name: object, what: str) -> str:
    """For something in a scene, whose name events and queries give beside those of the ground."""
    if fold(checked := checked_name(name, what)) in ("world", "terrain"):
        raise ValueError(f"a {what} cannot be named {checked!r}")
    return checked


def checked_text(text: str, field: str) -> str:
    """It must be able to stand in any of the files."""
    if any(c in "\ufffe\uffff" or unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise ValueError(f"{field} cannot hold control codes or broken Unicode: {text!r}")
    return text


def check_version(what: str, found: object, known: int) -> None:
    if found != known:
        newer = isinstance(found, int) and found > known
        raise ValueError(
            f"{what} version {found!r} {'needs a newer Thew' if newer else 'is unknown'}; "
            f"this one reads version {known}"
        )
