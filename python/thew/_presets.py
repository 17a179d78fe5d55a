"""Builds, controllers, surfaces and materials: a preset's name or a TOML file, then overrides."""

import itertools
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias

from thew._checks import Json, about, choose, fold, is_among, table
from thew._files import output_path, write_text
from thew._native import INSTALL_FOLDER, core
from thew._notebook import preset_html, slider
from thew._parameters import PARAMETERS, Parameter, checked, defaults
from thew._toml import TOML_VERSION, read_toml

Source: TypeAlias = str | os.PathLike[str]

_LONGEST_CHAIN = 16
_MOST_FILES = 1024
#: The files that are being read, each of which names the next, and a count of all they have named.
_chain: ContextVar[tuple[tuple[Path, ...], Iterator[int]] | None] = ContextVar(
    "chain", default=None
)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    chain, count = _chain.get() or ((), itertools.count())
    if (real := path.resolve()) in chain:
        raise ValueError("the files name each other in a circle")
    if len(chain) == _LONGEST_CHAIN:
        raise ValueError(f"at most {_LONGEST_CHAIN} files can name each other in a row")
    if next(count) > _MOST_FILES:
        raise ValueError(f"a file can name others at most {_MOST_FILES} times in all")
    token = _chain.set(((*chain, real), count))
    try:
        yield
    finally:
        _chain.reset(token)


@cache
def _preset_files(folder: str) -> dict[str, Path]:
    return {p.stem: p for p in sorted((INSTALL_FOLDER / "_presets" / folder).glob("*.toml"))}


class Preset:
    """An immutable set of named numbers, which are read as attributes."""

    _kind: ClassVar[str]
    _folder: ClassVar[str]
    _tables: ClassVar[tuple[str, ...]] = ()

    _label: str
    _values: Json

    def __init__(self, preset: Source | Self, overrides: Mapping[str, object]) -> None:
        if isinstance(preset, type(self)):
            label, values = preset._label, preset._values
        elif isinstance(preset, str | os.PathLike):
            label, values = self._read(preset, Path())
        else:
            raise TypeError(
                f"{self._kind} must be a preset's name, a TOML file or a "
                f"{type(self).__name__}, not {preset!r}"
            )
        with about(self._kind):
            vars(self).update(_label=label, _values=self._merged(values, overrides))

    @classmethod
    def presets(cls) -> list[str]:
        """The names of the presets."""
        return list(_preset_files(cls._folder))

    @classmethod
    def fields(cls) -> dict[str, Parameter]:
        """Each field's `default`, `unit`, `lowest`, `highest` and `help`."""
        return dict(PARAMETERS[cls._kind])

    def sliders(self, *names: str) -> dict[str, Any]:
        """A slider for each of these fields, set to its value here, for `ipywidgets.interact`."""
        fields = self.fields()
        chosen = [choose(name, fields, f"{self._kind} field") for name in names or fields]
        return {name: slider(fields[name], self._values[name]) for name in chosen}

    def save(self, path: Source) -> None:
        """Write a TOML file with every value, so that it does not depend on the defaults."""
        lines = [f"version = {TOML_VERSION}", *(f"{k} = {v!r}" for k, v in self._numbers().items())]
        write_text(
            output_path(path, ".toml", ".txt"), "\n".join([*lines, *self._table_lines(), ""])
        )

    def _table_lines(self) -> list[str]:
        lines = []
        for key in self._tables:
            for name, fields in self._values[key].items():
                lines += ["", f"[{key}.{name}]", *(f"{k} = {v!r}" for k, v in fields.items())]
        return lines

    @classmethod
    def _read(cls, source: Source, folder: Path) -> tuple[str, Json]:
        if isinstance(source, str) and not (fold(source).endswith(".toml") or os.sep in source):
            path = _preset_files(cls._folder)[choose(source, cls.presets(), cls._kind)]
        else:
            path = folder / Path(source).expanduser()
        content = read_toml(path)
        with about(path), _reading(path):
            return path.stem, cls._resolved(content, path.parent)[1]

    @classmethod
    def _resolved(cls, content: object, folder: Path) -> tuple[str, Json]:
        """A TOML table: the `preset` that it starts from, if any, then its own fields."""
        fields = table(content, ["preset", *PARAMETERS[cls._kind], *cls._tables], "key")
        label, values = "custom", {**defaults(cls._kind), **{name: {} for name in cls._tables}}
        if "preset" in fields:
            base = fields.pop("preset")
            if isinstance(base, cls):
                label, values = base._label, base._values
            elif isinstance(base, str):
                label, values = cls._read(base, folder)
            else:
                raise TypeError(f"preset must be a name or a file, not {base!r}")
        return label, cls._merged(values, fields, folder)

    @classmethod
    def _merged(cls, values: Json, overrides: Mapping[str, object], folder: Path = Path()) -> Json:
        return {**values, **checked(cls._kind, overrides)}

    @classmethod
    def _from_toml(cls, value: object, folder: Path) -> Self:
        """From a scenario's name, path or table. Paths are relative to `folder`."""
        content = {"preset": value} if isinstance(value, str) else value
        return cls._made(*cls._resolved(content, folder))

    @classmethod
    def _given(cls, value: Any, folder: Path) -> Self:
        """From whatever may stand for one inside a table, in a file or in Python."""
        if isinstance(value, str | Mapping):
            return cls._from_toml(value, folder)
        return cls(value)  # type: ignore[call-arg]

    @classmethod
    def _made(cls, label: str, values: Json) -> Self:
        made = cls.__new__(cls)
        vars(made).update(_label=label, _values=values)
        return made

    def _to_json(self) -> Json:
        return {"label": self._label, "values": self._values}

    @classmethod
    def _from_json(cls, stored: Json) -> Self:
        """A field that it lacks has its default. The present presets play no part."""
        values = stored["values"]
        if is_among("preset", values) or is_among("include", values):
            raise ValueError(f"a stored {cls._kind} cannot name another file")
        return cls._made(str(stored["label"]), cls._resolved(values, Path())[1])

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
        """A pickle may be older than some fields."""
        vars(self).update(state, _values=defaults(self._kind) | state["_values"])

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *PARAMETERS[self._kind]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._values == other._values

    def __hash__(self) -> int:
        return hash(tuple(self._numbers().values()))

    def _repr_html_(self) -> str:
        return preset_html(self, self._values, self.fields().values())

    def __repr__(self) -> str:
        known = self._label in self.presets()
        base = self._read(self._label, Path())[1] if known else defaults(self._kind)
        changed = [f"{k}={v!r}" for k, v in self._values.items() if v != base.get(k, {})]
        return f"{type(self).__name__}({', '.join([repr(self._label)] * known + changed)})"


class Surface(Preset):
    """What the ground is made of: `Surface("stone", friction=0.4)`.

    One that is given a `friction` and no `apparent_friction` looks as slippery as it is.
    """

    _kind = "surface"
    _folder = "surfaces"

    def __init__(self, preset: "Source | Surface" = "stone", **overrides: float) -> None:
        super().__init__(preset, overrides)

    @classmethod
    def _merged(cls, values: Json, overrides: Mapping[str, object], folder: Path = Path()) -> Json:
        given = checked(cls._kind, overrides)
        look = {"apparent_friction": given["friction"]} if "friction" in given else {}
        return values | look | given


class Material(Preset):
    """What a part of a prop or a weapon is made of: `Material("rubber", restitution=0.9)`."""

    _kind = "material"
    _folder = "materials"

    def __init__(self, preset: "Source | Material" = "wood", **overrides: float) -> None:
        super().__init__(preset, overrides)


class Controller(Preset):
    """The controller's gains: `Controller("skilled", swing_time=0.38)`."""

    _kind = "controller"
    _folder = "controllers"

    def __init__(self, preset: "Source | Controller" = "skilled", **overrides: float) -> None:
        super().__init__(preset, overrides)


@lru_cache(maxsize=256)
def _body(encoded: str) -> core.Body:
    values = json.loads(encoded)
    joints, muscles = values.pop("joints"), values.pop("muscles")
    return core.Body(values, joints, muscles)


#: Every build has these names, and one with wings has those of the second.
HUMAN = core.Body({}, {}, {})
WINGED = core.Body({"wingspan": 6.4}, {}, {})
#: That for which the sizes in patterns and trials are given, m.
HUMAN_HEIGHT = 1.8


class Build(Preset):
    """A body: `Build("human", height=1.62, mass=58, strength=0.9)`.

    `joints` and `muscles` override single parts after all scaling:
    `Build(joints={"knee_l": {"max_angle": 1.2}}, muscles={"knee_extensor_l": {"max_torque": 90}})`.
    """

    _kind = "build"
    _folder = "builds"
    _tables = ("joints", "muscles")

    def __init__(self, preset: "Source | Build" = "human", **overrides: Any) -> None:
        super().__init__(preset, overrides)

    @classmethod
    def _merged(cls, values: Json, overrides: Mapping[str, object], folder: Path = Path()) -> Json:
        fields = table(overrides, [*PARAMETERS["build"], *cls._tables], "build field")
        merged = dict(values)
        for key, names in [("joints", WINGED.joint_names), ("muscles", WINGED.muscle_names)]:
            kind = key.removesuffix("s")
            merged[key] = dict(values[key])
            for name, changes in table(fields.pop(key, {}), names, kind).items():
                with about(f"{kind} {name}"):
                    merged[key][name] = {**values[key].get(name, {}), **checked(kind, changes)}
        merged = super()._merged(merged, fields)
        _body(json.dumps(merged))  # Only making the body shows whether the fields agree.
        return merged

    @cached_property
    def _native_body(self) -> core.Body:
        return _body(json.dumps(self._values))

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
