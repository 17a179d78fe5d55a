"""Many trials over all the cores, and how far their shares can be trusted."""

import math
import multiprocessing
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

import numpy as np

from thew._sim.character import Character

Result = TypeVar("Result")

#: Where the proofs' seeds start. No tuning has used any from here on.
FIRST_SEED = 10**9

_Z = 1.96
_RESAMPLES = 4000


def spread(trial: Callable[..., Result], arguments: Iterable[Sequence[Any]]) -> list[Result]:
    pool = ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn"))
    try:
        return list(pool.map(trial, *zip(*arguments, strict=True)))
    finally:
        pool.shutdown(cancel_futures=True)


def nudge(character: Character, seed: int) -> None:
    """A push of a millinewton, which only a chaotic act can feel."""
    character.push("pelvis", np.random.default_rng(seed).normal(0, 1e-3, 3))


def percent(truths: Sequence[object]) -> float:
    return 100 * sum(map(bool, truths)) / len(truths) if truths else math.nan


def wilson(truths: Sequence[object]) -> tuple[float, float]:
    """Wilson's interval of a share, in percent."""
    count, share = len(truths), percent(truths) / 100
    middle = share + _Z**2 / (2 * count)
    half = _Z * math.sqrt(share * (1 - share) / count + (_Z / (2 * count)) ** 2)
    scale = 100 / (1 + _Z**2 / count)
    return max(round(scale * (middle - half), 9), 0), min(round(scale * (middle + half), 9), 100)


def poisson(events: int) -> tuple[float, float]:
    """The interval of a count of rare events, by Byar's approximation."""

    def end(count: int, sign: int) -> float:
        return count * (1 - 1 / (9 * count) + sign * _Z / (3 * math.sqrt(count))) ** 3

    return end(events, -1) if events else 0.0, end(events + 1, 1)


def resampled(statistic: Callable[..., Any], *columns: Sequence[float]) -> tuple[float, float]:
    """The bootstrap interval of a function of the means of paired columns."""
    picks = np.random.default_rng(0).integers(len(columns[0]), size=(_RESAMPLES, len(columns[0])))
    values = statistic(*(np.asarray(column, float)[picks].mean(axis=1) for column in columns))
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
