"""Stores a run while it is simulated, a second at a time. `docs/files.md` describes the parts."""

import hashlib
import itertools
import pickle
import platform
import sys
import weakref
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from thew._base.checks import Array, Json, fold
from thew._base.memory import usable_memory
from thew._base.native import MUJOCO_VERSION, TICKS_PER_SECOND, VERSION, core
from thew._model.characters import CharacterDef
from thew._model.events import plain_event
from thew._model.intents import SKILL_FIELDS
from thew._model.props import ThingDef
from thew._model.snapshot import cast_to_json
from thew._model.stage import Stage
from thew._model.things import describe_thing
from thew._record.assembly import Assembled, blank_part
from thew._record.journal import JournalWriter
from thew._record.recorded import Recorded
from thew._record.run_file import FORMAT, FORMAT_VERSION, SECONDS_PER_CHUNK, run_path, write_members

Kind = TypeVar("Kind", bound=Recorded)


def describe(definition: CharacterDef) -> Json:
    """A character's entry in a run's manifest."""
    body, armour = definition.body(), definition.armour
    segments, parts = body.segment_names, [*body.segment_names, *definition.plate_names]
    fitted = core.fitted_armour(body) if armour else {"mail_areas": [], "hindrances": []}
    ranges = [[joint["min_angle"], joint["max_angle"]] for joint in body.joints]
    for axis, upper, angle, _ in fitted["hindrances"]:
        ranges[axis][upper] = angle
    return {
        "mass": body.mass,
        "height": definition.build.height,
        "segment_names": body.segment_names,
        "joint_names": body.joint_names,
        "joint_ranges": ranges,
        "muscle_names": body.muscle_names,
        "plate_names": definition.plate_names,
        "plate_segments": [segments.index(p["segment"]) for p in armour._pieces] if armour else [],
        "mailed_segments": [i for i, area in enumerate(fitted["mail_areas"]) if area],
        "strap_strength": armour.strap_strength if armour else 1.0,
        "hindrances": [
            {"joint": body.joint_names[axis], "upper": upper, "parts": [parts[i] for i in pair]}
            for axis, upper, _, pair in fitted["hindrances"]
        ],
        "channels": {
            name: {"shape": shape, "unit": unit} for name, shape, unit, *_ in core.channels(body)
        },
    }


class _InMemory(Mapping[str, Any]):
    """Its documents are pickled, which makes them several times smaller."""

    #: Those of the recordings that are under way, which share one allowance.
    growing: ClassVar["weakref.WeakValueDictionary[int, _InMemory]"] = weakref.WeakValueDictionary()

    def __init__(self) -> None:
        self._members: dict[str, Array | bytes] = {}
        self._size = 0
        self.growing[id(self)] = self

    def __setitem__(self, name: str, content: Any) -> None:
        kept = self._members[name] = content if name.endswith(".npy") else pickle.dumps(content)
        self._size += len(kept) if isinstance(kept, bytes) else kept.nbytes

    def __getitem__(self, name: str) -> Any:
        kept = self._members[name]
        return pickle.loads(kept) if isinstance(kept, bytes) else kept

    def __contains__(self, name: object) -> bool:
        return name in self._members

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def is_full(self) -> bool:
        allowance = usable_memory() // 2
        # If all are at most their share, the sum need not be taken.
        return self._size * len(self.growing) > allowance and (
            sum(each._size for each in list(self.growing.values())) > allowance
        )


def _free_name(path: Path) -> Path:
    """For a run that ended early, which replaces no file."""
    tags = itertools.chain([".unfinished"], (f".unfinished-{i}" for i in itertools.count(2)))
    names = (path.with_name(f"{path.stem}{tag}{path.suffix}") for tag in tags)
    return next(name for name in itertools.chain([path], names) if not name.exists())


class Recording:
    """With a `path`, it keeps nothing but counts in memory."""

    def __init__(self, stage: Stage, rate: float, path: Path | None = None) -> None:
        self._stage, self._path = stage, path
        if path and run_path(path).exists() and not path.is_file():
            raise ValueError(f"{path}: a run is streamed only to an ordinary file")
        self._store: _InMemory | JournalWriter = _InMemory()
        self._part = blank_part()
        self._known: dict[int, CharacterDef | ThingDef] = {}
        self._layouts: dict[bytes, int] = {}
        self._skills: set[str] = set()
        self._counts: Counter[str] = Counter()
        #: The tick of the last snapshot, and how many inputs came before it.
        self._last_snapshot = (-1, 0)
        self.next_snapshot = stage.native.tick() + TICKS_PER_SECOND
        stage.native.start_recording(rate)
        try:
            if path:
                self._store = JournalWriter(path)
            self._open(rate)
        except BaseException:
            stage.native.take_frames(True)
            if isinstance(self._store, JournalWriter):
                self._store.path.unlink()
            raise

    def apply(self, change: Json) -> None:
        """Give the stage an input, and log it if it is taken."""
        tick = self._stage.native.tick()
        if (action := change["action"]) == "spawn":
            self._check_same_body(newcomer := self._stage.newcomer(change))
        if action in ("spawn", "remove"):
            self._add_piece(stop=False)
        self._stage.apply(change)
        if action == "intend":
            change = {**change, "intents": list(map(self._less_skill, change["intents"]))}
        self._add("inputs", {**change, "tick": tick})
        if action in ("spawn", "remove"):
            # A chunk ends whenever the cast changes, so a character is in all its frames or none.
            self._counts["chunks"] += 1
            self._add_revision()
            name = newcomer.name if action == "spawn" else change["character"]
            self._add("events", plain_event(tick / TICKS_PER_SECOND, action, name, None, {}))

    def reached(self, tick: int) -> None:
        if tick != self.next_snapshot:
            return
        self.next_snapshot += TICKS_PER_SECOND
        self._add_piece(stop=False)
        self._counts["chunks"] += self._counts["snapshots"] % SECONDS_PER_CHUNK == 0
        self._add_snapshot()
        self._commit()
        if isinstance(self._store, JournalWriter):
            self._store.sync()
        elif self._store.is_full():
            raise MemoryError(
                f"recordings have filled half of the memory that this process may use, after "
                f"{self._counts['snapshots'] - 1} s; give a path to stream to, or a lower rate"
            )

    def finish(self, error: BaseException | None, kind: type[Kind]) -> Kind:
        """`error` is what ended it early. It gets a note of where the recording is."""
        cause = None if error is None else f"{type(error).__name__}: {error}"
        if isinstance(self._store, _InMemory):
            del self._store.growing[id(self._store)]
            self._close(cause)
            return kind(Assembled(self._store))
        assert self._path is not None
        journal, path = self._store.path, _free_name(self._path) if error else self._path
        try:
            self._close(cause)
            recorded = kind._open(journal)
            if error and recorded.duration == 0:
                journal.unlink()
                return recorded
            write_members(recorded._members, path, like=journal)
        except (OSError, KeyboardInterrupt) as failure:
            with suppress(ValueError):
                kept = kind._open(journal)
                failure.add_note(f"The first {kept.duration:g} s are in {journal}.")
                failure.run = kept  # type: ignore[union-attr]
            raise
        finally:
            self._store.close()
        journal.unlink()
        if error:
            error.add_note(f"The first {recorded.duration:g} s are in {path}.")
        return kind._open(path)

    def _open(self, rate: float) -> None:
        self._store["opening.json"] = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "made_by": {
                "thew": VERSION,
                "mujoco": MUJOCO_VERSION,
                "fingerprint": core.FINGERPRINT,
                "platform": " ".join([platform.machine(), *platform.libc_ver()]),
            },
            "ticks_per_second": TICKS_PER_SECOND,
            "rate": rate,
        }
        self._store["scene.json"] = self._stage.scene._to_json()
        self._add_revision()
        self._add_snapshot()

    def _close(self, error: str | None) -> None:
        self._add_piece(stop=True)
        if self._last_snapshot != (self._stage.native.tick(), self._counts["inputs"]):
            self._add_snapshot()
        self._part["error"] = error
        self._commit()

    def _add(self, key: str, item: Json) -> None:
        self._part[key].append(item)
        self._counts[key] += 1

    def _add_skill(self, skill_id: str) -> None:
        if skill_id not in self._skills:
            self._store[f"skills/{skill_id}.skill"] = core.skill_with_id(skill_id).to_bytes("")
            self._skills.add(skill_id)

    def _less_skill(self, intent: Json) -> Json:
        """A run holds each skill once, and its log has only the id."""
        if intent["kind"] not in SKILL_FIELDS:
            return intent
        field, _ = SKILL_FIELDS[intent["kind"]]
        self._add_skill(plain := "".join(intent[field]))
        return {**intent, field: plain}

    def _commit(self) -> None:
        """A part is written after all that it tells of."""
        self._part["events"].sort(key=lambda event: event["time"])
        self._store[f"parts/{self._counts['parts']}.json"] = self._part
        self._counts["parts"] += 1
        self._part = blank_part()

    def _check_same_body(self, newcomer: CharacterDef | ThingDef) -> None:
        """A run has one track, and one description, for each name."""

        def outline(each: CharacterDef | ThingDef) -> object:
            if isinstance(each, CharacterDef):
                return each.name, each.build, each.weapon, each.shield, each.armour
            return each.name, describe_thing(each)

        for other in self._known.values():
            if fold(other.name) == fold(newcomer.name) and outline(other) != outline(newcomer):
                raise ValueError(
                    f"this recording already has a {other.name!r} of another build or spelling; "
                    "give the new one another name"
                )

    def _add_revision(self) -> None:
        cast, things = self._stage.cast.values(), self._stage.things.values()
        names = {each.name for each in self._known.values()}
        self._known |= self._stage.known()
        self._part["characters"] |= {e.name: describe(e) for _, e in cast if e.name not in names}
        self._part["things"] |= {
            d.name: describe_thing(d) for _, d in things if d.name not in names
        }
        self._store[f"models/{self._counts['revisions']}.xml"] = self._stage.native.mjcf()
        self._add(
            "revisions", {"first_frame": self._counts["frames"], **cast_to_json(cast, things)}
        )

    def _add_snapshot(self) -> None:
        snapshot = self._stage.snapshot()
        for skill in snapshot._skills:
            self._add_skill(skill._native.id)
        # A layout names every field, so it is large, and is stored once for all that share it.
        digest = hashlib.sha256(f"{snapshot._sizes}{'|'.join(snapshot._names)}".encode()).digest()
        if digest not in self._layouts:
            layout = {"names": list(map(sys.intern, snapshot._names)), "sizes": snapshot._sizes}
            self._store[f"layouts/{len(self._layouts)}.json"] = layout
            self._layouts[digest] = len(self._layouts)
        self._store[f"snapshots/{self._counts['snapshots']}.npy"] = snapshot._values
        self._last_snapshot = snapshot._tick, self._counts["inputs"]
        entry = {
            "tick": snapshot._tick,
            "inputs": self._counts["inputs"],
            "revision": self._counts["revisions"] - 1,
            "next_id": snapshot._next_id,
            "layout": self._layouts[digest],
            "hash": snapshot._hash,
        }
        self._add("snapshots", entry)

    def _add_piece(self, stop: bool) -> None:
        """The frames since the last piece."""
        times, tracks, events = self._stage.native.take_frames(stop)
        for event in events:
            self._add("events", event)
        if len(times) == 0:
            return
        present = [(self._known[who].name, frames) for who, frames in tracks if len(frames)]
        folder = f"pieces/{self._counts['pieces']}"
        self._store[f"{folder}/time.npy"] = times
        for i, (_, frames) in enumerate(present):
            self._store[f"{folder}/{i}.npy"] = frames
        names = [name for name, _ in present]
        self._add(
            "pieces", {"chunk": self._counts["chunks"], "frames": len(times), "tracks": names}
        )
        self._counts["frames"] += len(times)
