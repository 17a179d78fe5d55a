"""The state of users' hooks, as part of a snapshot.

A hook's state is what it holds: an object's attributes, and a function's closure, defaults and
attributes. Globals, modules, open files and simulations are shared, and are no part of it.
"""

import copy
import dis
import io
import pickle
import weakref
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from types import BuiltinMethodType, CellType, FunctionType, MethodType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from thew._base.user_code import is_global_stream, is_user_module
from thew._model.stage import Stage
from thew._sim.hooks import Hook

#: A key in `copy.deepcopy`'s memo, on which a simulation gives itself and not a copy.
SHARE_SIMULATIONS = -1

_Memo = dict[int, Any]


def _filled(function: FunctionType) -> Iterator[tuple[str, CellType]]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            _ = cell.cell_contents
            yield name, cell


def _is_native_method(value: object) -> bool:
    """Such as `log.append`, which `copy.deepcopy` leaves bound to the original."""
    if not isinstance(value, BuiltinMethodType):
        return False
    owner = value.__self__
    # An extension's plain function is bound to its module, or to a record of its own.
    is_method = hasattr(type(owner), value.__name__) and not isinstance(owner, ModuleType | type)
    return is_method and not is_global_stream(owner)


class _Finder(pickle.Pickler):
    """Finds what `copy.deepcopy` would get wrong inside an object, by the path that it takes."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.found: list[object] = []

    def persistent_id(self, value: Any) -> int | None:
        if isinstance(value, FunctionType):
            if is_user_module(value.__module__) or "<locals>" in value.__qualname__:
                self.found.append(value)
        elif isinstance(value, ModuleType | io.IOBase) or _is_native_method(value):
            self.found.append(value)
        elif not (isinstance(value, type | weakref.ref) or hasattr(type(value), "__deepcopy__")):
            return None
        return 0


def _find_holders(root: Any, found: _Memo) -> _Memo:
    """The functions and objects that the user may have a name for, by their id."""
    if id(root) in found:
        return found
    parts: Iterable[object] = ()
    if isinstance(root, MethodType):
        parts = [root.__self__]
    elif isinstance(root, partial):
        parts = [root.func, *root.args, *root.keywords.values()]
    elif isinstance(root, tuple):
        parts = root
    elif isinstance(root, FunctionType):
        parts = [cell.cell_contents for _, cell in _filled(root)]
        parts += [*(root.__defaults__ or ()), *(root.__kwdefaults__ or {}).values()]
        if parts or vars(root):
            found[id(root)] = root
    elif _is_native_method(root):
        found[id(root)] = root
        parts = [root.__self__]
    else:
        found[id(root)], finder = root, _Finder()
        with suppress(Exception):  # If it cannot be copied either, that is reported.
            finder.dump(root)
        parts = finder.found
    for part in parts:
        _find_holders(part, found)
    return found


def _shared(holders: Iterable[object]) -> _Memo:
    """A memo with which `copy.deepcopy` leaves alone what is no part of the state."""
    kept: _Memo = {id(h): h for h in holders if isinstance(h, ModuleType | io.IOBase)}
    return {SHARE_SIMULATIONS: True, **kept}


def _copied(functions: tuple[Any, ...], memo: _Memo) -> tuple[Any, ...]:
    """As `copy.deepcopy`, which does not look inside functions."""
    holders = _find_holders(functions, {}).values()
    memo.update(_shared(holders))
    originals = [holder for holder in holders if isinstance(holder, FunctionType)]
    for old in originals:
        cells = tuple(memo.setdefault(id(cell), CellType()) for cell in old.__closure__ or ())
        memo[id(old)] = FunctionType(old.__code__, old.__globals__, old.__name__, None, cells)
    for method in filter(_is_native_method, holders):
        memo[id(method)] = getattr(copy.deepcopy(method.__self__, memo), method.__name__)
    for old in originals:
        new = memo[id(old)]
        for _, cell in _filled(old):
            memo[id(cell)].cell_contents = copy.deepcopy(cell.cell_contents, memo)
        for name in ("__qualname__", "__module__", "__defaults__", "__kwdefaults__", "__dict__"):
            setattr(new, name, copy.deepcopy(getattr(old, name), memo))
    return copy.deepcopy(functions, memo)


def _put_back_function(function: FunctionType, kept: FunctionType, memo: _Memo) -> None:
    # A variable that it only reads is the enclosing scope's, and may be that scope's loop counter.
    own = {i.argval for i in dis.get_instructions(function) if i.opname == "STORE_DEREF"}
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    for name, cell in _filled(kept):
        if name in own or isinstance(cell.cell_contents, Iterator):
            cells[name].cell_contents = copy.deepcopy(cell.cell_contents, memo)
    function.__dict__ = copy.deepcopy(vars(kept), memo)


def _put_back(holder: Any, kept: Any, memo: _Memo) -> None:
    """Give `holder` the state of `kept`, in place."""
    if isinstance(holder, FunctionType):
        _put_back_function(holder, kept, memo)
        return
    if _is_native_method(holder):
        return
    if isinstance(holder, np.ndarray):
        if holder.flags.writeable:
            holder[...] = kept
        return
    if isinstance(holder, np.random.Generator):
        holder.bit_generator.state = kept.bit_generator.state
        return
    if isinstance(holder, list | deque | bytearray):
        holder.clear()
        holder.extend(copy.deepcopy(list(kept), memo))
    elif isinstance(holder, dict | set):
        holder.clear()
        holder.update(copy.deepcopy(dict(kept) if isinstance(kept, dict) else set(kept), memo))

    reduced = kept.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
    state = copy.deepcopy(reduced[2], memo) if len(reduced) > 2 else None
    if hasattr(holder, "__setstate__"):
        if state is not None:
            holder.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    if hasattr(holder, "__dict__"):
        # What its own `__getstate__` leaves out stays as it is.
        if type(holder).__getstate__.__qualname__ == "object.__getstate__":
            if state is None and vars(kept):  # Its own `__reduce__` makes it from arguments.
                others = {key: value for key, value in memo.items() if key != id(kept)}
                attributes = vars(copy.deepcopy(kept, others))
            vars(holder).clear()
        vars(holder).update(attributes or {})
    for name, value in slots.items():
        object.__setattr__(holder, name, value)


@contextmanager
def _blame(hooks: list[Hook], verb: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        names = ", ".join(f"the {h.level} hook of {h.member.definition.name!r}" for h in hooks)
        raise TypeError(
            f"cannot {verb} the state of {names}: {error}. Make the hook an object whose "
            "__getstate__ leaves that part out"
        ) from error


def _with_functions(hooks: list[Hook], functions: Iterable[Any]) -> list[Hook]:
    return [replace(h, function=f) for h, f in zip(hooks, functions, strict=True)]


class FrozenHooks:
    """Their own simulation gets the user's objects back, and any other gets copies."""

    def __init__(self, hooks: Iterable[Hook], simulation: object) -> None:
        self._hooks = [replace(hook) for hook in hooks]
        self._simulation = simulation
        functions, memo = tuple(hook.function for hook in self._hooks), _Memo()
        with _blame(self._hooks, "copy"):
            self._kept = _copied(functions, memo)
        holders = _find_holders(functions, {}).values()
        self._pairs = [(h, memo[id(h)]) for h in holders if memo.get(id(h), h) is not h]
        self._shared = _shared(holders)

    def thaw(self, simulation: object) -> list[Hook]:
        if simulation is not self._simulation:
            return _with_functions(
                self._hooks, _copied(self._kept, {id(self._simulation): simulation})
            )
        in_place = [pair for pair in self._pairs if not isinstance(pair[0], Iterator)]
        memo = self._shared | {id(kept): holder for holder, kept in in_place}
        for holder, kept in in_place:
            _put_back(holder, kept, memo)
        return [replace(hook) for hook in self._hooks]

    def pickled(self) -> bytes:
        stream = io.BytesIO()
        pickler = _Pickler(stream)
        pickler.simulation = self._simulation
        with _blame(self._hooks, "pickle"):
            pickler.dump([hook.to_row() for hook in _with_functions(self._hooks, self._kept)])
        return stream.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    simulation: object

    def persistent_id(self, value: object) -> str | None:
        return "simulation" if value is self.simulation else None


class _Unpickler(pickle.Unpickler):
    simulation: object

    def persistent_load(self, _: object) -> object:
        return self.simulation


def unpickled_hooks(data: bytes, simulation: object, stage: Stage) -> list[Hook]:
    unpickler = _Unpickler(io.BytesIO(data))
    unpickler.simulation = simulation
    return [Hook.from_row(row, stage) for row in unpickler.load()]
