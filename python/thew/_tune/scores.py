"""The standard scores, one for each ability. A seed picks a case, and less is better."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from thew._model.presets import Build, Controller
from thew._trials.bodies import random_build
from thew._tune import balance_cases as balance, combat_cases as combat, movement_cases as movement

Score = Callable[[Controller, int], float]
Case = Callable[[Controller, Build, np.random.Generator], float]


@dataclass(frozen=True)
class StandardScore:
    #: Any `len(cases)` seeds in a row hold each once.
    cases: tuple[Case, ...]
    #: Those that are tuned unless others are named.
    gains: list[str]
    #: Each case has one of these, or with none a random body.
    builds: tuple[str | Build, ...] = ()

    def __call__(self, controller: Controller, seed: int) -> float:
        rng = np.random.default_rng(seed)
        build = Build(self.builds[rng.integers(len(self.builds))]) if self.builds else None
        return self.cases[seed % len(self.cases)](controller, build or random_build(rng), rng)


def for_build(score: Callable[..., float], build: Build) -> Score:
    """A user's own is given the build as a keyword."""
    if isinstance(score, StandardScore):
        return replace(score, builds=(build,))
    return partial(score, build=build)


def _score(cases: tuple[Case, ...], gains: str, builds: tuple[str, ...] = ()) -> StandardScore:
    return StandardScore(cases * -(-8 // len(cases)), gains.split(), builds)


_CATCHING = """ankle_response hip_response anticipation shortest_swing swing_acceleration swing_rate
    reach_forward reach_backward reach_sideways miss_cost damping_ratio chest_weight"""
_STRIKES = tuple(
    partial(combat.strike, weapon=weapon, thrusts=thrusts)
    for weapon in ("longsword", "arming_sword", "mace", "spear")
    for thrusts in (False, True)
)
_FLIERS = ("angel", "demon", "hybrid")

SCORES = {
    "balance": _score(
        (
            balance.nudge,
            balance.hard_push,
            *[balance.push] * 2,
            *[balance.side_push] * 3,
            *[balance.push_in_stride] * 3,
            *balance.WALKS,
        ),
        f"{_CATCHING} toe_time clearance torque_lookahead",
    ),
    "push": _score(
        (balance.push, balance.hard_push, balance.side_push, balance.hard_push), _CATCHING
    ),
    "walk": _score(balance.WALKS, "clearance step_width swing_time arm_swing"),
    "run": _score((movement.run,), "pace_acceleration run_speed"),
    "jump": _score((movement.jump,), "jump_height"),
    "step": _score((movement.step,), "placed_lead placed_side_lead placed_acceleration"),
    "reach": _score((movement.reach,), "reach_rate reach_weight posture_rate damping_ratio"),
    "roll": _score((movement.roll,), "skill_lag handback_time"),
    "rise": _score((movement.rise,), "skill_lag handback_time"),
    "fly": _score((movement.fly,), "hover_rate fly_acceleration flare_braking flare_sink", _FLIERS),
    "boost": _score((movement.boost,), "planned_acceleration friction_share", _FLIERS),
    "strike": _score(_STRIKES, "wind_rate stab_speed stroke_pace"),
    "guard": _score((combat.guard,), "guard_rate"),
    "press": _score((combat.press,), "press_strength"),
    "throw": _score((combat.throw,), "throw_speed"),
    "grab": _score((combat.grab,), "reach_rate reach_weight posture_rate"),
    "evade": _score((combat.evade,), "evade_speed evade_lean search_room score_balance"),
    "fight": _score((combat.fight,), "fight_caution fight_boldness fight_tempo fight_thrusts"),
}
