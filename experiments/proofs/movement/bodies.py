"""The cases that ask what a body can do: stand, take a push, walk, go limp and tire."""

import math
from collections.abc import Iterator

import numpy as np

from thew._model.intent_kinds import Limp, Move
from thew._model.scene import Scene
from thew._proofs.harness.figures import (
    Figure,
    below,
    between,
    count,
    equal,
    holds,
)
from thew._trials import bodies as trials
from thew._trials.bodies import NAME

SETTLING = 3.0

# A limp body is at rest when no segment moves and no joint turns faster than this.
REST_SPEED = 0.005
REST_RATE = 0.05

#: Frey-Law and Avin (2010), table 2: a hold at effort u fails after b0 * u**b1 seconds.
#: By region: the muscle that is held, b0 and b1.
ENDURANCE = {
    "ankle": ("ankle_plantarflexor_l", 34.71, -2.06),
    "knee": ("knee_extensor_l", 19.38, -1.88),
    "trunk": ("lumbar_extensor", 22.69, -2.27),
    "shoulder": ("shoulder_flexor_l", 14.86, -1.83),
    "elbow": ("elbow_flexor_l", 17.98, -2.21),
    "grip": ("wrist_flexor_l", 33.55, -1.61),
    "general": ("hip_extensor_l", 21.92, -1.98),
}


def standing(build: str, quick: bool) -> Iterator[Figure]:
    simulation, character = trials.alone(build)
    duration = 10 if quick else 60
    run = simulation.run(duration)
    track, settled = run[NAME], run.time >= SETTLING
    com = track.com[settled]
    yield below(
        f"centre of mass' range over {duration} s, once settled, mm",
        1e3 * np.linalg.norm(np.ptp(com, axis=0)),
        5,
    )
    # Any travel beyond the net displacement was undone again.
    to_and_fro = np.abs(np.diff(com, axis=0)).sum(axis=0) - np.abs(com[-1] - com[0])
    yield below("centre of mass' travel to and fro, mm", 1e3 * np.linalg.norm(to_and_fro), 0.1)
    yield below("foot creep, mm", 1e3 * trials.foot_travel(track), 1)
    rest = [joint["rest_angle"] for joint in character.build.joints.values()]
    yield below("largest angle from rest, degrees", np.degrees(np.abs(track.q - rest).max()), 5)
    knees = [track.joint_names.index(knee) for knee in ("knee_l", "knee_r")]
    yield below("knee bend, degrees", np.degrees(track.q[:, knees].max()), 10)
    yield below("highest activation, %", 100 * track.activation.max(), 15)


def _straying(results: list[trials.PushResult]) -> float:
    """The mean over the trials of the furthest that the centre of mass gets."""
    paths = (result.run[NAME].com for result in results)
    return float(np.mean([np.linalg.norm(path - path[0], axis=1).max() for path in paths]))


def pushes(build: str, quick: bool) -> Iterator[Figure]:
    eighths = [0, 2, 5] if quick else range(8)
    nudges, shoves, blows = (
        [trials.push_trial(build, speed, k * math.pi / 4, duration=duration) for k in eighths]
        for speed, duration in [(0.2, 3.0), (0.8, 5.0), (5.0, 3.0)]
    )
    yield equal(f"0.2 m/s, from {len(eighths)} directions: steps", sum(r.steps for r in nudges), 0)
    yield below("0.2 m/s: foot travel, mm", 1e3 * max(r.foot_travel for r in nudges), 10)
    yield below("0.2 m/s: the centre of mass strays, mm", 1e3 * _straying(nudges), 60).beside("60")
    yield below("0.2 m/s: until it is still again, s", max(r.recovery for r in nudges), 3)
    yield equal("0.8 m/s: falls", sum(r.fell for r in nudges + shoves), 0)
    yield below("0.8 m/s: the centre of mass strays, m", _straying(shoves), 1)
    yield below("0.8 m/s: chest tilt, degrees", math.degrees(max(r.tilt for r in shoves)), 45)
    yield below(
        "0.8 m/s: from the push's start to still and upright, s", max(r.recovery for r in shoves), 3
    )
    yield count("5 m/s: knocked down", [r.run[NAME].fallen[-1] for r in blows], len(blows))


def walking(build: str, quick: bool) -> Iterator[Figure]:
    duration = 9 if quick else 30
    gaits = [("forward", 1.4), ("left", 0.4), ("turn", 0.8)]
    if not quick:
        gaits = [("forward", 0.5), ("forward", 1.0), *gaits, ("forward", -0.5), ("left", -0.4)]
    results = []
    for field, asked in gaits:
        results.append(trials.walk_trial(build, Move(**{field: asked}), duration))
        name = f"{field} at {asked:g} {'rad/s' if field == 'turn' else 'm/s'} for {duration} s"
        yield between(name, getattr(results[-1], field), *sorted([0.9 * asked, 1.1 * asked]))
    results.append(curve := trials.walk_trial(build, Move(1.0, 0, -0.8), duration))
    yield between("a right turn at 0.8 rad/s and 1 m/s: turn", -curve.turn, 0.72, 0.88)
    yield between("a right turn at 0.8 rad/s and 1 m/s: speed", curve.forward, 0.9, 1.1)
    yield equal("falls, from a stand to a stand", sum(r.fell for r in results), 0)
    yield below("from release to still and upright, s", max(r.stopping for r in results), 4)


def limp(build: str, quick: bool) -> Iterator[Figure]:
    simulation, character = trials.alone(build)
    simulation.run(1.0, record=False)
    character.intend(Limp())
    run = simulation.run(8 if quick else 15, rate=240)
    track, late = run[NAME], run.time >= run.time[0] + 6
    yield equal("largest muscle torque after 6 s, N·m", np.abs(track.torque[late]).max(), 0)
    yield below(
        "head under 0.6 m from, s",
        trials.time_from_which(run, track.position("head")[:, 2] < 0.6),
        1.5,
    )
    resting = (trials.segment_speeds(run) < REST_SPEED) & (np.abs(track.qd).max(axis=1) < REST_RATE)
    yield below("every segment at rest from, s", trials.time_from_which(run, resting), 6)
    load = track.contact_forces[late, :, 2].sum(axis=1) / (track.mass * run.scene.gravity)
    yield below("chatter: range of the ground force after 6 s, % weight", 100 * np.ptp(load), 1)


def endurance(build: str, quick: bool) -> Iterator[Figure]:
    """One muscle of each region presses its joint against its stop, in a weightless body."""
    rested, excess = 0.0, -math.inf
    for effort in [0.7] if quick else [0.3, 0.5, 0.7]:
        simulation, character = trials.alone(build, scene=Scene(gravity=0), height=3)
        held = [character.muscle_names.index(muscle) for muscle, _, _ in ENDURANCE.values()]
        published = np.array([b0 * effort**b1 for _, b0, b1 in ENDURANCE.values()])
        character.excite(np.zeros(len(character.muscle_names)))
        simulation.run(2.0, record=False)
        before = character.fatigue
        character.excite(effort * np.isin(np.arange(len(before)), held))
        run = simulation.run(1.5 * published.max(), rate=4)
        track, elapsed = run[NAME], run.time - run.time[0]

        failing = (track.activation[:, held] < effort - 1e-6) & (elapsed > 1)[:, None]
        ratios = np.where(failing.any(axis=0), elapsed[failing.argmax(axis=0)], np.inf) / published
        label = f"{100 * effort:g}% effort, over the published time"
        yield between(f"{label}: least of 7", ratios.min(), 1 / 1.5, 1.5)
        yield between(f"{label}: most of 7", ratios.max(), 1 / 1.5, 1.5)
        rested = max(rested, np.delete(track.fatigue - before, held, axis=1).max())
        # The resting share is what the other two leave, so the three sum to one if it is a share.
        shares = np.stack([track.activation, track.fatigue, 1 - track.fatigue - track.activation])
        excess = max(excess, -shares.min(), shares.max() - 1)
    yield equal("fatigue gained by any rested muscle", rested, 0)
    yield holds("active, tired and resting are shares of one throughout", excess <= 0)
