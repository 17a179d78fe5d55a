"""The standard scores. Each seed is a case: a random body, ground and push or walk. Less is better.

Posture and smoothness are scored with survival, which alone is best served by folding the trunk.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from thew._analysis.verify import EARTH_GRAVITY
from thew._base.checks import Array
from thew._model.intent_kinds import Move
from thew._model.parameters import PARAMETERS
from thew._model.presets import Controller, Surface
from thew._model.scene import Scene
from thew._sim.run import Run
from thew._trials import bodies as trials
from thew._trials.strides import Gait

FALL = 12.0

#: Gains that the cases do not exercise, or whose value is a matter of taste or of the body.
_FIXED = {
    *("feel_lag", "lean_lag", "stand_back", "step_trigger", "sole_margin", "pace_acceleration"),
    *("grip_lag", "turn_acceleration", "step_width", "gaze_rate", "gaze_weight", "reach_rate"),
    *("reach_weight", "posture_rate", "arm_swing", "co_contraction", "leg_weight", "pace_trim"),
    *("swing_time", "swing_shortening", "transfer_time"),
    *("friction_share", "switch_ratio", "straightest_knee", "longest_wait", "stance_weight"),
}
_NOT_EXERCISED = (
    *("run_", "sprint_", "stride_", "jump_", "leap_", "ready_", "cushion_", "duck_", "ledge_"),
    *("top_", "fold_", "drive_", "thrust_", "sink_", "slope_", "wary_", "flight_", "contact_"),
    *("most_sink", "rise_lead", "knee_lead", "retraction", "running_", "head_gap", "sparing"),
    *("takeoff_", "alight_", "sideways_", "trip_", "snag_", "posture_"),
)
#: The gains for weapons come last, from this one on.
_FIRST_FOR_WEAPONS = "chest_ahead"
FREE_GAINS = [
    name
    for name in takewhile(_FIRST_FOR_WEAPONS.__ne__, PARAMETERS["controller"])
    if name.removeprefix("urgent_") not in _FIXED and not name.startswith(_NOT_EXERCISED)
]


def _sliding(run: Run) -> float:
    """How far loaded feet slide, m."""
    gait = Gait(run)
    return float(gait.slides("left").sum() + gait.slides("right").sum())


def _peak_load(run: Run) -> float:
    track = run[trials.NAME]
    return float(track.contact_forces[:, :, 2].sum(axis=1).max() / (EARTH_GRAVITY * track.mass))


def _joint(run: Run, name: str) -> Array:
    track = run[trials.NAME]
    return track.q[:, [track.joint_names.index(f"{name}_{side}") for side in "lr"]]


def _push(result: trials.PushResult) -> float:
    run = result.run
    if result.fell:
        # A late fall is nearer to a recovery, which shows the way when every candidate falls.
        return FALL + run.duration * float(run[trials.NAME].fallen.mean())
    recovery = min(result.recovery, 4.0)
    flailing = float(_joint(run, "shoulder_raise").max())
    return (
        0.4 * recovery
        + 2 * max(recovery - 2.5, 0)
        + 3 * result.tilt**2
        + 0.25 * flailing
        + 4 * _sliding(run)
        + 0.15 * _peak_load(run)
    )


def _walk(result: trials.WalkResult, move: Move) -> float:
    if result.fell:
        return FALL
    run, track = result.run, result.run[trials.NAME]
    speed = max(math.hypot(move.forward, move.left), 0.4)
    error = math.hypot(result.forward - move.forward, result.left - move.left) / speed
    loads = np.stack([track.foot_force(side)[:, 2] for side in ("left", "right")], axis=1)
    stance_knee = float(_joint(run, "knee")[loads > 0.4 * EARTH_GRAVITY * track.mass].mean())
    return (
        8 * error
        + 4 * abs(result.turn - move.turn)
        + 1.2 * max(_peak_load(run) - 1.25, 0)
        + 60 * _sliding(run) / max(trials.count_steps(run), 1)
        + 2.5 * stance_knee
        + 4 * float(trials.tilt(track).max())
        + 25 * float(np.mean(track.activation**2))
        + 30 * float(np.abs(np.diff(track.activation, axis=0)).mean())
        + max(min(result.stopping, 5.0) - 2.2, 0)
    )


def _case(controller: Controller, seed: int, kind: str) -> float:
    rng = np.random.default_rng(seed)
    build = trials.random_build(rng)
    slope = rng.uniform(-0.15, 0.15) if rng.random() < 0.3 else 0.0
    scene = Scene(Surface(friction=rng.uniform(0.65, 1.0)), slope)
    direction = rng.uniform(0, 2 * math.pi)
    if kind == "nudge":
        result = trials.push_trial(build, 0.24, direction, controller, 2.0, scene)
        return FALL if result.fell else 3.0 * (result.steps > 0) + 0.3 * min(result.recovery, 2.5)
    if kind in ("push", "hard push", "side push"):
        direction = rng.uniform(0.9, 2.4) if kind == "side push" else direction
        speed = rng.uniform(1.1, 1.7) if kind == "hard push" else rng.uniform(0.5, 1.2)
        return _push(trials.push_trial(build, speed, direction, controller, 3.5, scene))
    if kind == "push in stride":
        simulation, character = trials.alone(build, controller, scene)
        character.intend(Move(rng.uniform(0.4, 1.3)))
        simulation.run(rng.uniform(1.8, 2.8), record=False)
        trials.shove(character, rng.uniform(0.4, 0.8), direction)
        track = simulation.run(2.5, rate=30)[trials.NAME]
        return FALL / 2 if track.fallen.any() else 3 * float(trials.tilt(track).max()) ** 2
    move = {
        "slow": Move(rng.uniform(0.3, 1.0)),
        "fast": Move(rng.uniform(1.1, 1.5) * math.sqrt(build.height / 1.8)),
        "back": Move(-rng.uniform(0.3, 0.7)),
        "side": Move(0, rng.uniform(0.3, 0.48)),
        "turn": Move(rng.uniform(0, 1.0), 0, rng.uniform(0.5, 1.0)),
    }[kind]
    return _walk(trials.walk_trial(build, move, 5.5, controller, scene, 3.0), move)


@dataclass(frozen=True)
class Mixture:
    """Any `len(kinds)` seeds in a row hold each kind once."""

    kinds: tuple[str, ...]

    def __call__(self, controller: Controller, seed: int) -> float:
        return _case(controller, seed, self.kinds[seed % len(self.kinds)])


Score = Callable[[Controller, int], float]

SCORES = {
    "push": Mixture(("push", "hard push", "side push", "hard push") * 2),
    "balance": Mixture(
        (
            *("nudge", "hard push", *["push"] * 2, *["side push"] * 3, *["push in stride"] * 3),
            *("slow", "fast", "fast", "back", "side", "turn"),
        )
    ),
}
