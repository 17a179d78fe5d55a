"""Reads the TOML files that users write, and writes values for them."""

import codecs
import json
import re
import tomllib
from pathlib import Path

from thew._checks import Json, about, fold, number
from thew._files import open_ordinary

#: The version of every TOML format. A file that gives none is version 1.
TOML_VERSION = 1
_LARGEST = 2**25
_MOST_KEY_PARTS = 16
#: The parser's time and memory go with the square of a dotted key's parts. This bounds their sum.
_MOST_KEY_COST = 2**18
_KEY_PART = re.compile(r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+""")
_DOTTED_KEY = re.compile(f"(?:{_KEY_PART.pattern}){{2,{_MOST_KEY_PARTS}}}+")


def parse_toml(text: str) -> Json:
    cost = 0
    for key in _DOTTED_KEY.finditer(text):
        dots = len(_KEY_PART.findall(key[0]))
        if dots >= _MOST_KEY_PARTS or (cost := cost + dots**2) > _MOST_KEY_COST:
            line = text.count("\n", 0, key.start()) + 1
            raise ValueError(
                f"line {line}: too many dotted keys, or one of over {_MOST_KEY_PARTS} parts"
            )
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"not valid TOML: {error}") from None


def read_toml(path: Path) -> Json:
    """The file's table, less its `version`."""
    with open_ordinary(path, _LARGEST) as file:
        data = file.read()
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path}: line {line} is not UTF-8; save the file as UTF-8") from None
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
