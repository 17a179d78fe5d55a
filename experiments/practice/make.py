"""Makes a shipped skill again from nothing, into controllers/. After Ctrl-C it goes on.

python experiments/practice/make.py floor
python experiments/practice/make.py floor --seed 1 -o other.skill
python experiments/practice/make.py athlete

The athlete takes hours, so its checkpoint is kept beside this file, and is its output.
"""

import argparse
import os
import runpy
from pathlib import Path
from typing import Any

import thew
from thew._practice.athlete import practise_athlete

CONTROLLERS = Path(__file__).parents[2] / "controllers"

_HEAVY = thew.Build(height=2.05, mass=125)
_SLIGHT = thew.Build(height=1.62, mass=56)
#: On the floor, the second hand lets go.
_LONGSWORD_IN_ONE_HAND = thew.Weapon("longsword", hands=1)
_EVERYBODY = {
    "build": ["human", "human", "human", "angel", "demon", "hybrid", _HEAVY, _SLIGHT],
    "armour": [None, None, None, None, "cuirass", "full_suit"],
    "weapon": [None, None, "arming_sword", _LONGSWORD_IN_ONE_HAND, _LONGSWORD_IN_ONE_HAND],
    "variety": 1,
}
_ALL_ARMS = {
    "weapon": [*[None] * 4, "arming_sword", "mace", *[_LONGSWORD_IN_ONE_HAND] * 4],
    "shield": [*[None] * 6, "heater"],
}
_GETTING_UP = {
    "build": ["human", "human", "human", "angel"],
    "weapon": [None, _LONGSWORD_IN_ONE_HAND],
    "starts": {"standing": 0.07, "sprawled": 0.68, "lying": 0.25},
    "variety": 0.3,
    "harness": 0.8,
    "softness": 2,
    "lessons": 1000,
}
#: The share of those episodes that must succeed before it goes on.
_RISES = 0.75
_MOST_REPEATS = 4
_RISING = {
    **_ALL_ARMS,
    "weapon": [None, None, None, "arming_sword", "mace", *[_LONGSWORD_IN_ONE_HAND] * 5],
    "build": ["human", "human", "human", "angel", "angel", "demon", "hybrid", _SLIGHT],
    "armour": [None, None, None, "cuirass", "full_suit", "full_suit"],
    "duration": 6,
    "variety": 0.85,
    "softness": 12,
}
_ROLLING = {**_EVERYBODY, **_ALL_ARMS, "duration": 3, "variety": 0.5, "softness": 20}
_ROLLING_FROM_A_RUN = {**_ROLLING, "starts": {"standing": 0.3, "running": 0.7}, "softness": 40}

#: For each skill, its stages. Each goes on from the one before.
RECIPES: dict[str, list[dict[str, Any]]] = {
    "floor": [
        _GETTING_UP,
        {
            **_EVERYBODY,
            "starts": {"standing": 0.03, "sprawled": 0.12, "lying": 0.45, "falling": 0.4},
            "duration": 5,
            "softness": 5,
            "lessons": 1200,
        },
        {
            **_RISING,
            "starts": {"standing": 0.02, "sprawled": 0.05, "lying": 0.6, "falling": 0.33},
            "lessons": 3200,
        },
        {
            **_RISING,
            "starts": {"standing": 0.02, "sprawled": 0.03, "lying": 0.45, "falling": 0.5},
            "lessons": 2800,
        },
        {
            **_RISING,
            "armour": [None, None, None, "cuirass", *["full_suit"] * 3],
            "starts": {"standing": 0.02, "sprawled": 0.1, "lying": 0.53, "falling": 0.35},
            "lessons": 2400,
        },
        {
            **_RISING,
            "build": [*["human"] * 3, *["angel"] * 3, "demon", _SLIGHT],
            "armour": [None, None, None, "cuirass", *["full_suit"] * 3],
            "starts": {"standing": 0.02, "sprawled": 0.1, "lying": 0.6, "falling": 0.28},
            "lessons": 2400,
        },
    ],
    "roll": [
        _GETTING_UP,
        {
            "weapon": [None, _LONGSWORD_IN_ONE_HAND],
            "starts": {"standing": 0.45, "running": 0.3, "tumbling": 0.25},
            "duration": 3,
            "variety": 0.3,
            "softness": 12,
            "lessons": 1200,
        },
        {
            **_ROLLING,
            "starts": {"standing": 0.55, "running": 0.4, "tumbling": 0.05},
            "lessons": 3000,
        },
        {**_ROLLING, "starts": {"standing": 0.7, "running": 0.3}, "lessons": 1400},
        {**_ROLLING_FROM_A_RUN, "lessons": 3200},
        {**_ROLLING_FROM_A_RUN, "lessons": 2000},
    ],
}


def practise_until_it_rises(cost: thew.Cost, options: dict[str, Any], stage: Path) -> None:
    """One that loses its harness too soon stays on all fours, and no later stage cures that."""
    again = Path(f"{stage}.again")
    repeats = 0
    while (report := thew.Skill(stage).report) and report.curves["success"][-1] < _RISES:
        if (repeats := repeats + 1) > _MOST_REPEATS:
            raise SystemExit(f"It has not learnt to rise. Delete {stage}, and try another --seed.")
        thew.practise(cost, **options, base=stage, output=again)
        again.replace(stage)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("name", choices=[*RECIPES, "athlete"])
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--output", type=Path)
    arguments = parser.parse_args()
    shared = {"seed": arguments.seed, "threads": arguments.threads}
    if arguments.name == "athlete":
        checkpoint = arguments.output or Path(__file__).with_name("athlete.gait")
        recipe = runpy.run_path(str(CONTROLLERS / "athlete.py"))["RECIPE"]
        return practise_athlete(recipe, checkpoint, **shared)
    output = arguments.output or CONTROLLERS / f"{arguments.name}.skill"
    floor = runpy.run_path(str(CONTROLLERS / "floor.py"))
    costs = floor["COSTS"][arguments.name]
    stages = [Path(f"{output}.{i}") for i in range(len(costs))]
    base: Path | None = None
    for stage, cost, recipe in zip(stages, costs, RECIPES[arguments.name], strict=True):
        options = {**recipe, "aids": floor["aids"], "trials": 0, **shared}
        if not stage.exists():
            thew.practise(cost, **options, base=base, from_nothing=base is None, output=stage)
        if recipe is _GETTING_UP:
            practise_until_it_rises(cost, options, stage)
        base = stage
    stages.pop().replace(output)
    for stage in stages:
        stage.unlink()


if __name__ == "__main__":
    main()
