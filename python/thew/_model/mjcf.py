"""MJCF that comes from a user."""

import os
from pathlib import Path

from thew._base.files import read_text
from thew._base.native import core


def read_mjcf(source: object, folder: Path = Path()) -> str:
    """From the text itself, or from the path of a file."""
    if isinstance(source, str) and source.lstrip().startswith("<"):
        return source.strip()
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"mjcf must be XML text or the path of a file, not {source!r}")
    return read_text(folder / Path(source).expanduser(), core.LARGEST_MJCF).strip()
