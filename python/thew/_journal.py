"""A file that members are added to one by one, and that is readable wherever it is cut off."""

import errno
import os
import struct
import weakref
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from thew._run_file import check_size, damage_named, decoded, encoded

SUFFIX = ".part"
_MAGIC = b"thew-journal\n"
#: Before each member's name and data: the length of each, and the CRC-32 of the data.
_HEAD = struct.Struct("<HQI")


def journal_of(path: Path) -> Path:
    return path.with_name(path.name + SUFFIX)


def is_journal(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


class JournalWriter:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._failure: OSError | None = None
        try:
            # With no buffer, all that has been added outlives the process.
            self._file = path.open("xb", buffering=0)
        except FileExistsError:
            cause = "It holds an unfinished run. Open that with thew.load and save it, or delete it"
            raise FileExistsError(errno.EEXIST, cause, str(path)) from None
        self.close = weakref.finalize(self, self._file.close)
        self._write(_MAGIC)

    def __setitem__(self, name: str, content: Any) -> None:
        label, data = name.encode(), encoded(name, content)
        self._write(_HEAD.pack(len(label), len(data), zlib.crc32(data)) + label + data)

    def _write(self, data: bytes) -> None:
        rest = memoryview(data)
        if self._failure:  # No reader would find what came after half a member.
            raise self._failure
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            self._failure = OSError(error.errno, error.strerror, str(self.path))
            raise self._failure from None


class Journal(Mapping[str, Any]):
    """The members that were whole when it was opened."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = file = path.open("rb")
        weakref.finalize(self, file.close)
        self._places: dict[str, tuple[int, int, int]] = {}
        end = file.seek(0, os.SEEK_END)
        file.seek(len(_MAGIC))
        while len(head := file.read(_HEAD.size)) == _HEAD.size:
            length, size, crc = _HEAD.unpack(head)
            name = file.read(length).decode(errors="replace")
            if not name or file.tell() + size > end:
                break
            self._places[name] = file.tell(), size, crc
            file.seek(size, os.SEEK_CUR)

    def __getitem__(self, name: str) -> Any:
        with damage_named(self._path, name):
            place, size, crc = self._places[name]
            check_size(name, size)
            data = os.pread(self._file.fileno(), size, place)
            if zlib.crc32(data) != crc:
                raise ValueError("its checksum is wrong")
            return decoded(name, data)

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
