"""Digests all that a trial is given: the pickle that a worker gets, and the code that it names.

A digest depends on no file name, line number, address or hash seed.
"""

import hashlib
import importlib.util
import io
import secrets
import sys
import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar

from thew._base.native import VERSION, core
from thew._base.user_code import is_user_file, is_user_module
from thew._sweep.packing import Packer

#: What a digest begins with if something in it has no pickle, and so may have changed unseen.
UNSURE = "unsure-"
_STATELESS = (type(threading.Lock()), type(threading.RLock()))
_PROCESS = secrets.token_hex(8)
#: Attributes of modules and classes that say where they are, or that come and go.
_INCIDENTAL = {
    *("__file__", "__path__", "__cached__", "__spec__", "__loader__", "__firstlineno__", "__doc__"),
    *("__slotnames__", "_cloudpickle_submodules"),
}


def _hash(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _tree(folder: Path, files: Iterable[Path]) -> str:
    """The content of text files, and the size of others, which may be very large."""
    whole = hashlib.sha256()
    for file in sorted(files):
        if file.is_file() and "__pycache__" not in file.parts:
            is_text = file.suffix in (".py", ".toml")
            content = file.read_bytes() if is_text else b"%d" % file.stat().st_size
            whole.update(b"%a %d %b" % (file.relative_to(folder).as_posix(), len(content), content))
    return whole.hexdigest()


#: As it was imported. Its files may have been edited since.
_OWN_CODE = _tree(_PACKAGE := Path(__file__).parents[1], _PACKAGE.rglob("*.py"))


def thew_digest() -> str:
    """Of this Thew: its core, which has its presets, and its Python."""
    return _hash(sys.version_info[:2], VERSION, core.FINGERPRINT, _OWN_CODE)


@cache
def _library(package: str) -> str:
    if package in sys.stdlib_module_names or package in ("", "thew", "__main__"):
        return ""
    try:
        spec = importlib.util.find_spec(package)
    except (ImportError, ValueError):
        return ""
    # The user's own is in the pickle, or else is among the files that a trial opens.
    if spec is None or not spec.origin or is_user_file(spec.origin):
        return ""
    origin = Path(spec.origin)
    return _tree(
        origin.parent, origin.parent.rglob("*") if spec.submodule_search_locations else [origin]
    )


def _essential(attributes: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in attributes.items() if name not in _INCIDENTAL}


def _constant(value: object) -> object:
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars
        counts = value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount
        steps = value.co_code, value.co_exceptiontable, value.co_flags
        return _hash(names, counts, steps, _constant(value.co_consts))
    if isinstance(value, tuple):
        return tuple(map(_constant, value))
    return sorted(map(ascii, value)) if isinstance(value, frozenset) else value


class _Digester(Packer):
    """What it writes is never loaded."""

    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self.libraries: set[str] = set()
        self.unsure = False
        super().__init__(SimpleNamespace(write=self.hash.update))

    def persistent_id(self, value: Any) -> object:
        if type(value) is str:  # Equal text is written alike, whether or not it is one object.
            return sys.intern(value)
        if type(value) in (set, frozenset):
            members = sorted(map(digest, value))
            self.unsure |= any(member.startswith(UNSURE) for member in members)
            return members
        if isinstance(value, CodeType):
            return _constant(value)
        return (value.__name__,) if isinstance(value, TypeVar) else None

    def module_names(self, names: dict[str, object]) -> dict[str, object]:
        return {}

    def reducer_override(self, value: Any) -> Any:
        known = len(self.shared)
        reduced = super().reducer_override(value)
        if len(self.shared) > known:
            is_inert = isinstance(value, _STATELESS) or (
                isinstance(value, io.IOBase) and (value.closed or not value.readable())
            )
            self.unsure |= not is_inert
            return str, (type(value).__name__ if is_inert else f"{_PROCESS} {id(value)}",)
        if reduced is NotImplemented or isinstance(reduced, str):
            name = (
                value.__name__
                if isinstance(value, ModuleType)
                else getattr(value, "__module__", "")
            )
            self.libraries |= set() if is_user_module(name) else {name.partition(".")[0]}
        elif isinstance(value, ModuleType):
            return *reduced[:2], _essential(reduced[2])
        elif isinstance(value, FunctionType | type) and len(reduced) > 2:
            # A class's last arguments are a name that cloudpickle has drawn at random.
            arguments = reduced[1][:-2] if isinstance(value, type) else reduced[1]
            return reduced[0], arguments, tuple(map(_essential, reduced[2]))
        return reduced


def digest(value: object) -> str:
    """Equal for equal values, in any process."""
    try:
        (digester := _Digester()).dump_all(value)
    except RecursionError:
        return UNSURE + _hash(_PROCESS, id(value))
    libraries = sorted(filter(None, map(_library, digester.libraries | digester.imported)))
    return UNSURE * digester.unsure + _hash(digester.hash.hexdigest(), libraries)


def definition_of(*parts: object) -> str:
    """The digest of a trial's parts, and of the Thew that runs it."""
    return digest((parts, thew_digest(), _library("numpy")))
