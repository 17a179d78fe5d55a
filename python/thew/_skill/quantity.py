"""Numbers whose arithmetic is recorded in a cost, to be run by the core."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from thew._base.checks import number
from thew._base.native import core

_MOST_NUMBERS = 4096


class Quantity(NDArrayOperatorsMixin):
    """A number or an array in a cost. It takes Python's operators and many of NumPy's functions.

    A comparison gives 1 or 0, and `&`, `|` and `~` combine those.
    """

    def __init__(self, builder: core.CostBuilder, nodes: Any) -> None:
        self._builder, self._nodes = builder, np.asarray(nodes, np.intp)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._nodes.shape

    def sum(self, axis: int | None = None) -> Any:
        return _reduced(np.add, self, axis)

    if TYPE_CHECKING:
        # So that a type checker lets NumPy's functions take it.
        def __array__(self) -> np.ndarray[Any, Any]: ...

    def __len__(self) -> int:
        return len(self._nodes)

    def __getitem__(self, index: Any) -> "Quantity":
        return Quantity(self._builder, self._nodes[index])

    def __iter__(self) -> Iterator["Quantity"]:
        return (Quantity(self._builder, row) for row in self._nodes)

    def __repr__(self) -> str:
        return f"<Quantity of shape {self.shape}, which has no value until the cost runs>"

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a cost is traced only once, so `if`, `and`, `or`, `not`, `min` and `max` cannot take "
            "a quantity; use numpy.where, &, |, ~, numpy.minimum and numpy.maximum"
        )

    def __float__(self) -> NoReturn:
        raise TypeError(
            "a quantity has no value yet, so `float` and the functions of `math` cannot take it; "
            "use NumPy's, such as numpy.sqrt"
        )

    # As for a Python number, `x += 1` changes no other name for x.
    def __iadd__(self, other: Any) -> Any:
        return self + other

    def __isub__(self, other: Any) -> Any:
        return self - other

    def __imul__(self, other: Any) -> Any:
        return self * other

    def __itruediv__(self, other: Any) -> Any:
        return self / other

    def __iand__(self, other: Any) -> Any:
        return self & other

    def __ior__(self, other: Any) -> Any:
        return self | other

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        name = ufunc.__name__
        if method != "__call__" or options:
            _refuse(f"{name}.{method}" if method != "__call__" else f"{name} with keywords")
        if name in _NATIVE:
            return self._applied(_NATIVE[name], *inputs)
        if name == "power":
            return _power(traced(self._builder, inputs[0]), inputs[1])
        if name not in _DERIVED:
            _refuse(name)
        return _DERIVED[name](*(traced(self._builder, each) for each in inputs))

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        name = function.__name__
        if name in ("stack", "concatenate", "hstack"):
            parts = [traced(self._builder, each)._nodes for each in arguments[0]]
            return Quantity(self._builder, function(parts, *arguments[1:], **options))
        if name == "where":
            return self._applied("select", *arguments, **options)
        if name not in _FUNCTIONS:
            _refuse(name)
        return _FUNCTIONS[name](traced(self._builder, arguments[0]), *arguments[1:], **options)

    def _applied(self, operation: str, *operands: Any) -> "Quantity":
        spread = np.broadcast(*(traced(self._builder, each)._nodes for each in operands))
        _check_size(spread.size)
        nodes = [self._builder.apply(operation, list(map(int, each))) for each in spread]
        return Quantity(self._builder, np.reshape(nodes, spread.shape))


def traced(builder: core.CostBuilder, value: Any) -> Quantity:
    """From a quantity, a number, or a list or an array of either."""
    if isinstance(value, Quantity):
        if value._builder is not builder:
            raise ValueError("a quantity of another cost cannot be used in this one")
        return value
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        _check_size(value.size if isinstance(value, np.ndarray) else len(value))
        return Quantity(builder, [traced(builder, each)._nodes for each in value])
    plain = float(value) if isinstance(value, bool | np.bool_) else number(value, "a cost's value")
    return Quantity(builder, builder.constant(plain))


def nodes_of(builder: core.CostBuilder, value: Any) -> list[int]:
    return [int(node) for node in traced(builder, value)._nodes.flat]


def _check_size(size: int) -> None:
    if size > _MOST_NUMBERS:
        raise ValueError(f"an array in a cost can have at most {_MOST_NUMBERS} numbers")


def _refuse(name: str) -> NoReturn:
    known = sorted({*_NATIVE, *_DERIVED, *_FUNCTIONS, "power", "stack", "concatenate", "where"})
    raise TypeError(f"a cost cannot use numpy.{name}; it can use {', '.join(known)}")


def _reduced(combine: Any, value: Quantity, axis: int | None) -> Any:
    nodes = value._nodes.ravel() if axis is None else np.moveaxis(value._nodes, axis, 0)
    return functools.reduce(combine, Quantity(value._builder, nodes))


def _power(base: Any, exponent: Any) -> Any:
    if not isinstance(exponent, int | float):
        return np.exp(exponent * np.log(base))
    if exponent == 0.5:
        return np.sqrt(base)
    if abs(exponent) > 16 or exponent != int(exponent):
        return np.exp(exponent * np.log(base))
    product = math.prod([base] * abs(int(exponent)), start=0 * base + 1)
    return product if exponent >= 0 else 1 / product


def _product(left: Any, right: Any) -> Any:
    right = traced(left._builder, right)
    if not (left.shape and right.shape) or left.shape[-1] != right.shape[0]:
        raise ValueError(f"shapes {left.shape} and {right.shape} have no dot product")
    if len(right.shape) == 1:
        return (left * right).sum(-1)
    return (left[..., None] * right).sum(-2)


def _cross(left: Any, right: Any) -> Any:
    right = traced(left._builder, right)
    if left.shape != (3,) or right.shape != (3,):
        raise ValueError("numpy.cross needs two vectors of 3 in a cost")
    return left[[1, 2, 0]] * right[[2, 0, 1]] - left[[2, 0, 1]] * right[[1, 2, 0]]


def _clipped(value: Any, lowest: Any = None, highest: Any = None) -> Any:
    value = value if lowest is None else np.maximum(value, lowest)
    return value if highest is None else np.minimum(value, highest)


#: By NumPy's name, the core's.
_NATIVE = {name: name for name in ("add", "subtract", "multiply", "divide", "less")}
_NATIVE |= {name: name for name in ("sqrt", "sin", "cos", "exp", "log")}
_NATIVE |= {"minimum": "min", "maximum": "max", "arctan2": "atan2"}
_NATIVE |= {"bitwise_and": "min", "logical_and": "min", "bitwise_or": "max", "logical_or": "max"}

_DERIVED: dict[str, Callable[..., Any]] = {
    "negative": lambda a: 0 - a,
    "positive": lambda a: a,
    "absolute": lambda a: np.maximum(a, -a),
    "square": lambda a: a * a,
    "sign": lambda a: (a > 0) - (a < 0),
    "hypot": lambda a, b: np.sqrt(a * a + b * b),
    "tan": lambda a: np.sin(a) / np.cos(a),
    "tanh": lambda a: 1 - 2 / (np.exp(2 * np.clip(a, -20, 20)) + 1),
    "arctan": lambda a: np.arctan2(a, 1),
    "arcsin": lambda a: np.arctan2(a, np.sqrt(1 - a * a)),
    "arccos": lambda a: np.arctan2(np.sqrt(1 - a * a), a),
    "greater": lambda a, b: b < a,
    "less_equal": lambda a, b: 1 - (b < a),
    "greater_equal": lambda a, b: 1 - (a < b),
    "invert": lambda a: 1 - a,
    "logical_not": lambda a: 1 - a,
    "matmul": _product,
}

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sum": lambda a, axis=None: _reduced(np.add, a, axis),
    "mean": lambda a, axis=None: a.sum(axis) / (a._nodes.size if axis is None else a.shape[axis]),
    "min": lambda a, axis=None: _reduced(np.minimum, a, axis),
    "max": lambda a, axis=None: _reduced(np.maximum, a, axis),
    "all": lambda a, axis=None: _reduced(np.minimum, a, axis),
    "any": lambda a, axis=None: _reduced(np.maximum, a, axis),
    "norm": lambda a, *, axis=None: np.sqrt((a * a).sum(axis)),
    "clip": _clipped,
    "dot": _product,
    "cross": _cross,
}
