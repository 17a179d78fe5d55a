"""Checks users' paths, and writes a file so that a failure leaves the old one whole."""

import errno
import fcntl
import io
import math
import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

#: Suffixes that promise a format to whoever opens the file.
_FORMATS = {
    *(".thew", ".toml", ".json", ".csv", ".tsv", ".xlsx", ".xml", ".yaml", ".yml", ".html"),
    *(".npy", ".npz", ".zip", ".gz", ".pkl", ".pickle", ".h5", ".hdf5", ".mat", ".parquet"),
    *(".glb", ".gltf", ".bvh", ".fbx", ".usd", ".obj", ".stl", ".mot", ".sto", ".trc", ".c3d"),
    *(".mp4", ".mov", ".mkv", ".webm", ".avi", ".gif", ".png", ".jpg", ".jpeg", ".svg", ".pdf"),
    *(".py", ".ipynb", ".txt", ".skill"),
}
_DRAFT = ".thew-draft-"


def user_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"expected a file's path, not {path!r}")
    return Path(path).expanduser()


def output_path(path: object, *suffixes: str) -> Path:
    """Fails now, and under the name that the user gave, if the file cannot be written.

    With `suffixes`, which are those of its format, it may not have one of another format.
    """
    path = user_path(path)
    if suffixes and path.suffix.lower() in _FORMATS - {*suffixes}:
        raise ValueError(
            f"{path}: this would not be a {path.suffix} file; end its name in {suffixes[0]}"
        )
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if not path.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "No such folder", str(path.parent))
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    return path


def open_ordinary(path: Path, most_bytes: float = math.inf) -> BinaryIO:
    """A pipe or a device might never end."""
    file = open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK))  # noqa: SIM115
    status = os.fstat(file.fileno())
    if stat.S_ISREG(status.st_mode) and status.st_size <= most_bytes:
        return file
    file.close()
    if not stat.S_ISREG(status.st_mode):
        raise ValueError(f"{path}: not an ordinary file")
    raise ValueError(f"{path}: such a file can be at most {most_bytes / 2**20:g} MiB")


def read_text(path: Path, most_bytes: float) -> str:
    with open_ordinary(path, most_bytes) as file:
        try:
            return file.read().decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise ValueError(f"{path}: line {line} is not UTF-8; save the file as UTF-8") from None


class SharedFile(io.RawIOBase):
    """Reads with an offset of its own. The system's would be shared with a forked process."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offset = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence != os.SEEK_SET:
            end = whence == os.SEEK_END
            offset += os.fstat(self._file.fileno()).st_size if end else self._offset
        self._offset = max(offset, 0)
        return self._offset

    def readinto(self, buffer: "memoryview") -> int:  # type: ignore[override]
        count = os.preadv(self._file.fileno(), [buffer], self._offset)
        self._offset += count
        return count

    def close(self) -> None:
        super().close()
        self._file.close()


def copy_access(path: Path, descriptor: int) -> None:
    """Gives a new file the owner and permissions of the one at `path`, if there is one."""
    with suppress(FileNotFoundError):
        status = path.stat()
        for owner in [(-1, status.st_gid), (status.st_uid, -1)]:
            with suppress(OSError):  # Only root may give a file away.
                os.fchown(descriptor, *owner)
        with suppress(PermissionError):  # Some file systems have no permissions.
            shutil.copystat(path, f"/proc/self/fd/{descriptor}")
        os.utime(descriptor)


def sync_folder(folder: Path) -> None:
    """A new name outlives a power cut only once this is done."""
    with suppress(OSError):  # Not every folder can be read, or synced.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _clear_drafts(folder: Path) -> None:
    """Those of processes that were killed. A living one holds a lock on its own."""
    for draft in folder.glob(f"{_DRAFT}*"):
        with suppress(OSError), draft.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if draft.stat().st_size:
                draft.unlink()


@contextmanager
def replacing(path: Path, like: Path | None = None) -> Iterator[BinaryIO]:
    """A new file, which takes the place of `path` on success. A pipe or a device is written to.

    It has the permissions of the file `like`, or else of the one that it replaces.
    """
    path = output_path(path)
    if path.exists() and not path.is_file():
        with tempfile.TemporaryFile() as whole:
            yield whole
            whole.seek(0)
            with path.open("wb") as stream:
                shutil.copyfileobj(whole, stream)
        return
    path = path.resolve()
    draft = path.with_name(_DRAFT + secrets.token_hex(6))
    try:
        # With no name until it is whole, it leaves nothing behind if the process is killed.
        descriptor, named = os.open(path.parent, os.O_TMPFILE | os.O_RDWR, 0o666), False
    except OSError:  # Network file systems have no such files.
        _clear_drafts(path.parent)
        descriptor, named = os.open(draft, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o666), True
    try:
        with os.fdopen(descriptor, "w+b") as file:
            with suppress(OSError):
                fcntl.flock(file, fcntl.LOCK_EX)
            copy_access(like or path, descriptor)
            yield file
            file.flush()
            os.fsync(descriptor)
            if not named:
                # Given a folder's descriptor, which an absolute path ignores, it follows the link.
                os.link(f"/proc/self/fd/{descriptor}", draft, src_dir_fd=descriptor)
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


@contextmanager
def claiming(path: Path, rival: str) -> Iterator[None]:
    """Keeps a second process, or thread, from working towards the same file."""
    lock = path.with_name(f".{path.name}.lock")
    while True:
        with lock.open("ab") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise FileExistsError(errno.EEXIST, rival, str(path)) from None
            if os.fstat(file.fileno()).st_nlink:  # Or else its last holder has just removed it.
                try:
                    yield
                finally:
                    lock.unlink(missing_ok=True)
                return


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def explain(error: Exception) -> str:
    """An error as one line, with no error number."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return " ".join(str(error).splitlines())
