"""Runs the cases of a proof, and prints each figure beside its target and its record."""

import multiprocessing
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from thew._base.files import output_path
from thew._proofs.harness.figures import Figure
from thew._proofs.harness.records import Key, Results, failures, load_records
from thew._proofs.harness.results import provenance, save_results

BUILDS = ("human", "angel", "demon", "hybrid")


@dataclass(frozen=True)
class Case:
    #: From a subject, and whether to run only a sample, to its figures.
    measure: Callable[[str, bool], Iterable[Figure]]
    subjects: tuple[str, ...] = BUILDS
    #: Whether it needs the machine to itself.
    alone: bool = False
    #: Whether a quick run takes only its first subject.
    sampled: bool = False

    def figures(self, subject: str, quick: bool) -> list[Figure]:
        return list(self.measure(subject, quick))


def keyed(case: str, columns: dict[str, list[Figure]]) -> Results:
    results = {Key(case, f.name, s): f for s, figures in columns.items() for f in figures}
    if len(results) != sum(map(len, columns.values())):
        raise ValueError(f"two figures of the case {case} have the same name")
    return results


def print_case(results: Results) -> None:
    """A miss is marked with `!`. The note is that of the subject that does worst."""
    subjects = dict.fromkeys(key.subject for key in results)
    names = dict.fromkeys(key.figure for key in results)
    case, width = next(iter(results)).case, max(map(len, names))
    print(f"\n{case:{width + 2}}{''.join(f'{subject:>11}' for subject in subjects)}   target")
    for name in names:
        row = [results.get(Key(case, name, subject)) for subject in subjects]
        cells = [
            f.shown() + " !" * (f.value is not None and not f.is_met) if f else "" for f in row
        ]
        worst = max(filter(None, row), key=lambda figure: figure.shortfall)
        notes = worst.note if worst.value is None else f"{worst.wanted:14}{worst.note}"
        print(
            f"  {name:{width}}{''.join(f'{c:>11}' for c in cells)}   {notes}".rstrip(), flush=True
        )


def measure(cases: dict[str, Case], quick: bool) -> Results:
    results: Results = {}
    subjects = {n: c.subjects[: 1 if quick and c.sampled else None] for n, c in cases.items()}
    workers = min(len(BUILDS), os.cpu_count() or 1)
    with ExitStack() as stack:
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
        stack.callback(pool.shutdown, cancel_futures=True)
        shared = {
            name: [pool.submit(case.figures, subject, quick) for subject in subjects[name]]
            for name, case in cases.items()
            if not case.alone
        }
        for name, case in cases.items():
            if case.alone:
                wait([future for futures in shared.values() for future in futures])
                columns = [case.figures(subject, quick) for subject in subjects[name]]
            else:
                columns = [future.result() for future in shared[name]]
            figures = keyed(name, dict(zip(subjects[name], columns, strict=True)))
            print_case(figures)
            results |= figures
    return results


def judge(proof: str, results: Results, quick: bool) -> bool:
    """Prints the targets that are missed, and apart from them what is worse than its record."""
    measured = {key: figure for key, figure in results.items() if figure.value is not None}
    missed = [f"{k}: {f.shown()}, for {f.wanted}" for k, f in measured.items() if not f.is_met]
    failed = list(failures(proof, results, load_records(proof, quick), quick))
    for heading, lines in [
        ("Targets still missed:", missed),
        ("FAILED against the records:", failed),
    ]:
        if lines:
            print(f"\n{heading}", *lines, sep="\n  ")
    print(
        f"\n{proof}: {len(measured) - len(missed)} of {len(measured)} figures meet their targets, "
        f"{len(failed)} fail against their records, {len(results) - len(measured)} were not run"
    )
    return not failed


def prove(proof: str, cases: dict[str, Case], quick: bool, output: Path | None) -> bool:
    """Whether no figure is worse than its record."""
    if output:
        output_path(output, ".json", ".txt")
    print("Thew {thew}, MuJoCo {mujoco}, {hardware}".format(**provenance()), flush=True)
    results = measure(cases, quick)
    if output:
        save_results(results, output, quick=quick)
    return judge(proof, results, quick)
