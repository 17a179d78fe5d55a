"""Runs the proofs and the benchmark, keeps their results, and holds them to their records.

    python experiments/prove.py                      all of them, into experiments/results/
    python experiments/prove.py duel --only speed    one case, beside that build's other results
    python experiments/prove.py --record             also keeps each figure that sets a record
    python experiments/prove.py --record --nudges 4  and measures its noise in four more runs

It goes on after a proof that fails, and then exits with 1.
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
from thew._proofs.harness.records import Results, failures, improved, load_records, save_records
from thew._proofs.harness.results import provenance, results_in, save_results

HERE = Path(__file__).parent
BENCH = "bench"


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


def keep(name: str, results: Results, measurements: dict[str, object]) -> None:
    """Cases that were not run keep their results, if those are of this build."""
    path = HERE / "results" / f"{name}.json"
    earlier = json.loads(path.read_text("utf-8")) if path.exists() else {}
    if earlier.get("build") == provenance()["build"]:
        cases = {key.case for key in results}
        results = {k: f for k, f in results_in(earlier).items() if k.case not in cases} | results
    order = [*PROOFS.get(name, ["ratios"])]
    results = dict(sorted(results.items(), key=lambda item: order.index(item[0].case)))
    save_results(results, path, **measurements)


def check(name: str, arguments: argparse.Namespace) -> list[str]:
    quick, options = arguments.quick, ["--quick"] * arguments.quick
    if name != BENCH:
        cases = [
            c for c in PROOFS[name] if c in (arguments.only or [c]) and c not in arguments.skip
        ]
        if not cases:
            return []
        options += ["--only", *cases]
    charted = not (quick or arguments.only) and name in (*CHARTED, BENCH)
    plot = ["--plot", str((HERE.parent / "docs/images" / f"{name}.png").resolve())] * charted
    results, measurements = run(name, options + plot)
    if not quick:
        keep(name, results, measurements)
    records = load_records(name, quick)
    if arguments.record:
        nudged = [run(name, options, nudge + 1)[0] for nudge in range(arguments.nudges)]
        records = improved(records, [results, *nudged], quick)
        save_records(name, quick, records)
    return [f"{name}, {failure}" for failure in failures(results, records, quick)]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="PROOF")
    parser.add_argument(
        "--quick", action="store_true", help="the samples, which have their own records"
    )
    parser.add_argument("--only", nargs="+", metavar="CASE", default=[])
    parser.add_argument("--skip", nargs="+", metavar="CASE", default=[])
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--nudges", type=int, default=0, metavar="RUNS")
    arguments = parser.parse_args()
    names = arguments.names or [*PROOFS, *[BENCH] * (not arguments.quick and not arguments.only)]
    failed = []
    for name in names:
        try:
            failed += check(name, arguments)
        except FileNotFoundError:
            failed.append(f"{name} did not run to its end")
    print("", *failed, f"{len(failed)} failures", sep="\n")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
