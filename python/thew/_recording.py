"""Gathers the members of a run file while a simulation runs. `docs/files.md` describes them."""

import math
import platform
from typing import Any

import numpy as np

from thew._checks import Array, Json, fold
from thew._designs import Design, design_from_json, design_to_json
from thew._events import event_json, plain_event
from thew._native import MUJOCO_VERSION, TICKS_PER_SECOND, VERSION, core
from thew._run import Run
from thew._run_file import FORMAT, FORMAT_VERSION
from thew._scene import Entrance
from thew._stage import Stage
from thew._things import describe_thing

_SECONDS_PER_CHUNK = 10


def describe(entrance: Entrance) -> Json:
    """A character's entry in a run's manifest."""
    body, armour = entrance.body(), entrance.armour
    segments, parts = body.segment_names, [*body.segment_names, *entrance.plate_names]
    attire = core.attire(body) if armour else {"mail_areas": [], "hindrances": []}
    return {
        "mass": body.mass,
        "height": entrance.build.height,
        "segment_names": body.segment_names,
        "joint_names": body.joint_names,
        "joint_ranges": [[joint["min_angle"], joint["max_angle"]] for joint in body.joints],
        "muscle_names": body.muscle_names,
        "plate_names": entrance.plate_names,
        "plate_segments": [segments.index(p["segment"]) for p in armour._pieces] if armour else [],
        "mailed_segments": [i for i, area in enumerate(attire["mail_areas"]) if area],
        "strap_strength": armour.strap_strength if armour else 1.0,
        "hindrances": [
            {"joint": body.joint_names[axis], "upper": upper, "parts": [parts[i] for i in pair]}
            for axis, upper, _, pair in attire["hindrances"]
        ],
        "channels": {
            name: {"shape": shape, "unit": unit} for name, shape, unit, *_ in core.channels(body)
        },
        "chunks": [],
    }


class Recording:
    def __init__(self, stage: Stage, rate: float) -> None:
        self._stage = stage
        stage.native.start_recording(rate)
        self._rate = rate
        self._members: dict[str, Any] = {}
        self._characters: Json = {}
        self._things: Json = {}
        self._known: dict[int, Entrance | Design] = {}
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
            newcomer = change.get("entrance") or change["prop"]
            self._check_same_body(change)
        self._stage.apply(change)
        self._inputs.append({**change, "tick": tick})
        if (action := change["action"]) in ("spawn", "remove"):
            self._add_chunk(stop=False)
            self._add_revision()
            name = newcomer["name"] if action == "spawn" else change["character"]
            self._events.append(plain_event(tick / TICKS_PER_SECOND, action, name, None, {}))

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
            "things": self._things,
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

    def _check_same_body(self, change: Json) -> None:
        """A run has one track, and one description, for each name."""

        def outline(each: Entrance | Design) -> object:
            if isinstance(each, Entrance):
                return each.name, each.build, each.weapon, each.shield, each.armour
            return each.name, describe_thing(each)

        newcomer: Entrance | Design
        if "prop" in change:
            newcomer = design_from_json(change["prop"], self._stage.scene)
        else:
            newcomer = Entrance.from_json(change["entrance"])
        for other in self._known.values():
            if fold(other.name) == fold(newcomer.name) and outline(other) != outline(newcomer):
                raise ValueError(
                    f"this recording already has a {other.name!r} of another build or spelling; "
                    "give the new one another name"
                )

    def _add_revision(self) -> None:
        cast, things = self._stage.cast.values(), self._stage.things.values()
        self._known |= self._stage.known()
        for _, entrance in cast:
            self._characters.setdefault(entrance.name, describe(entrance))
        for _, design in things:
            self._things.setdefault(design.name, describe_thing(design))
        self._members[f"models/{len(self._revisions)}.xml"] = self._stage.native.mjcf()
        self._revisions.append(
            {
                "first_frame": sum(self._chunks),
                "cast": [{"id": who, "entrance": entrance.to_json()} for who, entrance in cast],
                "things": [{"id": i, "design": design_to_json(design)} for i, design in things],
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
        self._events += [event_json(event, self._known, self._stage.scene) for event in events]
        if len(times) == 0:
            return
        self._members[f"time/{len(self._chunks)}.npy"] = times
        for who, frames in tracks:
            if len(frames):
                self._add_track(self._known[who].name, frames)
        self._chunks.append(len(times))

    def _add_track(self, name: str, frames: Array) -> None:
        chunk, column = len(self._chunks), 0
        is_character = name in self._characters
        folder, entry = (
            ("frames", self._characters[name]) if is_character else ("things", self._things[name])
        )
        entry["chunks"].append(chunk)
        for channel, description in entry["channels"].items():
            size = math.prod(description["shape"])
            values = np.reshape(
                frames[:, column : column + size], (len(frames), *description["shape"])
            )
            self._members[f"{folder}/{name}/{channel}/{chunk}.npy"] = values
            column += size
