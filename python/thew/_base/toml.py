"""Reads the TOML files that users write, and writes such files."""

import re
import tomllib
from pathlib import Path

import tomli_w

from thew._base.checks import Json, about, fold, number
from thew._base.files import read_text, write_text

#: The version of every TOML format. A file that gives none is version 1.
TOML_VERSION = 1
#: Bytes in a file.
LARGEST = 2**25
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
    text = read_text(path, LARGEST)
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
