"""Opens the viewer in another process, so that this one stays usable and survives a crash."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from thew._files import explain
from thew._run import Run
from thew._run_file import StoredMembers
from thew._snapshot import Snapshot
from thew._viewer.live import Live
from thew._viewer.options import CannotDrawError, Look
from thew._viewer.window import open_window, show

_READY = "ready"
_PATIENCE = 5.0

_open: "set[Viewer]" = set()


@dataclass(frozen=True)
class _Stored:
    """A run that stays on disk, as an open file that the other process inherits."""

    descriptor: int
    source: str

    def open(self) -> Run:
        return Run(StoredMembers(Path(f"/dev/fd/{self.descriptor}"), self.source), self.source)


@dataclass(frozen=True)
class _Request:
    source: Run | _Stored | Snapshot
    ghost: Run | _Stored | None
    title: str
    look: Look


def _portable(run: Run) -> Run | _Stored:
    members = run._members
    return _Stored(members.fileno(), run._source) if isinstance(members, StoredMembers) else run


class Viewer:
    """A viewer's window, from `Run.view` or `Simulation.view`. It closes when Python exits."""

    def __init__(self, source: Run | Snapshot, look: Look, ghost: Run | None) -> None:
        request = _Request(
            _portable(source) if isinstance(source, Run) else source,
            None if ghost is None else _portable(ghost),
            source._source if isinstance(source, Run) else "live",
            look,
        )
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import main; main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[
                r.descriptor for r in (request.source, request.ghost) if isinstance(r, _Stored)
            ],
            start_new_session=True,  # Ctrl-C in a notebook is not meant for the window.
        )
        _open.add(self)
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        try:
            with suppress(BrokenPipeError):
                pickle.dump(request, self._process.stdin)
                self._process.stdin.flush()
            with self._process.stdout as reply:
                answer = reply.readline().decode(errors="replace").strip()
            if answer != _READY:
                raise CannotDrawError(
                    answer or "the viewer's process ended before its window opened"
                )
        except BaseException:
            self.close()
            raise

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    def wait(self) -> None:
        """Return when the user has closed the window."""
        self._process.wait()
        self.close()

    def close(self) -> None:
        assert self._process.stdin is not None
        with suppress(BrokenPipeError):
            self._process.stdin.close()
        try:
            self._process.wait(_PATIENCE)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        _open.discard(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Viewer, {'open' if self.is_open else 'closed'}>"


@atexit.register
def _close_all() -> None:
    for viewer in list(_open):
        viewer.close()


def main() -> None:
    """The other process. It ends when its standard input does, even if its parent was killed."""
    request: _Request = pickle.load(sys.stdin.buffer)
    reply = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with reply:
        try:
            source, ghost = (
                item.open() if isinstance(item, _Stored) else item
                for item in (request.source, request.ghost)
            )
            assert source is not None
            assert not isinstance(ghost, Snapshot)
            shown = Live(source) if isinstance(source, Snapshot) else source
            window, _ = open_window(shown, request.title, request.look, ghost, None)
            window.frame(0)
        except (OSError, ValueError, RuntimeError) as error:
            print(explain(error), file=reply)
            return
        print(_READY, file=reply)
    watcher = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
    watcher.start()
    try:
        show(window, watcher.is_alive)
    except ValueError as error:
        sys.exit(f"thew: {explain(error)}")
