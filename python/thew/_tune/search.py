"""CMA-ES over gains, a generation at a time. The same scores always lead to the same candidates."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from thew._base.checks import Array, about, choose, table, vector
from thew._model.parameters import PARAMETERS
from thew._model.presets import Controller

Ranges = dict[str, tuple[float, float]]

_DECLARED = PARAMETERS["controller"]
#: How far ahead of the centre the first candidate is, in the centre's last steps.
_LEAD = 2


def ranges_of(gains: Iterable[str] | Mapping[str, object], start: Controller) -> Ranges:
    if not isinstance(gains, Iterable):
        raise TypeError(f"gains must be names, or a dict of their ranges, not {gains!r}")
    if not isinstance(gains, Mapping):
        names = [gains] if isinstance(gains, str) else gains
        gains = dict.fromkeys(choose(name, _DECLARED, "gain") for name in names)
    ranges = {}
    for name, span in table(gains, _DECLARED, "gain").items():
        declared = _DECLARED[name].lowest, _DECLARED[name].highest
        with about(name):
            low, high = declared if span is None else vector(span, "its range", [2])
            if low >= high:
                raise ValueError(f"its range must go from low to high, not {low:g} to {high:g}")
        for end in (low, high):
            Controller(start, **{name: end})
        if not low <= (value := getattr(start, name)) <= high:
            raise ValueError(f"{name} starts at {value:g}, outside {low:g} to {high:g}")
        ranges[name] = low, high
    if not ranges:
        raise ValueError("there are no gains to tune")
    return ranges


class Search:
    """Each range is mapped to 0 to 1. A gain that cannot be zero is searched by its logarithm."""

    def __init__(
        self, start: Controller, ranges: Ranges, population: int, spread: float, seed: int
    ) -> None:
        import cmaes

        self._start, self._ranges = start, ranges
        first = [_share(getattr(start, name), *span) for name, span in ranges.items()]
        # A full covariance needs eigenvectors, whose signs differ between processors.
        kind = cmaes.SepCMA if len(ranges) > 1 else cmaes.CMA
        bounds = np.tile([0.0, 1.0], (len(ranges), 1))
        self._strategy = kind(
            np.array(first), spread, bounds, seed=seed, population_size=population
        )
        # SepCMA lets this rate pass 1 in a large population, and its variances then go negative.
        self._strategy._cmu = min(self._strategy._cmu, 1 - self._strategy._c1)
        self._asked: list[Array] = []
        self._ahead: list[Array] = []

    def ask(self) -> list[Controller]:
        """One candidate goes on as the centre went, which is quicker down a long slope."""
        drawn = self._strategy.population_size - len(self._ahead)
        self._asked = self._ahead + [self._strategy.ask() for _ in range(drawn)]
        return [self._controller(point) for point in self._asked]

    def tell(self, scores: Sequence[float]) -> Controller:
        """The new centre of the search, since the best candidate is mostly the luckiest."""
        before = self._strategy.mean.copy()
        self._strategy.tell(list(zip(self._asked, scores, strict=True)))
        centre = self._strategy.mean
        self._ahead = [np.clip(centre + self._plausible(_LEAD * (centre - before)), 0, 1)]
        return self._controller(centre)

    def _plausible(self, step: Array) -> Array:
        """No longer than one that could have been drawn, as `tell` assumes (Hansen, 2011)."""
        count, spreads = len(step), self._strategy._sigma * np.sqrt(np.ravel(self._strategy._C))
        longest = math.sqrt(count) + 2 * count / (count + 2)
        return step / max(math.hypot(*(step / spreads)) / longest, 1)

    def _controller(self, point: Array) -> Controller:
        spans = zip(self._ranges.items(), point, strict=True)
        return Controller(self._start, **{name: _gain(at, *span) for (name, span), at in spans})


def _share(gain: float, low: float, high: float) -> float:
    return math.log(gain / low) / math.log(high / low) if low > 0 else (gain - low) / (high - low)


def _gain(share: float, low: float, high: float) -> float:
    """To four digits, or to as many more as a narrow range needs."""
    gain = low * (high / low) ** share if low > 0 else low + share * (high - low)
    digits = 4 + int(math.log10(max(high / (high - low), -low / (high - low), 1)))
    return min(max(float(f"{gain:.{digits}g}"), low), high)
