"""A run's members, put together from the parts that a recording writes each second."""

import itertools
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from thew._base.checks import Array, Json
from thew._base.columns import columns_of, cut_out
from thew._record.run_file import FOLDERS, LOGS, Log

_LISTS = ("revisions", "inputs", "events", "snapshots", "pieces")
_AS_THEY_ARE = ("models/", "layouts/", "snapshots/", "skills/")
_CUT_OFF = "the recording was cut off"


def blank_part() -> Json:
    """What a part adds to: the tables of tracks in the manifest, and the lists."""
    return {kind: {} for kind in FOLDERS} | {key: [] for key in _LISTS}


class Assembled(Mapping[str, Any]):
    """`store` is a recording's, in memory or in a journal. Frames are cut out as they are read."""

    def __init__(self, store: Mapping[str, Any]) -> None:
        self._store = store
        manifest = store["opening.json"] | {kind: {} for kind in FOLDERS}
        lists: Json = {"snapshots": [], "pieces": []}
        self._parts = list(itertools.takewhile(store.__contains__, _part_names()))
        for name in self._parts:
            part = store[name]
            for key, items in lists.items():
                items += part[key]
            for kind in FOLDERS:
                manifest[kind] |= {n: {**entry, "chunks": []} for n, entry in part[kind].items()}
            manifest["error"] = part.get("error", _CUT_OFF)
        if not lists["pieces"]:
            raise ValueError("it ends before its first frames")

        #: For each chunk, the number and the tracks of each of its pieces.
        self._chunks: list[list[tuple[int, list[str]]]] = []
        manifest["chunks"] = []
        for _, pieces in itertools.groupby(enumerate(lists["pieces"]), lambda p: p[1]["chunk"]):
            numbered = list(pieces)
            for name in numbered[0][1]["tracks"]:
                entry = manifest["characters"].get(name) or manifest["things"][name]
                entry["chunks"].append(len(self._chunks))
            self._chunks.append([(i, piece["tracks"]) for i, piece in numbered])
            manifest["chunks"].append(sum(piece["frames"] for _, piece in numbered))

        self._documents = {
            "manifest.json": manifest,
            "scene.json": store["scene.json"],
            "snapshots.json": {"snapshots": lists["snapshots"]},
        }
        self._last: tuple[tuple[str, int], list[Array]] = (("", -1), [])

    def __getitem__(self, name: str) -> Any:
        if name in self._documents:
            return self._documents[name]
        if name in LOGS:
            return Log(partial(self._log, name.removesuffix(".json")))
        if name.startswith(_AS_THEY_ARE):
            return self._store[name]
        folder, _, rest = name.removesuffix(".npy").partition("/")
        if folder == "time":
            pieces = self._chunks[int(rest)]
            return np.concatenate([self._store[f"pieces/{i}/time.npy"] for i, _ in pieces])
        track, channel, chunk = rest.rsplit("/", 2)
        kind = "characters" if folder == FOLDERS["characters"] else "things"
        channels = self._documents["manifest.json"][kind][track]["channels"]
        column = columns_of((each, entry["shape"]) for each, entry in channels.items())[channel]
        return np.concatenate([cut_out(piece, column) for piece in self._pieces(track, int(chunk))])

    def __iter__(self) -> Iterator[str]:
        yield from self._documents
        yield from LOGS
        yield from (name for name in self._store if name.startswith(_AS_THEY_ARE))
        yield from (f"time/{chunk}.npy" for chunk in range(len(self._chunks)))
        for kind, folder in FOLDERS.items():
            for name, entry in self._documents["manifest.json"][kind].items():
                for chunk, channel in itertools.product(entry["chunks"], entry["channels"]):
                    yield f"{folder}/{name}/{channel}/{chunk}.npy"

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def close(self) -> None:
        if close := getattr(self._store, "close", None):
            close()

    def _log(self, key: str) -> Iterator[Json]:
        for name in self._parts:
            yield from self._store[name][key]

    def _pieces(self, track: str, chunk: int) -> list[Array]:
        """A chunk's channels are mostly read one after another, so the last is kept."""
        last = self._last
        if last[0] != (track, chunk):
            names = (f"pieces/{i}/{tracks.index(track)}.npy" for i, tracks in self._chunks[chunk])
            last = self._last = (track, chunk), [self._store[name] for name in names]
        return last[1]


def _part_names() -> Iterator[str]:
    return (f"parts/{number}.json" for number in itertools.count())
