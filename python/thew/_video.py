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
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from thew._checks import Array, choose, number, vector
from thew._files import check_writable, replacing
from thew._render import Frame, Job
from thew._run import Run
from thew._run_file import damage_named

_FFMPEG_CODECS = {".mp4": "libx264", ".mov": "libx264", ".mkv": "libx264", ".webm": "libvpx-vp9"}
_BACKENDS = ["egl", "osmesa", "glfw"]
_STRIP_WIDTH = 2400
_MOST_STRIP_FRAMES = 240
_CAMERA_LAG = 0.4


class CannotDrawError(RuntimeError):
    """This machine lacks a library or a program that a video needs."""


@dataclass(frozen=True)
class Shot:
    fps: float
    size: tuple[int, int]
    subjects: list[str]
    azimuth: float
    start: float
    end: float

    @classmethod
    def of(
        cls,
        run: Run,
        fps: float,
        size: tuple[int, int],
        follow: str | None,
        azimuth: float,
        start: float | None,
        end: float | None,
    ) -> Self:
        if not 0 < (fps := number(fps, "fps")) <= 240:
            raise ValueError(f"fps must be above 0 and at most 240, not {fps:g}")
        width, height = vector(size, "size", [2])
        if not all(16 <= side <= 4096 and side % 2 == 0 for side in (width, height)):
            raise ValueError(f"size must be two even numbers of pixels from 16 to 4096, not {size}")
        first, last = float(run.time[0]), float(run.time[-1])
        start = first if start is None else max(number(start, "start"), first)
        end = last if end is None else min(number(end, "end"), last)
        if start > end:
            raise ValueError(f"start and end leave nothing of the run's {first:g} to {last:g} s")
        subjects = run.names if follow is None else [run[follow].name]
        return cls(fps, (int(width), int(height)), subjects, number(azimuth, "azimuth"), start, end)


def _smoothed(values: Array, fps: float) -> Array:
    """Filtered forwards and backwards, so that the camera neither jerks nor trails."""
    share = -math.expm1(-1 / (fps * _CAMERA_LAG))
    result = values.copy()
    for rows in (result, result[::-1]):
        for i in range(1, len(rows)):
            rows[i] += (1 - share) * (rows[i - 1] - rows[i])
    return result


def _cameras(run: Run, shot: Shot, indices: list[int]) -> Array:
    """For each frame, the point to look at and the distance that keeps the subjects in view."""
    right = np.array([math.sin(shot.azimuth), -math.cos(shot.azimuth), 0])
    rise = math.tan(run.scene.slope)
    cameras = np.tile([0.0, 0.0, 0.9, 4.0], (len(indices), 1))
    for row, index in enumerate(indices):
        seen = [run[name] for name in shot.subjects if np.isfinite(run[name].com[index, 0])]
        if not seen:
            cameras[row] = cameras[max(row - 1, 0)]
            continue
        points = np.array([track.com[index] for track in seen])
        height = max(track._description["height"] for track in seen)
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        centre[2] = max(centre[2] - 0.1 * height, rise * centre[0] + 0.46 * height)
        half_width = np.abs((points - centre) @ right).max() + 0.35 * height
        half_view = max(0.66 * height, half_width * shot.size[1] / shot.size[0])
        cameras[row] = [*centre, half_view / math.tan(Job.FIELD_OF_VIEW / 2)]
        cameras[row, 3] += 0.5 * np.linalg.norm(points - centre, axis=1).max()
    return _smoothed(cameras, shot.fps)


def _job(run: Run, shot: Shot) -> Job:
    times = (
        shot.start + np.arange(math.floor((shot.end - shot.start) * shot.fps + 1e-6) + 1) / shot.fps
    )
    indices = np.searchsorted((run.time[1:] + run.time[:-1]) / 2, times).tolist()
    with damage_named(run._source, "its models"):
        revisions = run._members["revisions.json"]
        models = [run._members[f"models/{i}.xml"] for i in range(len(revisions))]
        frames = []
        for index, camera in zip(indices, _cameras(run, shot, indices), strict=True):
            revision = max(i for i, r in enumerate(revisions) if r["first_frame"] <= index)
            tracks = [run[member["entrance"]["name"]] for member in revisions[revision]["cast"]]
            qpos = np.concatenate([[], *(track.qpos[index] for track in tracks)])
            pushes = [
                (track.push_point[index], track.push_force[index] / track.mass)
                for track in tracks
                if np.isfinite(track.push_point[index, 0])
            ]
            frames.append(Frame(revision, qpos, camera, pushes))
    return Job(models, frames, shot.size, shot.azimuth)


def _pictures(job: Job) -> Generator[bytes, None, None]:
    """Each frame as rows of RGB, from the first OpenGL backend that works."""
    length = 3 * job.size[0] * job.size[1]
    chosen = os.environ.get("MUJOCO_GL", "").strip().lower()
    failures = []
    for backend in sorted(_BACKENDS, key=lambda name: name != chosen):
        environment = {**os.environ, "MUJOCO_GL": backend}
        environment.pop("PYOPENGL_PLATFORM", None)
        with tempfile.TemporaryFile() as request, tempfile.TemporaryFile() as log:
            pickle.dump(job, request)
            request.seek(0)
            command = [sys.executable, "-P", "-c", "from thew._render import main; main()"]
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
            if drawn == len(job.frames):
                return
            log.seek(0)
            cause = ["it crashed", *log.read().decode(errors="replace").strip().splitlines()][-1]
        if drawn or worker.returncode == Job.BAD_MODEL:
            raise CannotDrawError(f"drawing stopped at frame {drawn}: {cause}")
        failures.append(f"{backend}: {cause}")
    raise CannotDrawError(
        "no OpenGL to draw with. On Debian or Ubuntu, run: apt-get install libosmesa6 "
        f"({'; '.join(failures)})"
    )


def _encode(pictures: Iterator[bytes], shot: Shot, path: Path) -> None:
    first = next(pictures)
    command = ["ffmpeg", "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgb24"]
    command += ["-s", "{}x{}".format(*shot.size), "-r", str(shot.fps), "-i", "-"]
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


def write_video(run: Run, path: Path, shot: Shot) -> None:
    suffix = choose(path.suffix, [*_FFMPEG_CODECS, ".gif", ".png"], "kind of video")
    check_writable(path)
    if suffix in _FFMPEG_CODECS and not has_ffmpeg():
        raise CannotDrawError(
            f"{suffix} needs ffmpeg. On Debian or Ubuntu, run: apt-get install ffmpeg. "
            "A .gif or .png needs nothing more."
        )
    job = _job(run, shot)
    if suffix == ".png" and len(job.frames) > _MOST_STRIP_FRAMES:
        raise ValueError(
            f"a strip holds at most {_MOST_STRIP_FRAMES} frames, not {len(job.frames)}; "
            "lower fps, or give start and end"
        )
    with closing(_pictures(job)) as pictures, replacing(path) as temporary:
        images = (Image.frombytes("RGB", shot.size, picture) for picture in pictures)
        if suffix == ".png":
            _write_strip(list(images), temporary)
        elif suffix == ".gif":
            # A GIF counts in hundredths of a second. Rounding each frame's end keeps real time.
            ends = [10 * round(100 * i / shot.fps) for i in range(len(job.frames) + 1)]
            durations = np.diff(ends).tolist()
            next(images).save(
                temporary, save_all=True, append_images=images, duration=durations, loop=0
            )
        else:
            _encode(pictures, shot, temporary)
