"""Finds the user's own Python."""

import functools
import random
import sys
import sysconfig
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from thew._base.checks import about, choose

_STANDARD = Path(sysconfig.get_path("stdlib")).resolve()
#: Python also looks for its standard library in an archive beside that folder.
_ZIPPED = _STANDARD.with_name(f"python{sysconfig.get_config_var('py_version_nodot')}.zip")
_LIBRARIES = [_STANDARD, _ZIPPED, Path(__file__).resolve().parents[1]]


@functools.lru_cache(maxsize=4096)
def is_library_file(file: str) -> bool:
    """Whether it belongs to Thew or to an installed library."""
    path = Path(file).resolve()
    return bool({"site-packages", "dist-packages"}.intersection(path.parts)) or any(
        path.is_relative_to(folder) for folder in _LIBRARIES
    )


@functools.cache
def is_user_file(file: str) -> bool:
    return file.endswith(".py") and not is_library_file(file)


def is_user_module(name: object) -> bool:
    """Code from a notebook, a script or `exec` is the user's too."""
    module = sys.modules.get(name) if isinstance(name, str) else None
    if module is None or name == "__main__":
        return True
    names = getattr(module, "__dict__", {})
    if isinstance(file := names.get("__file__"), str):
        return is_user_file(file)
    # A folder with no __init__.py has only a path.
    return any(is_user_file(f"{folder}/__init__.py") for folder in names.get("__path__", ()))


def load_function(reference: str, also: type = FunctionType) -> Callable[..., Any]:
    """The function that `file.py:name` means, or a value of the type `also`.

    The file may import those beside it.
    """
    file, _, name = reference.rpartition(":")
    if not file or not name:
        raise ValueError(f"{reference}: name a function in a file, as in trials.py:shove")
    names = vars(_run_file(Path(file).expanduser()))
    with about(file):
        if name not in names:
            name = choose(name, (n for n, value in names.items() if callable(value)), "function")
        function: Callable[..., Any] = names[name]
        if not (callable(function) or isinstance(function, also)):
            raise TypeError(f"{name} must be a function, not {function!r}")
    return function


def _run_file(path: Path) -> ModuleType:
    source, file = path.read_bytes(), path.resolve()
    if str(file.parent) not in sys.path:
        sys.path.insert(0, str(file.parent))
    name = file.stem.replace(".", "_")
    while name in sys.stdlib_module_names or (
        name in sys.modules and getattr(sys.modules[name], "__file__", None) != str(file)
    ):
        name += "_"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    try:
        exec(compile(source, file, "exec"), vars(module))
    except Exception as error:
        sys.modules.pop(name, None)
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
        raise ImportError(f"{path}{''.join(lines[-1:])}: {describe(error)}") from error
    return module


def describe(error: BaseException) -> str:
    """An exception's type and message."""
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def global_stream(index: int) -> object:
    functions: list[Any] = [random.random, np.random.random]
    return functions[index].__self__


def is_global_stream(value: object) -> bool:
    """Whether it is the generator behind `random.random` or `numpy.random.random`."""
    return value is global_stream(0) or value is global_stream(1)
