"""Writes the stubs of the core's module and of the intents. With --check, only compares."""

import dataclasses
import inspect
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pybind11_stubgen

from thew._base.native import SimulationError
from thew._model.intent_kinds import KINDS

PACKAGE = Path(__file__).parents[1] / "python/thew"
_NOTICE = "# `make generate` writes this file.\n"
_INTENTS = """from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from os import PathLike

from thew._base.checks import Json, Numbers
from thew._model.intents import Intent
from thew._skill.body import TracedBody
from thew._skill.skill import Cost, Skill

KINDS: dict[str, type[Intent]]

def intent_from_json(stored: Json) -> Intent: ...
"""


def core_stub() -> str:
    SimulationError.__module__ = "thew._core"  # Users know it as `thew.SimulationError`.
    with tempfile.TemporaryDirectory() as folder:
        pybind11_stubgen.main(["thew._core", "--exit-code", "--output-dir", folder])
        stub = Path(folder, "thew/_core.pyi").read_text("utf-8")
    return re.sub(r"(FINGERPRINT: str).*", r"\1", stub)  # It changes with every build.


def intent_lines() -> Iterator[str]:
    yield from (_INTENTS, f"__all__ = {sorted(KINDS)}")
    for name, kind in KINDS.items():
        yield f"@dataclass(frozen=True)\nclass {name}(Intent):"
        yield f"    {inspect.getdoc(kind)!r}"
        for field in dataclasses.fields(kind):
            default = "" if field.default is dataclasses.MISSING else f" = {field.default!r}"
            yield (
                "    _: KW_ONLY\n" * (field.kw_only is True)
                + f"    {field.name}: {field.type}{default}"
            )


def tidied(path: Path, text: str) -> str:
    for task in (["check", "--fix-only", "--unsafe-fixes"], ["format"]):
        command = [sys.executable, "-m", "ruff", *task, "-q", "--stdin-filename", str(path)]
        text = subprocess.check_output(command, input=text, encoding="utf-8")
    return text


if __name__ == "__main__":
    stubs = {"_core.pyi": core_stub(), "_model/intent_kinds.pyi": "\n".join(intent_lines())}
    for name, draft in stubs.items():
        stub = tidied(PACKAGE / name, _NOTICE + draft)
        if "--check" not in sys.argv:
            (PACKAGE / name).write_text(stub, "utf-8")
        elif stub != (PACKAGE / name).read_text("utf-8"):
            sys.exit(f"{name} is out of date")
