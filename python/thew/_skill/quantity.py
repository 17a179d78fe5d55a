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
_MOST_FACTORS = 16
_ROUNDING = 1e-6


class Quantity(NDArrayOperatorsMixin):
    """A number or an array in a cost. It takes Python's operators and many of NumPy's functions.

    It computes as NumPy does with `float32`. A comparison gives a condition, which is 1 or 0, and
    `&`, `|` and `~` combine those.
    """

    def __init__(self, builder: core.CostBuilder, nodes: Any, is_condition: bool = False) -> None:
        self._builder, self._nodes = builder, np.asarray(nodes, np.intp)
        self._is_condition = is_condition

    @property
    def shape(self) -> tuple[int, ...]:
        return self._nodes.shape

    def sum(self, axis: int | None = None) -> Any:
        return _reduced(np.add, _number(self), axis)

    if TYPE_CHECKING:
        # So that a type checker lets NumPy's functions take it.
        def __array__(self) -> np.ndarray[Any, Any]: ...

    def __len__(self) -> int:
        return len(self._nodes)

    def __getitem__(self, index: Any) -> "Quantity":
        return self._at(self._nodes[index])

    def __iter__(self) -> Iterator["Quantity"]:
        return map(self._at, self._nodes)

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
            return _power(self._builder, *inputs)
        if name not in _DERIVED:
            _refuse(name)
        return _DERIVED[name](*(traced(self._builder, each) for each in inputs))

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        name = function.__name__
        if name in ("stack", "concatenate", "hstack"):
            parts = [traced(self._builder, each) for each in arguments[0]]
            nodes = function([part._nodes for part in parts], *arguments[1:], **options)
            return Quantity(self._builder, nodes, _are_conditions(parts))
        if name == "where":
            return self._applied("select", *arguments, **options)
        if name not in _FUNCTIONS:
            _refuse(name)
        return _FUNCTIONS[name](traced(self._builder, arguments[0]), *arguments[1:], **options)

    def _at(self, nodes: Any) -> "Quantity":
        return Quantity(self._builder, nodes, self._is_condition)

    def _applied(self, operation: str, *given: Any) -> "Quantity":
        operands = [traced(self._builder, each) for each in given]
        of_conditions = _are_conditions(operands[operation == "select" :])
        if operation == "add" and of_conditions:
            raise TypeError(
                "numpy.add of two conditions is true if either is; write `a | b` for that, "
                "or `1 * a + b` to count them"
            )
        spread = np.broadcast(*(each._nodes for each in operands))
        _check_size(spread.size)
        nodes = [self._builder.apply(operation, list(map(int, each))) for each in spread]
        is_condition = operation == "less" or (of_conditions and operation in _KEEPING_CONDITIONS)
        return Quantity(self._builder, np.reshape(nodes, spread.shape), is_condition)


def traced(builder: core.CostBuilder, value: Any) -> Quantity:
    """From a quantity, a number, or a list or an array of either."""
    if isinstance(value, Quantity):
        if value._builder is not builder:
            raise ValueError("a quantity of another cost cannot be used in this one")
        return value
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        _check_size(value.size if isinstance(value, np.ndarray) else len(value))
        parts = [traced(builder, each) for each in value]
        return Quantity(builder, [part._nodes for part in parts], _are_conditions(parts))
    if isinstance(value, bool | np.bool_):
        return Quantity(builder, builder.constant(float(value)), is_condition=True)
    return Quantity(builder, builder.constant(number(value, "a cost's value")))


def nodes_of(builder: core.CostBuilder, value: Any) -> list[int]:
    return [int(node) for node in traced(builder, value)._nodes.flat]


def _check_size(size: int) -> None:
    if size > _MOST_NUMBERS:
        raise ValueError(f"an array in a cost can have at most {_MOST_NUMBERS} numbers")


def _refuse(name: str) -> NoReturn:
    known = sorted({*_NATIVE, *_DERIVED, *_FUNCTIONS, "power", "stack", "concatenate", "where"})
    raise TypeError(f"a cost cannot use numpy.{name}; it can use {', '.join(known)}")


def _are_conditions(values: list[Quantity]) -> bool:
    return all(value._is_condition for value in values)


def _number(value: Quantity) -> Any:
    return Quantity(value._builder, value._nodes)


def _condition(value: Quantity) -> Any:
    """Of a number that is known to be 1 or 0."""
    return Quantity(value._builder, value._nodes, is_condition=True)


def _truth(value: Any) -> Any:
    return value if value._is_condition else np.where(value, True, False)


def _bitwise(symbol: str, logical: np.ufunc) -> Callable[..., Any]:
    def apply(*values: Quantity) -> Any:
        if not _are_conditions(list(values)):
            raise TypeError(f"`{symbol}` takes conditions, such as `x > 0`, and not numbers")
        return logical(*values)

    return apply


def _reduced(combine: Any, value: Quantity, axis: int | None) -> Any:
    nodes = value._nodes.ravel() if axis is None else np.moveaxis(value._nodes, axis, 0)
    return functools.reduce(combine, value._at(nodes))


def _power(builder: core.CostBuilder, given: Any, exponent: Any) -> Any:
    base = _number(traced(builder, given))
    if isinstance(exponent, int | float | np.number):
        return _fixed_power(base, number(exponent, "an exponent"))
    if not isinstance(exponent, Quantity):
        nodes, powers = np.broadcast_arrays(base._nodes, np.array(exponent, object))
        pairs = zip(nodes.flat, powers.flat, strict=True)
        each = [_power(builder, base._at(node), _scalar(builder, power)) for node, power in pairs]
        return base._at(traced(builder, each)._nodes.reshape(nodes.shape))
    if isinstance(given, int | float) and given > 0:
        return np.exp(exponent * np.log(base))
    # A negative number has only whole powers. The root of -1 is NaN.
    turn = np.pi * exponent
    is_whole = abs(np.sin(turn)) < _ROUNDING * (1 + abs(turn))
    sign = np.where(base < 0, np.where(is_whole, np.cos(turn), np.sqrt(np.sign(base))), 1)
    power = np.where(base - 1, sign * np.exp(exponent * np.log(abs(base))), 1)
    return np.where(exponent, power, 1)


def _scalar(builder: core.CostBuilder, value: Any) -> Any:
    return value if isinstance(value, int | float | np.number) else traced(builder, value)


def _fixed_power(base: Any, exponent: float) -> Any:
    if exponent == 0.5:
        return np.sqrt(base)
    if exponent != int(exponent):
        return np.exp(exponent * np.log(base))
    if exponent < -_MOST_FACTORS:
        return 1 / _fixed_power(base, -exponent)
    if exponent > _MOST_FACTORS:
        return np.square(_fixed_power(base, exponent // 2)) * _fixed_power(base, exponent % 2)
    product = math.prod([base] * abs(int(exponent)), start=0 * base + 1)
    return product if exponent >= 0 else 1 / product


def _product(left: Any, right: Any) -> Any:
    right = traced(left._builder, right)
    if not (left.shape and len(right.shape) in (1, 2)) or left.shape[-1] != right.shape[0]:
        raise ValueError(f"shapes {left.shape} and {right.shape} have no dot product in a cost")
    if len(right.shape) == 1:
        return _reduced(np.add, left * right, -1)
    return _reduced(np.add, left[..., None] * right, -2)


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
_KEEPING_CONDITIONS = ("multiply", "min", "max", "select")

_DERIVED: dict[str, Callable[..., Any]] = {
    "negative": lambda a: 0 - a,
    "positive": lambda a: a,
    "absolute": lambda a: a if a._is_condition else np.maximum(a, -a),
    "square": lambda a: _number(a) * a,
    "sign": lambda a: np.where(a > 0, 1, np.where(a < 0, -1, a)),
    "hypot": lambda a, b: np.sqrt(np.square(a) + np.square(b)),
    "tan": lambda a: np.sin(a) / np.cos(a),
    "tanh": lambda a: 1 - 2 / (np.exp(2 * np.clip(a, -20, 20)) + 1),
    "arctan": lambda a: np.arctan2(a, 1),
    "arcsin": lambda a: np.arctan2(a, np.sqrt(1 - a * a)),
    "arccos": lambda a: np.arctan2(np.sqrt(1 - a * a), a),
    "greater": lambda a, b: b < a,
    "less_equal": lambda a, b: np.where(a - b, a < b, True),
    "greater_equal": lambda a, b: b <= a,
    "logical_and": lambda a, b: np.minimum(_truth(a), _truth(b)),
    "logical_or": lambda a, b: np.maximum(_truth(a), _truth(b)),
    "logical_not": lambda a: _condition(1 - _truth(a)),
    "bitwise_and": _bitwise("&", np.logical_and),
    "bitwise_or": _bitwise("|", np.logical_or),
    "invert": _bitwise("~", np.logical_not),
    "matmul": _product,
}

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sum": lambda a, axis=None: a.sum(axis),
    "mean": lambda a, axis=None: a.sum(axis) / (a._nodes.size if axis is None else a.shape[axis]),
    "min": lambda a, axis=None: _reduced(np.minimum, a, axis),
    "max": lambda a, axis=None: _reduced(np.maximum, a, axis),
    "all": lambda a, axis=None: _reduced(np.minimum, _truth(a), axis),
    "any": lambda a, axis=None: _reduced(np.maximum, _truth(a), axis),
    "norm": lambda a, *, axis=None: np.sqrt((a * a).sum(axis)),
    "clip": _clipped,
    "dot": _product,
    "cross": _cross,
}
