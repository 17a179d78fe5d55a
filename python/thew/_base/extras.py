"""Optional dependencies, which `pyproject.toml` groups as extras."""

import re
from functools import cache
from importlib import metadata


@cache
def _requirements(extra: str) -> dict[str, str]:
    """For each package that an extra needs, its requirement."""
    found = {}
    for line in metadata.requires("thew") or ():
        requirement, _, marker = line.partition(";")
        if re.search(rf"""extra == ["']{extra}["']""", marker):
            found[re.split(r"[^\w.-]", requirement)[0]] = requirement.strip()
    return found


def _is_installed(package: str) -> bool:
    try:
        metadata.distribution(package)
    except metadata.PackageNotFoundError:
        return False
    return True


def require(extra: str, feature: str) -> None:
    """Call this before importing from an extra, so that a missing one is named with its cure."""
    missing = {name: line for name, line in _requirements(extra).items() if not _is_installed(name)}
    if missing:
        packages = " ".join(f'"{line}"' for line in missing.values())
        raise ImportError(
            f"{feature} needs {', '.join(missing)}, from the {extra!r} extra. "
            f'Run: pip install {packages} (or, in a clone of Thew: pip install ".[{extra}]")'
        )
