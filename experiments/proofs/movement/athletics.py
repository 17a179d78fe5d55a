"""The cases that ask how quick, sure and like a person the athlete is."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from thew._base.checks import Array
from thew._model.intent_kinds import Face, Jump, Move, Posture
from thew._model.scene import Scene
from thew._model.terrain import Box, Piece, Stairs
from thew._proofs.harness.figures import (
    Figure,
    at_least,
    at_most,
    below,
    between,
    count,
    holds,
    share,
)
from thew._proofs.harness.samples import FIRST_SEED
from thew._proofs.movement.gaits import FLAT_OUT, RUN, WALK, steady
from thew._record.recorded import Track
from thew._sim.run import Run
from thew._sim.simulation import Simulation
from thew._trials import bodies as trials
from thew._trials.bodies import NAME

#: Moments at which something is asked of a runner. They span a stride.
_WAITS = np.linspace(3, 3.7, 8, endpoint=False)
#: Two standard deviations of people's joint angles about their mean curves, degrees.
_BAND = 10.0


def _going(build: str, speed: float, seconds: float, **more: Any) -> Simulation:
    scene = more.pop("scene", None) or Scene()
    scene.add_character(NAME, build, **more)
    simulation = Simulation(scene)
    simulation.run(0.5, record=False)
    simulation[NAME].intend(Move(speed))
    simulation.run(seconds, record=False)
    return simulation


def _speeds(track: Track) -> Array:
    speeds: Array = np.linalg.norm(track.com_velocity[:, :2], axis=1)
    return speeds


def _first(run: Run, reached: Any) -> float:
    return float(np.min(run.time[reached], initial=math.inf) - run.time[0])


def starts(build: str, quick: bool) -> Iterator[Figure]:
    run = _going(build, FLAT_OUT, 0).run(3, rate=240)
    gone = np.linalg.norm(run[NAME].com[:, :2] - run[NAME].com[0, :2], axis=1)
    yield at_most("from a stand: it has gone 0.3 m in, s", _first(run, gone > 0.3), 0.55)
    yield at_most("from a stand: it is at 4 m/s in, s", _first(run, _speeds(run[NAME]) > 4), 1.2)
    for name, kit, least in [("bare", {}, 6.6), ("in a full suit", {"armour": "full_suit"}, 5)]:
        track = _going(build, FLAT_OUT, 4, **kit).run(10, rate=30)[NAME]
        speed = 0 if track.fallen.any() else _speeds(track).mean()
        yield at_least(f"{name}: top speed for 10 s, m/s", speed, least)


def stops(build: str, quick: bool) -> Iterator[Figure]:
    distances, times, tilts = [], [], []
    for wait in _WAITS[:: 3 if quick else 1]:
        simulation = _going(build, 4, wait)
        body, start = simulation[NAME], simulation.snapshot()
        body.release()
        track = simulation.run(3, rate=120)[NAME]
        distances.append(math.inf if track.fallen.any() else np.ptp(track.com[:, 0]))
        tilts.append(math.degrees(trials.tilt(track, "head").max()))
        simulation.restore(start)
        body.intend(Face((-1e3, 1, 1)))
        run = simulation.run(5, rate=60)
        times.append(_first(run, (run[NAME].com_velocity[:, 0] < -3.6) & ~run[NAME].fallen.any()))
    yield at_most("a stop from 4 m/s: median, m", np.median(distances), 2.2).beside("2.0 to 2.4")
    yield below("the head's most tilt in it: median, degrees", np.median(tilts), 20)
    yield at_most("from 4 m/s to 3.6 the other way: median, s", np.median(times), 3)


def _flight(simulation: Simulation) -> tuple[float, Track]:
    """The longest time in the air after a jump, and what follows it."""
    simulation[NAME].intend(Jump())
    track = simulation.run(2.5, rate=240)[NAME]
    aloft = ~track.contact_forces.any(axis=(1, 2))
    spells = np.flatnonzero(np.diff(np.r_[0, aloft, 0])).reshape(-1, 2)
    return 0 if track.fallen.any() else np.max(np.diff(spells), initial=0) / 240, track


def leaps(build: str, quick: bool) -> Iterator[Figure]:
    seconds, track = _flight(_going(build, 0, 0.5))
    yield at_least("a standing jump: time in the air, s", seconds, 0.46)
    top = int(track.com[:, 2].argmax())
    knee = math.degrees(track.q[top:, track.joint_names.index("knee_l")].max())
    yield at_least("its landing: the knees give to, degrees", knee, 45)
    times = [_flight(_going(build, 4.5, wait))[0] for wait in _WAITS[:: 3 if quick else 1]]
    yield at_least("a running jump: time in the air, median, s", np.median(times), 0.4)


def shoves(build: str, quick: bool) -> Iterator[Figure]:
    falls, notes = [], []
    for name, speed in [("standing", 0), ("walking", WALK), ("running", RUN)]:
        own = []
        for wait in _WAITS[:: 8 if quick else 2]:
            simulation = _going(build, speed, wait)
            start = simulation.snapshot()
            for way in range(0, 16, 2 if quick else 1):
                simulation.restore(start)
                # The standing body is the same at each wait, so the ways differ instead.
                trials.shove(simulation[NAME], 1.4, way * math.pi / 8 + (wait - _WAITS[0]) / 2)
                own.append(bool(simulation.run(3, rate=10)[NAME].fallen.any()))
        falls += own
        notes.append(f"{sum(own)} {name}")
    yield share("falls after 1.4 m/s from all round", falls, under=5).noting(", ".join(notes))


def _fails(build: str, speed: float, seed: int, is_ledge: bool) -> bool:
    """Whether it falls or sticks. It keeps to its line as a player would."""
    random, scene = np.random.default_rng([23, seed]), Scene()
    foot = random.uniform(2.5, 3.5)
    pieces: list[Piece] = [Box((2.5, 6, 0.45), position=(foot + 1.25, 0))]
    if not is_ledge:
        ends = (foot, 0.0), (foot + 6.06, math.pi)
        pieces = [Stairs(8, width=6, landing=1, position=(x, 0), facing=way) for x, way in ends]
    scene.add_terrain(*pieces)
    simulation = _going(build, speed * random.uniform(0.85, 1.15), 0, scene=scene)
    body, end = simulation[NAME], foot + (4 if is_ledge else 7.5)
    body.intend(Face((100, 0, 1)))
    simulation.run(25, until=lambda _: body.fallen or body.com[0] > end, record=False)
    return bool(body.fallen or body.com[0] < end)


def climbs(build: str, quick: bool) -> Iterator[Figure]:
    seeds = range(FIRST_SEED, FIRST_SEED + (4 if quick else 100))
    for name, speed, is_ledge in [
        ("up and down 8 stairs, walking", 0.9, False),
        ("up and down 8 stairs, running", 2.5, False),
        ("onto 0.45 m and off", 1.1, True),
    ]:
        failures = [_fails(build, speed, seed, is_ledge) for seed in seeds]
        yield count(f"{name}: it falls or sticks", failures, 0)


def curves(build: str, quick: bool) -> Iterator[Figure]:
    """`locomotion` has the cadence and the duty. Of a walk, only the landmarks are published."""
    people = np.loadtxt(Path(__file__).with_name("running.csv"), delimiter=",")
    gait = steady(build, RUN)
    for column, joint in enumerate(["hip_flex", "knee", "ankle"], 1):
        own = np.degrees(gait.joint_curve(joint))[people[:, 0].astype(int)]
        error = math.sqrt(np.mean((own - people[:, column]) ** 2))
        yield below(f"a run: {joint} from people's curve, rms, degrees", error, _BAND)
    yield below("a run: the head's most tilt, degrees", _tilt(gait.track), 10)
    gait = steady(build, WALK)
    hip, knee = (np.degrees(gait.joint_curve(joint)) for joint in ("hip_flex", "knee"))
    for name, value, usual in [
        ("range of the hip", np.ptp(hip), 43),
        ("most bend of the knee as it takes the weight", knee[:30].max(), 19),
    ]:
        figure = between(f"a walk: {name}, degrees", value, usual - _BAND, usual + _BAND)
        yield figure.beside(f"{usual}")
    yield below("a walk: the head's most tilt, degrees", _tilt(gait.track), 10)


def _tilt(track: Track) -> float:
    return math.degrees(trials.tilt(track, "head").max())


def postures(build: str, quick: bool) -> Iterator[Figure]:
    """In a walk: how much more each reads than with no posture, over what is asked."""

    def readings(posture: Posture) -> Array:
        simulation = _going(build, 1, 1)
        simulation[NAME].intend(posture)
        simulation.run(1.5, record=False)
        track = simulation.run(3, rate=60)[NAME]
        w, x, y, z = track.orientation("spine_upper").T
        twists = [track.joint_names.index(f"{part}_twist") for part in ("lumbar", "chest")]
        sunk = -track.position("pelvis")[:, 2] / (0.4 * hips)
        leans = np.arcsin([2 * (x * z + w * y), 2 * (y * z - w * x)])
        means: Array = np.mean([sunk, *leans, track.q[:, twists].sum(axis=1)], axis=1)
        return means

    hips = _going(build, 0, 0)[NAME].position("pelvis")[2]
    plain = readings(Posture())
    asked = {"crouch": 0.6, "lean_forward": 0.5, "lean_left": 0.3, "twist": 0.5}
    for index, (name, value) in enumerate(asked.items()):
        gained = (readings(Posture(**{name: value})) - plain)[index] / value
        yield between(f"{name} of {value:g} in a walk: the share that it makes", gained, 0.7, 1.3)


def worlds(build: str, quick: bool) -> Iterator[Figure]:
    for name, gravity in [("the Moon's", 1.62), ("Mars'", 3.71), ("1.4 times the Earth's", 13.7)]:
        simulation, fell = _going(build, 0, 0, scene=Scene(gravity=gravity)), False
        for intent in (Move(1), Move(2.5, 0, 0.5), Jump(), Move(0, 0.5), Move(), Jump()):
            simulation[NAME].intend(intent)
            fell |= bool(simulation.run(3, rate=10)[NAME].fallen.any())
        yield holds(f"in {name} gravity it walks, runs, jumps and stays up", not fell)
