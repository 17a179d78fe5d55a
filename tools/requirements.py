"""Prints what pyproject.toml needs to build and run, or one of its extras, for `pip install -r`."""

import sys
import tomllib
from pathlib import Path

settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
if len(sys.argv) > 1:
    print(*settings["project"]["optional-dependencies"][sys.argv[1]], sep="\n")
else:
    print(*settings["build-system"]["requires"], *settings["project"]["dependencies"], sep="\n")
