"""The best that each figure has been, what it is held to, and whether it is worse now."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from thew._base.files import write_text
from thew._proofs.harness.figures import Figure

FOLDER = Path(__file__).parents[1] / "records"

# A tolerance is at least the greater of these shares of the best and of the target's limit, but
# this alone never lets a figure cross its target.
_SHARE_OF_BEST = 0.05
_SHARE_OF_LIMIT = 0.02
#: A tolerance over the range of a figure in runs that differ only by a nudge.
_OVER_RANGE = 1.5
#: However noisy a figure is, its tolerance goes only so far towards the worst that it can be.
_MOST_OF_RANGE = 0.95
#: A record is written to this many digits, which must not count as a change.
_DIGITS = 6
#: This proof may lose none of its margins, so that a detuned gain fails it.
_STRICT = "balance"
#: What measures a law of the product. No trade may miss such a target.
_LAWS = ("audit", "determinism", "tunnelling", "soak")


class Key(NamedTuple):
    case: str
    figure: str
    subject: str

    def __str__(self) -> str:
        return f"{self.case}, {self.subject}: {self.figure}"


class Record(NamedTuple):
    target: str
    best: float
    tolerance: float
    #: A worse value that was taken in a trade, and why.
    accepted: float | None = None
    reason: str = ""

    @property
    def held_to(self) -> float:
        return self.best if self.accepted is None else self.accepted


Results = dict[Key, Figure]
Records = dict[Key, Record]


def _path(proof: str, quick: bool) -> Path:
    return FOLDER / ("quick" if quick else "whole") / f"{proof}.csv"


def load_records(proof: str, quick: bool) -> Records:
    if not _path(proof, quick).exists():
        return {}
    _heading, *rows = csv.reader(io.StringIO(_path(proof, quick).read_text("utf-8")))
    return {
        Key(*key): Record(target, float(best), float(room), float(taken) if taken else None, reason)
        for *key, target, best, room, taken, reason in rows
    }


def save_records(proof: str, quick: bool, records: Records) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*Key._fields, *Record._fields])
    for key, (target, best, tolerance, accepted, reason) in records.items():
        taken = "" if accepted is None else f"{accepted:.{_DIGITS}g}"
        writer.writerow([*key, target, f"{best:.{_DIGITS}g}", f"{tolerance:.3g}", taken, reason])
    write_text(_path(proof, quick), text.getvalue())


def is_judged(figure: Figure, quick: bool) -> bool:
    """A sample is too short to time, and often shares the machine."""
    return figure.value is not None and not (quick and figure.is_timed)


def is_worse(proof: str, figure: Figure, record: Record) -> bool:
    before, room = figure.target.shortfall(record.held_to), record.tolerance
    has_lost_target = figure.target.is_met(record.held_to) and not figure.is_met
    if proof != _STRICT:
        if figure.is_timed:
            return has_lost_target
        room = max(room, -before / 2)
    if has_lost_target and figure.shortfall >= before + room:
        return True
    rounding = abs(record.held_to) * 10 ** (1 - _DIGITS) if math.isfinite(record.held_to) else 0
    return figure.shortfall > before + room + rounding


def _cannot_fail(proof: str, figure: Figure, record: Record) -> bool:
    """One that is already at its worst has nothing to lose, and is listed as a miss."""
    if figure.worst is None or figure.worst == record.held_to:
        return math.isinf(record.tolerance)
    return not is_worse(proof, replace(figure, value=figure.worst), record)


def _unmeasured(results: Results, records: Records) -> list[Key]:
    cut_short = {key.case for key, figure in results.items() if figure.value is None}
    finished = {key.case for key in results} - cut_short
    return [key for key in records if key.case in finished and key not in results]


def failures(proof: str, results: Results, records: Records, quick: bool) -> Iterator[str]:
    """A figure cannot escape its record by a new name or target, or by going missing."""
    for key, figure in results.items():
        record = records.get(key)
        if not is_judged(figure, quick):
            continue
        if record is None:
            yield f"{key}: it has no record"
        elif record.target != figure.wanted:
            yield f"{key}: its target was {record.target}, and is now {figure.wanted}"
        elif _cannot_fail(proof, figure, record):
            yield f"{key}: its tolerance of {record.tolerance:g} covers its whole range"
        elif is_worse(proof, figure, record):
            which = "the best" if record.accepted is None else "the accepted value"
            yield f"{key}: {figure.shown()}, where {which} is {record.held_to:.3g}"
    for key in _unmeasured(results, records):
        yield f"{key}: it has a record, and was not measured"


def _record_of(runs: Sequence[Figure], least_tolerance: float = 0.0) -> Record:
    """The median run, so that a lucky one sets no record."""
    target, wanted, worst = runs[0].target, runs[0].wanted, runs[0].worst
    values = sorted((float(run.value or 0) for run in runs), key=target.excess)
    best, excesses = values[len(values) // 2], [*filter(math.isfinite, map(target.excess, values))]
    if not math.isfinite(excess := target.excess(best)):
        return Record(wanted, best, 0)
    limit = min(abs(target.low), abs(target.high))
    floor = max(_SHARE_OF_BEST * abs(best), _SHARE_OF_LIMIT * limit)
    noise = max(*(run.noise for run in runs), _OVER_RANGE * (excesses[-1] - excesses[0]))
    passable = excess + max(noise, min(floor, -excess) if excess <= 0 else floor)
    tolerance = max(passable - target.shortfall(best), least_tolerance)
    if worst is not None:
        to_worst = target.shortfall(worst) - target.shortfall(best)
        tolerance = min(tolerance, _MOST_OF_RANGE * to_worst)
    return Record(wanted, best, max(tolerance, 0))


def _figures(runs: Sequence[Results], quick: bool) -> Iterator[tuple[Key, list[Figure]]]:
    for key, figure in runs[0].items():
        if is_judged(figure, quick):
            yield key, [run[key] for run in runs]


def improved(proof: str, records: Records, runs: Sequence[Results], quick: bool) -> Records:
    """With the records that these runs set. None gets worse, and none is dropped."""
    merged = dict(records)
    for key, figures in _figures(runs, quick):
        new, old, shortfall = _record_of(figures), records.get(key), figures[0].target.shortfall
        if old is None:
            merged[key] = new
        elif old.target != new.target:
            continue
        # A gain within the noise is none: records would creep up to the luckiest run.
        elif shortfall(old.held_to) - shortfall(new.best) > max(old.tolerance, new.tolerance):
            is_best = shortfall(new.best) <= shortfall(old.best)
            kept = old._replace(accepted=new.best, tolerance=new.tolerance)
            merged[key] = new if is_best else kept
        elif _cannot_fail(proof, figures[0], old):
            held = _record_of([replace(figures[0], value=old.held_to)], old.tolerance)
            merged[key] = old._replace(tolerance=held.tolerance)
    return merged


def accepted(
    proof: str, records: Records, runs: Sequence[Results], quick: bool, reason: str
) -> Records:
    """As `improved`, and each figure that fails is held to its new value from now on.

    The record of one that is no longer measured goes. A changed target and a broken law keep their
    records, and so still fail.
    """
    merged = improved(proof, records, runs, quick)
    for key, figures in _figures(runs, quick):
        old, figure = merged[key], figures[0]
        if old.target != figure.wanted or not is_worse(proof, figure, old):
            continue
        is_law = any(law in name for law in _LAWS for name in (proof, key.case, key.figure))
        if is_law and not all(each.is_met for each in figures):
            continue
        new = _record_of(figures, old.tolerance if len(runs) == 1 else 0)
        if is_worse(proof, figure, new):
            new = _record_of([figure], new.tolerance)
        merged[key] = old._replace(tolerance=new.tolerance, accepted=new.best, reason=reason)
    gone = _unmeasured(runs[0], merged)
    return {key: record for key, record in merged.items() if key not in gone}
