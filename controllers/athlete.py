"""How the athlete is practised: the weights of its cost, its episodes and its stages.

`python experiments/practice/make.py athlete` follows this. `cpp/planning/kernel/athlete/terms.h`
has the terms themselves, and `cpp/search/athlete/config.h` says what each setting means.
"""

from functools import partial
from typing import Any

from thew._practice.athlete import Log, Recipe, Stage

#: What it is asked for.
WANTS = {
    "miss": 3.0,  # The error of its velocity.
    "near": 0.6,  # The same, for the last little of it.
    "astray": 1.8,  # That of its heading.
    "jump": 14.0,  # A reward, for each gain in a jump.
    "height": 20.0,  # Hips that are not at the height of the crouch.
    "posture": 20.0,  # A chest that is not at the lean and the twist.
    "beat": 2.5,  # A foot that is down when the rhythm has it up, or up when it has it down.
    "lift": 1.0,  # A swinging foot that is too low, or in a walk too high.
    "hurry": 0.1,  # Changing the rhythm.
}
#: These start at a share of their weight, or it would only ever stand.
MANNERS = {
    "overlap": 30.0,  # Legs that come too near each other.
    "impact": 1.5,  # A foot that bears too much.
    "landing": 4.0,  # Two that do so together in a jump, or knees that are too straight for it.
    "strike": 6.0,  # The speed at which a foot meets the ground.
    "skate": 7.0,  # The speed of a loaded sole.
    "cocked": 3.0,  # An ankle that is held up in a swing.
    "gather": 5.0,  # In a run, a heel that stays low, or a knee that goes high or lands bent.
    "effort": 0.45,
    "work": 0.3,
    "chest": 4.0,  # Its tilt, from the one that suits the speed and the turn.
    "pelvis": 5.0,
    "sway": 0.06,  # The chest's spin.
    "head": 0.02,  # The head's.
    "pose": 0.5,  # Joints away from their rest.
    "slip": 0.6,  # The power of friction.
    "jerk": 0.004,  # The change of its actions.
    "fidget": 0.4,  # Any movement at rest, and weight that is off the arches.
    "scuff": 0.1,  # Toes that move near the ground.
    "strain": 3.0,  # Joints beyond their ranges.
    "bent": 4.0,  # A bent knee under the weight, in a walk.
    "width": 30.0,  # Feet too far apart, or too near.
    "whirl": 0.03,  # Angular momentum about the vertical.
    "arms": 1.0,  # Arms that do not swing against the legs.
}
FIRST_MANNERS = 0.4

#: Each setting of the episodes, at level 0 and at level 1.
EPISODES = {
    "top_speed": (3, 7.8),
    "sidestep": (1, 2.4),
    "turn": (1, 2.8),
    "push": (0.4, 2.2),
    "roughness": (0.15, 1),
    "slippery": (0, 0.35),
    "jumping": (0.4, 0.25),
    "crouching": (0.1, 0.18),
    "leaning": (0, 0.2),
    "lending": (0.1, 0.25),
    "styled": (0, 0.14),
    "unusual": (0, 0.06),
    "retrying": (0, 0.5),
    "variety": (0.3, 1),
    "life": (6, 15),
}
PLAY = {"top_speed": 5, "turn": 1.5, "roughness": 1, "jumping": 0.1, "crouching": 0.25}
PLAY |= {"lending": 0.25, "variety": 0.5, "life": 20}

#: The fields of `PpoConfig` that no stage changes.
PPO = {
    "steps": 48,
    "shards": 8,
    "critic_epochs": 1,
    "discount": 0.98,
    "trace_decay": 0.72,  # A few steps near falls give most of the variance.
    "value_trace_decay": 0.93,
    "advantage_bands": 1,
    "largest_advantage": 100,
    "lowest_value": -25,
    "highest_value": 12,
    "largest_value_error": 8,
    "kl_adaptation": 0.2,
    "std_rate": 2e-3,
    "easy_action": 4,
    "whiten_every": 6,
}

_BUILDS = ["human", "human", "human", "demon", "hybrid", "angel", None, None]
_SWORD, _SUIT = {"weapon": "longsword"}, {"armour": "full_suit"}
_KITS = [{}, {}, {}, _SWORD, {"weapon": "arming_sword"}, _SWORD | _SUIT, _SUIT, {}]
BODIES = [(build, kit) for kit in _KITS for build in _BUILDS]


def episodes(level: float, jumping: float = 0, **weights: float) -> dict[str, Any]:
    """The jump is the fragile part: with too small a share, a new policy gives it up."""
    settings = {name: easy + (hard - easy) * level for name, (easy, hard) in EPISODES.items()}
    manners = FIRST_MANNERS + (1 - FIRST_MANNERS) * level
    eased = {name: manners * weight for name, weight in MANNERS.items()}
    most = max(settings["jumping"], jumping)
    return {**settings, "jumping": most, "weights": WANTS | eased | weights}


def promote(level: float, log: Log) -> float:
    """Things get harder only while it both moves and seldom falls."""
    terms = log[0]
    copes = 1800 * terms["fallen"] < 6 and terms["beat"] < 0.15
    return min(level + 0.004 * (copes and terms["miss"] < 0.7 + 0.6 * level), 1.0)


def stage(
    millions: float,
    *,
    envs: int,
    minibatch: int,
    fear: tuple[float, float],
    std: tuple[float, float],
    kl: tuple[float, float] = (0.03, 0.03),
    squash: float = 6,
    **changes: float,
) -> Stage:
    """Each pair is for its start and its end. `fear` is the price of a fall."""

    def ppo(done: float, _level: float, rate: float) -> dict[str, Any]:
        penalty, most_std, desired_kl = (a * (b / a) ** done for a, b in (fear, std, kl))
        changing = {"failure_penalty": penalty, "desired_kl": desired_kl}
        changing |= {"least_std": 0.75 * most_std, "most_std": most_std}
        changing |= {"critic_rate": min(3e-4, 3 * rate)}
        return PPO | changing | {"minibatch": minibatch, "advantage_squash": squash}

    return Stage(millions, envs, ppo, partial(episodes, **changes))


_early = partial(stage, envs=8, minibatch=3072, squash=8, jump=16)
#: A fall starts cheap, or it only ever stands. Batches grow as falls get rare.
STAGES = [
    _early(12, fear=(2, 2.5), std=(0.58, 0.56), jumping=0.7, miss=1.5),
    _early(38, fear=(3, 5), std=(0.54, 0.5), jumping=0.6),
    stage(
        80, envs=24, minibatch=6144, fear=(5, 10), std=(0.52, 0.46), kl=(0.04, 0.03), jumping=0.4
    ),
    stage(400, envs=48, minibatch=12288, fear=(10, 30), std=(0.5, 0.32), kl=(0.04, 0.02)),
    stage(50, envs=48, minibatch=12288, fear=(30, 35), std=(0.32, 0.22), kl=(0.02, 0.006)),
]
RECIPE = Recipe(BODIES, STAGES, promote, PLAY)
