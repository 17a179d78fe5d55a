"""Packs the user's code as it is in memory, so that each trial starts from a fresh copy."""

import dis
import functools
import importlib.util
import io
import os
import pickle
import random
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, NewType, ParamSpec, TypeVar, TypeVarTuple

import cloudpickle
import numpy as np

from thew._base.user_code import describe, global_stream, is_global_stream, is_user_module

_CACHED: Any = type(functools.cache(len))
_PROTOCOL = pickle.HIGHEST_PROTOCOL
_ORIGIN = ("__file__", "__path__", "__package__")
#: Over what the whole process shares: its modules, its classes and cloudpickle's registry.
_lock = threading.RLock()


class Packed(NamedTuple):
    #: A pickle of the value, then one for each of the user's modules that it may import.
    data: bytes
    #: What has no pickle, such as a lock. Its copies in this process share it.
    shared: Sequence[object] = ()


class _Call(NamedTuple):
    """Stands in a pickle for what a call returns."""

    function: Any
    arguments: tuple[object, ...]


def _cached(function: Any, options: dict[str, Any]) -> object:
    return functools.lru_cache(**options)(function)


def _same(value: object) -> object:
    return value


def _shared(index: int) -> object:
    raise NotImplementedError("`_Unpacker` puts its own function in the place of this")


def _imports(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _imports(constant)


def _user_modules() -> dict[str, ModuleType]:
    names = [name for name in list(sys.modules) if name != "__main__" and is_user_module(name)]
    return {name: module for name in names if (module := sys.modules.get(name))}


@contextmanager
def _by_value(module: ModuleType | None) -> Iterator[None]:
    with _lock:
        listed = cloudpickle.list_registry_pickle_by_value()
        is_new = module and sys.modules.get(module.__name__) and module.__name__ not in listed
        if is_new:
            cloudpickle.register_pickle_by_value(module)
        try:
            yield
        finally:
            if is_new:
                cloudpickle.unregister_pickle_by_value(module)


class Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Libraries are only named. So are the user's modules, unless `whole`."""

    def __init__(self, file: Any, whole: bool = True) -> None:
        super().__init__(file, _PROTOCOL)
        self._whole = whole
        self._blanks: dict[str, _Call] = {}
        self.shared: list[object] = []
        #: The top-level names of the packages that its code imports.
        self.imported: set[str] = set()
        #: For each of the user's modules, its classes and functions that have been packed.
        self._members: dict[str, dict[str, object]] = {}

    def dump_all(self, value: object) -> None:
        self.dump(value)
        done: set[str] = set()
        while self._whole and (packages := self.imported - done):
            done |= packages
            for name, module in sorted(_user_modules().items()):
                if name.partition(".")[0] in packages:
                    self.dump((name, module))

    def dump_partial_modules(self) -> None:
        """Those that it has taken something from, and has not sent whole."""
        for name, members in self._members.copy().items():
            if name == "__main__" or name.partition(".")[0] not in self.imported:
                origin = {k: v for k, v in vars(sys.modules[name]).items() if k in _ORIGIN}
                self.dump((name, _Call(_partial_module, (self._blank(name), origin | members))))

    def reducer_override(self, value: Any) -> Any:
        if type(value) is _Call:
            return tuple(value)
        if isinstance(value, ModuleType | FunctionType | type):
            return self._reduced_code(value)
        if (
            type(value) in (TypeVar, ParamSpec, TypeVarTuple, NewType)
            and self._whole
            and is_user_module(value.__module__)
        ):
            supertype = [value.__supertype__] if type(value) is NewType else []
            return type(value), (value.__name__, *supertype), getattr(value, "__dict__", None)
        # A cached function is otherwise pickled by a name that only this process knows.
        if isinstance(value, _CACHED) and is_user_module(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if is_global_stream(value):
            return global_stream, (int(value is global_stream(1)),)
        try:
            reducer = self.dispatch_table.get(type(value))
            return reducer(value) if reducer else value.__reduce_ex__(_PROTOCOL)
        except Exception:
            self.shared.append(value)
            return _shared, (len(self.shared) - 1,)

    def _reduced_code(self, value: Any) -> Any:
        name = value.__name__ if isinstance(value, ModuleType) else value.__module__
        is_users = self._whole and is_user_module(name)
        if is_users and isinstance(value, ModuleType):
            unsent = ("__builtins__", "__warningregistry__")
            return (
                _same,
                (self._blank(name),),
                {k: v for k, v in vars(value).items() if k not in unsent},
            )
        own = getattr(value, "__name__", "")
        if is_users and getattr(sys.modules.get(name), "__dict__", {}).get(own) is value:
            self._members.setdefault(name, {})[own] = value
        with _by_value(sys.modules.get(name) if is_users else None):
            reduced = super().reducer_override(value)
        if not (is_users and isinstance(value, FunctionType)):
            return reduced
        if imports := {each.partition(".")[0] for each in _imports(value.__code__)}:
            self.imported |= imports | {
                (value.__globals__.get("__package__") or "").partition(".")[0]
            }
        module = sys.modules.get(value.__globals__.get("__name__", ""))
        if module is None or vars(module) is not value.__globals__:
            return reduced
        # Its globals are those of its module's copy, so that it sees what is set on that.
        make, (code, names, *others), *rest = reduced
        scope = _Call(_scope, (self._blank(module.__name__), self.module_names(names)))
        return make, (code, scope, *others), *rest

    def module_names(self, names: dict[str, object]) -> dict[str, object]:
        return names

    def _blank(self, name: str) -> _Call:
        return self._blanks.setdefault(name, _Call(ModuleType, (name,)))


def _scope(module: ModuleType, names: dict[str, object]) -> dict[str, object]:
    vars(module).update(names)
    return vars(module)


def _partial_module(module: ModuleType, members: dict[str, object]) -> ModuleType:
    """It takes its original's name, so that `pickle` finds the copies of its classes there.

    What it lacks comes from a fresh import, or from the script that is running.
    """
    main, names = sys.modules["__main__"], vars(module)
    if (earlier := sys.modules.get(module.__name__, main)) is not main:  # That of another pack.
        vars(earlier).update(members | vars(earlier))
        return earlier

    def fetch(name: str) -> object:
        if module.__name__ == "__main__":
            return getattr(main, name)
        del names["__getattr__"]
        spec = importlib.util.spec_from_file_location(module.__name__, names.get("__file__"))
        if spec and spec.loader and name not in _ORIGIN:
            spec.loader.exec_module(fresh := importlib.util.module_from_spec(spec))
            names.update(vars(fresh) | names)
        else:
            names["__getattr__"] = fetch
        if name not in names:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return names[name]

    names.update(members, __getattr__=fetch)
    return module


def pack(value: object, whole: bool = True) -> Packed:
    """For use in this process."""
    with io.BytesIO() as file:
        (packer := Packer(file, whole)).dump_all(value)
        packer.dump_partial_modules()
        return Packed(file.getvalue(), packer.shared)


def pack_to_send(value: object) -> bytes:
    """If one of the user's modules has no pickle, they are all named, and must be importable."""
    try:
        packed = pack(value)
        packed = pack(value, whole=False) if packed.shared else packed
        cause = f"it holds a {type(packed.shared[0]).__name__}" if packed.shared else None
    except Exception as error:
        cause = describe(error)
    if cause:
        raise TypeError(
            f"the work cannot be sent to another process ({cause}); "
            "make that object inside the function, or use one worker"
        )
    return packed.data


class _Unpacker(pickle.Unpickler):
    def __init__(self, packed: Packed, classes: dict[type, dict[str, object]]) -> None:
        super().__init__(stream := io.BytesIO(packed.data))
        self._stream, self._packed, self._classes = stream, packed, classes

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        if found is _shared:
            return self._packed.shared.__getitem__
        if name != "_class_setstate":
            return found

        # cloudpickle gives a class that this process knows its copied attributes, in place.
        def set_state(kind: type, state: object) -> object:
            self._classes.setdefault(kind, dict(vars(kind)))
            return found(kind, state)

        return set_state

    def load_all(self) -> Any:
        value = self.load()
        while self._stream.tell() < len(self._packed.data):
            sys.modules.update([self.load()])
        return value


def _put_back(kind: type, attributes: dict[str, object]) -> None:
    for name in vars(kind).keys() - attributes.keys():
        with suppress(AttributeError, TypeError):
            delattr(kind, name)
    for name, value in attributes.items():
        if vars(kind).get(name) is not value:
            setattr(kind, name, value)


@contextmanager
def unpacked(*packs: Packed) -> Iterator[list[Any]]:
    """Fresh copies. Nothing that is done in here to the user's code or its data outlasts it.

    A module of the user's that they do not hold is imported afresh from its file.
    """
    with _lock:
        modules, folder, classes = _user_modules(), os.getcwd(), {}  # type: ignore[var-annotated]  # noqa: PTH109
        main = sys.modules["__main__"]
        streams = random.getstate(), np.random.get_state()  # noqa: NPY002
        try:
            for name in modules:
                del sys.modules[name]
            yield [_Unpacker(packed, classes).load_all() for packed in packs]
        finally:
            for name in _user_modules():
                del sys.modules[name]
            sys.modules.update(modules, __main__=main)
            for kind, attributes in classes.items():
                _put_back(kind, attributes)
            os.chdir(folder)
            random.setstate(streams[0])
            np.random.set_state(streams[1])  # noqa: NPY002
