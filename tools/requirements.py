"""Prints what pyproject.toml needs to build and run, or with `extras` all its extras, for pip."""

import sys
import tomllib
from pathlib import Path

settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
if sys.argv[1:] == ["extras"]:
    extras = settings["project"]["optional-dependencies"]
    print(*(line for name in extras if name != "all" for line in extras[name]), sep="\n")
else:
    print(*settings["build-system"]["requires"], *settings["project"]["dependencies"], sep="\n")
