"""What Python lends to the core: Unicode, files, its parser of TOML and its warnings."""

import sys
import unicodedata
import warnings
from pathlib import Path

from thew._base import files
from thew._base.checks import UnknownNameError, fold
from thew._base.native import core
from thew._base.toml import parse_toml

__all__ = ["PROGRAM", "STORED", "UnknownNameError", "file_reader", "fold", "parse_toml"]


def compose(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()


def read_text(path: str) -> str:
    return files.read_text(Path(path), core.LARGEST_TOML)


def warn(text: str) -> None:
    warnings.warn(text, stacklevel=4)


def file_reader(folder: Path = Path()) -> core.Reader:
    """For the tables of a file in this folder."""
    return core.Reader(core.Source.FILE, "" if folder == Path() else str(folder))


core.lend(sys.modules[__name__])

#: For what a program gives, and for what a run or a pickle holds.
PROGRAM = core.Reader(core.Source.PROGRAM, "")
STORED = core.Reader(core.Source.STORED, "")
