"""How each group of the shipped gains is searched for."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import thew

_GAINS = thew.Controller.fields()
#: These set a body's style, its senses or a limit. They are chosen, and no cost could judge them.
_CHOSEN = """stand_back step_trigger friction_share top_speed top_turn swing_time transfer_time
    step_width run_speed gaze_rate posture_rate arm_swing co_contraction stroke_pace search_budget
    sight_delay sight_noise motion_noise fly_top_speed fly_top_climb fire_speed
    pace_acceleration jump_height"""


@dataclass(frozen=True)
class Recipe:
    score: str | Callable[[thew.Controller, int], float]
    gains: list[str]
    #: Where the search starts. A gain that is not here starts at its shipped value.
    start: Mapping[str, float] = field(default_factory=dict)
    generations: int = 40
    population: int | None = None
    cases: int | None = None
    #: Each gain is searched within this factor of its start.
    factor: float = 3.0


def _of(topics: str, named: str = "", but: str = "$") -> list[str]:
    """The gains of these topics whose names match one pattern, and not the other."""
    return [
        name
        for name, gain in _GAINS.items()
        if gain.topic in topics.split("; ")
        and re.match(named, name)
        and not re.match(but, name)
        and name not in _CHOSEN.split()
    ]


_UPRIGHT = "Balance and walking; Posture; Sensing; Muscles and the solve"
_RUNNING = "Running and jumping"
_PLACED = {
    "placed_lead": 0.75,
    "placed_side_lead": 0.65,
    "placed_acceleration": 25.0,
    "placed_horizon": 0.1,
    "placed_hurry": 0.2,
    "placed_core": 0.4,
    "placed_side_core": 0.5,
    "placed_pressure": 0.0,
    "placed_shift_time": 0.15,
    "placed_impatience": 0.05,
    "placed_shift_speed": 1.0,
    "placed_swing_time_ratio": 0.9,
    "placed_transfer_time_ratio": 1.5,
    "placed_stance_knee_ratio": 3.0,
    "placed_landing_knee_ratio": 1.5,
    "placed_clearance_ratio": 2.0,
    "placed_swing_rate_ratio": 2.0,
    "placed_swing_weight_ratio": 1.0,
    "placed_height_rate_ratio": 0.6,
    "placed_height_weight_ratio": 1.0,
    "placed_hips_down_ratio": 1.0,
    "placed_hips_up_ratio": 1.0,
    "placed_highest_heel_ratio": 0.8,
    "placed_balance_weight_ratio": 2.0,
    "placed_arrival_lead_ratio": 3.0,
    "placed_scuff_share_ratio": 1.3,
    "placed_swing_anchor_ratio": 1.0,
}

RECIPES = {
    "balance": Recipe(
        "balance",
        _of(_UPRIGHT, but="(boost|dodge|placed|sprint)_.*_(ratio|offset)|placed_"),
    ),
    "step": Recipe("step", list(_PLACED), _PLACED, generations=14, population=12, cases=6),
    # The planners run only with darkfire.
    "run": Recipe("boost", _of(_RUNNING, but="boost_")),
    "boost": Recipe("boost", _of(f"{_UPRIGHT}; {_RUNNING}; Darkfire", "boost_|fire_")),
    "fly": Recipe("fly", _of("Flight")),
    "strike": Recipe("strike", _of("Weapons", but="guard_")),
    "guard": Recipe("guard", _of("Weapons", "guard_")),
    "press": Recipe("press", _of("The bind")),
    "throw": Recipe("throw", _of("Throwing")),
    "evade": Recipe("evade", _of("Evading; Reading threats") + _of(_UPRIGHT, "dodge_")),
    "fight": Recipe("fight", _of("The AI")),
}
