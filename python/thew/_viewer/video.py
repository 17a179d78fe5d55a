"""Films a run. Another process draws, so that a bad graphics driver can do no harm."""

import math
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image

from thew._checks import choose, number
from thew._files import check_writable, replacing
from thew._notebook import Film
from thew._run import Run
from thew._viewer.frames import RunFrames
from thew._viewer.options import CannotDrawError, Look
from thew._viewer.render import Job, Reel

_FFMPEG_CODECS = {".mp4": "libx264", ".mov": "libx264", ".mkv": "libx264", ".webm": "libvpx-vp9"}
_BACKENDS = ["egl", "osmesa", "glfw"]
_STRIP_WIDTH = 2400
_MOST_STRIP_FRAMES = 240
#: Players stretch a frame of under 0.02 s to 0.1 s.
_MOST_GIF_FPS = 50


def _reel(run: Run | None, times: list[float], always: bool) -> Reel:
    if run is None:
        return Reel({}, [None] * len(times))
    source = RunFrames(run)
    frames = [source.at(t) if always or source.start <= t <= source.end else None for t in times]
    revisions = {frame.revision for frame in frames if frame}
    for index in revisions:
        source.cast(index)  # A damaged model is named here, and not in the other process.
    return Reel({index: source.revision(index) for index in revisions}, frames)


def plan_video(
    run: Run,
    look: Look,
    ghost: Run | None,
    fps: float,
    azimuth: float,
    start: float | None,
    end: float | None,
) -> Job:
    if not 0 < (fps := number(fps, "fps")) <= 240:
        raise ValueError(f"fps must be above 0 and at most 240, not {fps:g}")
    first, last = float(run.time[0]), float(run.time[-1])
    start = first if start is None else max(number(start, "start"), first)
    end = last if end is None else min(number(end, "end"), last)
    if start > end:
        raise ValueError(f"start and end leave nothing of the run's {first:g} to {last:g} s")
    times = [start + i / fps for i in range(math.floor((end - start) * fps + 1e-6) + 1)]
    reels = _reel(run, times, always=True), _reel(ghost, times, always=False)
    return Job(look, number(azimuth, "azimuth"), fps, *reels)


def backends() -> list[str]:
    """The ways to OpenGL, with the user's choice first."""
    chosen = os.environ.get("MUJOCO_GL", "").strip().lower()
    return sorted(_BACKENDS, key=lambda name: name != chosen)


def _pictures(job: Job) -> Generator[bytes, None, None]:
    """Each frame as rows of RGB, from the first OpenGL backend that works."""
    length = 3 * math.prod(job.look.size)
    failures = []
    for backend in backends():
        environment = {**os.environ, "MUJOCO_GL": backend}
        environment.pop("PYOPENGL_PLATFORM", None)
        with tempfile.TemporaryFile() as request, tempfile.TemporaryFile() as log:
            pickle.dump(job, request)
            request.seek(0)
            command = [sys.executable, "-P", "-c", "from thew._viewer.render import main; main()"]
            drawn = 0
            with subprocess.Popen(
                command, stdin=request, stdout=subprocess.PIPE, stderr=log, env=environment
            ) as worker:
                assert worker.stdout is not None
                try:
                    while len(picture := worker.stdout.read(length)) == length:
                        drawn += 1
                        yield picture
                finally:
                    worker.kill()
            if drawn == len(job.reel.frames):
                return
            log.seek(0)
            cause = ["it crashed", *log.read().decode(errors="replace").strip().splitlines()][-1]
        if drawn:
            raise CannotDrawError(f"drawing stopped at frame {drawn}: {cause}")
        failures.append(f"{backend}: {cause}")
    raise CannotDrawError(
        "no OpenGL to draw with. On Debian or Ubuntu, run: apt-get install libosmesa6 "
        f"({'; '.join(failures)})"
    )


def _encode(pictures: Iterator[bytes], job: Job, path: Path) -> None:
    first = next(pictures)
    command = ["ffmpeg", "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgb24"]
    command += ["-s", "{}x{}".format(*job.look.size), "-r", str(job.fps), "-i", "-"]
    command += ["-c:v", _FFMPEG_CODECS[path.suffix.lower()], "-pix_fmt", "yuv420p", f"file:{path}"]
    with tempfile.TemporaryFile() as log:
        with (
            suppress(BrokenPipeError),
            subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log) as encoder,
        ):
            assert encoder.stdin is not None
            encoder.stdin.writelines(chain([first], pictures))
        if encoder.wait() != 0:
            log.seek(0)
            raise CannotDrawError(f"ffmpeg failed: {log.read().decode(errors='replace').strip()}")


def _write_strip(images: list[Image.Image], path: Path) -> None:
    width, height = images[0].size
    columns = min(len(images), max(_STRIP_WIDTH // width, 1))
    sheet = Image.new("RGB", (columns * width, math.ceil(len(images) / columns) * height), "white")
    for i, image in enumerate(images):
        sheet.paste(image, (i % columns * width, i // columns * height))
    sheet.save(path)


def has_ffmpeg() -> bool:
    return shutil.which("ffmpeg") is not None


def write_video(job: Job, path: Path) -> None:
    suffix = choose(path.suffix, [*_FFMPEG_CODECS, ".gif", ".png"], "kind of video")
    check_writable(path)
    if suffix in _FFMPEG_CODECS and not has_ffmpeg():
        raise CannotDrawError(
            f"{suffix} needs ffmpeg. On Debian or Ubuntu, run: apt-get install ffmpeg. "
            "A .gif or .png needs nothing more."
        )
    if suffix == ".png" and len(job.reel.frames) > _MOST_STRIP_FRAMES:
        raise ValueError(
            f"a strip holds at most {_MOST_STRIP_FRAMES} frames, not {len(job.reel.frames)}; "
            "lower fps, or give start and end"
        )
    if suffix == ".gif" and job.fps > _MOST_GIF_FPS:
        raise ValueError(f"a GIF plays at most {_MOST_GIF_FPS} frames a second, not {job.fps:g}")
    with closing(_pictures(job)) as pictures, replacing(path) as temporary:
        images = (Image.frombytes("RGB", job.look.size, picture) for picture in pictures)
        if suffix == ".png":
            _write_strip(list(images), temporary)
        elif suffix == ".gif":
            # A GIF counts in hundredths of a second. Rounding each frame's end keeps real time.
            ends = [10 * round(100 * i / job.fps) for i in range(len(job.reel.frames) + 1)]
            durations = np.diff(ends).tolist()
            next(images).save(
                temporary, save_all=True, append_images=images, duration=durations, loop=0
            )
        else:
            _encode(pictures, job, temporary)


def film(job: Job) -> Film:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "film.mp4" if has_ffmpeg() else "film.gif")
        write_video(job, path)
        return Film(path.read_bytes(), path.suffix)
