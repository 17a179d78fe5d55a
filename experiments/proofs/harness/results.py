"""The figures of one run of a proof as a JSON file, with what made them."""

import json
import math
import os
import platform
from pathlib import Path

from thew._base.checks import Json
from thew._base.files import write_text
from thew._base.native import MUJOCO_VERSION, VERSION, core
from thew._proofs.harness.figures import Figure, Target
from thew._proofs.harness.records import Key, Results


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.machine())}, {os.cpu_count()} cores"


def provenance() -> dict[str, str]:
    """The build is a digest of the core's source, its presets, and its compiler and flags."""
    build = core.FINGERPRINT
    return {"thew": VERSION, "mujoco": MUJOCO_VERSION, "build": build, "hardware": _processor()}


def _row(key: Key, figure: Figure) -> str:
    """JSON has no infinite numbers, so such a value is text and such a limit is left out."""
    target = {name: each for name, each in vars(figure.target).items() if math.isfinite(each)}
    fields = {**vars(figure), "target": target}
    for name in ("value", "noise"):
        if not math.isfinite(fields[name] or 0):
            fields[name] = str(fields[name])
    row = {"case": key.case, "subject": key.subject, **fields, "met": figure.is_met}
    return json.dumps(row, ensure_ascii=False)


def save_results(results: Results, path: Path, **more: object) -> None:
    """Each figure has a line to itself."""
    head = json.dumps({**provenance(), **more}, indent=1, ensure_ascii=False).removesuffix("\n}")
    rows = ",\n  ".join(_row(key, figure) for key, figure in results.items())
    write_text(path, f'{head},\n "figures": [\n  {rows}\n ]\n}}\n')


def results_in(document: Json) -> Results:
    results = {}
    for row in document["figures"]:
        value = float(row["value"]) if isinstance(row["value"], str) else row["value"]
        target, noise = Target(**row["target"]), float(row["noise"])
        figure = Figure(row["name"], value, target, row["note"], noise, row["is_timed"])
        results[Key(row["case"], figure.name, row["subject"])] = figure
    return results
