"""A scene with timed intents and pushes, from a TOML file. `docs/files.md` gives the format."""

import copy
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from thew._armour import Armour
from thew._character import injury_input, push_input
from thew._checks import Json, about, choose, fold, number, table
from thew._designs import JointDesign, PropDesign
from thew._intents import intent_from_json, intent_to_json, slots_of
from thew._mjcf import read_mjcf
from thew._parameters import PARAMETERS
from thew._presets import Build, Controller, Preset, Surface
from thew._run import Run
from thew._scene import Entrance, Scene
from thew._simulation import DEFAULT_RATE, Simulation, ticks_in
from thew._terrain import Piece, fields_of, piece_from
from thew._toml import read_toml
from thew._weapon import Weapon

_CHARACTER_KEYS = [
    "name",
    "build",
    "controller",
    "position",
    "facing",
    "pose",
    "velocity",
    "fatigue",
    "weapon",
    "shield",
    "hand",
    "armour",
]
_CHARACTER_PRESETS: dict[str, type[Preset]] = {
    "build": Build,
    "controller": Controller,
    "weapon": Weapon,
    "shield": Weapon,
    "armour": Armour,
}
_PUSH_KEYS = ["character", "at", "segment", "force", "duration", "point"]
_INJURY_KEYS = ["character", "at", "segment", "severity"]
_PIECE_KEYS = ["kind", "surface"]
_INTENT_KEYS = ["character", "at", "until", "kind"]


def _entries(content: Json, key: str) -> Iterator[tuple[str, object]]:
    """The tables of an array, each with a label for errors."""
    entries = content.get(key, [])
    if not isinstance(entries, list):
        raise TypeError(f"write each of the {key} as [[{key}]], with double brackets")
    return ((f"[[{key}]] number {i}", entry) for i, entry in enumerate(entries, 1))


def _split(entry: object, common: list[str]) -> tuple[Json, Json]:
    """A table's keys that any of its kinds may have, then those of its own kind."""
    if not isinstance(entry, dict):
        raise TypeError(f"expected a table, not {entry!r}")
    own = {key: value for key, value in entry.items() if fold(key) not in common}
    return table({key: entry[key] for key in entry if key not in own}, common, "key"), own


def _required(fields: Json, key: str) -> object:
    if key not in fields:
        raise ValueError(f"{key} is missing")
    return fields[key]


class Scenario:
    """`Scenario("shove.toml").run()` simulates the file and returns the recording."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        path = Path(path)
        content = read_toml(path)
        with about(path):
            self._read(content, path.parent)

    @classmethod
    def _from_content(cls, content: Json) -> Self:
        made = cls.__new__(cls)
        made._read(content, Path())
        return made

    def _read(self, content: Json, folder: Path) -> None:
        keys = [
            "duration",
            "rate",
            "scene",
            "terrain",
            "characters",
            "props",
            "models",
            "joints",
            "intents",
            "pushes",
            "injuries",
        ]
        content = table(content, keys, "key")
        self._ticks = ticks_in(_required(content, "duration"), "duration")
        self._rate = number(content.get("rate", DEFAULT_RATE), "rate")
        self._scene = _read_scene(content, folder)
        #: The file's tables with standard keys and every preset read, for a sweep to vary.
        self._content: Json = {
            "duration": self.duration,
            "rate": self._rate,
            "scene": {
                "ground": self._scene.ground,
                "seed": self._scene.seed,
                "wind": self._scene.wind,
                **self._scene._settings,
            },
            "terrain": [fields_of(piece) for piece in self._scene.terrain],
            "characters": [
                {key: getattr(entrance, key) for key in _CHARACTER_KEYS}
                | ({"weapon": entrance.weapon[0]} if len(entrance.weapon) == 1 else {})
                | (
                    {"armour": Armour(entrance.armour, fitted_to=None)}
                    if entrance.armour and entrance.tailored
                    else {}
                )
                for entrance in self._scene._entrances.values()
            ],
            **_design_tables(self._scene),
            "intents": [],
            "pushes": [],
            "injuries": [],
        }
        inputs = [
            *self._read_intents(content),
            *self._read_pushes(content),
            *self._read_injuries(content),
        ]
        # At one tick, releases come first, so that an intent can follow on from another.
        self._timeline = sorted(inputs, key=lambda i: (i["tick"], i["action"] != "release"))
        self._rehearse()

    @property
    def scene(self) -> Scene:
        return copy.copy(self._scene)

    @property
    def duration(self) -> float:
        return self._ticks * Simulation.dt

    def run(self, *, path: str | os.PathLike[str] | None = None) -> Run:
        """With a `path`, the recording goes to that file as it is made."""
        return Simulation(self._scene)._record(self._ticks, self._rate, self._timeline, path=path)

    def _rehearse(self) -> None:
        """Take every input at once, so that a bad one is found before the run and not during it."""
        timeline = ({**change, "tick": 0} for change in self._timeline)
        Simulation(self._scene)._record(0, self._rate, timeline)

    def _who_and_when(self, fields: Json) -> tuple[str, int]:
        names = self._scene.names
        if len(names) == 1:
            fields.setdefault("character", names[0])
        tick = ticks_in(fields.get("at", 0), "at")
        if tick > self._ticks:
            raise ValueError(f"at is {fields['at']:g} s, after the duration of {self.duration:g} s")
        return choose(_required(fields, "character"), names, "character"), tick

    def _read_intents(self, content: Json) -> list[Json]:
        held: list[tuple[Json, list[str], int | None]] = []
        for label, entry in _entries(content, "intents"):
            with about(label):
                fields, own = _split(entry, _INTENT_KEYS)
                intent = intent_from_json({**own, "kind": _required(fields, "kind")}, _INTENT_KEYS)
                name, tick = self._who_and_when(fields)
                end = ticks_in(fields["until"], "until") if "until" in fields else None
                if end is not None and end <= tick:
                    raise ValueError("until must be later than at")
                slots = slots_of(intent)
                if any((c["character"], c["tick"], s) == (name, tick, slots) for c, s, _ in held):
                    raise ValueError(f"{name} already has a {slots[0]} that starts at this time")
            self._content["intents"].append({**fields, **intent_to_json(intent)})
            change = {"action": "intend", "character": name, "tick": tick}
            held.append(({**change, "intents": [intent_to_json(intent)]}, slots, end))

        inputs = [change for change, _, _ in held]
        for change, slots, end in held:
            who = change["character"]
            # An intent that has been replaced has nothing left to release.
            if end is not None and not any(
                (other["character"], other_slots) == (who, slots)
                and change["tick"] < other["tick"] < end
                for other, other_slots, _ in held
            ):
                inputs.append({"action": "release", "character": who, "tick": end, "slots": slots})
        return inputs

    def _read_pushes(self, content: Json) -> Iterator[Json]:
        for label, entry in _entries(content, "pushes"):
            with about(label):
                fields = table(entry, _PUSH_KEYS, "key")
                name, _ = self._who_and_when(fields)
                push = push_input(
                    self._scene._entrances[name].build._body().segment_names,
                    _required(fields, "segment"),
                    _required(fields, "force"),
                    _required(fields, "duration"),
                    fields.get("at", 0),
                    fields.get("point", (0, 0, 0)),
                )
            self._content["pushes"].append(fields)
            # It is given on the tick before it is due, and starts at its exact time.
            yield {**push, "character": name, "tick": max(ticks_in(push["at"], "at") - 1, 0)}

    def _read_injuries(self, content: Json) -> Iterator[Json]:
        for label, entry in _entries(content, "injuries"):
            with about(label):
                fields = table(entry, _INJURY_KEYS, "key")
                name, tick = self._who_and_when(fields)
                segments = self._scene._entrances[name].build._body().segment_names
                injury = injury_input(
                    segments, _required(fields, "segment"), _required(fields, "severity")
                )
            self._content["injuries"].append(fields)
            yield {**injury, "character": name, "tick": tick}


def _read_piece(entry: object, folder: Path) -> Piece:
    common, own = _split(entry, _PIECE_KEYS)
    _required(common, "kind")
    if "surface" in common:
        with about("surface"):
            common["surface"] = read_preset(Surface, common["surface"], folder)
    return piece_from(own | common)


def read_preset(kind: type[Preset], value: object, folder: Path) -> Preset:
    return value if isinstance(value, kind) else kind._from_toml(value, folder)


def _read_scene(content: Json, folder: Path) -> Scene:
    with about("[scene]"):
        settings = table(
            content.get("scene", {}), ["ground", "seed", "wind", *PARAMETERS["scene"]], "key"
        )
        if "ground" in settings:
            with about("ground"):
                settings["ground"] = read_preset(Surface, settings["ground"], folder)
    scene = Scene(**settings)
    pieces = []
    for label, entry in _entries(content, "terrain"):
        with about(label):
            pieces.append(_read_piece(entry, folder))
    scene.add_terrain(*pieces)
    for label, entry in _entries(content, "characters"):
        with about(label):
            fields = table(entry, _CHARACTER_KEYS, "key")
            _required(fields, "name")
            for key, kind in _CHARACTER_PRESETS.items():
                with about(key):
                    if key == "weapon" and isinstance(fields.get(key), list | tuple):
                        fields[key] = [read_preset(kind, each, folder) for each in fields[key]]
                    elif fields.get(key) is not None:
                        fields[key] = read_preset(kind, fields[key], folder)
            scene._add(Entrance.of(**fields))
    _read_designs(content, scene, folder)
    if not scene.names and not scene._designs:
        raise ValueError("there are no [[characters]]")
    return scene


def _read_designs(content: Json, scene: Scene, folder: Path) -> None:
    for key in ("props", "models", "joints"):
        for label, entry in _entries(content, key):
            with about(label):
                common, own = _split(entry, ["name", "mjcf"] if key == "models" else ["name"])
                name = _required(common, "name")
                if key == "props":
                    scene._add_design(PropDesign.of(name, own, scene, folder))
                elif key == "models":
                    mjcf = read_mjcf(_required(common, "mjcf"), folder)
                    scene._add_design(PropDesign.attached(name, mjcf, own))
                else:
                    scene._add_design(JointDesign.of(name, own, scene._props()))


def _design_tables(scene: Scene) -> dict[str, list[Json]]:
    tables: dict[str, list[Json]] = {"props": [], "models": [], "joints": []}
    for name, design in scene._designs.items():
        fields = {"name": name, **design.fields}
        if "mjcf" in fields:
            del fields["motion"]
        key = (
            "joints"
            if isinstance(design, JointDesign)
            else "models"
            if "mjcf" in fields
            else "props"
        )
        tables[key].append(fields)
    return tables
