"""Runs the cases of a proof and prints each figure beside its target."""

import json
import math
import multiprocessing
import os
import platform
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from thew._checks import Json
from thew._files import output_path, write_text
from thew._native import MUJOCO_VERSION, VERSION, core

BUILDS = ("human", "angel", "demon", "hybrid")


@dataclass(frozen=True)
class Figure:
    name: str
    #: None if it cannot be measured here; `target` then says why.
    value: float | None
    target: str
    passed: bool
    #: What people do, where that has been measured.
    people: str = ""
    #: With 95% confidence, if it is taken from a sample.
    interval: tuple[float, float] | None = None

    def within(self, interval: tuple[float, float]) -> "Figure":
        return replace(self, interval=interval)

    def beside(self, people: str) -> "Figure":
        return replace(self, people=people)

    def shown(self) -> str:
        if self.value is None:
            return "not run"
        text = ("no", "yes")[self.value] if isinstance(self.value, bool) else f"{self.value:.3g}"
        return text if self.passed else f"{text} !"


def below(name: str, value: float, limit: float) -> Figure:
    return Figure(name, float(value), f"< {limit:g}", bool(value < limit))


def at_least(name: str, value: float, limit: float) -> Figure:
    return Figure(name, float(value), f"≥ {limit:g}", bool(value >= limit))


def at_most(name: str, value: float, limit: float) -> Figure:
    return Figure(name, float(value), f"≤ {limit:g}", bool(value <= limit))


def above(name: str, value: float, limit: float) -> Figure:
    return Figure(name, float(value), f"> {limit:g}", bool(value > limit))


def between(name: str, value: float, low: float, high: float) -> Figure:
    return Figure(name, float(value), f"{low:.3g} to {high:.3g}", bool(low <= value <= high))


def equal(name: str, value: float, wanted: float) -> Figure:
    return Figure(name, float(value), f"{wanted:g}", bool(value == wanted))


def holds(name: str, truth: object) -> Figure:
    return Figure(name, bool(truth), "yes", bool(truth))


def noted(name: str, value: float) -> Figure:
    """A figure that has no target."""
    return Figure(name, float(value), "", True)


def not_run(name: str, reason: str) -> Figure:
    return Figure(name, None, reason, True)


@dataclass(frozen=True)
class Case:
    #: From a subject, and whether to run only a sample, to the same figures for every subject.
    measure: Callable[[str, bool], Iterable[Figure]]
    subjects: tuple[str, ...] = BUILDS
    #: Whether it needs the machine to itself.
    alone: bool = False
    #: Whether a quick run takes only its first subject.
    sampled: bool = False

    def figures(self, subject: str, quick: bool) -> list[Figure]:
        return list(self.measure(subject, quick))


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.machine())}, {os.cpu_count()} cores"


def provenance() -> dict[str, str]:
    """What made a result. The build is a digest of the core's source, compiler and flags."""
    return {
        "thew": VERSION,
        "mujoco": MUJOCO_VERSION,
        "build": core.FINGERPRINT,
        "hardware": _processor(),
    }


def print_case(name: str, columns: dict[str, list[Figure]]) -> None:
    compared = any(figure.people for column in columns.values() for figure in column)
    sampled = any(figure.interval for column in columns.values() for figure in column)
    heading = f"{'target':16}{'people' if compared else '95% interval' * sampled}".rstrip()
    print(f"\n{name:58}{''.join(f'{subject:>11}' for subject in columns)}   {heading}")
    for row in zip(*columns.values(), strict=True):
        values = "".join(f"{figure.shown():>11}" for figure in row)
        verdict = "" if all(figure.passed for figure in row) else "  FAIL"
        interval = "{:.3g} to {:.3g}".format(*row[0].interval) if row[0].interval else ""
        notes = f"{row[0].target:16}{row[0].people or interval}".rstrip()
        print(f"  {row[0].name:56}{values}   {notes}{verdict}".rstrip(), flush=True)


def _save(results: dict[str, dict[str, list[Figure]]], quick: bool, path: Path) -> None:
    def stored(value: float | None) -> float | str | None:
        return value if value is None or math.isfinite(value) else str(value)

    figures = [
        {
            "case": case,
            "figure": row[0].name,
            "target": row[0].target,
            **({"people": row[0].people} if row[0].people else {}),
            **({"interval": row[0].interval} if row[0].interval else {}),
            "passed": all(figure.passed for figure in row),
            **{subject: stored(f.value) for subject, f in zip(columns, row, strict=True)},
        }
        for case, columns in results.items()
        for row in zip(*columns.values(), strict=True)
    ]
    save_results({**provenance(), "quick": quick, "figures": figures}, path)


def save_results(document: Json, path: Path) -> None:
    write_text(path, json.dumps(document, indent=1, ensure_ascii=False) + "\n")


def prove(cases: dict[str, Case], quick: bool, output: Path | None) -> bool:
    """Whether every figure that could be measured meets its target."""
    if output:
        output_path(output, ".json", ".txt")
    print(f"Thew {VERSION}, MuJoCo {MUJOCO_VERSION}, {_processor()}", flush=True)
    results = {}
    if quick:
        cases = {
            n: replace(c, subjects=c.subjects[:1]) if c.sampled else c for n, c in cases.items()
        }
    workers = min(len(BUILDS), os.cpu_count() or 1)
    with ExitStack() as stack:
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
        stack.callback(pool.shutdown, cancel_futures=True)
        shared = {
            name: [pool.submit(case.figures, subject, quick) for subject in case.subjects]
            for name, case in cases.items()
            if not case.alone
        }
        for name, case in cases.items():
            if case.alone:
                wait([future for futures in shared.values() for future in futures])
                columns = [case.figures(subject, quick) for subject in case.subjects]
            else:
                columns = [future.result() for future in shared[name]]
            results[name] = dict(zip(case.subjects, columns, strict=True))
            print_case(name, results[name])
    if output:
        _save(results, quick, output)

    figures = [f for columns in results.values() for column in columns.values() for f in column]
    judged = [figure for figure in figures if figure.target and figure.value is not None]
    failed = sum(not figure.passed for figure in judged)
    skipped = sum(figure.value is None for figure in figures)
    print(f"\nfigures: {len(judged) - failed} passed, {failed} failed, {skipped} skipped")
    return failed == 0
