"""Standard trials of one body, measured from their recordings alone."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from thew._base.checks import Array
from thew._base.geometry import in_heading
from thew._model.intent_kinds import Move
from thew._model.presets import Build, Controller
from thew._model.scene import Scene
from thew._record.recorded import Track
from thew._sim.character import Character
from thew._sim.run import Run
from thew._sim.simulation import Simulation

NAME = "ada"
PUSH_TIME = 0.2

# A body is standing still and upright when all of these hold.
STILL_COM_SPEED = 0.02
STILL_SEGMENT_SPEED = 0.05
UPRIGHT_TILT = math.radians(10)
UPRIGHT_HEAD_SHARE = 0.97


def alone(
    build: Build | str,
    controller: Controller | str = "skilled",
    scene: Scene | None = None,
    height: float = 0.0,
    fatigue: float = 0.0,
) -> tuple[Simulation, Character]:
    scene = scene or Scene()
    scene.add_character(NAME, build, controller, position=(0, 0, height), fatigue=fatigue)
    simulation = Simulation(scene)
    return simulation, simulation[NAME]


def random_build(rng: np.random.Generator) -> Build:
    """A body of 1.5 to 2.2 m and 45 to 150 kg."""
    height = rng.uniform(1.5, 2.2)
    return Build(
        height=height,
        mass=np.clip(rng.uniform(18, 34) * height**2, 45, 150),
        limb_length=rng.uniform(0.95, 1.07),
        mass_distribution=rng.uniform(0.9, 1.15),
        strength=rng.uniform(0.9, 1.25),
        activation_speed=rng.uniform(0.85, 1.25),
    )


def shove(character: Character, speed: float, direction: float, at: float | None = None) -> None:
    """A push at the chest that changes the body's velocity by `speed`."""
    force = character.mass * speed / PUSH_TIME
    vector = (force * math.cos(direction), force * math.sin(direction), 0)
    character.push("spine_upper", vector, PUSH_TIME, at=at)


def tilt(track: Track, segment: str = "spine_upper") -> Array:
    """The angle between a segment's long axis and the vertical, in each frame."""
    _, x, y, _ = track.orientation(segment).T
    angle: Array = np.arccos(np.clip(1 - 2 * (x * x + y * y), -1, 1))
    return angle


def segment_speeds(run: Run) -> Array:
    """The speed of the fastest segment since the frame before."""
    moved = np.linalg.norm(np.diff(run[NAME].positions, axis=0), axis=2).max(axis=1)
    speeds: Array = moved / np.diff(run.time)
    return speeds[[0, *range(len(speeds))]]


def time_from_which(run: Run, holds: NDArray[np.bool_]) -> float:
    """Seconds from the run's start after which `holds` stays true. Infinite if it does not."""
    failures = np.flatnonzero(~holds)
    if len(failures) == 0:
        return 0.0
    last = failures[-1]
    return math.inf if last == len(holds) - 1 else float(run.time[last + 1] - run.time[0])


def time_to_stand_still(run: Run, head_height: float) -> float:
    track = run[NAME]
    head = track.position("head")
    above_ground = head[:, 2] - math.tan(run.scene.slope) * head[:, 0]
    return time_from_which(
        run,
        (np.linalg.norm(track.com_velocity, axis=1) < STILL_COM_SPEED)
        & (segment_speeds(run) < STILL_SEGMENT_SPEED)
        & (tilt(track) < UPRIGHT_TILT)
        & (above_ground > UPRIGHT_HEAD_SHARE * head_height),
    )


def count_steps(run: Run) -> int:
    return sum(event.kind == "step" for event in run.events)


def top_speed(run: Run) -> float:
    """The most ground covered in any second of a recording with evenly spaced frames."""
    frames = round(1 / (run.time[1] - run.time[0]))
    place = run[NAME].com[:, :2]
    return float(np.linalg.norm(place[frames:] - place[:-frames], axis=1).max())


def foot_travel(track: Track, first_frame: int = 0) -> float:
    """How far either foot gets from where it was, m."""
    feet = np.stack([track.position(foot)[first_frame:] for foot in ("foot_l", "foot_r")])
    return float(np.linalg.norm(feet - feet[:, :1], axis=2).max())


@dataclass(frozen=True)
class PushResult:
    run: Run
    fell: bool
    steps: int
    foot_travel: float
    tilt: float
    #: Seconds from the start of the push until the body stands still and upright for good.
    recovery: float


def push_trial(
    build: Build | str,
    speed: float,
    direction: float,
    controller: Controller | str = "skilled",
    duration: float = 4.0,
    scene: Scene | None = None,
) -> PushResult:
    simulation, character = alone(build, controller, scene)
    head_height = float(character.position("head")[2])
    simulation.run(0.5, record=False)
    shove(character, speed, direction)
    run = simulation.run(duration)
    track = run[NAME]
    return PushResult(
        run=run,
        fell=bool(track.fallen.any()),
        steps=count_steps(run),
        foot_travel=foot_travel(track),
        tilt=float(tilt(track).max()),
        recovery=time_to_stand_still(run, head_height),
    )


@dataclass(frozen=True)
class WalkResult:
    run: Run
    fell: bool
    #: Means in the body's own frame, from the end of the lead-in.
    forward: float
    left: float
    turn: float
    #: Seconds from the release of the intent until it stands still and upright for good.
    stopping: float


LEAD_IN = 3.0


def walk_trial(
    build: Build | str,
    move: Move,
    duration: float,
    controller: Controller | str = "skilled",
    scene: Scene | None = None,
    stop_for: float = 5.0,
    lead_in: float = LEAD_IN,
) -> WalkResult:
    """From a stand, through `duration` seconds of walking, to a stand."""
    simulation, character = alone(build, controller, scene)
    head_height = float(character.position("head")[2])
    character.intend(move)
    run = simulation.run(duration)
    character.release(Move)
    stop = simulation.run(stop_for)

    track, steady = run[NAME], run.time >= lead_in
    yaw = np.unwrap(track.heading)[steady]
    forward, left, _ = in_heading(track.com_velocity[steady], yaw).T
    return WalkResult(
        run=run,
        fell=bool(track.fallen.any() or stop[NAME].fallen.any()),
        forward=float(np.mean(forward)),
        left=float(np.mean(left)),
        turn=float(np.polyfit(run.time[steady], yaw, 1)[0]),
        stopping=time_to_stand_still(stop, head_height),
    )
