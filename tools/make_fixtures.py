"""Writes one small file of each stored format to `tests/python/fixtures`, if it is not there.

They stand for users' files, which every later release must open. So one that a release has had is
never made again: a new version of a format gets a new file beside it.
"""

import gzip
import itertools
import operator
import pickle
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

import thew
from thew._base.native import core
from thew._viewer.bindings import write_bindings

FOLDER = Path(__file__).parents[1] / "tests/python/fixtures"
#: Every Python that Thew runs on reads it.
_PROTOCOL = 4

_PATTERN = """\
version = 1
mail = ["neck"]

[[plates]]
name = "greave"
on = "shin_l"
arc = [-1.2, 1.2]
staves = 2
rows = [0.3, 0.7]
thickness = 0.002

[[motions]]
knee = [0, 1]
"""

_SCENARIO = """\
version = 1
duration = 0.25
rate = 8

[scene]
ground = "surface.toml"
seed = 7
wind = [1, 0]

[[terrain]]
kind = "Stairs"
steps = 2
position = [4, 0]
surface = { preset = "wood", friction = 0.6 }

[[characters]]
name = "Zoë"
build = "build.toml"
controller = "controller.toml"
position = [1, 2]
weapon = "weapon.toml"
armour = "suit.toml"

[[props]]
name = "bag"
shape = "sphere"
radius = 0.2
mass = 3
material = "material.toml"
position = [0, -3, 1]

[[joints]]
name = "rope"
kind = "rope"
first = "bag"
second_anchor = [0, -3, 2]

[[models]]
name = "mast"
mjcf = '<mujoco><worldbody><body name="top" pos="0 0 1"><joint/><geom size=".1"/></body></worldbody></mujoco>'
position = [-3, 0]

[[intents]]
kind = "Move"
forward = 0.5
until = 0.2

[[intents]]
kind = "Look"
target = "bag"

[[pushes]]
at = 0.1
segment = "spine_upper"
force = [0, 20, 0]
duration = 0.05

[[injuries]]
at = 0.1
segment = "lower_arm_l"
severity = 0.25
"""  # noqa: E501


def _suit(path: Path) -> None:
    suit = thew.Armour(FOLDER / "pattern.toml", fitted_to=thew.Build(FOLDER / "build.toml"))
    thew.Armour(suit, condition={"greave_l": {"crack": 0.5, "holes": 1}}).save(path)


def _started() -> thew.Simulation:
    return thew.Simulation(thew.Scenario(FOLDER / "scenario.toml").scene)


def _run(path: Path) -> None:
    """It takes most kinds of input, and its cast changes."""

    def script(sim: thew.Simulation) -> None:
        zoe, tick = sim["Zoë"], round(sim.time / sim.dt)
        if tick == 10:
            zoe.intend(thew.Move(0.5), thew.Look("bag"), thew.Guard("left"))
            zoe.push("spine_upper", (0, 20, 0), 0.1, at=0.1)
            zoe.set_gains(arm_swing=0.5)
            zoe.set_strength("elbow_l", 0.5)
            zoe.injure("lower_arm_l", 0.25)
            zoe.objectives(thew.JointObjective("elbow_l", 1.0))
        elif tick == 40:
            zoe.release(thew.Look)
            zoe.repair()
            sim.spawn("ball", "sphere", radius=0.1, motion="kinematic", position=(0, 5, 1))
            sim.props["ball"].drive((1, 0, 0))
            sim.remove("mast")

    _started().run(0.25, script, rate=8).save(path)


def _journal(path: Path) -> None:
    """As a process leaves it that is killed while it writes the second second."""
    scene = thew.Scene()
    scene.add_character("ada", position=(1, 2))
    kept = []
    with tempfile.TemporaryDirectory() as folder:
        run, journal = Path(folder, "run.thew"), Path(folder, "run.thew.part")

        def watch(sim: thew.Simulation) -> None:
            if sim.time in (1.5, 2.0):
                kept.append(journal.read_bytes())

        thew.Simulation(scene).run(2.0, watch, rate=2, path=run)
    path.write_bytes(gzip.compress(kept[1][: len(kept[0]) + 1000], mtime=0))


def _pickle(value: object, path: Path) -> None:
    path.write_bytes(gzip.compress(pickle.dumps(value, _PROTOCOL), mtime=0))


def _snapshot(path: Path) -> None:
    sim = _started()
    sim["Zoë"].intend(thew.Move(0.5))
    sim["Zoë"].set_gains(arm_swing=0.5)
    sim["Zoë"].push("head", (0, 20, 0), at=0.3)
    sim.run(0.25, record=False)
    # A function of the script's own would be pickled as the bytecode of one version of Python.
    sim["Zoë"].excite(operator.attrgetter("activation"), rate=60)
    _pickle(sim.snapshot(), path)


def trial(mass: float, seed: int) -> dict[str, Any]:
    return {"weight": 10 * mass, "odd": bool(seed % 2), "path": np.eye(2), "note": "=Zoë"}


def run_sweep(path: Path) -> Any:
    return thew.sweep(trial, {"mass": [60, 75.5]}, seeds=2, store=path, workers=1, progress=False)


def hand_up(body: thew.TracedBody) -> None:
    body.want("high", np.minimum(body.position("hand_r")[2] - 1.9, 0), weight=20)
    body.stand()
    body.done((body.position("hand_r")[2] > 1.7) & body.standing)
    body.failed(body.fallen)


def practise(path: Path, lessons: int) -> thew.Skill:
    return thew.practise(hand_up, duration=2, lessons=lessons, trials=4, output=path)


def _checkpoint(path: Path) -> None:
    """As Ctrl-C leaves it in the seventh lesson of twelve."""
    learn, calls = core.Practice.iterate, itertools.count(1)

    def interrupted(practice: core.Practice, done: float) -> Any:
        if next(calls) == 7:
            raise KeyboardInterrupt
        return learn(practice, done)

    with mock.patch.object(core.Practice, "iterate", interrupted), suppress(KeyboardInterrupt):
        practise(path.with_suffix(""), 12)


def _performance(path: Path) -> None:
    """One performs the skill, one is felled and saved by the floor's, and one runs and jumps."""
    scene = thew.Scene()
    for place, name in enumerate(["ada", "bob", "cy"]):
        scene.add_character(name, position=(0, 5 * place))
    sim = thew.Simulation(scene)
    sim["cy"].intend(thew.Move(3))
    sim.run(3, record=False)
    sim["ada"].intend(thew.Perform(FOLDER / "hand_up.skill"))
    sim["bob"].push("spine_upper", (-1500, 0, 0), 0.2)
    sim["cy"].intend(thew.Jump())
    sim.run(0.5, rate=4).save(path)


def lift(skill: thew.Skill, seed: int) -> dict[str, Any]:
    return {"terms": len(skill.terms), "odd": bool(seed % 2), "path": np.eye(2)}


def sweep_skill(path: Path) -> Any:
    grid = {"skill": [thew.Skill(FOLDER / "hand_up.skill")]}
    return thew.sweep(lift, grid, seeds=2, store=path, workers=1, progress=False)


#: A file may use those before it.
_MAKERS: dict[str, Callable[[Path], object]] = {
    "build.toml": thew.Build(height=1.7, mass=64, joints={"knee_l": {"max_angle": 2.0}}).save,
    "controller.toml": thew.Controller("novice", swing_time=0.37).save,
    "surface.toml": thew.Surface("wood", friction=0.75).save,
    "material.toml": thew.Material("rubber", restitution=0.5).save,
    "weapon.toml": thew.Weapon("mace", mass=1.25).save,
    "pattern.toml": lambda path: path.write_text(_PATTERN, "utf-8"),
    "suit.toml": _suit,
    "scenario.toml": lambda path: path.write_text(_SCENARIO, "utf-8"),
    "bindings.toml": lambda path: write_bindings({"forward": ["T", "Pad Up"]}, path),
    "run.thew": _run,
    "cut.thew.part.gz": _journal,
    "snapshot.pickle.gz": _snapshot,
    "scene.pickle.gz": lambda path: _pickle(_started().scene, path),
    "sweep.sqlite": run_sweep,
    "sweep-2.sqlite": run_sweep,
    "hand_up.skill": lambda path: practise(path, 150),
    "hand_up_2.skill.part": _checkpoint,
    "performance.thew": _performance,
    "sweep-of-a-skill.sqlite": sweep_skill,
    "controller-2.toml": thew.Controller("novice", step_width=0.22).save,
}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, make in _MAKERS.items():
        if not (FOLDER / name).exists():
            make(FOLDER / name)
            print(f"Wrote {name}")
