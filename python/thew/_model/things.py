"""What a live prop or joint and a recorded one have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from thew._base.checks import Array, Json, choose, is_among
from thew._base.columns import columns_of, cut_out
from thew._model.props import PropDef, ThingDef

_FLAGS = ("held", "broken")


@dataclass(frozen=True, eq=False)
class RayHit:
    """`name` is "terrain", "fallen plate", a prop's, or a segment's such as "bob/head"."""

    name: str
    point: Array
    normal: Array
    distance: float
    #: The plate on that segment, if the ray met one.
    plate: str | None = None


def describe_thing(definition: ThingDef) -> Json:
    """Its entry in a run's manifest."""
    rigid = definition.rigid if isinstance(definition, PropDef) else None
    return {
        "is": "prop" if rigid else "joint",
        "mass": rigid.mass if rigid else 0.0,
        "body_names": rigid.bodies if rigid else [],
        "channels": {
            n: {"shape": shape, "unit": unit} for n, shape, unit, _ in definition.columns()
        },
    }


def split_row(definition: ThingDef, rows: Array) -> dict[str, Array]:
    """Each channel of one frame, or of rows of them."""
    return {
        name: cut_out(rows, column) for name, column in columns_of(definition.columns()).items()
    }


class Readable(ABC):
    """Each channel is an attribute. In a recording it has one more axis in front, for the frame."""

    _name: str

    @abstractmethod
    def _described(self) -> Json: ...

    @abstractmethod
    def _read(self, channel: str) -> Array: ...

    @property
    def name(self) -> str:
        return self._name

    @property
    def mass(self) -> float:
        return float(self._described()["mass"])

    @property
    def body_names(self) -> list[str]:
        """For an attached model, the order of `positions`."""
        return list(self._described()["body_names"])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            channel = choose(name, self._described()["channels"], "attribute")
        except KeyError as error:
            raise AttributeError(str(error)) from None
        values = self._read(channel)
        values = values == 1 if channel in _FLAGS else values
        return values if values.ndim else values.item()

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"{name} cannot be set; a kinematic prop has `drive`")
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._described()["channels"]})

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._name!r}>"


class Named(dict[str, Any]):
    """A dictionary that matches names as everything else does, and offers the nearest."""

    def __init__(self, what: str, items: dict[str, Any]) -> None:
        super().__init__(items)
        self._what = what

    def __missing__(self, name: str) -> Any:
        return self[choose(name, self, self._what)]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or is_among(name, self)

    def get(self, name: str, default: Any = None, /) -> Any:
        return self[name] if name in self else default  # noqa: SIM401
