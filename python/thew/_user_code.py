"""Finds the user's own Python, and packs it for processes that do not have its files."""

import functools
import io
import random
import sys
import sysconfig
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle
import numpy as np

from thew._checks import about, choose

_LIBRARIES = [Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parent]
_registry_lock = threading.Lock()

#: The type of a function under `functools.cache`.
CACHED: Any = type(functools.cache(len))


@functools.cache
def is_user_file(file: str) -> bool:
    """Whether this is Python source that belongs to neither Thew nor an installed library."""
    path = Path(file).resolve()
    return (
        path.suffix == ".py"
        and not {"site-packages", "dist-packages"}.intersection(path.parts)
        and not any(path.is_relative_to(folder) for folder in _LIBRARIES)
    )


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


def load_function(reference: str) -> Callable[..., Any]:
    """The function that `file.py:name` means. The file may import those beside it."""
    file, _, name = reference.rpartition(":")
    if not file or not name:
        raise ValueError(f"{reference}: name a function in a file, as in trials.py:shove")
    names = vars(_run_file(Path(file).expanduser()))
    with about(file):
        if name not in names:
            name = choose(name, (n for n, value in names.items() if callable(value)), "function")
        function: Callable[..., Any] = names[name]
        if not callable(function):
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


def _cached(function: Callable[..., Any], options: dict[str, Any]) -> object:
    return functools.lru_cache(**options)(function)


def _global_stream(index: int) -> object:
    functions: list[Any] = [random.random, np.random.random]
    return functions[index].__self__


def is_global_stream(value: object) -> bool:
    """Whether it is the generator behind `random.random` or `numpy.random.random`."""
    return value is _global_stream(0) or value is _global_stream(1)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        # A cached function is otherwise pickled by a name that only this process knows.
        if isinstance(value, CACHED) and is_user_module(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if is_global_stream(value):
            return _global_stream, (int(value is _global_stream(1)),)
        return super().reducer_override(value)


@contextmanager
def _user_modules_by_value() -> Iterator[None]:
    with _registry_lock:
        registered = cloudpickle.list_registry_pickle_by_value()
        modules = [
            module
            for name, module in list(sys.modules.items())
            if type(module) is ModuleType and module.__name__ == name
            if name not in registered and is_user_module(name)
        ]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            yield
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)


def pack_data(value: object) -> bytes:
    """A pickle, in which code that can be imported is only named."""
    with io.BytesIO() as file:
        _Pickler(file).dump(value)
        return file.getvalue()


def pack(value: object) -> bytes:
    """A pickle that holds the user's code as it is in memory, and only names libraries.

    If one of the user's modules cannot be pickled, they are all named, and must be importable.
    """
    with suppress(Exception), _user_modules_by_value():
        return pack_data(value)
    return pack_data(value)
