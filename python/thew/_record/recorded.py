"""A recording: frames, events, and all that is needed to simulate it again."""

import errno
import itertools
import math
import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from thew._base.checks import Array, Json, choose, is_among, positive
from thew._base.files import open_ordinary, user_path
from thew._base.native import VERSION
from thew._model.channels import Channels
from thew._model.events import Event
from thew._model.scene import Scene
from thew._model.snapshot import Snapshot
from thew._model.things import Named, Readable
from thew._record.assembly import Assembled
from thew._record.journal import Journal, is_journal, journal_of
from thew._record.run_file import (
    FOLDERS,
    StoredMembers,
    check_format,
    chunk_shape,
    damage_named,
    run_path,
    write_members,
)
from thew._skill.skill import Wish, wish_from_bytes

#: In one channel of a whole run: 16 GiB.
_MOST_NUMBERS = 2**31


class Track(Channels):
    """One character's part of a run: `run["ada"]`. It reads NaN in frames that it is not in."""

    def __init__(self, run: "Recorded", name: str) -> None:
        self._run = run
        self._name = name
        self._description: Json = run._manifest["characters"][name]

    @property
    def name(self) -> str:
        return self._name

    @property
    def mass(self) -> float:
        return float(self._description["mass"])

    @property
    def segment_names(self) -> list[str]:
        return list(self._description["segment_names"])

    @property
    def plate_names(self) -> list[str]:
        return list(self._description["plate_names"])

    @property
    def joint_names(self) -> list[str]:
        return list(self._description["joint_names"])

    @property
    def muscle_names(self) -> list[str]:
        return list(self._description["muscle_names"])

    @property
    def fallen(self) -> NDArray[np.bool_]:
        return np.equal(self._read("fallen"), 1)

    @property
    def costs(self) -> dict[str, Array]:
        """Each term of the costs that it performed or pursued, by name; NaN at other times."""
        found: dict[str, Array] = {}
        for skill in self._run._skills:
            frames = self.skill_id == int(skill._native.id, 16)
            for place, name in enumerate(skill.terms if frames.any() else ()):
                values = found.setdefault(name, np.full(len(frames), np.nan))
                values[frames] = self.cost_terms[frames, place]
        return found

    def __repr__(self) -> str:
        return f"<Track of {self._name!r}>"

    def _equipment(self, name: str, channel: str) -> Array:
        return self._run.props[f"{self._name}/{name}"]._read(channel)

    def _channel_names(self) -> Collection[str]:
        return list(self._description["channels"])

    def _read(self, channel: str) -> Array:
        return self._run._channel("characters", self._name, channel)


class PropTrack(Readable):
    """A prop's or a joint's part of a run: `run.props["post"]`. It is NaN while that is absent."""

    def __init__(self, run: "Recorded", name: str) -> None:
        self._run = run
        self._name = name

    def _described(self) -> Json:
        described: Json = self._run._manifest["things"][self._name]
        return described

    def _read(self, channel: str) -> Array:
        return self._run._channel("things", self._name, channel)


def _check_character(description: Json) -> None:
    for field in ("mass", "height"):
        positive(description[field], field)
    for field in ("segment_names", "plate_names", "joint_names", "muscle_names"):
        if not all(isinstance(each, str) for each in description[field]):
            raise TypeError(f"{field} must be names")


class Recorded:
    """The data of a `Run`."""

    def __init__(self, members: Mapping[str, Any], source: str = "run") -> None:
        if not isinstance(members, Mapping):
            raise TypeError("a Run is made by Simulation.run, or opened by thew.load(path)")
        self._members = members
        self._source = self._origin = source
        self._manifest: Json = members["manifest.json"]
        check_format(source, self._manifest)
        # Tracks are made on demand. With no cycle, its file is closed as soon as it is dropped.
        self._channels: dict[tuple[str, str, str], Array] = {}
        with damage_named(source, "manifest.json"):
            self._chunks = [int(frames) for frames in self._manifest["chunks"]]
            for description in self._manifest["characters"].values():
                _check_character(description)
            self._thing_names = list(self._manifest["things"])
            self._fingerprint = str(self._manifest["made_by"]["fingerprint"])
            # What another release has added looks like damage to this one.
            if (release := self._manifest["made_by"].get("thew")) != VERSION:
                self._source = f"{source} (made by Thew {release}; this is {VERSION})"

    @classmethod
    def _open(cls, path: str | os.PathLike[str]) -> Self:
        path = user_path(path)
        if not path.exists() and journal_of(path).is_file():
            cause = f"No such file, but an unfinished run is in {journal_of(path).name}"
            raise FileNotFoundError(errno.ENOENT, cause, str(path))
        file = open_ordinary(path)
        if not is_journal(file):
            return cls(StoredMembers(path, file), str(path))
        journal = Journal(path, file)
        check_format(path, journal["opening.json"])
        with damage_named(path, "its parts"):
            return cls(Assembled(journal), str(path))

    @cached_property
    def time(self) -> Array:
        """The simulation's time at each frame, s."""
        return self._joined("time", [], range(len(self._chunks)))

    @property
    def duration(self) -> float:
        """From its first frame to its last, s."""
        return float(self.time[-1] - self.time[0])

    @property
    def names(self) -> list[str]:
        """The names of all the characters that appear in it."""
        return list(self._manifest["characters"])

    @property
    def error(self) -> str | None:
        """What ended the recording early, if anything did."""
        error = self._manifest.get("error")
        return None if error is None else str(error)

    @cached_property
    def events(self) -> list[Event]:
        """Steps, slips, falls and all else that happened, in the order of time."""
        with damage_named(self._source, "events.json"):
            events = map(Event._from_json, self._members["events.json"])
            return sorted(events, key=lambda event: event.time)

    @property
    def props(self) -> dict[str, PropTrack]:
        """All the props, attached models and weapons that appear in it."""
        return self._things_that_are("prop")

    @property
    def joints(self) -> dict[str, PropTrack]:
        """Likewise the joints between props."""
        return self._things_that_are("joint")

    @property
    def _things(self) -> dict[str, PropTrack]:
        return {name: PropTrack(self, name) for name in self._thing_names}

    def _things_that_are(self, kind: str) -> Named:
        with damage_named(self._source, "manifest.json"):
            things = self._things.items()
            return Named(
                kind, {n: track for n, track in things if track._described()["is"] == kind}
            )

    @property
    def scene(self) -> Scene:
        """The scene that the simulation started from."""
        with damage_named(self._source, "scene.json"):
            return Scene._from_json(self._members["scene.json"])

    def __getitem__(self, name: str) -> Track:
        return Track(self, choose(name, self._manifest["characters"], "character"))

    def __contains__(self, name: object) -> bool:
        return is_among(name, self.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.thew` file. If that fails, a file that was there stays whole."""
        write_members(self._members, run_path(path))

    def close(self) -> None:
        """Let go of the file that it was loaded from. What has been read stays readable."""
        if close := getattr(self._members, "close", None):
            close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self._members), self._origin)

    def __repr__(self) -> str:
        return f"<Run of {self.duration:.3f} s with {', '.join(self.names) or 'nobody'}>"

    def _channel(self, kind: str, name: str, channel: str) -> Array:
        if (key := (kind, name, channel)) not in self._channels:
            self._channels[key] = self._joined_channel(*key)
        return self._channels[key]

    def _joined_channel(self, kind: str, name: str, channel: str) -> Array:
        with damage_named(self._source, f"{name}'s {channel}"):
            entry = self._manifest[kind][name]
            shape, present = entry["channels"][channel]["shape"], entry["chunks"]
        return self._joined(f"{FOLDERS[kind]}/{name}/{channel}", shape, present)

    def _joined(self, prefix: str, shape: list[int], present: Collection[int]) -> Array:
        with damage_named(self._source, prefix):
            if prefix != "time" and len(self.time) * math.prod(shape) > _MOST_NUMBERS:
                raise ValueError(f"it would unpack to over {_MOST_NUMBERS} numbers")
            parts, present = [], set(present)
            for chunk, frames in enumerate(self._chunks):
                wanted = chunk_shape(frames, shape)
                absent = np.broadcast_to(np.nan, wanted)
                parts.append(self._members[f"{prefix}/{chunk}.npy"] if chunk in present else absent)
                if parts[-1].shape != wanted:
                    raise ValueError(f"chunk {chunk} has shape {parts[-1].shape}, not {wanted}")
                if prefix == "time" and not (np.diff(np.concatenate(parts[-2:])) > 0).all():
                    raise ValueError("its times are impossible")
            joined: Array = np.concatenate(parts)
        joined.flags.writeable = False
        return joined

    @cached_property
    def _skills(self) -> tuple[Wish, ...]:
        with damage_named(self._source, "its skills"):
            names = [name for name in self._members if name.startswith("skills/")]
            return tuple(wish_from_bytes(self._members[name]) for name in names)

    def _inputs(self, start: int = 0, stop: int | None = None) -> Iterator[Json]:
        """They can be applied once a snapshot of the run has been read, which opens its skills."""
        return iter(
            () if start == stop else itertools.islice(self._members["inputs.json"], start, stop)
        )

    @cached_property
    def _snapshot_index(self) -> Json:
        index: Json = self._members["snapshots.json"]
        return index

    def _stored_snapshot(self, index: int) -> Snapshot:
        with damage_named(self._source, "its snapshots"):
            stored = self._snapshot_index["snapshots"]
            entry = stored[index]
            layout = self._members[f"layouts/{int(entry['layout'])}.json"]
            place = entry["revision"]
            [revision] = itertools.islice(self._members["revisions.json"], place, place + 1)
            whole = {"scene": self._members["scene.json"], "fingerprint": self._fingerprint}
            values = self._members[f"snapshots/{index % len(stored)}.npy"]
            snapshot = Snapshot._from_json(entry | layout | revision | whole, values)
            return replace(snapshot, _skills=self._skills)
