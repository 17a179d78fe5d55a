"""A measured figure and its target."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from thew._proofs.harness.samples import percent, wilson

#: The share by which a ratio of times wanders between runs on a shared machine.
_TIMING_NOISE = 0.3
#: Likewise a time that has no baseline.
MACHINE_NOISE = 0.5
#: From half of a 95% interval to three standard errors.
_THREE_SIGMA = 1.5


@dataclass(frozen=True)
class Target:
    low: float = -math.inf
    high: float = math.inf
    #: Whether a value at the limit misses.
    strict: bool = False
    #: Whether a value that is further inside the limit is better. If not, all that meet it tie.
    graded: bool = False

    def excess(self, value: float) -> float:
        """How far a value is beyond the nearer limit: negative inside, and infinite for NaN."""
        gaps = [self.low - value] * math.isfinite(self.low)
        gaps += [value - self.high] * math.isfinite(self.high)
        return math.inf if math.isnan(value) else max(gaps)

    def shortfall(self, value: float) -> float:
        """Lower is better."""
        return self.excess(value) if self.graded else max(self.excess(value), 0)

    def is_met(self, value: float) -> bool:
        return self.low < value < self.high if self.strict else self.low <= value <= self.high

    def __str__(self) -> str:
        if self.low == self.high:
            return f"{self.low:g}"
        if math.isinf(self.low):
            return f"{'<' if self.strict else '≤'} {self.high:g}"
        if math.isinf(self.high):
            return f"{'>' if self.strict else '≥'} {self.low:g}"
        return f"{self.low:.3g} to {self.high:.3g}"


@dataclass(frozen=True)
class Figure:
    #: It stands alone, and is the only one of that name in its case.
    name: str
    #: None if it cannot be measured here, and `note` then says why.
    value: float | None
    target: Target
    #: What lies behind the value, or what people do.
    note: str = ""
    #: How far the value may move by chance, where its method says so.
    noise: float = 0.0
    #: Whether it is read from a clock or from the system's count of memory.
    is_timed: bool = False
    #: The worst that it could be, if it has a range.
    worst: float | None = None

    @property
    def is_met(self) -> bool:
        return self.value is not None and self.target.is_met(self.value)

    @property
    def shortfall(self) -> float:
        return math.inf if self.value is None else self.target.shortfall(self.value)

    @property
    def wanted(self) -> str:
        return "yes" if isinstance(self.value, bool) else str(self.target)

    def noting(self, note: str) -> "Figure":
        return replace(self, note="; ".join(filter(None, [self.note, note])))

    def beside(self, people: str) -> "Figure":
        return self.noting(f"people: {people}")

    def within(self, interval: tuple[float, float]) -> "Figure":
        """Of a figure from a random sample, with its 95% interval."""
        assert self.value is not None
        worse = max(interval, key=self.target.excess)
        noisy = replace(self, noise=_THREE_SIGMA * abs(worse - self.value))
        return noisy.noting("95% interval: {:.3g} to {:.3g}".format(*interval))

    def timed(self, noise: float | None = None) -> "Figure":
        assert self.value is not None
        wander = _TIMING_NOISE * abs(self.value) if noise is None else noise
        return replace(self, noise=max(self.noise, wander), is_timed=True)

    def shown(self) -> str:
        if self.value is None:
            return "not run"
        if isinstance(self.value, bool):
            return "yes" if self.value else "no"
        return f"{self.value:.0f}" if 1e3 <= abs(self.value) < 1e6 else f"{self.value:.3g}"


def below(name: str, value: float, limit: float) -> Figure:
    return Figure(name, float(value), Target(high=limit, strict=True, graded=True))


def at_most(name: str, value: float, limit: float) -> Figure:
    return Figure(name, float(value), Target(high=limit, graded=True))


def above(name: str, value: float, limit: float) -> Figure:
    return Figure(name, float(value), Target(low=limit, strict=True, graded=True))


def at_least(name: str, value: float, limit: float) -> Figure:
    return Figure(name, float(value), Target(low=limit, graded=True))


def between(name: str, value: float, low: float, high: float) -> Figure:
    return Figure(name, float(value), Target(low, high))


def equal(name: str, value: float, wanted: float) -> Figure:
    return between(name, value, wanted, wanted)


def holds(name: str, truth: object) -> Figure:
    return Figure(name, bool(truth), Target(1, 1), worst=0)


def enough(figure: Figure) -> Figure:
    """For one that need only meet its target, such as the injury that shows a fall to be hard."""
    return replace(figure, target=replace(figure.target, graded=False))


def count(name: str, truths: Sequence[object], wanted: int) -> Figure:
    """How many trials came out so. Chance has no say if all came out alike."""
    some, trials = sum(map(bool, truths)), len(truths)
    noise = 2 * math.sqrt(some * (trials - some) / trials)
    worst = 0 if 2 * wanted > trials else trials
    return replace(equal(f"{name}, of {trials}", some, wanted), noise=noise, worst=worst)


def share(
    name: str, truths: Sequence[object], least: float = -math.inf, under: float = math.inf
) -> Figure:
    """The percentage of random trials that came out so."""
    target = Target(least, under, strict=math.isfinite(under), graded=True)
    worst = 100 if math.isfinite(under) else 0
    figure = Figure(f"{name}, % of {len(truths)}", percent(truths), target, worst=worst)
    return figure.within(wilson(truths))


def not_run(name: str, reason: str) -> Figure:
    return Figure(name, None, Target(), reason)
