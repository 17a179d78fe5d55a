"""Opens the viewer's window in this process."""

import importlib
import importlib.util
import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from thew._base.native import TICKS_PER_SECOND
from thew._display.options import CannotDrawError, Look
from thew._sim.run import Run
from thew._viewer.bindings import read_bindings, usual_bindings_path
from thew._viewer.live import Live
from thew._viewer.session import Session

if TYPE_CHECKING:
    from thew._window import Window

#: With no vertical sync to wait for, it still draws no more often than this.
_SHORTEST_FRAME = 1 / 250


def _font() -> str:
    """Matplotlib's, found without the cost of importing it."""
    spec = importlib.util.find_spec("matplotlib")
    font = spec and spec.origin and Path(spec.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf"
    if not font or not font.is_file():
        raise CannotDrawError("the viewer's font is missing; run: pip install matplotlib")
    return str(font)


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide what X and the graphics driver print. Their failures come back as one clear error."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def open_window(
    source: Run | Live, title: str, look: Look, ghost: Run | None, bindings_path: Path | None
) -> "tuple[Window, Session]":
    try:
        native = importlib.import_module("thew._window")
    except ImportError as error:
        raise CannotDrawError(
            f"the viewer cannot be loaded ({error}). On Debian or Ubuntu, run: apt-get install "
            "libimgui-dev libglfw3-dev, and install Thew again"
        ) from None
    path = bindings_path or usual_bindings_path()
    bindings = native.DEFAULT_BINDINGS
    if bindings_path or path.exists():
        bindings = read_bindings(path, bindings, native.INPUTS)
    session = Session(source, ghost, path)
    with _quiet():
        window = native.Window(
            session,
            f"{title} - Thew",
            look.size,
            _font(),
            bindings,
            look.overlays,
            look.camera,
            look.follow,
            TICKS_PER_SECOND,
        )
    return window, session


def show(window: "Window", goes_on: Callable[[], bool] = lambda: True) -> None:
    """Draw until the user closes it, or `goes_on` says no."""
    with closing(window):
        last, elapsed = time.perf_counter(), 0.0
        while window.frame(elapsed) and goes_on():
            time.sleep(max(last + _SHORTEST_FRAME - time.perf_counter(), 0))
            now = time.perf_counter()
            last, elapsed = now, now - last
