"""Films a run. Another process draws, so that a bad graphics driver can do no harm."""

import math
import shutil
import subprocess
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from thew._base.checks import choose, number
from thew._base.files import output_path, replacing
from thew._base.html import Film
from thew._display.frames import RunFrames
from thew._display.options import CannotDrawError, Look
from thew._display.render import Renderer, Shot
from thew._record.recorded import Recorded

#: For each suffix, ffmpeg's container and codec.
_FFMPEG_CODECS = {
    ".mp4": ("mp4", "libx264"),
    ".mov": ("mov", "libx264"),
    ".mkv": ("matroska", "libx264"),
    ".webm": ("webm", "libvpx-vp9"),
}
#: Players guess the colours of a film that has no tags from its size.
_COLOURS = [
    *("-vf", "scale=out_color_matrix=bt709:out_range=tv", "-pix_fmt", "yuv420p"),
    *("-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"),
    *("-color_range", "tv"),
]
_STRIP_WIDTH = 2400
_STRIP_FRAMES, _MOST_STRIP_FRAMES = 20, 240
#: Players stretch a frame of under 0.02 s to 0.1 s.
_MOST_GIF_FPS = 50


@dataclass(frozen=True)
class Job:
    look: Look
    azimuth: float
    fps: float
    #: The frames of the run and of its ghost, with None where that has none.
    reel: list[Shot | None]
    ghost: list[Shot | None]


def _reel(run: Recorded | None, times: list[float], always: bool) -> list[Shot | None]:
    if run is None:
        return [None] * len(times)
    source = RunFrames(run)
    frames = [source.at(t) if always or source.start <= t <= source.end else None for t in times]
    indices = {frame.revision for frame in frames if frame}
    for index in indices:
        source.cast(index)  # A damaged model is named here, and not in the other process.
    revisions = {index: source.revision(index) for index in indices}
    return [frame and Shot(revisions[frame.revision], frame.time, frame.rows) for frame in frames]


def usual_format(path: Path | None) -> tuple[tuple[int, int], float | None]:
    """The size of a frame, and the frames in a second. A strip spreads a few over any run."""
    is_strip = path is not None and path.suffix.lower() == ".png"
    return ((480, 360), None) if is_strip else ((960, 540), 30)


def plan_video(
    run: Recorded,
    look: Look,
    ghost: Recorded | None,
    fps: float | None,
    azimuth: float,
    start: float | None,
    end: float | None,
) -> Job:
    first, last = float(run.time[0]), float(run.time[-1])
    start = first if start is None else max(number(start, "start"), first)
    end = last if end is None else min(number(end, "end"), last)
    if start > end:
        raise ValueError(f"start and end leave nothing of the run's {first:g} to {last:g} s")
    if fps is None:
        fps = min((_STRIP_FRAMES - 1) / max(end - start, 1e-9), 30)
    if not 0 < (fps := number(fps, "fps")) <= 240:
        raise ValueError(f"fps must be above 0 and at most 240, not {fps:g}")
    times = [start + i / fps for i in range(math.floor((end - start) * fps + 1e-6) + 1)]
    reels = _reel(run, times, always=True), _reel(ghost, times, always=False)
    return Job(look, number(azimuth, "azimuth"), fps, *reels)


def _pictures(job: Job) -> Generator[bytes, None, None]:
    with closing(Renderer(job.look, job.azimuth, job.fps)) as renderer:
        for shots in zip(job.reel, job.ghost, strict=True):
            yield renderer.draw(*shots)


def _encode(pictures: Iterator[bytes], job: Job, suffix: str, file: BinaryIO) -> None:
    first, (container, codec) = next(pictures), _FFMPEG_CODECS[suffix]
    command = ["ffmpeg", "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgb24"]
    command += ["-s", "{}x{}".format(*job.look.size), "-r", str(job.fps), "-i", "-"]
    command += ["-c:v", codec, *_COLOURS, "-f", container, "-y", f"/dev/fd/{file.fileno()}"]
    with tempfile.TemporaryFile() as log:
        with (
            suppress(BrokenPipeError),
            subprocess.Popen(
                command, stdin=subprocess.PIPE, stderr=log, pass_fds=[file.fileno()]
            ) as encoder,
        ):
            assert encoder.stdin is not None
            encoder.stdin.writelines(chain([first], pictures))
        if encoder.wait() != 0:
            log.seek(0)
            raise CannotDrawError(f"ffmpeg failed: {log.read().decode(errors='replace').strip()}")


def _write_strip(images: list[Image.Image], file: BinaryIO) -> None:
    width, height = images[0].size
    columns = min(len(images), max(_STRIP_WIDTH // width, 1))
    sheet = Image.new("RGB", (columns * width, math.ceil(len(images) / columns) * height), "white")
    for i, image in enumerate(images):
        sheet.paste(image, (i % columns * width, i // columns * height))
    sheet.save(file, "png")


def has_ffmpeg() -> bool:
    return shutil.which("ffmpeg") is not None


def write_video(job: Job, path: Path) -> None:
    suffix = choose(path.suffix, [*_FFMPEG_CODECS, ".gif", ".png"], "kind of video")
    output_path(path)
    if suffix in _FFMPEG_CODECS and not has_ffmpeg():
        raise CannotDrawError(
            f"{suffix} needs ffmpeg. On Debian or Ubuntu, run: apt-get install ffmpeg. "
            "A .gif or .png needs nothing more."
        )
    if suffix == ".png" and len(job.reel) > _MOST_STRIP_FRAMES:
        raise ValueError(
            f"a strip holds at most {_MOST_STRIP_FRAMES} frames, not {len(job.reel)}; "
            "lower fps, or give start and end"
        )
    if suffix == ".gif" and job.fps > _MOST_GIF_FPS:
        raise ValueError(f"a GIF plays at most {_MOST_GIF_FPS} frames a second, not {job.fps:g}")
    with closing(_pictures(job)) as pictures, replacing(path) as file:
        images = (Image.frombytes("RGB", job.look.size, picture) for picture in pictures)
        if suffix == ".png":
            _write_strip(list(images), file)
        elif suffix == ".gif":
            # A GIF counts in hundredths of a second. Rounding each frame's end keeps real time.
            ends = [10 * round(100 * i / job.fps) for i in range(len(job.reel) + 1)]
            durations = np.diff(ends).tolist()
            next(images).save(
                file, "gif", save_all=True, append_images=images, duration=durations, loop=0
            )
        else:
            _encode(pictures, job, suffix, file)


def film(job: Job) -> Film:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "film.mp4" if has_ffmpeg() else "film.gif")
        write_video(job, path)
        return Film(path.read_bytes(), path.suffix)
