"""The best that each figure has been, and whether it is worse now."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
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
#: A record is written to this many digits, which must not count as a change.
_DIGITS = 6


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


Results = dict[Key, Figure]
Records = dict[Key, Record]


def _path(proof: str, quick: bool) -> Path:
    return FOLDER / ("quick" if quick else "whole") / f"{proof}.csv"


def load_records(proof: str, quick: bool) -> Records:
    if not _path(proof, quick).exists():
        return {}
    _heading, *rows = csv.reader(_path(proof, quick).read_text("utf-8").splitlines())
    return {Key(*row[:3]): Record(row[3], float(row[4]), float(row[5])) for row in rows}


def save_records(proof: str, quick: bool, records: Records) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*Key._fields, *Record._fields])
    for key, (target, best, tolerance) in records.items():
        writer.writerow([*key, target, f"{best:.{_DIGITS}g}", f"{tolerance:.3g}"])
    write_text(_path(proof, quick), text.getvalue())


def is_judged(figure: Figure, quick: bool) -> bool:
    """A sample is too short to time, and often shares the machine."""
    return figure.value is not None and not (quick and figure.is_timed)


def is_worse(figure: Figure, record: Record) -> bool:
    rounding = abs(record.best) * 10 ** (1 - _DIGITS) if math.isfinite(record.best) else 0
    return figure.shortfall > figure.target.shortfall(record.best) + record.tolerance + rounding


def failures(results: Results, records: Records, quick: bool) -> Iterator[str]:
    """A figure cannot escape its record by a new name or target, or by going missing."""
    for key, figure in results.items():
        record = records.get(key)
        if not is_judged(figure, quick):
            continue
        if record is None:
            yield f"{key}: it has no record"
        elif record.target != figure.wanted:
            yield f"{key}: its target was {record.target}, and is now {figure.wanted}"
        elif is_worse(figure, record):
            yield (
                f"{key}: {figure.shown()}, where the best is {record.best:.3g} "
                f"with a tolerance of {record.tolerance:g}"
            )
    cut_short = {key.case for key, figure in results.items() if figure.value is None}
    finished = {key.case for key in results} - cut_short
    for key in records:
        if key.case in finished and key not in results:
            yield f"{key}: it has a record, and was not measured"


def _record_of(runs: Sequence[Figure]) -> Record:
    """The median run, so that a lucky one sets no record."""
    target, wanted = runs[0].target, runs[0].wanted
    values = sorted((float(run.value or 0) for run in runs), key=target.excess)
    best, excesses = values[len(values) // 2], [*filter(math.isfinite, map(target.excess, values))]
    if not math.isfinite(excess := target.excess(best)):
        return Record(wanted, best, 0)
    limit = min(abs(target.low), abs(target.high))
    floor = max(_SHARE_OF_BEST * abs(best), _SHARE_OF_LIMIT * limit)
    noise = max(*(run.noise for run in runs), _OVER_RANGE * (excesses[-1] - excesses[0]))
    worst = excess + max(noise, min(floor, -excess) if excess <= 0 else floor)
    return Record(wanted, best, max(worst - target.shortfall(best), 0))


def improved(records: Records, runs: Sequence[Results], quick: bool) -> Records:
    """With the records that these runs set. None gets worse, and none is dropped."""
    merged = dict(records)
    for key, figure in runs[0].items():
        if not is_judged(figure, quick):
            continue
        new, old = _record_of([run[key] for run in runs]), records.get(key)
        if old is None:
            merged[key] = new
        elif old.target == new.target:
            # A gain within the noise is none: records would creep up to the luckiest run.
            gain = figure.target.shortfall(old.best) - figure.target.shortfall(new.best)
            if gain > max(old.tolerance, new.tolerance):
                merged[key] = new
    return merged
