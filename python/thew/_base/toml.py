"""Reads the TOML files that users write, and writes such files."""

import tomllib
from pathlib import Path

import tomli_w

from thew._base.checks import Json, about, fold, number
from thew._base.files import read_text, write_text
from thew._base.native import core

#: The version of every TOML format. A file that gives none is version 1.
TOML_VERSION = 1


def parse_toml(text: str) -> Json:
    core.check_toml(text)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"not valid TOML: {error}") from None


def read_toml(path: Path) -> Json:
    """The file's table, less its `version`."""
    text = read_text(path, core.LARGEST_TOML)
    with about(path):
        content = parse_toml(text)
    if not content:
        raise ValueError(f"{path}: the file is empty")
    for key in [key for key in content if fold(key) == "version"]:
        version = content.pop(key)
        if number(version, f"{path}: version") != TOML_VERSION:
            raise ValueError(
                f"{path}: version {version!r} is unknown; this Thew reads version {TOML_VERSION}"
            )
    return content


def write_toml(path: Path, content: Json) -> None:
    write_text(path, tomli_w.dumps({"version": TOML_VERSION, **content}))
