"""The case that installs Thew from its checkout, as a user would."""

import os
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from thew._proofs.report import Figure, holds, not_run

_NAMES = ["a wheel built here runs the demo", "pip install git+file://… runs the demo"]


def _checkout() -> Path | None:
    for folder in (Path(__file__).parents[3], Path.cwd()):
        project = folder / "pyproject.toml"
        if project.exists() and (folder / ".git").exists():
            content = tomllib.loads(project.read_text("utf-8"))
            if content.get("project", {}).get("name") == "thew":
                return folder
    return None


def _succeeds(commands: list[list[str | Path]], folder: Path) -> bool:
    environment = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "DISPLAY")}
    for command in commands:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode != 0:
            print(*command, f"failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}", file=sys.stderr)
            return False
    return True


def _demo_runs(install: list[str | Path], folder: Path) -> bool:
    """In a new environment, outside the checkout."""
    programs = folder / "environment" / "bin"
    commands: list[list[str | Path]] = [
        [sys.executable, "-m", "venv", programs.parent],
        [programs / "pip", "install", *install],
        [programs / "thew", "demo"],
        [programs / "thew", "verify", "thew-demo/demo.thew"],
    ]
    return _succeeds(commands, folder) and len(list(folder.glob("thew-demo/demo.*"))) == 3


def install(_: str, quick: bool) -> Iterator[Figure]:
    checkout = _checkout()
    if quick or checkout is None:
        reason = "not with --quick" if quick else "needs a checkout"
        yield from (not_run(name, reason) for name in _NAMES)
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        built = _succeeds([[sys.executable, "-m", "pip", "wheel", "--no-deps", checkout]], folder)
        yield holds(_NAMES[0], built and _demo_runs([*folder.glob("thew-*.whl")], folder))
    with tempfile.TemporaryDirectory() as name:
        yield holds(_NAMES[1], _demo_runs([f"git+{checkout.as_uri()}"], Path(name)))
