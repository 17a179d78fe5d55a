"""Tunes the balance gains by CMA-ES on random bodies, grounds, pushes and walks.

    python experiments/tune_balance.py tuned.toml --minutes 30

Each generation draws new cases, so nothing is fitted to one body or one push. Posture and
smoothness are scored with survival: survival alone is best served by folding the trunk.
"""

import argparse
import math
import time
from multiprocessing import Pool
from pathlib import Path

import cma
import numpy as np

import thew
from thew._parameters import PARAMETERS
from thew._proofs import trials
from thew._verify import EARTH_GRAVITY

FALL = 12.0

#: Gains that the cases do not exercise, or whose value is a matter of taste or of the body.
FIXED = {
    *("feel_lag", "lean_lag", "stand_back", "step_trigger", "sole_margin", "pace_acceleration"),
    *("top_speed", "top_turn", "step_width", "gaze_rate", "gaze_weight", "reach_rate"),
    *("reach_weight", "posture_rate", "arm_swing", "co_contraction", "leg_weight", "pace_trim"),
    *("swing_time", "swing_shortening", "transfer_time"),
    *("friction_share", "switch_ratio", "straightest_knee", "longest_wait", "stance_weight"),
}


def sliding(run: thew.Run) -> float:
    """How far loaded feet slide, m: the travel of whichever end of the sole moves less."""
    track, total = run[trials.NAME], 0.0
    size = track._description["height"] / 1.8
    for foot in ("foot_l", "foot_r"):
        w, v = track.orientation(foot)[:, :1], track.orientation(foot)[:, 1:]
        ends = []
        for end in size * np.array([[-0.118, 0, -0.0316], [0.149, 0, -0.0316]]):
            point = track.position(foot) + end + 2 * np.cross(v, np.cross(v, end) + w * end)
            ends.append(np.linalg.norm(np.diff(point[:, :2], axis=0), axis=1))
        loaded = track.contact_force(foot)[1:, 2] > 0.15 * EARTH_GRAVITY * track.mass
        total += float(np.minimum(*ends)[loaded].sum())
    return total


def peak_load(run: thew.Run) -> float:
    track = run[trials.NAME]
    return float(track.contact_forces[:, :, 2].sum(axis=1).max() / (EARTH_GRAVITY * track.mass))


def joint(run: thew.Run, name: str) -> np.ndarray:
    track = run[trials.NAME]
    return track.q[:, [track.joint_names.index(f"{name}_{side}") for side in "lr"]]


def score_push(result: trials.PushResult) -> float:
    if result.fell:
        return FALL
    run = result.run
    recovery = min(result.recovery, 4.0)
    flailing = float(joint(run, "shoulder_raise").max())
    return (
        0.4 * recovery
        + 2 * max(recovery - 2.5, 0)
        + 3 * result.tilt**2
        + 0.25 * flailing
        + 4 * sliding(run)
        + 0.15 * peak_load(run)
    )


def score_walk(result: trials.WalkResult, move: thew.Move) -> float:
    if result.fell:
        return FALL
    run, track = result.run, result.run[trials.NAME]
    speed = max(math.hypot(move.forward, move.left), 0.4)
    error = math.hypot(result.forward - move.forward, result.left - move.left) / speed
    loads = np.stack([track.contact_force(foot)[:, 2] for foot in ("foot_l", "foot_r")], axis=1)
    stance_knee = float(joint(run, "knee")[loads > 0.6 * EARTH_GRAVITY * track.mass].mean())
    return (
        8 * error
        + 4 * abs(result.turn - move.turn)
        + 1.2 * max(peak_load(run) - 1.25, 0)
        + 60 * sliding(run) / max(trials.count_steps(run), 1)
        + 2.5 * stance_knee
        + 4 * float(trials.tilt(track).max())
        + 25 * float(np.mean(track.activation**2))
        + 30 * float(np.abs(np.diff(track.activation, axis=0)).mean())
        + max(min(result.stopping, 5.0) - 2.2, 0)
    )


def score_case(gains: dict[str, float], seed: int, kind: str) -> float:
    rng = np.random.default_rng(seed)
    build, controller = trials.random_build(rng), thew.Controller("skilled", **gains)
    slope = rng.uniform(-0.15, 0.15) if rng.random() < 0.3 else 0.0
    scene = thew.Scene(thew.Surface(friction=rng.uniform(0.65, 1.0)), slope)
    direction = rng.uniform(0, 2 * math.pi)
    if kind == "nudge":
        result = trials.push_trial(build, 0.24, direction, controller, 2.0, scene)
        return FALL if result.fell else 3.0 * (result.steps > 0) + 0.3 * min(result.recovery, 2.5)
    if kind in ("push", "side push"):
        direction = rng.uniform(0.9, 2.4) if kind == "side push" else direction
        speed = rng.uniform(0.5, 1.2)
        return score_push(trials.push_trial(build, speed, direction, controller, 3.5, scene))
    if kind == "push in stride":
        simulation, character = trials.alone(build, controller, scene)
        character.intend(thew.Move(rng.uniform(0.4, 1.3)))
        simulation.run(rng.uniform(1.8, 2.8), record=False)
        trials.shove(character, rng.uniform(0.4, 0.8), direction)
        track = simulation.run(2.5, rate=30)[trials.NAME]
        return FALL / 2 if track.fallen.any() else 3 * float(trials.tilt(track).max()) ** 2
    move = {
        "slow": thew.Move(rng.uniform(0.3, 1.0)),
        "fast": thew.Move(rng.uniform(1.1, 1.5) * math.sqrt(build.height / 1.8)),
        "back": thew.Move(-rng.uniform(0.3, 0.7)),
        "side": thew.Move(0, rng.uniform(0.3, 0.48)),
        "turn": thew.Move(rng.uniform(0, 1.0), 0, rng.uniform(0.5, 1.0)),
    }[kind]
    return score_walk(trials.walk_trial(build, move, 5.5, controller, scene, 3.0), move)


KINDS = ["nudge", *["push"] * 3, *["side push"] * 3, *["push in stride"] * 3]
KINDS += ["slow", "fast", "fast", "back", "side", "turn"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path, help="controller file, written after each generation")
    parser.add_argument("--start", default="skilled", help="controller preset or file")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--spread", type=float, default=0.12, help="first step, in log units")
    arguments = parser.parse_args()

    start = thew.Controller(arguments.start)
    tuned = [p for p in PARAMETERS["controller"].values() if p.name not in FIXED]
    # A weight or a cost matters by its order of magnitude, so it takes larger steps.
    steps = [3.0 if p.name.endswith(("_weight", "_cost")) else 1.0 for p in tuned]

    def gains_at(point: np.ndarray) -> dict[str, float]:
        return start._numbers() | {
            p.name: float(np.clip(getattr(start, p.name) * math.exp(step * x), p.lowest, p.highest))
            for p, step, x in zip(tuned, steps, point, strict=True)
        }

    options = {"popsize": 16, "seed": arguments.seed, "verbose": -9, "CMA_diagonal": True}
    search = cma.CMAEvolutionStrategy(np.zeros(len(tuned)), arguments.spread, options)
    rng = np.random.default_rng(arguments.seed)
    deadline = time.monotonic() + 60 * arguments.minutes
    with Pool() as pool:
        while time.monotonic() < deadline:
            cases = [(int(rng.integers(2**31)), kind) for kind in KINDS]
            points = search.ask()
            jobs = [(gains_at(point), *case) for point in points for case in cases]
            scores = np.reshape(pool.starmap(score_case, jobs, chunksize=4), (len(points), -1))
            search.tell(points, scores.mean(axis=1).tolist())
            lines = [f"{name} = {value:.3g}" for name, value in gains_at(search.mean).items()]
            arguments.output.write_text("\n".join(["version = 1", *lines, ""]))
            print(
                f"generation {search.countiter}: median {np.median(scores.mean(axis=1)):.3f}, "
                f"by case {np.median(scores, axis=0).round(1)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
