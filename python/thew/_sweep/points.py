"""The parameters and seed of every trial in a sweep."""

import hashlib
import itertools
import math
from collections.abc import Iterable, Mapping, Set, Sized
from typing import Any, NamedTuple

import numpy as np

from thew._base.checks import Json, about, choose, number, whole

_MOST_TRIALS = 10_000_000
_LARGEST = 2**63 - 1
_FORMS = "(low, high), (low, high, 'log') or a list of choices"


class Point(NamedTuple):
    parameters: Json
    seed: int


def plain(value: object) -> Any:
    """A NumPy scalar as Python's own."""
    is_scalar = isinstance(value, np.generic | np.ndarray) and value.ndim == 0
    return value.item() if is_scalar else value  # type: ignore[attr-defined]


def _named(space: object, field: str) -> Json:
    if space is None:
        return {}
    if not isinstance(space, Mapping) or not all(isinstance(name, str) for name in space):
        raise TypeError(f"{field} must be a dict with a key for each parameter, not {space!r}")
    if "seed" in space:
        raise ValueError(f"{field} cannot hold 'seed'; give a count or a list as seeds")
    if "error" in space:
        raise ValueError(f"{field} cannot hold 'error', which is a column of every table")
    return dict(space)


def _listed(values: object) -> list[Any]:
    if isinstance(values, Set):
        raise TypeError("a set has no order; give a list")
    if isinstance(values, str | bytes | Mapping) or not isinstance(plain(values), Iterable):
        raise TypeError(f"expected a list of values, such as [{values!r}]")
    if isinstance(values, Sized):
        _check_size(len(values))
    listed = [plain(value) for value in itertools.islice(plain(values), _MOST_TRIALS + 1)]
    if not listed:
        raise ValueError("there are no values")
    return listed


def _draws(name: str, space: object, count: int, seed: int) -> list[Any]:
    """A draw depends only on its name, number and seed, so a larger sample holds a smaller one."""
    hashes = (hashlib.sha256(ascii((seed, name, i)).encode()).digest() for i in range(count))
    shares = ((int.from_bytes(bits[:8]) >> 11) / 2**53 for bits in hashes)
    if not isinstance(space, tuple):
        choices = _listed(space)
        return [choices[int(share * len(choices))] for share in shares]
    if len(space) not in (2, 3) or isinstance(space[0], str):
        raise ValueError(f"expected {_FORMS}, not {space!r}")
    low, high = number(space[0], "low"), number(space[1], "high")
    if low >= high:
        raise ValueError(f"low must be below high, not {low:g} and {high:g}")
    if len(space) == 2:
        return [low + share * (high - low) for share in shares]
    if not isinstance(space[2], str):
        raise ValueError(f"expected {_FORMS}, not {space!r}")
    choose(space[2], ["log"], "scale")
    if low <= 0:
        raise ValueError(f"a log range must be above 0, not from {low:g}")
    return [low * (high / low) ** share for share in shares]


def seeds_of(seeds: object) -> list[int]:
    if isinstance(plain(seeds), Iterable) and not isinstance(seeds, str):
        with about("seeds"):
            return [whole(seed, "a seed", 0, _LARGEST) for seed in _listed(seeds)]
    count = whole(seeds, "seeds", 1, _LARGEST)
    _check_size(count)
    return list(range(count))


def _check_size(count: int) -> None:
    if count > _MOST_TRIALS:
        raise ValueError(f"that is {count:,} trials; a sweep holds at most {_MOST_TRIALS:,}")


def combinations(grid: object, sample: object, samples: object, sample_seed: object) -> list[Json]:
    """Every point of the grid with every draw of the sample. The last name changes fastest."""
    axes, spaces = _named(grid, "grid"), _named(sample, "sample")
    for name in axes.keys() & spaces.keys():
        raise ValueError(f"{name} is in both the grid and the sample")
    if bool(spaces) != (samples is not None):
        raise ValueError("sample and samples go together: what to draw, and how many times")
    count = whole(samples, "samples", 1, _LARGEST) if spaces else 1
    seed = whole(sample_seed, "sample_seed", 0, _LARGEST)
    _check_size(count * math.prod(len(v) for v in axes.values() if isinstance(plain(v), Sized)))
    for name in axes:
        with about(f"grid: {name}"):
            axes[name] = _listed(axes[name])
    _check_size(math.prod(map(len, axes.values())) * count)
    for name in spaces:
        with about(f"sample: {name}"):
            spaces[name] = _draws(name, spaces[name], count, seed)
    return [
        {**dict(zip(axes, values, strict=True)), **{name: spaces[name][i] for name in spaces}}
        for values in itertools.product(*axes.values())
        for i in range(count)
    ]


def points_of(settings: list[Json], seeds: list[int]) -> list[Point]:
    _check_size(len(settings) * len(seeds))
    return [Point(parameters, seed) for parameters in settings for seed in seeds]
