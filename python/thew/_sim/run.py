"""A recording, and all that can be done with it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from thew._analysis.explain import Explanation, explain
from thew._analysis.plot import plot
from thew._analysis.tally import run_html
from thew._analysis.verify import Verification, verify
from thew._base.files import output_path
from thew._base.html import Film
from thew._display.options import VIDEO_OVERLAYS, WINDOW_OVERLAYS, WINDOW_SIZE, Look
from thew._display.video import film, plan_video, usual_format, write_video
from thew._display.viewer import Viewer
from thew._model.snapshot import Snapshot
from thew._record.recorded import Recorded
from thew._record.replay import snapshot_at
from thew._record.run_file import damage_named

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Run(Recorded):
    """Made by `Simulation.run`, `Scenario.run` and `thew.load`. Its arrays are read-only."""

    def snapshot(self, time: float | None = None) -> Snapshot:
        """The state at a time, or at the end, to restore into `Simulation(run.scene)`."""
        return self._stored_snapshot(-1) if time is None else snapshot_at(self, time)

    def explain(self, name: str | None = None) -> Explanation:
        """Why attempts fell short, for one character or all: slips, spent muscles and the like."""
        names = self.names if name is None else [self[name].name]
        with damage_named(self._source, "its description of the characters"):
            return explain(self, names)

    def verify(self) -> Verification:
        """Simulate it again from its inputs, compare every hash and frame, and audit momentum."""
        return verify(self)

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Chart each character's path, speed, load, effort and audit; to a file, if given."""
        return plot(self, None if path is None else output_path(path))

    def video(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        fps: float | None = None,
        size: tuple[int, int] | None = None,
        camera: str = "orbit",
        follow: str | None = None,
        azimuth: float = 2.2,
        overlays: Iterable[str] = VIDEO_OVERLAYS,
        ghost: "Run | None" = None,
        start: float | None = None,
        end: float | None = None,
    ) -> Path | Film:
        """Draw it with no display: a film (.mp4, .webm, .gif) or a strip of frames (.png).
        With no path, the result plays in a notebook's cell.

        A film has 30 frames a second of 960 by 540 pixels, and a strip has 20 frames in all of 480
        by 360, unless `fps` or `size` is given.

        The cameras, overlays and ghost are the viewer's. An orbit looks along the heading
        `azimuth`, at `follow` or at everybody.
        """
        target = None if path is None else output_path(path)
        usual_size, usual_fps = usual_format(target)
        look = Look.of(self.names, usual_size if size is None else size, camera, follow, overlays)
        fps = usual_fps if fps is None else fps
        job = plan_video(self, look, checked_ghost(ghost), fps, azimuth, start, end)
        if target is None:
            return film(job)
        write_video(job, target)
        return target

    def view(
        self,
        *,
        camera: str = "orbit",
        follow: str | None = None,
        overlays: Iterable[str] = WINDOW_OVERLAYS,
        ghost: "Run | None" = None,
    ) -> Viewer:
        """Open it in the viewer, in another process, and return once the window is up."""
        look = Look.of(self.names, WINDOW_SIZE, camera, follow, overlays)
        return Viewer(self, look, checked_ghost(ghost))

    def _repr_html_(self) -> str:
        return run_html(self)


def checked_ghost(ghost: object) -> Run | None:
    if ghost is None or isinstance(ghost, Run):
        return ghost
    raise TypeError(f"ghost must be a Run, not {ghost!r}")


def load(path: str | os.PathLike[str]) -> Run:
    """Open a `.thew` file, or the `.thew.part` of a recording that is unfinished."""
    return Run._open(path)
