"""Gathers the members of a run file while a simulation runs. `docs/files.md` describes them."""

import math
import platform
from collections.abc import Mapping
from typing import Any

import numpy as np

from thew._checks import Array, Json, fold
from thew._native import MUJOCO_VERSION, TICKS_PER_SECOND, VERSION, core
from thew._run import Run
from thew._run_file import FORMAT, FORMAT_VERSION
from thew._scene import Entrance, Scene
from thew._stage import Stage
from thew._terrain import surfaces_of

_SECONDS_PER_CHUNK = 10

#: For each kind of event that the core reads off a tick, the names of its vector and its figures.
_FIGURES = {
    "step": ("position", "length"),
    "fall": ("position", "speed"),
    "push": ("force", "duration"),
    "stagger": ("position", "speed"),
    "knockback": ("velocity", "speed"),
    "slip": ("position", "needed", "friction", "surface"),
    "jump": ("velocity", "height"),
    "landing": ("position", "speed", "flight"),
    "injury": ("position", "severity"),
}


def describe(entrance: Entrance) -> Json:
    """A character's entry in a run's manifest."""
    body = entrance.build._body()
    return {
        "mass": entrance.build.mass,
        "height": entrance.build.height,
        "segment_names": body.segment_names,
        "joint_names": body.joint_names,
        "joint_ranges": [[joint["min_angle"], joint["max_angle"]] for joint in body.joints],
        "muscle_names": body.muscle_names,
        "channels": {
            name: {"shape": shape, "unit": unit} for name, shape, unit, *_ in core.channels(body)
        },
        "chunks": [],
    }


def _event(time: float, kind: str, character: str, segment: str | None, figures: Json) -> Json:
    return {
        "time": time,
        "kind": kind,
        "character": character,
        "segment": segment,
        "figures": figures,
    }


def event_json(native: tuple[Any, ...], entrances: Mapping[int, Entrance], scene: Scene) -> Json:
    """An event of the core's, with names in place of its numbers."""
    kind, time, who, segment, vector, values = native
    entrance = entrances[who]
    figures = dict(zip(_FIGURES[kind], [vector, *values], strict=False))
    if kind == "slip":
        figures["surface"] = surfaces_of(scene.ground, scene.terrain)[
            int(figures["surface"])
        ]._label
    return _event(time, kind, entrance.name, entrance.build._body().segment_names[segment], figures)


class Recording:
    def __init__(self, stage: Stage, rate: float) -> None:
        self._stage = stage
        stage.native.start_recording(rate)
        self._rate = rate
        self._members: dict[str, Any] = {}
        self._characters: Json = {}
        self._entrances: dict[int, Entrance] = {}
        self._chunks: list[int] = []
        self._revisions: list[Json] = []
        self._layouts: list[Json] = []
        self._snapshots: list[Json] = []
        self._inputs: list[Json] = []
        self._events: list[Json] = []
        self._add_revision()
        self._add_snapshot()
        self.next_snapshot = stage.native.tick() + TICKS_PER_SECOND

    def apply(self, change: Json) -> None:
        """Give the stage an input, and log it if it is taken."""
        tick = self._stage.native.tick()
        if change["action"] == "spawn":
            self._check_same_body(Entrance.from_json(change["entrance"]))
        self._stage.apply(change)
        self._inputs.append({**change, "tick": tick})
        if (action := change["action"]) in ("spawn", "remove"):
            self._add_chunk(stop=False)
            self._add_revision()
            name = change["entrance"]["name"] if action == "spawn" else change["character"]
            self._events.append(_event(tick / TICKS_PER_SECOND, action, name, None, {}))

    def reached(self, tick: int) -> None:
        if tick == self.next_snapshot:
            self.next_snapshot += TICKS_PER_SECOND
            if len(self._snapshots) % _SECONDS_PER_CHUNK == 0:
                self._add_chunk(stop=False)
            self._add_snapshot()

    def finish(self, error: str | None) -> Run:
        self._add_chunk(stop=True)
        last = self._snapshots[-1]
        if (last["tick"], last["inputs"]) != (self._stage.native.tick(), len(self._inputs)):
            self._add_snapshot()
        manifest = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "made_by": {
                "thew": VERSION,
                "mujoco": MUJOCO_VERSION,
                "fingerprint": core.FINGERPRINT,
                "platform": " ".join([platform.machine(), *platform.libc_ver()]),
            },
            "ticks_per_second": TICKS_PER_SECOND,
            "rate": self._rate,
            "chunks": self._chunks,
            "characters": self._characters,
            "error": error,
        }
        documents = {
            "manifest.json": manifest,
            "scene.json": self._stage.scene._to_json(),
            "revisions.json": self._revisions,
            "inputs.json": self._inputs,
            "events.json": sorted(self._events, key=lambda event: event["time"]),
            "snapshots.json": {"layouts": self._layouts, "snapshots": self._snapshots},
        }
        return Run({**documents, **self._members})

    def _check_same_body(self, newcomer: Entrance) -> None:
        """A run has one track, and one description, for each name."""
        for other in self._entrances.values():
            same = (other.name, other.build) == (newcomer.name, newcomer.build)
            if not same and fold(other.name) == fold(newcomer.name):
                raise ValueError(
                    f"this recording already has a {other.name!r} of another build or spelling; "
                    "give the new character another name"
                )

    def _add_revision(self) -> None:
        cast = self._stage.cast.values()
        for who, entrance in cast:
            self._entrances[who] = entrance
            self._characters.setdefault(entrance.name, describe(entrance))
        self._members[f"models/{len(self._revisions)}.xml"] = self._stage.native.mjcf()
        self._revisions.append(
            {
                "first_frame": sum(self._chunks),
                "cast": [{"id": who, "entrance": entrance.to_json()} for who, entrance in cast],
            }
        )

    def _add_snapshot(self) -> None:
        snapshot = self._stage.snapshot()
        layout = {"names": snapshot._names, "sizes": snapshot._sizes}
        if layout not in self._layouts:
            self._layouts.append(layout)
        self._members[f"snapshots/{len(self._snapshots)}.npy"] = snapshot._values
        self._snapshots.append(
            {
                "tick": snapshot._tick,
                "inputs": len(self._inputs),
                "revision": len(self._revisions) - 1,
                "next_id": snapshot._next_id,
                "layout": self._layouts.index(layout),
                "hash": snapshot._hash,
            }
        )

    def _add_chunk(self, stop: bool) -> None:
        """A chunk ends whenever the cast changes, so a character is in all its frames or none."""
        times, tracks, events = self._stage.native.take_frames(stop)
        self._events += [event_json(event, self._entrances, self._stage.scene) for event in events]
        if len(times) == 0:
            return
        self._members[f"time/{len(self._chunks)}.npy"] = times
        for who, frames in tracks:
            if len(frames):
                self._add_track(self._entrances[who].name, frames)
        self._chunks.append(len(times))

    def _add_track(self, name: str, frames: Array) -> None:
        chunk, column = len(self._chunks), 0
        self._characters[name]["chunks"].append(chunk)
        for channel, description in self._characters[name]["channels"].items():
            size = math.prod(description["shape"])
            values = np.reshape(frames[:, column : column + size], (-1, *description["shape"]))
            self._members[f"frames/{name}/{channel}/{chunk}.npy"] = values
            column += size
