"""The file that says which keys and buttons do what."""

import json
import os
from pathlib import Path

from thew._base.checks import about, choose, table
from thew._base.files import write_text
from thew._base.toml import TOML_VERSION, read_toml


def usual_bindings_path() -> Path:
    folder = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(folder) / "thew" / "bindings.toml"


def read_bindings(
    path: Path, defaults: dict[str, list[str]], inputs: list[str]
) -> dict[str, list[str]]:
    """The defaults, with the file's actions in place of theirs. An input serves one action."""
    content = read_toml(path)
    given: dict[str, list[str]] = {}
    owners: dict[str, str] = {}
    with about(path):
        for action, names in table(content, defaults, "action").items():
            with about(action):
                listed = names if isinstance(names, list) else [names]
                given[action] = [choose(name, inputs, "input") for name in listed]
                for name in given[action]:
                    if owners.setdefault(name, action) != action:
                        raise ValueError(f"{name!r} is already bound to {owners[name]}")
    return {
        action: given.get(action, [name for name in names if name not in owners])
        for action, names in defaults.items()
    }


def write_bindings(bindings: dict[str, list[str]], path: Path) -> None:
    lines = [f"{action} = {json.dumps(names)}" for action, names in bindings.items()]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, "\n".join([f"version = {TOML_VERSION}", *lines, ""]))
