"""Notes the files that a trial reads, since its result depends on them."""

import hashlib
import importlib.util
import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from thew._base.user_code import is_library_file

#: For each path, a digest of its content, or None if no ordinary file is there.
Files: TypeAlias = dict[str, str | None]

_SYSTEM = ("/proc/", "/sys/", "/dev/")
#: Seconds. A file that is any newer may change again with no change in its times.
_SETTLED = 2


def _content(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


@lru_cache(maxsize=1024)
def _settled_content(path: str, *identity: int) -> str:
    return _content(path)


def file_digest(path: str) -> str | None:
    with suppress(OSError, ValueError):
        if stat.S_ISREG((status := Path(path).stat()).st_mode):
            if time.time() < status.st_ctime + _SETTLED:
                return _content(path)
            identity = status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns
            return _settled_content(path, *identity)
    return None


def file_digests(paths: Iterable[str]) -> Files:
    return {path: file_digest(path) for path in paths}


class _Notes:
    def __init__(self) -> None:
        self.folder = Path.cwd()
        self.read: Files = {}
        self.made: set[Path] = set()

    def note(self, given: str, flags: int) -> None:
        if "__pycache__" in given:
            with suppress(ValueError):
                given = importlib.util.source_from_cache(given)
        path = Path(given).absolute()
        if flags & os.O_ACCMODE == os.O_WRONLY or flags & (os.O_TRUNC | os.O_EXCL):
            self.made |= {path} if flags & (os.O_TRUNC | os.O_EXCL) else set()
        elif not (path in self.made or str(path).startswith(_SYSTEM) or is_library_file(str(path))):
            # One that was named from the working folder is looked for there again.
            name = str(path) if Path(given).is_absolute() else os.path.relpath(path, self.folder)
            if name not in self.read and not path.is_dir():
                self.read[name] = file_digest(str(path))


#: A trial may use threads, so each hears of what any thread opens.
_taking: list[_Notes] = []
_is_unnoted = ContextVar("is_unnoted", default=False)


@contextmanager
def unnoted() -> Iterator[None]:
    """What this thread opens in here is no input of any trial."""
    token = _is_unnoted.set(True)
    try:
        yield
    finally:
        _is_unnoted.reset(token)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not _taking or event not in ("open", "sqlite3.connect", "os.rename") or _is_unnoted.get():
        return
    for notes in _taking[:]:
        with unnoted(), suppress(TypeError, ValueError, OSError):  # A note opens the file too.
            if event == "os.rename":
                notes.note(os.fsdecode(arguments[1]), os.O_TRUNC)
            else:
                notes.note(os.fsdecode(arguments[0]), arguments[2] if event == "open" else 0)


@cache
def _listen() -> None:
    sys.addaudithook(_audit)


@contextmanager
def noting_files() -> Iterator[Files]:
    """Those that Python opens to read in here, but for libraries' and those that it wrote first."""
    _listen()
    _taking.append(notes := _Notes())
    try:
        yield notes.read
    finally:
        _taking.remove(notes)
