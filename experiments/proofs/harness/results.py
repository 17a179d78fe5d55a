"""The figures of a proof as a JSON file, each with the build that made it."""

import json
import math
import os
import platform
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from thew._base.checks import Json
from thew._base.files import write_text
from thew._base.native import MUJOCO_VERSION, VERSION, core
from thew._proofs.harness.figures import Figure, Target
from thew._proofs.harness.records import Key, Results


class Origin(NamedTuple):
    build: str
    hardware: str


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.machine())}, {os.cpu_count()} cores"


def provenance() -> dict[str, str]:
    """The build is a digest of the core's source, its presets, and its compiler and flags."""
    build = core.FINGERPRINT
    return {"thew": VERSION, "mujoco": MUJOCO_VERSION, "build": build, "hardware": _processor()}


def _row(key: Key, figure: Figure, origin: Origin) -> str:
    """JSON has no infinite numbers, so such a value is text and such a limit is left out."""
    target = {name: each for name, each in vars(figure.target).items() if math.isfinite(each)}
    fields = {**vars(figure), "target": target}
    for name in ("value", "noise"):
        if not math.isfinite(fields[name] or 0):
            fields[name] = str(fields[name])
    row = {"case": key.case, "subject": key.subject, **fields, "met": figure.is_met}
    row |= {"build": origin.build, **({"hardware": origin.hardware} if figure.is_timed else {})}
    return json.dumps(row, ensure_ascii=False)


def save_results(
    results: Results, path: Path, older: Mapping[Key, Origin] | None = None, **more: object
) -> None:
    """Each figure has a line to itself. Those that are not `older` are of this build."""
    head = json.dumps({**provenance(), **more}, indent=1, ensure_ascii=False).removesuffix("\n}")
    own = Origin(core.FINGERPRINT, _processor())
    origins = dict.fromkeys(results, own) | dict(older or {})
    rows = ",\n  ".join(_row(key, figure, origins[key]) for key, figure in results.items())
    write_text(path, f'{head},\n "figures": [\n  {rows}\n ]\n}}\n')


def _key(row: Json) -> Key:
    return Key(row["case"], row["name"], row["subject"])


def origins_in(document: Json) -> dict[Key, Origin]:
    return {
        _key(row): Origin(row["build"], row.get("hardware", document["hardware"]))
        for row in document["figures"]
    }


def results_in(document: Json) -> Results:
    results = {}
    for row in document["figures"]:
        value = float(row["value"]) if isinstance(row["value"], str) else row["value"]
        target, noise = Target(**row["target"]), float(row["noise"])
        rest = row["note"], noise, row["is_timed"], row["worst"]
        results[_key(row)] = Figure(row["name"], value, target, *rest)
    return results
