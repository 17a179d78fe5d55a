"""Opens the viewer in another process, so that this one stays usable and survives a crash."""

import atexit
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from typing import Any, Self

from thew._display.options import CannotDrawError, Look
from thew._model.snapshot import Snapshot
from thew._record.recorded import Recorded
from thew._record.run_file import LOGS

READY = "ready"
_PATIENCE = 5.0

_open: "set[Viewer]" = set()


@dataclass(frozen=True)
class Request:
    """Runs stay in the first process, which sends each member when it is asked for."""

    #: What the run and the ghost are called. None for one that there is not.
    sources: list[str | None]
    #: A pickle, to open once `path` is set: its hooks may be from modules beside the script.
    snapshot: bytes | None
    look: Look
    path: list[str]


def _lend(connection: Connection, runs: list[Any]) -> None:
    with connection, suppress(EOFError, OSError):
        while True:
            index, name = connection.recv()
            members = runs[index]._members
            try:
                answer = list(members) if name is None else members[name]
                answer = list(answer) if name in LOGS else answer
            except (LookupError, ValueError, OSError) as error:
                answer = error
            connection.send(answer)


class Viewer:
    """A viewer's window, from `Run.view` or `Simulation.view`. It closes when Python exits."""

    def __init__(self, source: Recorded | Snapshot, look: Look, ghost: Recorded | None) -> None:
        runs = [source if isinstance(source, Recorded) else None, ghost]
        snapshot = pickle.dumps(source) if isinstance(source, Snapshot) else None
        ours, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-c",
                    f"from thew._viewer.process import main; main({theirs.fileno()})",
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C in a notebook is not meant for the window.
            )
        _open.add(self)
        assert self._process.stdout is not None
        try:
            with suppress(OSError):
                sources = [run._source if run else None for run in runs]
                ours.send(Request(sources, snapshot, look, sys.path))
            threading.Thread(target=_lend, args=(ours, runs), daemon=True).start()
            with self._process.stdout as reply:
                answer = reply.readline().decode(errors="replace").strip()
            if answer != READY:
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
