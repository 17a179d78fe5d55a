"""Spoils one value of a good file at a time, and opens it: `make fuzz`, or `fuzz.py FIRST LAST`.

A file must be used, or be refused with an error of a documented kind. Each case follows from its
number, which is printed before it runs, so that a crash can be had again.
"""

import copy
import faulthandler
import json
import math
import random
import re
import sys
import tempfile
import tomllib
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

import thew
from thew._record.run_file import write_members

_ROOT = Path(__file__).parents[1]
_REFUSALS = (ValueError, TypeError, OSError, thew.SimulationError)
_NUMBERS = [0, -1, 1, 2, 0.5, 1e-300, 1e9, -1e9, 2**31, 2**63, 1e300]
_ODD = [*_NUMBERS, "", "x", "é/..", True, [], [0], [[]], ["x"], [1e9] * 3, {}, {"x": 1}]
_PATIENCE = 120


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    """Each container with each of its keys. Of a long list, only the start."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(min(len(value), 8)):
            yield value, key
            yield from _places(value[key])


def _without_nulls(value: Any) -> Any:
    """TOML has none."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_nulls, value))
    return "" if value is None else value


def _spoilt(document: Any, dice: random.Random) -> Any:
    if isinstance(document, np.ndarray):
        document = document.copy()
        document.flat[dice.randrange(document.size)] = dice.choice([*_NUMBERS, math.nan])
        return document
    document = copy.deepcopy(document)
    container, key = dice.choice(list(_places(document)))
    if dice.random() < 0.15:
        del container[key]
    else:
        container[key] = dice.choice(_ODD)
    return document


def _use_scenario(path: Path) -> None:
    thew.Simulation(thew.Scenario(path).scene).run(0.05)


def _user_of(key: str) -> Callable[[Path], None]:
    def use(path: Path) -> None:
        scene = thew.Scene()
        given: dict[str, Any] = {key: path}
        scene.add_character("ada", **given)
        thew.Simulation(scene).run(0.05)

    return use


def _use_run(path: Path) -> None:
    run = thew.load(path)
    run.explain()
    run._repr_html_()
    simulation = thew.Simulation(run.scene)
    simulation.restore(run.snapshot())
    simulation.run(0.05)
    if run.snapshot().time - run._stored_snapshot(0).time < 10:
        run.verify()


def _spoilt_skill(dice: random.Random) -> bytes:
    """Its header, or a number of one of its tensors."""
    whole = (_ROOT / "controllers/roll.skill").read_bytes()
    start = 8 + int.from_bytes(whole[:8], "little")
    header, numbers = json.loads(whole[8:start]), np.frombuffer(whole[start:], np.float32).copy()
    if dice.random() < 0.4:
        header = _spoilt(header, dice)
    else:
        tensor = dice.choice([each for each in header.values() if "data_offsets" in each])
        first, last = tensor["data_offsets"]
        numbers[dice.randrange(first, max(last, first + 1)) // 4] = dice.choice(_NUMBERS[:-1])
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + numbers.tobytes()


def _use_skill(path: Path) -> None:
    scene = thew.Scene()
    scene.add_character("ada")
    simulation = thew.Simulation(scene)
    for intent in (thew.Perform(path), thew.Pursue(thew.Skill(path))):
        simulation["ada"].intend(intent)
        simulation.run(0.05).explain()


class Fuzzer:
    """It works in the present folder."""

    def __init__(self) -> None:
        page = (_ROOT / "docs/files.md").read_text()
        for text in re.findall(r"```toml\n(.*?)```", page, re.DOTALL):
            Path(text.splitlines()[0].removeprefix("# ")).write_text(text)
        thew.Armour("elbow", fitted_to="human").save("suit.toml")
        sources = [
            (Path("shove.toml"), _use_scenario),
            (Path("veteran.toml"), _user_of("build")),
            (Path("suit.toml"), _user_of("armour")),
            (_ROOT / "controllers/novice.toml", _user_of("controller")),
            (_ROOT / "models/builds/angel.toml", _user_of("build")),
            (_ROOT / "models/weapons/mace.toml", _user_of("weapon")),
            (_ROOT / "models/armour/helmet.toml", _user_of("armour")),
        ]
        self._texts = [(tomllib.loads(path.read_text()), use) for path, use in sources]
        scene = thew.Scenario("shove.toml").scene
        for name, place in (("bob", (2, 0)), ("cy", (0, 6))):
            scene.add_character(name, position=place, facing=math.pi)
        simulation = thew.Simulation(scene)
        simulation["ada"].intend(thew.Fight())
        simulation.run(0.5, record=False)
        run = simulation.run(0.02, lambda s: s["bob"].push("head", (9, 0, 0)), rate=240)
        self._members = dict(run._members)

    def try_case(self, number: int) -> None:
        dice = random.Random(number)
        use: Callable[[Path], None]
        if number % 5 == 4:
            path, use = Path("case.skill"), _use_skill
            path.write_bytes(_spoilt_skill(dice))
        elif number % 2:
            document, use = dice.choice(self._texts)
            path = Path("case.toml")
            path.write_text(tomli_w.dumps(_without_nulls(_spoilt(document, dice))))
        else:
            name = dice.choice(
                [n for n in self._members if not n.startswith(("frames", "things", "models"))]
            )
            path, use = Path("case.thew"), _use_run
            write_members(self._members | {name: _spoilt(self._members[name], dice)}, path)
        try:
            use(path)
        except _REFUSALS as refusal:
            assert str(refusal), "a refusal must give its cause"


def main(first: int = 0, last: int = 2000) -> int:
    faulthandler.enable()
    faults = []
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        fuzzer = Fuzzer()
        for number in range(first, last):
            print(number, end="\r", flush=True)
            faulthandler.dump_traceback_later(_PATIENCE, exit=True)
            try:
                fuzzer.try_case(number)
            except Exception:
                traceback.print_exc(limit=-2)
                faults.append(number)
    faulthandler.cancel_dump_traceback_later()
    print(f"{last - first} cases; faults in {faults or 'none'}")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
