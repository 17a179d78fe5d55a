"""A run's members as a zip: JSON documents, MJCF text, NumPy arrays and skills."""

import io
import json
import math
import re
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np

from thew._base.checks import Json, check_version
from thew._base.files import SharedFile, output_path, replacing
from thew._base.native import TICKS_PER_SECOND

FORMAT = "thew-run"
FORMAT_VERSION = 1
#: For each table of tracks in the manifest, the folder of their frames.
FOLDERS = {"characters": "frames", "things": "things"}
#: The members that grow without end, with a key that each of their items has. They are written
#: and read an item at a time.
LOGS = {"revisions.json": "cast", "inputs.json": "tick", "events.json": "kind"}
SECONDS_PER_CHUNK = 10
_MOST_FRAMES_IN_CHUNK = SECONDS_PER_CHUNK * TICKS_PER_SECOND + 2
_MOST_NUMBERS_IN_FRAME = 2**16

# What a member, or an item of a log, may unpack to whatever its size in the file. Parsed text takes
# about 100 bytes for each list or table. A larger one may be only so many times that size.
_FREE_BYTES = 2**25
_FREE_BRACKETS = 2**20
_BYTES_PER_PACKED_BYTE = 64
_PACKED_BYTES_PER_BRACKET = 2

_BLOCK = 2**16
_SEPARATOR = re.compile(r"\s*([][,])\s*")


class DamagedRunError(ValueError):
    """A run file that is cut short, or whose parts do not agree."""


class Log(Iterable[Json]):
    """A member that is read afresh, an item at a time, whenever it is gone through."""

    def __init__(self, read: Callable[[], Iterator[Json]]) -> None:
        self._read = read

    def __iter__(self) -> Iterator[Json]:
        return self._read()

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (), None, iter(self)


def run_path(path: object) -> Path:
    return output_path(path, ".thew", ".zip", ".npz")


def encoded(name: str, content: Any) -> bytes:
    if name.endswith(".skill"):
        return bytes(content)
    if name.endswith(".npy"):
        stream = io.BytesIO()
        np.lib.format.write_array(stream, np.ascontiguousarray(content))
        return stream.getvalue()
    text: str = json.dumps(content, allow_nan=False) if name.endswith(".json") else content
    return text.encode()


def decoded(name: str, data: bytes, packed: int) -> Any:
    if name.endswith(".skill"):
        return data
    if name.endswith(".npy"):
        return _array(data)
    text = data.decode()
    if not name.endswith(".json"):
        return text
    _check_text(text, packed)
    return json.loads(text)


def _most_bytes(packed: int) -> int:
    return _FREE_BYTES + _BYTES_PER_PACKED_BYTE * packed


def _check_text(text: str, packed: int) -> None:
    brackets = text.count("[") + text.count("{")
    if len(text) > _most_bytes(packed) or (
        brackets > _FREE_BRACKETS + packed // _PACKED_BYTES_PER_BRACKET
    ):
        raise ValueError(f"it would unpack to far more than its {packed} bytes could hold")


def check_format(path: object, manifest: object) -> None:
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise ValueError(f"{path}: not a Thew run file")
    check_version(f"{path}: run format", manifest.get("version"), FORMAT_VERSION)


def chunk_shape(frames: int, shape: list[int]) -> tuple[int, ...]:
    """Of one channel in one chunk, from what a manifest says."""
    if not 0 < frames <= _MOST_FRAMES_IN_CHUNK or math.prod(shape) > _MOST_NUMBERS_IN_FRAME:
        raise ValueError(f"no chunk has {frames} frames of shape {shape}")
    return frames, *shape


def write_members(members: Mapping[str, Any], path: Path, like: Path | None = None) -> None:
    with (
        replacing(path, like) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, content in members.items():
            if name in LOGS:
                with archive.open(name, "w", force_zip64=True) as member:
                    _write_log(content, member)
            else:
                # Packed, a very large document might be taken for one that is made to inflate.
                data = encoded(name, content)
                packs = len(data) < _FREE_BYTES // 4 or name.startswith(tuple(FOLDERS.values()))
                archive.writestr(name, data, None if packs else zipfile.ZIP_STORED)


def _write_log(items: Iterable[Json], member: IO[bytes]) -> None:
    with io.TextIOWrapper(member, "utf-8") as text:
        text.write("[")
        for index, item in enumerate(items):
            text.write(("\n", ",\n")[index > 0] + json.dumps(item, allow_nan=False))
        text.write("]")


def _read_log(stream: io.TextIOBase, packed: int, key: str) -> Iterator[Json]:
    """The items of a JSON list, with no more than about one of them in memory."""
    decoder, text, at, expected = json.JSONDecoder(), "", 0, "["
    while True:
        try:
            mark = _SEPARATOR.match(text, at)
            if mark is None or mark[1] not in expected:
                raise json.JSONDecodeError("expected a list", text, at)
            if mark[1] == "]" or (mark[1] == "[" and text.startswith("]", mark.end())):
                return
            item, at = decoder.raw_decode(text, mark.end())
        except json.JSONDecodeError:
            if not (more := stream.read(max(len(text) - at, _BLOCK))):
                raise
            text, at = text[at:] + more, 0
            _check_text(text, packed)
            continue
        if not isinstance(item, dict) or key not in item:
            raise ValueError(f"expected tables that each have a {key}")
        expected = ",]"
        yield item


@contextmanager
def damage_named(source: object, part: str) -> Iterator[None]:
    """Turn whatever goes wrong in reading a stored run into one error that names the part."""
    try:
        yield
    except DamagedRunError:
        raise
    except (
        ArithmeticError,
        AttributeError,
        EOFError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise DamagedRunError(f"{source}: the run is damaged at {part} ({error})") from error


def check_open(path: Path, file: BinaryIO) -> None:
    if file.closed:
        raise DamagedRunError(f"{path}: the run has been closed; open it again with thew.load")


def _array(data: bytes) -> np.ndarray[Any, Any]:
    """Unlike `numpy.load`, this takes no more memory than the data, whatever its header claims."""
    stream = io.BytesIO(data)
    if np.lib.format.read_magic(stream) != (1, 0):
        raise ValueError("unknown array format")
    shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype != np.float64 or fortran_order:
        raise ValueError(f"expected rows of float64, not {dtype}")
    return np.frombuffer(data, np.float64, math.prod(shape), stream.tell()).reshape(shape)


class StoredMembers(Mapping[str, Any]):
    """Reads each member when it is asked for, so that a long run opens as fast as a short one."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path, self._file = path, file
        self.close = weakref.finalize(self, file.close)
        try:
            self._archive = zipfile.ZipFile(SharedFile(file))
        except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
            raise DamagedRunError(
                f"{path}: not a Thew run file, or one that was cut short"
            ) from None
        self._size = file.seek(0, io.SEEK_END)
        has_manifest = "manifest.json" in self._archive.namelist()
        self._manifest: Any = self._read("manifest.json") if has_manifest else None
        check_format(path, self._manifest)

    def __getitem__(self, name: str) -> Any:
        if name == "manifest.json":
            return self._manifest
        return Log(partial(self._items, name)) if name in LOGS else self._read(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._archive.namelist())

    def __len__(self) -> int:
        return len(self._archive.namelist())

    def _entry(self, name: str) -> tuple[zipfile.ZipInfo, int]:
        """With the bytes that it has in the file."""
        check_open(self._path, self._file)
        entry = self._archive.getinfo(name)
        # Only deflate can be unpacked a little at a time, and stopped at the stated size.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is packed by a method that Thew does not use")
        return entry, min(entry.compress_size, self._size)

    def _items(self, name: str) -> Iterator[Json]:
        with damage_named(self._path, name):
            entry, packed = self._entry(name)
            with io.TextIOWrapper(self._archive.open(entry), "utf-8") as text:
                yield from _read_log(text, packed, LOGS[name])

    def _read(self, name: str) -> Any:
        with damage_named(self._path, name):
            entry, packed = self._entry(name)
            if entry.file_size > (most := self._frame_bytes(name) or _most_bytes(packed)):
                raise ValueError(f"it would unpack to {entry.file_size} bytes, and not to {most}")
            with self._archive.open(entry) as member:
                return decoded(name, member.read(entry.file_size + 1), packed)

    def _frame_bytes(self, name: str) -> int | None:
        """The most that a member may take, if it is a chunk of frames."""
        folder, _, rest = name.removesuffix(".npy").partition("/")
        for kind in (kind for kind, own in FOLDERS.items() if own == folder):
            track, channel, chunk = rest.rsplit("/", 2)
            shape = self._manifest[kind][track]["channels"][channel]["shape"]
            sizes = chunk_shape(self._manifest["chunks"][int(chunk)], shape)
            return 8 * int(math.prod(sizes)) + _BLOCK
        return None
