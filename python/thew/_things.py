"""Props and joints, live and recorded."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from thew._checks import Array, Json, Numbers, about, choose, is_among, vector
from thew._columns import columns_of, cut_out
from thew._designs import Design, PropDesign, Thing

if TYPE_CHECKING:
    from thew._run import Run
    from thew._simulation import Simulation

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


def describe_thing(design: Design) -> Json:
    """Its entry in a run's manifest."""
    rigid = design.rigid if isinstance(design, PropDesign) else None
    return {
        "is": "prop" if rigid else "joint",
        "mass": rigid.mass if rigid else 0.0,
        "body_names": rigid.bodies if rigid else [],
        "channels": {n: {"shape": shape, "unit": unit} for n, shape, unit, _ in design.columns()},
    }


def split_row(design: Design, rows: Array) -> dict[str, Array]:
    """Each channel of one frame, or of rows of them."""
    return {name: cut_out(rows, column) for name, column in columns_of(design.columns()).items()}


class _Readable(ABC):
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


class Prop(_Readable):
    """A prop, a weapon, an attached model or a joint: `sim.props["post"]`, `sim.joints["rope"]`.

    Its arrays are copies of the present state.
    """

    def __init__(self, simulation: "Simulation", name: str) -> None:
        self._simulation = simulation
        self._name = name

    def drive(self, velocity: Numbers = (0, 0, 0), spin: Numbers = (0, 0, 0)) -> None:
        """Give a kinematic prop a velocity, and a spin about its centre of mass. It keeps both."""
        with about("drive"):
            if not isinstance(self._thing().design, PropDesign):
                raise ValueError(f"{self._name!r} is a joint, and not a kinematic prop")
            motion = {"velocity": vector(velocity, "velocity"), "spin": vector(spin, "spin")}
            self._simulation._apply(
                {"action": "drive", "prop": self._thing().design.name, **motion}
            )

    def _thing(self) -> Thing:
        if thing := self._simulation._stage.things.get(self._name):
            return thing
        raise ValueError(f"{self._name!r} is no longer in the simulation")

    def _described(self) -> Json:
        return describe_thing(self._thing().design)

    def _read(self, channel: str) -> Array:
        thing_id, design = self._thing()
        return split_row(design, self._simulation._stage.native.read_thing(thing_id))[channel]


class PropTrack(_Readable):
    """A prop's or a joint's part of a run: `run.props["post"]`. It is NaN while that is absent."""

    def __init__(self, run: "Run", name: str) -> None:
        self._run = run
        self._name = name

    def _described(self) -> Json:
        described: Json = self._run._manifest["things"][self._name]
        return described

    def _read(self, channel: str) -> Array:
        return self._run._channel("things", self._name, channel)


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
