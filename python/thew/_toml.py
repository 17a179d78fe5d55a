"""Reads the TOML files that users write, and writes values for them."""

import codecs
import json
import tomllib
from pathlib import Path

from thew._checks import Json, fold, number
from thew._files import check_readable

#: The version of every TOML format. A file that gives none is version 1.
TOML_VERSION = 1
_LARGEST = 2**25


def read_toml(path: Path) -> Json:
    """The file's table, less its `version`."""
    check_readable(path, _LARGEST)
    data = path.read_bytes()
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        content = tomllib.loads(data.decode("utf-16" if utf16 else "utf-8-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path}: line {line} is not UTF-8; save the file as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"{path}: not valid TOML: {error}") from None

    if not content:
        raise ValueError(f"{path}: the file is empty")
    for key in [key for key in content if fold(key) == "version"]:
        version = content.pop(key)
        if number(version, f"{path}: version") != TOML_VERSION:
            raise ValueError(
                f"{path}: version {version!r} is unknown; this Thew reads version {TOML_VERSION}"
            )
    return content


def toml_value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml_value(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def toml_lines(name: str, tables: list[Json]) -> list[str]:
    """An array of tables."""
    lines = []
    for each in tables:
        lines += ["", f"[[{name}]]", *(f"{key} = {toml_value(item)}" for key, item in each.items())]
    return lines
