"""The process that draws a video: a job on standard input, raw frames on standard output."""

import os
import pickle
import sys
from dataclasses import dataclass

import numpy as np

from thew._native import draw, mujoco
from thew._viewer.frames import Frame, Revision
from thew._viewer.options import Look


@dataclass(frozen=True)
class Reel:
    """The frames of one run, with None where it has none."""

    revisions: dict[int, Revision]
    frames: list[Frame | None]


@dataclass(frozen=True)
class Job:
    look: Look
    azimuth: float
    fps: float
    reel: Reel
    ghost: Reel


def main() -> None:
    job: Job = pickle.load(sys.stdin.buffer)
    # Graphics drivers print things. Keep that out of the frames.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    width, height = job.look.size
    context = mujoco.GLContext(width, height)
    context.make_current()
    film = draw.Film(width, height, job.look.camera, job.azimuth, job.look.overlays)
    reels = (job.reel, job.ghost)
    casts = [{i: revision.compile() for i, revision in reel.revisions.items()} for reel in reels]
    for frames in zip(job.reel.frames, job.ghost.frames, strict=True):
        picture, ghost = (
            frame and draw.Picture(cast[frame.revision], frame.time, frame.rows)
            for cast, frame in zip(casts, frames, strict=True)
        )
        assert picture is not None
        pixels = film.shoot(picture, ghost, job.look.follow, 1 / job.fps)
        output.write(np.frombuffer(pixels, np.uint8).reshape(height, -1)[::-1].tobytes())
    output.close()
    del film
    context.free()
