"""The case that installs Thew from its checkout, as a user would."""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from thew._proofs.harness.figures import (
    Figure,
    holds,
    not_run,
)

_NAMES = ["a wheel built here runs the demo", "pip install git+file://… runs the demo"]


def find_checkout() -> Path | None:
    for folder in (Path(__file__).resolve().parents[3], Path.cwd()):
        project = folder / "pyproject.toml"
        if project.exists() and (folder / ".git").exists():
            content = tomllib.loads(project.read_text("utf-8"))
            if content.get("project", {}).get("name") == "thew":
                return folder
    return None


def succeeds(commands: list[list[str | Path]], folder: Path) -> bool:
    environment = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "DISPLAY")}
    for command in commands:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode != 0:
            print(*command, f"failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}", file=sys.stderr)
            return False
    return True


def _other_python() -> tuple[str, int]:
    """One of another version than this, if there is any, and the minor number of that version."""
    for minor in range(11, 20):
        python = shutil.which(f"python3.{minor}")
        if python is None or minor == sys.version_info.minor:
            continue
        if subprocess.run([python, "-c", "import ensurepip"], capture_output=True).returncode == 0:
            return python, minor
    return sys.executable, sys.version_info.minor


def _demo_runs(python: str, install: list[str | Path], folder: Path) -> bool:
    """In a new environment, outside the checkout."""
    programs = folder / "environment" / "bin"
    commands: list[list[str | Path]] = [
        [python, "-m", "venv", programs.parent],
        [programs / "pip", "install", *install],
        [programs / "thew", "demo"],
        [programs / "thew", "verify", "thew-demo/demo.thew"],
    ]
    return succeeds(commands, folder) and len(list(folder.glob("thew-demo/demo.*"))) == 3


def install(_: str, quick: bool) -> Iterator[Figure]:
    checkout = find_checkout()
    if quick or checkout is None:
        reason = "not with --quick" if quick else "needs a checkout"
        yield from (not_run(name, reason) for name in _NAMES)
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        built = succeeds([[sys.executable, "-m", "pip", "wheel", "--no-deps", checkout]], folder)
        wheels: list[str | Path] = [*folder.glob("thew-*.whl")]
        yield holds(_NAMES[0], built and _demo_runs(sys.executable, wheels, folder))
    python, minor = _other_python()
    with tempfile.TemporaryDirectory() as name:
        runs = _demo_runs(python, [f"git+{checkout.as_uri()}"], Path(name))
    yield holds(_NAMES[1], runs).noting(f"on Python 3.{minor}")
