"""Draws frames in another process, so that a bad graphics driver can do no harm."""

import math
import os
import pickle
import subprocess
import sys
import tempfile
import weakref
from contextlib import ExitStack, suppress
from typing import NamedTuple

import numpy as np

from thew._base.checks import Array
from thew._base.native import draw, mujoco
from thew._display.frames import Revision
from thew._display.options import CannotDrawError, Look

_BACKENDS = ["egl", "osmesa", "glfw"]


class Shot(NamedTuple):
    #: None between the processes, if it is that of the shot before.
    revision: Revision | None
    time: float
    rows: list[Array]


def backends() -> list[str]:
    """The ways to OpenGL, with the user's choice first."""
    chosen = os.environ.get("MUJOCO_GL", "").strip().lower()
    return sorted(_BACKENDS, key=lambda name: name != chosen)


class _Process:
    def __init__(self, backend: str, settings: object) -> None:
        environment = {**os.environ, "MUJOCO_GL": backend}
        environment.pop("PYOPENGL_PLATFORM", None)
        command = [sys.executable, "-P", "-c", f"from {__name__} import main; main()"]
        resources = ExitStack()
        self.close = weakref.finalize(self, resources.close)
        self._log = resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        resources.enter_context(suppress(BrokenPipeError))
        pipe = subprocess.PIPE
        self._process = resources.enter_context(
            subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=self._log, env=environment)
        )
        resources.callback(self._process.kill)
        self._revisions: list[Revision | None] = [None, None]
        self._send(settings)

    def draw(self, shots: list[Shot | None], length: int) -> bytes:
        for index, shot in enumerate(shots):
            if shot and shot.revision is self._revisions[index]:
                shots[index] = shot._replace(revision=None)
            elif shot:
                self._revisions[index] = shot.revision
        self._send(shots)
        assert self._process.stdout is not None
        if len(picture := self._process.stdout.read(length)) == length:
            return picture
        self._process.wait()
        self._log.seek(0)
        said = self._log.read().decode(errors="replace").strip().splitlines()
        self.close()
        raise CannotDrawError(["it crashed", *said][-1])

    def _send(self, message: object) -> None:
        assert self._process.stdin is not None
        with suppress(BrokenPipeError):  # Its death shows when the picture is read.
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()


class Renderer:
    """It uses the first OpenGL backend that works."""

    def __init__(self, look: Look, azimuth: float, fps: float) -> None:
        self._settings = look, azimuth, fps
        self._length = 3 * math.prod(look.size)
        self._process: _Process | None = None

    def draw(self, shot: Shot | None, ghost: Shot | None = None) -> bytes:
        """Rows of RGB, from the top."""
        if process := self._process:
            self._process = None  # After any failure, its answers may be out of step.
            try:
                picture = process.draw([shot, ghost], self._length)
            except CannotDrawError as error:
                raise CannotDrawError(f"drawing stopped: {error}") from None
            self._process = process
            return picture
        failures = []
        for backend in backends():
            process = _Process(backend, self._settings)
            try:
                picture = process.draw([shot, ghost], self._length)
            except CannotDrawError as error:
                failures.append(f"{backend}: {error}")
            else:
                self._process = process
                return picture
        raise CannotDrawError(
            "no OpenGL to draw with. On Debian or Ubuntu, run: apt-get install libosmesa6 "
            f"({'; '.join(failures)})"
        )

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None


def main() -> None:
    """The other process: shots on standard input, and raw pictures on standard output."""
    look, azimuth, fps = pickle.load(sys.stdin.buffer)
    # Graphics drivers print things. Keep that out of the frames.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    width, height = look.size
    context = mujoco.GLContext(width, height)
    context.make_current()
    film = draw.Film(width, height, look.camera, azimuth, look.overlays)
    casts: dict[int, draw.Cast] = {}
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        shots: list[Shot | None] = pickle.load(sys.stdin.buffer)
        casts |= {i: s.revision.compile() for i, s in enumerate(shots) if s and s.revision}
        picture, ghost = (s and draw.Picture(casts[i], s.time, s.rows) for i, s in enumerate(shots))
        assert picture is not None
        pixels = film.shoot(picture, ghost, look.follow, 1 / fps)
        output.write(np.frombuffer(pixels, np.uint8).reshape(height, -1)[::-1].tobytes())
        output.flush()
