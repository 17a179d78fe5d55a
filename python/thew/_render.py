"""The process that draws a video: a job on standard input, raw frames on standard output."""

import math
import os
import pickle
import sys
from dataclasses import dataclass
from typing import Any, ClassVar
from xml.etree import ElementTree

import numpy as np

from thew._checks import Array
from thew._native import mujoco

_ELEVATION = -12.0
_ARROW_COLOUR = np.array([1.0, 0.75, 0.1, 1.0], dtype=np.float32)
_ARROW_PER_ACCELERATION = 0.2


@dataclass(frozen=True)
class Frame:
    model: int
    qpos: Array
    #: The point to look at, and the distance from it.
    camera: Array
    #: Where each push acts, and its force over the body's mass.
    pushes: list[tuple[Array, Array]]


@dataclass(frozen=True)
class Job:
    FIELD_OF_VIEW: ClassVar[float] = math.radians(30)
    #: The exit code that says that another backend would do no better.
    BAD_MODEL: ClassVar[int] = 3

    models: list[str]
    frames: list[Frame]
    size: tuple[int, int]
    azimuth: float


def _compile(mjcf: str, size: tuple[int, int]) -> Any:
    try:
        # The text comes from a run file, which must not make MuJoCo open others.
        for element in ElementTree.fromstring(mjcf).iter():
            if element.tag == "extension" or any(key.startswith("file") for key in element.attrib):
                raise ValueError(f"<{element.tag}> refers to something outside the run")
        model = mujoco.MjModel.from_xml_string(mjcf)
    except (ValueError, ElementTree.ParseError) as error:
        print(f"the run's model is damaged: {error}".replace("\n", " "), file=sys.stderr)
        sys.exit(Job.BAD_MODEL)
    model.vis.global_.offwidth, model.vis.global_.offheight = size
    model.vis.global_.fovy = math.degrees(Job.FIELD_OF_VIEW)
    model.vis.quality.shadowsize = 2048
    model.vis.quality.numslices, model.vis.quality.numstacks = 18, 10
    return model


def _add_arrow(scene: Any, point: Array, acceleration: Array) -> None:
    length = float(np.linalg.norm(acceleration))
    direction = acceleration / length
    tip = point - 0.13 * direction
    tail = tip - min(0.3 + _ARROW_PER_ACCELERATION * length, 2.0) * direction
    arrow = scene.geoms[scene.ngeom]
    kind = mujoco.mjtGeom.mjGEOM_ARROW
    mujoco.mjv_initGeom(arrow, kind, np.zeros(3), np.zeros(3), np.zeros(9), _ARROW_COLOUR)
    # MuJoCo draws an arrow over only the first half of its connector.
    mujoco.mjv_connector(arrow, kind, 0.025, tail, 2 * tip - tail)
    scene.ngeom += 1


def main() -> None:
    job: Job = pickle.load(sys.stdin.buffer)
    # Graphics drivers print things. Keep that out of the frames.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    camera = mujoco.MjvCamera()
    camera.azimuth, camera.elevation = math.degrees(job.azimuth), _ELEVATION
    current, renderer = None, None
    for frame in job.frames:
        if renderer is None or frame.model != current:
            if renderer is not None:
                renderer.close()
            current, model = frame.model, _compile(job.models[frame.model], job.size)
            data = mujoco.MjData(model)
            renderer = mujoco.Renderer(model, height=job.size[1], width=job.size[0])
        camera.lookat, camera.distance = frame.camera[:3], frame.camera[3]
        # Shadows are cast only near the light's line.
        model.light_pos[0] = frame.camera[:3] - 6 * model.light_dir[0]
        data.qpos = frame.qpos
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        mujoco.mj_camlight(model, data)
        renderer.update_scene(data, camera)
        for point, acceleration in frame.pushes:
            _add_arrow(renderer.scene, point, acceleration)
        output.write(renderer.render().tobytes())
    output.close()
    if renderer is not None:
        renderer.close()
