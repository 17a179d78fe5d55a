"""The proof of how a duel looks. It reads poses alone, and no event or goal of the fighters."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thew._base.checks import Array
from thew._base.geometry import rotate
from thew._proofs.harness.figures import Figure, above, below, between, share
from thew._proofs.harness.samples import FIRST_SEED, resampled, spread
from thew._sim.run import Run
from thew._trials.bouts import NAMES, lists

Mask = NDArray[np.bool_]
Samples = dict[str, list[float]]

_LONGEST = 10.0
_SETTLING = 0.5
#: Between the hips of two who are in measure, m.
_MEASURE = 3.0
#: m/s: of a foot that is not planted; of a point that attacks; of a point that cuts.
_STEPPING, _ATTACKING, _CUTTING = 0.3, 1.5, 12.0
#: Hips under this share of their first height are on their way down.
_SINKING = 0.55
_UP = np.array([0.0, 0.0, 1.0])


def _length(vectors: Array) -> Array:
    lengths: Array = np.linalg.norm(vectors, axis=-1)
    return lengths


def _along(vectors: Array, ways: Array) -> Array:
    products: Array = np.einsum("...i,...i", vectors, ways)
    return products


def _beads(start: Array, end: Array, count: int) -> Array:
    return np.linspace(start, end, count, axis=1)


def _clearance(points: Array, start: Array, end: Array) -> Array:
    """In each frame, from the nearest of some points to the stick between `start` and `end`."""
    stick, offsets = (end - start)[:, None], points - start[:, None]
    shares = (_along(offsets, stick) / _along(stick, stick)).clip(0, 1)
    least: Array = _length(offsets - shares[..., None] * stick).min(axis=1)
    return least


def _spells(mask: Mask, bridged: int) -> list[range]:
    """The frames of each spell of true. A break of up to `bridged` frames does not end one."""
    frames = np.flatnonzero(mask)
    groups = np.split(frames, np.flatnonzero(np.diff(frames) > bridged + 1) + 1)
    return [range(group[0], group[-1] + 1) for group in groups if len(group)]


class _Fencer:
    def __init__(self, run: Run, name: str) -> None:
        self.track, self.dt = run[name], float(run.time[1] - run.time[0])
        self.hips, self.head = self.track.position("pelvis"), self.track.position("head")
        self.feet = [self.track.position(f"foot_{side}") for side in "lr"]
        self.hilt, self.point = run.props[f"{name}/weapon"].origin, run.props[f"{name}/weapon"].tip
        self.stepping = [_length(self.velocity(foot)) > _STEPPING for foot in self.feet]
        self.sinking = self.hips[:, 2] < _SINKING * self.hips[0, 2]

    def frames(self, seconds: float) -> int:
        return round(seconds / self.dt)

    def velocity(self, places: Array) -> Array:
        rates: Array = np.gradient(places, self.dt, axis=0)
        return rates

    @cached_property
    def point_velocity(self) -> Array:
        """Over the interval after each frame."""
        rates: Array = np.diff(self.point, axis=0, append=self.point[-1:]) / self.dt
        return rates

    @cached_property
    def is_out(self) -> Mask:
        hands = [_length(self.track.position(f"hand_{side}") - self.hilt) for side in "lr"]
        out: Mask = (np.min(hands, axis=0) > 0.25) | self.sinking
        return out

    def knee(self, side: str) -> Array:
        thigh, shin = (
            rotate(self.track.orientation(f"{s}_{side}"), _UP) for s in ("thigh", "shin")
        )
        bend: Array = np.degrees(np.arccos(_along(thigh, shin).clip(-1, 1)))
        return bend

    def share_lent_by(self, segment: str, frames: Any) -> float:
        """Of the point's velocity in these frames, had it been fixed to the segment."""
        places, turns = self.track.position(segment), self.track.orientation(segment)
        fixed = rotate(turns[frames], self.point[frames] - places[frames], inverse=True)
        carried = places[frames + 1] + rotate(turns[frames + 1], fixed) - self.point[frames]
        own = self.point_velocity[frames]
        return float(_along(carried / self.dt, own).sum() / _along(own, own).sum())


class _Side:
    """One fencer's part in a duel, for the frames that are `live`."""

    def __init__(self, own: _Fencer, other: _Fencer, live: Mask) -> None:
        self.own, self.other, self.live = own, other, live
        between_hips = (other.hips - own.hips) * (1, 1, 0)
        self.distance = _length(between_hips)
        self.ahead = between_hips / self.distance[:, None]
        self.stride = own.feet[0] - own.feet[1]
        self.depth = _along(self.stride, self.ahead)

    def stance(self) -> Iterator[tuple[str, Any]]:
        own, near = self.own, self.live & (self.distance < _MEASURE)
        planted = near & ~np.any(own.stepping, axis=0)
        yield "spread", _length(self.stride[planted, :2])
        yield "depth", np.abs(self.depth[planted])
        yield "width", _along(self.stride, np.cross(_UP, self.ahead))[planted]
        yield "planted", 100 * planted[near]
        for side, stepping in zip("lr", own.stepping, strict=True):
            yield "knee", own.knee(side)[near & ~stepping]
        yield "hips", own.hips[near, 2]
        yield "distance", self.distance[self.live]
        leads = np.sign(self.depth[self.live & (np.abs(self.depth) > 0.1)])
        yield "changes of lead", np.count_nonzero(np.diff(leads))

    def _footfalls(self) -> list[int]:
        return [
            step.stop
            for foot, stepping in zip(self.own.feet, self.own.stepping, strict=True)
            for step in _spells(stepping & self.live, 3)
            if _length(foot[step[-1]] - foot[step[0]]) > 0.05
        ]

    def attacks(self) -> Iterator[tuple[str, Any]]:
        """In one, the point is thrown at the other, and comes within 0.5 m of their trunk."""
        own, other, footfalls = self.own, self.other, self._footfalls()
        speed, thrown = _length(own.point_velocity), own.point_velocity - own.velocity(own.hips)
        short_by = _clearance(_beads(own.hilt, own.point, 25), other.hips, other.head)
        crossed = _clearance(_beads(own.hilt, own.point, 60), other.hilt, other.point) < 0.035
        going = (_along(thrown, self.ahead) > _ATTACKING) | (_length(thrown) > _CUTTING)
        for spell in _spells(going & self.live & (short_by < 0.9), own.frames(0.35)):
            end = min(spell.stop + own.frames(0.15), len(speed) - 1)
            if len(spell) < 4 or short_by[spell.start : end].min() > 0.5:
                continue
            peak = max(spell, key=speed.__getitem__)
            start, kind = (
                max(peak - own.frames(0.5), 0),
                ("thrust", "cut")[int(speed[peak] > _CUTTING)],
            )
            stroke = np.arange(max(peak - own.frames(0.2), 0), min(peak + 1, len(speed) - 1))
            yield f"{kind}: speed", speed[peak]
            yield f"{kind}: body's share", 100 * own.share_lent_by("spine_upper", stroke)
            yield "cuts", 100 * (kind == "cut")
            yield "steps", sum(start <= frame <= end for frame in footfalls)
            yield "travel", _along(own.hips[end] - own.hips[start], self.ahead[peak])
            yield "lunge", np.abs(self.depth[peak : end + 1]).max()
            yield "met", 100 * crossed[spell.start : end].any()

    def mishaps(self) -> Iterator[tuple[str, Any]]:
        own, other = self.own, self.other
        blade = own.point - own.hilt
        pommel = own.hilt - 0.2 * blade / _length(blade)[:, None]
        brushes = _clearance(own.head[:, None], pommel, own.point) < 0.14
        yield "brushes", len(_spells(brushes & self.live, own.frames(0.3)))
        fell = int(own.sinking.argmax())
        pressed = (_clearance(own.track.positions, other.hilt, other.point) < 0.25) | (
            self.distance < 0.6
        )
        is_down = own.hips[-1, 2] < 0.5 * own.hips[0, 2]
        yield (
            "unforced",
            100 * (is_down and not pressed[max(fell - own.frames(2.5), 0) : fell].any()),
        )


def samples_of(run: Run) -> Samples:
    """The fight lasts until a hilt leaves the hands, or a body is on its way down."""
    first, second = (_Fencer(run, name) for name in run.names[:2])
    fighting = ~np.logical_or.accumulate(first.is_out | second.is_out)
    live = fighting & (run.time > run.time[0] + _SETTLING)
    samples: Samples = defaultdict(list)
    for side in (_Side(first, second, live), _Side(second, first, live)):
        samples["seconds"].append(fighting.sum() * first.dt)
        for name, values in (*side.stance(), *side.attacks(), *side.mishaps()):
            samples[name] += np.ravel(values).tolist()
    return samples


def _duel(seed: int) -> Samples:
    return samples_of(lists(seed).run(_LONGEST, lambda sim: any(sim[n].fallen for n in NAMES)))


@cache
def _duels(quick: bool) -> list[Samples]:
    return spread(_duel, [(FIRST_SEED + i,) for i in range(4 if quick else 100)])


def _pooled(duels: list[Samples], name: str, statistic: Callable[..., Any]) -> float:
    values = [value for duel in duels for value in duel[name]]
    return float(statistic(values)) if values else np.nan


def _median(duels: list[Samples], name: str, label: str, low: float, high: float) -> Figure:
    return between(label, _pooled(duels, name, np.median), low, high)


def _ratio(
    duels: list[Samples], name: str, per: str | None, scale: float = 1.0
) -> tuple[float, tuple[float, float]]:
    """A sum over that of `per`, or over the number of its samples; and its interval."""
    sums = [scale * sum(duel[name]) for duel in duels]
    bases = [sum(duel[per]) if per else len(duel[name]) for duel in duels]
    interval = resampled(lambda a, b: a / np.maximum(b, 1e-9), sums, bases)
    return sum(sums) / sum(bases) if sum(bases) else np.nan, interval


def stance(_: str, quick: bool) -> Iterator[Figure]:
    duels = _duels(quick)
    yield _median(duels, "spread", "planted feet: apart, m", 0.5, 0.8)
    yield _median(duels, "depth", "planted feet: along the line of the fight, m", 0.45, 0.75)
    yield _median(duels, "width", "planted feet: across the line of the fight, m", 0.15, 0.35)
    value, interval = _ratio(duels, "planted", None)
    yield above("time with both feet planted, %", value, 50).within(interval)
    value, interval = _ratio(duels, "changes of lead", "seconds")
    yield below("changes of the leading foot a second", value, 0.4).within(interval)
    yield _median(duels, "knee", "bend of a standing knee, degrees", 30, 55)
    yield _median(duels, "hips", "height of the hips, m", 0.87, 0.94)
    yield _median(duels, "distance", "distance between the fighters' hips, m", 2, 3)


def attacks(_: str, quick: bool) -> Iterator[Figure]:
    duels = _duels(quick)
    value, interval = _ratio(duels, "cuts", None)
    yield between("attacks that are cuts, %", value, 25, 75).within(interval)
    yield _median(duels, "steps", "steps in an attack", 1, 1)
    yield _median(duels, "travel", "travel of the hips in an attack, m", 0.4, 0.8)
    yield _median(duels, "lunge", "feet apart along the line as it lands, m", 0.8, 1.2)
    for kind, speeds in [("thrust", (6, 10)), ("cut", (15, 25))]:
        yield _median(duels, f"{kind}: speed", f"top speed of the point in a {kind}, m/s", *speeds)
        label = f"share of a {kind}'s speed from the legs and trunk, %"
        yield _median(duels, f"{kind}: body's share", label, 30, 50)
    value, interval = _ratio(duels, "met", None)
    yield above("attacks in which the blades touch, %", value, 50).within(interval)


def mishaps(_: str, quick: bool) -> Iterator[Figure]:
    duels = _duels(quick)
    value, interval = _ratio(duels, "brushes", "seconds", 60)
    name = "own weapon within 14 cm of own head's centre, times a minute"
    yield between(name, value, 0, 0).within(interval)
    falls = [any(duel["unforced"]) for duel in duels]
    yield share("duels with a fall when no blade or body is near", falls, under=1)
