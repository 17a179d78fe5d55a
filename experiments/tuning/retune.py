"""Searches for the shipped gains, a group at a time, by the recipes in `recipes.py`.

    python experiments/tuning/retune.py step            prints what it finds
    python experiments/tuning/retune.py step --write    and puts that into the source

It writes only what beats its start on unseen cases. It resumes from `build/tuning/`. Afterwards,
build again and run the proofs: a score is far coarser than they are.
"""

import argparse
import re
from pathlib import Path

from recipes import RECIPES, Recipe

import thew

ROOT = Path(__file__).parents[2]


def ranges_of(recipe: Recipe, start: thew.Controller) -> dict[str, tuple[float, float]]:
    ranges = {}
    for name in recipe.gains:
        gain, value = start.fields()[name], getattr(start, name)
        is_scale = value > 0 and gain.lowest >= 0
        low, high = (
            (value / recipe.factor, value * recipe.factor)
            if is_scale
            else (gain.lowest, gain.highest)
        )
        ranges[name] = max(low, gain.lowest), min(high, gain.highest)
    return ranges


def write(tuned: thew.Controller, names: list[str]) -> None:
    """Puts each gain, to three digits, into the line that declares it.

    The line of a variant has the value that it gives, so it follows its gain too.
    """

    def rewritten(line: re.Match[str]) -> str:
        gain = line["gain"] or line["base"]
        value, is_tuned = getattr(tuned, gain), gain in names
        if line["regime"]:
            regime = re.sub("(?<=.)([A-Z])", r"_\1", line["regime"]).lower()
            scales = line["kind"] == "Times"
            variant = f"{regime}_{gain}_{'ratio' if scales else 'offset'}"
            change, is_tuned = getattr(tuned, variant), is_tuned or variant in names
            value = value * change if scales else value + change
        return f"{line['head']}{float(f'{value:.3g}')}" if is_tuned else line[0]

    gain = r'Gain\("(?P<gain>\w+)", '
    variant = r'\{k(?P<regime>\w+), "(?P<base>\w+)", Variant::k(?P<kind>\w+), '
    for path in (ROOT / "cpp").rglob("*.*"):
        text = path.read_text("utf-8")
        if (new := re.sub(rf"(?P<head>{gain}|{variant})[-\d.e]+", rewritten, text)) != text:
            path.write_text(new, "utf-8")


def retune(name: str, writes: bool) -> None:
    recipe, store = RECIPES[name], ROOT / "build/tuning" / f"{name}.sweep"
    start = thew.Controller("skilled", **recipe.start)
    store.parent.mkdir(parents=True, exist_ok=True)
    tuning = thew.tune(
        ranges_of(recipe, start),
        start=start,
        score=recipe.score,
        generations=recipe.generations,
        population=recipe.population,
        cases=recipe.cases,
        store=store,
    )
    print(name, tuning, sep="\n")
    if writes and tuning.held_out_score.tuned < tuning.held_out_score.start:
        write(tuning.controller, recipe.gains)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="+", choices=RECIPES)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    for each in arguments.names:
        retune(each, arguments.write)
