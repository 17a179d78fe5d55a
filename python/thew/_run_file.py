"""A run's members as a zip: JSON documents, MJCF text and NumPy arrays."""

import io
import json
import math
import weakref
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from thew._checks import check_version
from thew._files import replacing

FORMAT = "thew-run"
FORMAT_VERSION = 1
#: For each table of tracks in the manifest, the folder of their frames.
FOLDERS = {"characters": "frames", "things": "things"}

#: Bytes that a member may unpack to. Text takes many times its size once it is parsed.
_LARGEST_ARRAY = 2**30
_LARGEST_TEXT = 2**28


def encoded(name: str, content: Any) -> bytes:
    if name.endswith(".npy"):
        stream = io.BytesIO()
        np.lib.format.write_array(stream, np.ascontiguousarray(content))
        return stream.getvalue()
    text: str = json.dumps(content, allow_nan=False) if name.endswith(".json") else content
    return text.encode()


def decoded(name: str, data: bytes) -> Any:
    if name.endswith(".npy"):
        return _array(data)
    return json.loads(data) if name.endswith(".json") else data.decode()


def check_size(name: str, size: int) -> None:
    if size > (most := _LARGEST_ARRAY if name.endswith(".npy") else _LARGEST_TEXT):
        raise ValueError(f"{name} would unpack to {size} bytes, and the limit is {most >> 20} MiB")


def check_format(path: object, manifest: object) -> None:
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise ValueError(f"{path}: not a Thew run file")
    check_version(f"{path}: run format", manifest.get("version"), FORMAT_VERSION)


def write_members(members: Mapping[str, Any], path: Path) -> None:
    with (
        replacing(path) as temporary,
        zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, content in members.items():
            data = encoded(name, content)
            check_size(name, len(data))  # A file that could not be opened is not written.
            archive.writestr(name, data)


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


class DamagedRunError(ValueError):
    """A run file that is cut short, or whose parts do not agree."""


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

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._archive = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
            raise DamagedRunError(
                f"{path}: not a Thew run file, or one that was cut short"
            ) from None
        weakref.finalize(self, self._archive.close)

        has_manifest = "manifest.json" in self._archive.namelist()
        check_format(path, self["manifest.json"] if has_manifest else None)

    def __getitem__(self, name: str) -> Any:
        with damage_named(self._path, name):
            entry = self._archive.getinfo(name)
            check_size(name, entry.file_size)
            # Only deflate can be unpacked a little at a time, and stopped at the stated size.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("it is packed by a method that Thew does not use")
            with self._archive.open(entry) as member:
                return decoded(name, member.read(entry.file_size + 1))

    def __iter__(self) -> Iterator[str]:
        return iter(self._archive.namelist())

    def __len__(self) -> int:
        return len(self._archive.namelist())
