"""Builds, controllers, surfaces and materials: a preset's name or a TOML file, then overrides."""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar, Self, TypeAlias

from thew._base.checks import Json, about, choose
from thew._base.files import output_path
from thew._base.host import PROGRAM, STORED
from thew._base.html import folded_table, slider, title
from thew._base.native import core
from thew._base.toml import write_toml
from thew._model.parameters import PARAMETERS, Parameter, defaults

Source: TypeAlias = str | os.PathLike[str]


class Preset:
    """An immutable set of named numbers, which are read as attributes."""

    _kind: ClassVar[str]
    _label: str
    _values: Json

    def __init__(self, preset: Source | Self, overrides: Mapping[str, object]) -> None:
        if not isinstance(preset, str | os.PathLike | type(self)):
            raise TypeError(
                f"{self._kind} must be a preset's name, a TOML file or a "
                f"{type(self).__name__}, not {preset!r}"
            )
        base = preset if isinstance(preset, Preset) else self._read(preset, PROGRAM)
        if overrides:
            with about(self._kind):
                base = self._read({**overrides, "preset": base}, PROGRAM)
        vars(self).update(vars(base))

    @classmethod
    def presets(cls) -> list[str]:
        """The names of the presets."""
        return core.preset_names(cls._kind)

    @classmethod
    def fields(cls) -> dict[str, Parameter]:
        """Each field's `default`, `unit`, `lowest`, `highest` and `help`."""
        return dict(PARAMETERS[cls._kind])

    def sliders(self, *names: str) -> dict[str, Any]:
        """A slider for each of these fields, set to its value here, for `ipywidgets.interact`."""
        fields = self.fields()
        chosen = [choose(name, fields, f"{self._kind} field") for name in names]
        shown = [fields[name] for name in chosen] or self._public_fields()
        return {
            f.name: slider(f.name, f.unit, f.help, f.lowest, f.highest, self._values[f.name])
            for f in shown
        }

    def save(self, path: Source) -> None:
        """Write a TOML file with every value, so that it does not depend on the defaults."""
        write_toml(output_path(path, ".toml", ".txt"), self._values)

    @classmethod
    def _public_fields(cls) -> list[Parameter]:
        return [field for field in cls.fields().values() if field.public]

    @classmethod
    def _read(cls, given: object, reader: core.Reader) -> Self:
        """From a name, a file, another of its kind, or a table with one of those as `preset`."""
        return cls._made(**core.read_preset(cls._kind, given, reader))

    @classmethod
    def _made(cls, label: str, values: Json) -> Self:
        """From what the core has read."""
        made = cls.__new__(cls)
        vars(made).update(_label=label, _values=values)
        return made

    def _to_json(self) -> Json:
        return {"label": self._label, "values": self._values}

    def _numbers(self) -> dict[str, float]:
        return {name: self._values[name] for name in PARAMETERS[self._kind]}

    def __getattr__(self, name: str) -> float:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return float(self._values[choose(name, PARAMETERS[self._kind], f"{self._kind} field")])
        except KeyError as error:
            raise AttributeError(str(error)) from None

    def __setattr__(self, name: str, value: object) -> None:
        kind = type(self).__name__
        raise AttributeError(f"a {kind} cannot be changed; make another: {kind}(old, {name}=...)")

    def __getstate__(self) -> Json:
        """Without the native objects that it has cached."""
        return {"_label": self._label, "_values": self._values}

    def __setstate__(self, state: Json) -> None:
        """A pickle may be of an earlier release."""
        stored = {"label": state["_label"], "values": state["_values"]}
        vars(self).update(vars(self._read(stored, STORED)))

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(field.name for field in self._public_fields())]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._values == other._values

    def __hash__(self) -> int:
        return hash(tuple(self._numbers().values()))

    def _repr_html_(self) -> str:
        rows = [
            (f.name, self._values[f.name], f.unit, f"{f.lowest:g} to {f.highest:g}", f.help)
            for f in self._public_fields()
        ]
        return title(self) + folded_table(["name", "value", "unit", "range", "meaning"], rows)

    def __repr__(self) -> str:
        known = self._label in self.presets()
        base = self._read(self._label, PROGRAM)._values if known else defaults(self._kind)
        changed = [f"{k}={v!r}" for k, v in self._values.items() if v != base.get(k, {})]
        return f"{type(self).__name__}({', '.join([repr(self._label)] * known + changed)})"


class Surface(Preset):
    """What the ground is made of: `Surface("stone", friction=0.4)`.

    One that is given a `friction` and no `apparent_friction` looks as slippery as it is, and
    likewise for its `bearing`.
    """

    _kind = "surface"

    def __init__(self, preset: "Source | Surface" = "stone", **overrides: float) -> None:
        super().__init__(preset, overrides)


class Material(Preset):
    """What a part of a prop or a weapon is made of: `Material("rubber", restitution=0.9)`."""

    _kind = "material"

    def __init__(self, preset: "Source | Material" = "wood", **overrides: float) -> None:
        super().__init__(preset, overrides)


class Controller(Preset):
    """The controller's gains: `Controller("skilled", swing_time=0.38)`."""

    _kind = "controller"

    def __init__(self, preset: "Source | Controller" = "skilled", **overrides: float) -> None:
        super().__init__(preset, overrides)


class Build(Preset):
    """A body: `Build("human", height=1.62, mass=58, strength=0.9)`.

    `joints` and `muscles` override single parts after all scaling:
    `Build(joints={"knee_l": {"max_angle": 1.2}}, muscles={"knee_extensor_l": {"max_torque": 90}})`.
    """

    _kind = "build"

    def __init__(self, preset: "Source | Build" = "human", **overrides: Any) -> None:
        super().__init__(preset, overrides)

    @cached_property
    def _native_body(self) -> core.Body:
        return core.body_of(self, None, PROGRAM)

    def _body(self) -> core.Body:
        return self._native_body

    @property
    def joints(self) -> dict[str, dict[str, float]]:
        """Every joint axis' limits, rest angle, stiffness and damping."""
        body = self._body()
        return dict(zip(body.joint_names, body.joints, strict=True))

    @property
    def muscles(self) -> dict[str, dict[str, float]]:
        """Every muscle's strength, speed and endurance."""
        body = self._body()
        return dict(zip(body.muscle_names, body.muscles, strict=True))


#: Every build has these names, and one with wings has those of the second.
HUMAN = core.body_of({}, None, PROGRAM)
WINGED = core.body_of({"wingspan": 6.4}, None, PROGRAM)
#: That for which the sizes in trials are given, m.
HUMAN_HEIGHT = 1.8
