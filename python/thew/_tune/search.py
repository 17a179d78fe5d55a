"""CMA-ES over gains, a generation at a time. The same scores always lead to the same candidates."""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from thew._base.checks import about, choose, table, vector
from thew._model.parameters import PARAMETERS
from thew._model.presets import Controller

Ranges = dict[str, tuple[float, float]]

_DECLARED = PARAMETERS["controller"]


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
    """A gain that cannot be zero is searched by its logarithm."""

    def __init__(
        self, start: Controller, ranges: Ranges, population: int, spread: float, seed: int
    ) -> None:
        import optuna

        self._start, self._population = start, population
        self._space: dict[str, Any] = {
            name: optuna.distributions.FloatDistribution(low, high, log=low > 0)
            for name, (low, high) in ranges.items()
        }
        first = {name: getattr(start, name) for name in ranges}
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", FutureWarning)
                warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
                # A full covariance needs eigenvectors, whose signs differ between processors.
                sampler = optuna.samplers.CmaEsSampler(
                    x0=first,
                    sigma0=spread,
                    popsize=population,
                    seed=seed,
                    use_separable_cma=len(ranges) > 1,
                )
            self._study = optuna.create_study(sampler=sampler)
        finally:
            optuna.logging.set_verbosity(verbosity)
        # The sampler takes its space from a finished trial, and draws at random until it has one.
        known = optuna.trial.create_trial(params=first, distributions=self._space, value=math.inf)
        self._study.add_trial(known)
        self._asked: list[Any] = []

    def ask(self) -> list[Controller]:
        self._asked = [self._study.ask(self._space) for _ in range(self._population)]
        return [Controller(self._start, **trial.params) for trial in self._asked]

    def tell(self, scores: Sequence[float]) -> Controller:
        """The new centre of the search: the better half, weighted by rank as CMA-ES weights it.

        The best candidate alone is mostly the luckiest.
        """
        for trial, score in zip(self._asked, scores, strict=True):
            self._study.tell(trial, score)
        better = np.argsort(scores, kind="stable")[: self._population // 2]
        weights = np.log((self._population + 1) / 2 / np.arange(1, len(better) + 1))
        centre = {}
        for name, span in self._space.items():
            values = np.array([self._asked[i].params[name] for i in better])
            mean = np.average(np.log(values) if span.log else values, weights=weights)
            rounded = float(f"{np.exp(mean) if span.log else mean:.4g}")
            centre[name] = min(max(rounded, span.low), span.high)
        return Controller(self._start, **centre)
