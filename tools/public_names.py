"""Lists every public Python name with its signature, and every command with its options.

A test holds `tests/python/public_names.txt` to this. Run it to add to that file. A line that a
release has had must never go, nor change but by gaining an optional argument.
"""

import argparse
import dataclasses
import dis
import importlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from thew._analysis.explain import Finding
from thew._analysis.verify import Audit, Verification
from thew._cli.main import _parser
from thew._display.viewer import Viewer
from thew._model.channels import Channels
from thew._model.parameters import Parameter
from thew._sim.stacks import Characters, Runs, Tracks
from thew._tune.push_chart import Curve

LIST = Path(__file__).parents[1] / "tests/python/public_names.txt"
_MODULES = ("thew", "thew.terrain", "thew.gym", "thew.zoo")
#: Only Thew makes these, so their constructors are private.
_HANDED_OUT = {
    "Character",
    "Event",
    "FitReport",
    "Mobility",
    "Percept",
    "Prop",
    "PropTrack",
    "PushChart",
    "RayHit",
    "Rollouts",
    "Run",
    "Snapshot",
    "Track",
    "Tuning",
}
#: Users get these from public calls, so their members are public, though their names are not.
_RETURNED = (Audit, Characters, Curve, Finding, Parameter, Runs, Tracks, Verification, Viewer)
_PROTOCOLS = ("__getitem__", "__contains__", "__iter__", "__len__", "__enter__", "__bool__")


def _signature(function: Any) -> str:
    """With no annotations, whose spelling depends on the version of Python."""
    try:
        given = inspect.signature(function).parameters.values()
    except ValueError:
        return ""
    kept = [p.replace(annotation=p.empty) for p in given if p.name not in ("self", "cls")]
    return str(inspect.Signature(kept))


def _members(name: str, kind: type) -> Iterator[str]:
    owners = [each for each in kind.__mro__ if each.__module__.startswith("thew")]
    members = {key: value for owner in reversed(owners) for key, value in vars(owner).items()}
    if dataclasses.is_dataclass(kind):
        members |= dict.fromkeys(field.name for field in dataclasses.fields(kind))
    for owner in owners:
        if constructor := vars(owner).get("__init__"):
            steps = dis.get_instructions(constructor)
            members = {s.argval: None for s in steps if s.opname == "STORE_ATTR"} | members
    for key, value in sorted(members.items()):
        if key.startswith("_") and key not in _PROTOCOLS:
            continue
        if isinstance(value, classmethod | staticmethod) or inspect.isfunction(value):
            yield f"{name}.{key}{_signature(getattr(kind, key))}"
        else:
            settable = isinstance(value, property) and value.fset is not None
            yield f"{name}.{key}{' =' if settable else ''}"


def _commands(name: str, parser: argparse.ArgumentParser) -> Iterator[str]:
    actions = parser._actions[1:]
    places = [a.dest for a in actions if not a.option_strings and a.dest != argparse.SUPPRESS]
    options = sorted(" ".join(a.option_strings) for a in actions if a.option_strings)
    yield f"{name}: {', '.join([*places, *options])}"
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, inner in action.choices.items():
                yield from _commands(f"{name} {word}", inner)


def public_names() -> Iterator[str]:
    for module in map(importlib.import_module, _MODULES):
        for key in module.__all__:
            name, value = f"{module.__name__}.{key}", getattr(module, key)
            yield name + (_signature(value) if callable(value) and key not in _HANDED_OUT else "")
            if isinstance(value, type):
                yield from _members(name, value)
    for kind in _RETURNED:
        yield from _members(f"<{kind.__name__}>", kind)
    yield from (f"<channel> {name}" for name in sorted(Channels.__annotations__))
    yield from _commands("thew", _parser())


if __name__ == "__main__":
    text = "".join(f"{line}\n" for line in public_names())
    if "--print" in sys.argv:
        sys.stdout.write(text)
    else:
        LIST.write_text(text)
