"""The process that a `Viewer` starts."""

import os
import pickle
import sys
import threading
from collections.abc import Iterator, Mapping
from multiprocessing.connection import Connection
from typing import Any

from thew._base.files import explain
from thew._display.viewer import READY, Request
from thew._sim.run import Run
from thew._viewer.live import Live
from thew._viewer.window import open_window, show


class _Borrowed(Mapping[str, Any]):
    def __init__(self, connection: Connection, run: int) -> None:
        self._connection = connection
        self._run = run

    def __getitem__(self, name: str | None) -> Any:
        self._connection.send((self._run, name))
        if isinstance(answer := self._connection.recv(), Exception):
            raise answer
        return answer

    def __iter__(self) -> Iterator[str]:
        names: list[str] = self[None]
        return iter(names)

    def __len__(self) -> int:
        return len(self[None])


def main(descriptor: int) -> None:
    """It ends when its standard input does, even if its parent was killed."""
    connection = Connection(descriptor)
    request: Request = connection.recv()
    sys.path[:] = request.path
    reply = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with reply:
        try:
            run, ghost = (
                None if source is None else Run(_Borrowed(connection, index), source)
                for index, source in enumerate(request.sources)
            )
            shown = Live(pickle.loads(request.snapshot)) if request.snapshot else run
            assert shown is not None
            window, _ = open_window(shown, request.sources[0] or "live", request.look, ghost, None)
            window.frame(0)
        except (OSError, ValueError, RuntimeError, ImportError) as error:
            print(explain(error), file=reply)
            return
        print(READY, file=reply)
    watcher = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
    watcher.start()
    try:
        show(window, watcher.is_alive)
    except (ValueError, OSError, EOFError) as error:
        sys.exit(f"thew: {explain(error)}" if watcher.is_alive() else 0)
