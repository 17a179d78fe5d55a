"""A scene with timed intents and pushes, from a TOML file. `docs/files.md` gives the format."""

import copy
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from thew._base.checks import Json, about, choose, number, table
from thew._base.files import user_path
from thew._base.toml import read_toml
from thew._model.intent_kinds import KINDS, intent_from_json
from thew._model.intents import FIELDS, SKILL_FIELDS, intent_to_json, slots_of
from thew._model.scene import Scene
from thew._model.scene_file import entries, read_scene, required, scene_tables, split
from thew._record.course import ticks_in
from thew._sim.character import injury_input, push_input
from thew._sim.run import Run
from thew._sim.simulation import DEFAULT_RATE, Simulation
from thew._skill.skill import SkillId, as_wish

_PUSH_KEYS = ["character", "at", "segment", "force", "duration", "point"]
_INJURY_KEYS = ["character", "at", "segment", "severity"]
_INTENT_KEYS = ["character", "at", "until", "kind"]


def _located(skill: object, folder: Path) -> object:
    is_path = isinstance(skill, str) and not isinstance(skill, SkillId)
    return folder / user_path(skill) if is_path else skill


class Scenario:
    """`Scenario("shove.toml").run()` simulates the file and returns the recording."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        path = user_path(path)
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
        self._ticks = ticks_in(required(content, "duration"), "duration")
        self._rate = number(content.get("rate", DEFAULT_RATE), "rate")
        self._scene = read_scene(content, folder)
        #: The file's tables with standard keys and every preset read, for a sweep to vary.
        self._content: Json = {
            "duration": self.duration,
            "rate": self._rate,
            **scene_tables(content, self._scene, folder),
            "intents": [],
            "pushes": [],
            "injuries": [],
        }
        inputs = [
            *self._read_intents(content, folder),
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
        return choose(required(fields, "character"), names, "character"), tick

    def _read_intents(self, content: Json, folder: Path) -> list[Json]:
        held: list[tuple[Json, list[str], int | None]] = []
        for label, entry in entries(content, "intents"):
            with about(label):
                fields, own = split(entry, _INTENT_KEYS)
                kind = choose(required(fields, "kind"), KINDS, "intent")
                own = table(own, [*FIELDS[kind], *_INTENT_KEYS], f"key for a {kind}")
                if kind in SKILL_FIELDS:
                    field, sort = SKILL_FIELDS[kind]
                    own[field] = as_wish(_located(required(own, field), folder), sort == "cost")
                intent = intent_from_json({**own, "kind": kind})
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
        for label, entry in entries(content, "pushes"):
            with about(label):
                fields = table(entry, _PUSH_KEYS, "key")
                name, _ = self._who_and_when(fields)
                push = push_input(
                    self._scene._characters[name].build._body().segment_names,
                    required(fields, "segment"),
                    required(fields, "force"),
                    required(fields, "duration"),
                    fields.get("at", 0),
                    fields.get("point", (0, 0, 0)),
                )
            self._content["pushes"].append(fields)
            # It is given on the tick before it is due, and starts at its exact time.
            yield {**push, "character": name, "tick": max(ticks_in(push["at"], "at") - 1, 0)}

    def _read_injuries(self, content: Json) -> Iterator[Json]:
        for label, entry in entries(content, "injuries"):
            with about(label):
                fields = table(entry, _INJURY_KEYS, "key")
                name, tick = self._who_and_when(fields)
                segments = self._scene._characters[name].build._body().segment_names
                injury = injury_input(
                    segments, required(fields, "segment"), required(fields, "severity")
                )
            self._content["injuries"].append(fields)
            yield {**injury, "character": name, "tick": tick}
