"""Runs the proofs and the benchmark, keeps their results, and holds them to their records.

    python experiments/prove.py                      all of them, into experiments/results/
    python experiments/prove.py duel --only speed    one case, beside the other cases' results
    python experiments/prove.py --record             also keeps each figure that sets a record
    python experiments/prove.py --record --nudges 4  and measures its noise in four more runs
    python experiments/prove.py duel --accept "why"  also holds each that fails to its new value
    python experiments/prove.py duel --stored ...    judges the last results, and runs nothing

It goes on after a proof that fails, and then exits with 1. It also writes the manual's tables.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from thew._proofs.catalogue import CHARTED, PROOFS
from thew._proofs.harness import noise
from thew._proofs.harness.records import (
    Results,
    accepted,
    failures,
    improved,
    load_records,
    save_records,
)
from thew._proofs.harness.results import origins_in, results_in, save_results

HERE = Path(__file__).parent
BENCH = "bench"


def cases_of(name: str) -> list[str]:
    return ["ratios"] if name == BENCH else [*PROOFS[name]]


def run(name: str, options: list[str], nudge: int = 0) -> tuple[Results, dict[str, object]]:
    """Its figures, and all else that it measured."""
    command = [BENCH] if name == BENCH else ["prove", name]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "results.json")
        subprocess.run(
            [Path(sys.executable).with_name("thew"), *command, *options, "-o", output],
            cwd=folder,
            env=os.environ | {noise.VARIABLE: str(nudge)},
            stdout=subprocess.DEVNULL if nudge else None,
        )
        document = json.loads(output.read_text("utf-8"))
    return results_in(document), {k: v for k, v in document.items() if k != "figures"}


def path_of(name: str) -> Path:
    return HERE / "results" / f"{name}.json"


def keep(name: str, results: Results, measurements: dict[str, object]) -> None:
    """Cases that were not run keep their results, each with its own build."""
    path, order = path_of(name), cases_of(name)
    earlier = json.loads(path.read_text("utf-8")) if path.exists() else {"figures": []}
    others = set(order) - {key.case for key in results}
    older = {key: origin for key, origin in origins_in(earlier).items() if key.case in others}
    merged = {key: each for key, each in results_in(earlier).items() if key in older} | results
    ordered = dict(sorted(merged.items(), key=lambda item: order.index(item[0].case)))
    save_results(ordered, path, older, **measurements)


def measure(name: str, cases: list[str], arguments: argparse.Namespace) -> list[Results]:
    """The run that is judged, and then those with a nudge."""
    if arguments.stored:
        results = results_in(json.loads(path_of(name).read_text("utf-8")))
        return [{key: figure for key, figure in results.items() if key.case in cases}]
    options = ["--quick"] * arguments.quick + ["--only", *cases] * (name != BENCH)
    charted = not (arguments.quick or arguments.only) and name in (*CHARTED, BENCH)
    plot = ["--plot", str((HERE.parent / "docs/images" / f"{name}.png").resolve())] * charted
    results, measurements = run(name, options + plot)
    if not arguments.quick:
        keep(name, results, measurements)
    return [results, *(run(name, options, nudge + 1)[0] for nudge in range(arguments.nudges))]


def check(name: str, arguments: argparse.Namespace) -> list[str]:
    known, quick = cases_of(name), arguments.quick
    cases = [c for c in known if c in (arguments.only or known) and c not in arguments.skip]
    if not cases:
        return []
    runs, records = measure(name, cases, arguments), load_records(name, quick)
    if arguments.accept:
        records = {key: record for key, record in records.items() if key.case in known}
        records = accepted(name, records, runs, quick, arguments.accept)
    elif arguments.record:
        records = improved(name, records, runs, quick)
    if arguments.accept or arguments.record:
        save_records(name, quick, records)
    return [f"{name}, {failure}" for failure in failures(name, runs[0], records, quick)]


def reason(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("say what was gained for it")
    return " ".join(text.split())


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="PROOF")
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--quick", action="store_true", help="the samples, which have their own records"
    )
    source.add_argument("--stored", action="store_true")
    parser.add_argument("--only", nargs="+", metavar="CASE", default=[])
    parser.add_argument("--skip", nargs="+", metavar="CASE", default=[])
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--accept", type=reason, metavar="REASON")
    parser.add_argument("--nudges", type=int, default=0, metavar="RUNS")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - {*PROOFS, BENCH}:
        parser.error(f"no proof {min(unknown)}; there are {', '.join(PROOFS)} and {BENCH}")
    names = arguments.names or [*PROOFS, *[BENCH] * (not arguments.quick and not arguments.only)]
    failed = []
    for name in names:
        try:
            failed += check(name, arguments)
        except FileNotFoundError:
            failed.append(f"{name} did not run to its end")
    if not arguments.quick or arguments.record or arguments.accept:
        subprocess.run([sys.executable, HERE.parent / "tools/write_results.py"], check=True)
    print("", *failed, f"{len(failed)} failures", sep="\n")
    if failed and arguments.accept:
        print("No trade can change a target, or miss one of the audit, determinism, tunnelling or")
        print("the soak.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
