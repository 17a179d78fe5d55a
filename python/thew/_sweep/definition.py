"""Digests a trial: its code, and all that the code refers to.

A digest depends on no file name, line number, address or hash seed.
"""

import copyreg
import dis
import hashlib
import importlib
import importlib.util
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

from thew._native import VERSION, core
from thew._presets import Build, Controller, Surface
from thew._toml import read_toml
from thew._user_code import CACHED, is_global_stream, is_user_file, is_user_module

_PLAIN = {type(None), bool, int, float, complex, type(...), type(NotImplemented)}
_LAYOUT = {"NOP", "EXTENDED_ARG"}
_UNUSED_IN_CLASS = {
    "__dict__",
    "__doc__",
    "__firstlineno__",
    "__module__",
    "__slotnames__",
    "__static_attributes__",
    "__weakref__",
    "__annotations__",
    "__annotate_func__",
    "__annotations_cache__",
    "__dataclass_fields__",
    "__dataclass_params__",
    "_abc_impl",
}

#: For a trial, a variable's name and the digest that it left it with, its digest before it ran.
_before_trials: dict[tuple[str, str, str], str] = {}
#: Where the digest of a trial's first part, which is its function, is among its variables.
_TRIAL = id(None), "0"


def _hash(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of the functions inside it too."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _library(module: str) -> object:
    package = module.partition(".")[0]
    version = getattr(sys.modules.get(package), "__dict__", {}).get("__version__")
    return package, version if isinstance(version, str) else None


def _import_if_users(name: str) -> ModuleType | None:
    with suppress(Exception):  # The trial will meet the same error, and report it.
        spec = importlib.util.find_spec(name.partition(".")[0])
        places = [] if spec is None else spec.submodule_search_locations or []
        if spec and is_user_file(spec.origin or f"{next(iter(places))}/__init__.py"):
            return importlib.import_module(name)
    return None


class _Walk:
    """A function's digest is of its code. The variables that it uses are listed beside it."""

    def __init__(self, roots: Iterable[object]) -> None:
        #: Each variable's digest, under its owner's id and its name.
        self.variables: dict[tuple[int, str], str] = {}
        self._waiting: list[tuple[object, str, object]] = [
            (None, str(i), root) for i, root in enumerate(roots)
        ]
        self._seen: dict[int, tuple[int, object]] = {}
        self._inside: list[object] = []
        for owner, name, value in self._waiting:
            if (id(owner), name) not in self.variables:
                self.variables[id(owner), name] = self._digest(value)

    def _digest(self, value: Any) -> str:
        if type(value) in _PLAIN:
            return repr(value)
        if type(value) in (bytes, bytearray):
            return hashlib.sha256(value).hexdigest()
        if type(value) is str:
            return self._text(value)
        if id(value) in self._seen:
            return f"seen {self._seen[id(value)][0]}"
        for depth, outer in enumerate(reversed(self._inside)):
            if outer is value:
                return f"outer {depth}"
        self._inside.append(value)
        try:
            return _hash(*self._parts(value))
        finally:
            self._inside.pop()

    def _text(self, text: str) -> str:
        """The name of a TOML file stands for what is in it, too."""
        if text[-5:].lower() == ".toml":
            return _hash(text, self._toml(Path(text), ()))
        return ascii(text)

    def _toml(self, path: Path, chain: tuple[Path, ...]) -> object:
        def resolved(value: object) -> object:
            if isinstance(value, dict):
                return [(key, resolved(item)) for key, item in value.items()]
            if isinstance(value, list):
                return [resolved(item) for item in value]
            if isinstance(value, str) and value.lower().endswith(".toml"):
                return value, self._toml(path.parent / Path(value).expanduser(), (*chain, path))
            return value

        with suppress(OSError, ValueError, TypeError, RuntimeError):
            if (path := path.expanduser().resolve()) not in chain:
                return resolved(read_toml(path))
        return None

    def _parts(self, value: Any) -> list[object]:
        kind = type(value)
        if kind in (list, tuple):
            return [kind.__name__, *map(self._digest, value)]
        if kind in (dict, MappingProxyType):
            return ["dict", *((self._digest(k), self._digest(v)) for k, v in value.items())]
        if isinstance(value, set | frozenset):
            return ["set", *sorted(map(digest, value))]
        if isinstance(value, os.PathLike):
            return ["path", self._digest(os.fspath(value))]
        if isinstance(value, CodeType):
            return self._code(value)
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, ModuleType):
            self._use_module(value, [n for n in vars(value) if not n.startswith("__")])
            return [value.__name__, _library(value.__name__)]
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, CACHED | staticmethod | classmethod):
            return [kind.__name__, self._digest(value.__wrapped__)]
        if isinstance(value, property):
            return ["property", self._digest((value.fget, value.fset))]
        if isinstance(value, cached_property):
            return ["property", self._digest(value.func)]
        if isinstance(value, io.IOBase) or is_global_stream(value):
            return ["stream"]
        return self._object(value)

    def _code(self, code: CodeType) -> list[object]:
        listing = dis.Bytecode(code)
        places: dict[int, int] = {}
        steps: list[dis.Instruction] = []
        for step in listing:
            places[step.offset] = len(steps)
            if step.opname not in _LAYOUT:
                steps.append(step)

        def argument(step: dis.Instruction) -> object:
            if step.opcode in dis.hasconst and step.arg is not None:
                return self._digest(code.co_consts[step.arg])
            if step.opcode in dis.hasjrel:
                return places[step.argval]
            return step.argval if step.opcode in dis.hasname else step.arg

        handlers = [
            (places[entry.start], places.get(entry.end), places[entry.target])
            for entry in getattr(listing, "exception_entries", ())
        ]
        counts = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount
        return [counts, code.co_varnames, handlers, *((s.opname, argument(s)) for s in steps)]

    def _function(self, function: FunctionType) -> list[object]:
        self._seen[id(function)] = len(self._seen), function
        code, scope = function.__code__, function.__globals__
        steps = list(_instructions(code))
        attributes = [step.argval for step in steps if step.opcode in dis.hasname]
        users = is_user_module(scope.get("__name__"))

        def use(owner: object, name: str, value: object) -> None:
            if isinstance(value, ModuleType):
                self._waiting.append((owner, name, (value.__name__, _library(value.__name__))))
                self._use_module(value, attributes)
            else:
                self._waiting.append((owner, name, value))

        # A library's decorator holds the user's function in its closure.
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):
                use(cell, name, cell.cell_contents)
        if not users:
            self._waiting.append((function, "wrapped", getattr(function, "__wrapped__", None)))
            return [code.co_qualname, _library(scope["__name__"]), self._digest(code)]

        for step in steps:
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in scope:
                if step.argval not in ("__name__", "__file__"):
                    use(scope, step.argval, scope[step.argval])
            elif step.opname == "IMPORT_NAME" and (module := _import_if_users(step.argval)):
                self._use_module(module, attributes)
        use(function, "defaults", (function.__defaults__, function.__kwdefaults__))
        for name, value in vars(function).items():
            use(function, name, value)
        return [function.__name__, self._digest(code)]

    def _use_module(self, module: ModuleType, names: list[str], depth: int = 4) -> None:
        if not is_user_module(module.__name__):
            return
        scope = vars(module)
        for name in dict.fromkeys(names):
            if name in scope and not name.startswith("__"):
                if not isinstance(scope[name], ModuleType):
                    self._waiting.append((scope, name, scope[name]))
                elif depth:
                    self._use_module(scope[name], names, depth - 1)

    def _class(self, kind: type) -> list[object]:
        if not is_user_module(kind.__module__):
            return [kind.__qualname__, _library(kind.__module__)]
        self._seen[id(kind)] = len(self._seen), kind
        members = vars(kind)
        self._waiting += [(kind, n, members[n]) for n in sorted(members.keys() - _UNUSED_IN_CLASS)]
        return [kind.__name__, self._digest(kind.__bases__)]

    def _object(self, value: Any) -> list[object]:
        """What pickle would keep of it. Of a thing that has no pickle, what can be seen."""
        try:
            reducer: Any = copyreg.dispatch_table.get(type(value))
            reduced = reducer(value) if reducer else value.__reduce_ex__(4)
        except Exception:
            shown = "" if " at 0x" in repr(value) else repr(value)
            return [self._digest((type(value), getattr(value, "__dict__", None))), shown]
        if isinstance(reduced, str):
            return [reduced, _library(getattr(value, "__module__", None) or "")]
        return [self._digest(list(p) if isinstance(p, Iterator) else p) for p in reduced]


def _variables(*values: object) -> dict[tuple[int, str], str]:
    try:
        return _Walk(values).variables
    except RecursionError:
        raise ValueError("the trial refers to an object that is nested too deeply") from None


def digest(value: object) -> str:
    """Equal for equal values, in any process."""
    return _hash(*((name, found) for (_, name), found in _variables(value).items()))


def _settled(variables: dict[tuple[int, str], str]) -> dict[tuple[int, str], str]:
    """As they were before this trial changed them. What another did to them counts."""
    return {
        (owner, name): _before_trials.get((variables[_TRIAL], name, found), found)
        for (owner, name), found in variables.items()
    }


def definition_of(*parts: object) -> str:
    """The digest of a trial's parts, and of the Thew that runs it."""
    presets = [kind(n)._values for kind in (Build, Controller, Surface) for n in kind.presets()]
    used = [(name, found) for (_, name), found in _settled(_variables(*parts)).items()]
    return _hash(VERSION, core.FINGERPRINT, presets, used)[:32]


@contextmanager
def side_effects_ignored(*parts: object) -> Iterator[None]:
    """What the trial does to its own variables in here, such as counting, changes no definition."""
    before = _settled(_variables(*parts))
    try:
        yield
    finally:
        after = _variables(*parts)
        for (owner, name), found in after.items():
            if (old := before.get((owner, name), found)) != found:
                _before_trials[after[_TRIAL], name, found] = old
