"""Fits the planning model's constants of stiffness and friction to MuJoCo.

    python experiments/tuning/contacts.py            prints what it finds
    python experiments/tuning/contacts.py --write    and leaves that in the source

It moves one constant at a time, builds, and measures the drift on seeds that no proof uses. A step
is kept if it cuts the mean drift by 3% and makes no kind of movement 3% worse. After a change,
make the shipped skills again: they were practised in the old model.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).parents[2]
PLANNING = ROOT / "cpp/planning"

#: For each constant: its file, and the factor of one step.
CONSTANTS = {
    "kCreep": ("kernel/contacts.h", 2.0),
    "kFrictionShare": ("kernel/contacts.h", 1.1),
    "kFirstLoad": ("kernel/contacts.h", 2.0),
    "kSag": ("kernel/contacts.h", 1.5),
    "kLeastSpin": ("kernel/solve.h", 2.0),
    "kRollingArm": ("physique.cpp", 1.5),
    "kStopGive": ("physique.cpp", 1.5),
    "kMostSelfStiffness": ("physique.cpp", 2.0),
}
GAIN = 0.03
MOMENTS = 24
#: A process of its own, so that it loads the new build.
MEASURE = f"""
from thew._proofs.practice.model import drifts
print(*drifts(range({MOMENTS}), pace=1.05).values())
"""


def measure() -> NDArray[np.float64]:
    subprocess.run(["make", "build"], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    return np.array(subprocess.check_output([sys.executable, "-c", MEASURE]).split(), float)


def fit(name: str, best: NDArray[np.float64]) -> NDArray[np.float64]:
    path, step = PLANNING / CONSTANTS[name][0], CONSTANTS[name][1]
    for factor in (step, 1 / step):
        while True:
            before, number, after = re.split(rf"(?<= {name} = )([\d.e+-]+)", path.read_text())
            value = float(f"{float(number) * factor:.2g}")
            path.write_text(f"{before}{value}{after}")
            drifts = measure()
            is_kept = np.mean(drifts / best) < 1 - GAIN and np.max(drifts / best) < 1 + GAIN
            print(name, value, drifts.round(2), "kept" * bool(is_kept), flush=True)
            if not is_kept:
                path.write_text(f"{before}{number}{after}")
                break
            best = drifts
    return best


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--write", action="store_true")
    writes = parser.parse_args().write
    texts = {PLANNING / file: (PLANNING / file).read_text() for file, _ in CONSTANTS.values()}
    try:
        best = measure()
        print("The drift in a walk, a run, lying and getting up, cm:", best.round(2), flush=True)
        for name in CONSTANTS:
            best = fit(name, best)
        if writes:
            texts.clear()
    finally:
        for path, text in texts.items():
            path.write_text(text)
        subprocess.run(["make", "build"], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main()
