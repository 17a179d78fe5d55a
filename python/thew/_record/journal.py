"""A file that members are added to one by one, and that is readable up to wherever it is torn."""

import errno
import os
import struct
import time
import weakref
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from thew._base.files import copy_access, sync_folder
from thew._record.run_file import check_open, damage_named, decoded, encoded

SUFFIX = ".part"
_MAGIC = b"thew-journal\n"
#: Before each member's name and data: the length of each, and the CRC-32 of the data.
_HEAD = struct.Struct("<HQI")
#: Seconds of real time.
_SYNC_PERIOD = 1.0
_BLOCK = 2**22


def journal_of(path: Path) -> Path:
    return path.with_name(path.name + SUFFIX)


def is_journal(file: BinaryIO) -> bool:
    return os.pread(file.fileno(), len(_MAGIC), 0) == _MAGIC


class JournalWriter:
    def __init__(self, target: Path) -> None:
        """It is for a run that will be at `target`, and is as private as a file that is there."""
        self.path = journal_of(target)
        self._failure: OSError | None = None
        self._synced = -_SYNC_PERIOD
        try:
            # With no buffer, all that has been added outlives the process.
            self._file = self.path.open("xb", buffering=0)
        except FileExistsError:
            cause = "It holds an unfinished run. Open that with thew.load and save it, or delete it"
            raise FileExistsError(errno.EEXIST, cause, str(self.path)) from None
        self.close = weakref.finalize(self, self._file.close)
        copy_access(target, self._file.fileno())
        self._write(_MAGIC)
        sync_folder(self.path.parent)

    def __setitem__(self, name: str, content: Any) -> None:
        label, data = name.encode(), encoded(name, content)
        self._write(_HEAD.pack(len(label), len(data), zlib.crc32(data)) + label + data)

    def sync(self) -> None:
        """Puts it on the disk, unless that was done a moment ago."""
        if time.monotonic() >= self._synced + _SYNC_PERIOD:
            with self._failure_kept():
                os.fsync(self._file.fileno())
            self._synced = time.monotonic()

    def _write(self, data: bytes) -> None:
        rest, start = memoryview(data), self._file.tell()
        with self._failure_kept():
            try:
                while rest:
                    rest = rest[self._file.write(rest) :]
            except KeyboardInterrupt:  # What is added after it must not follow half a member.
                self._file.truncate(self._file.seek(start))
                raise

    @contextmanager
    def _failure_kept(self) -> Iterator[None]:
        if self._failure:  # No reader would find what came after half a member.
            raise self._failure
        try:
            yield
        except OSError as error:
            self._failure = OSError(error.errno, error.strerror, str(self.path))
            raise self._failure from None


def _has_checksum(file: BinaryIO, size: int, wanted: int) -> bool:
    """Of the next `size` bytes, which are read."""
    crc = 0
    while size and (block := file.read(min(size, _BLOCK))):
        crc, size = zlib.crc32(block, crc), size - len(block)
    return size == 0 and crc == wanted


class Journal(Mapping[str, Any]):
    """The members before the first that was not whole and sound when it was opened."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path, self._file = path, file
        self.close = weakref.finalize(self, file.close)
        self._places: dict[str, tuple[int, int, int]] = {}
        file.seek(len(_MAGIC))
        while len(head := file.read(_HEAD.size)) == _HEAD.size:
            length, size, crc = _HEAD.unpack(head)
            name, place = file.read(length).decode(errors="replace"), file.tell()
            if not (name and name.isascii() and _has_checksum(file, size, crc)):
                break
            self._places[name] = place, size, crc

    def __getitem__(self, name: str) -> Any:
        check_open(self._path, self._file)
        with damage_named(self._path, name):
            place, size, crc = self._places[name]
            data = os.pread(self._file.fileno(), size, place)
            if zlib.crc32(data) != crc:
                raise ValueError("its checksum is wrong")
            return decoded(name, data, size)

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
