"""`thew.h` has all that Python can say about a scene, ask of a character or learn of an event.

Both faces read events through one table in the core, and `make test-library` compares them.
"""

import dataclasses
import inspect
import re
from pathlib import Path

import pytest

import thew
from thew._base.native import core
from thew._model.intent_kinds import KINDS

HEADER = re.sub(r"//.*", "", (Path(__file__).parents[2] / "cpp/api/thew.h").read_text())
#: Python's words for which C++ has others.
RENAMED = {"spawn": "Add", "state_hash": "Hash", "snapshot": "Save", "objectives": "SetObjectives"}
RENAMED |= {"quality": "SetQuality", "threads": "SetThreads", "refit": "Wear"}


def fields_of(struct):
    body = re.search(rf"^struct {struct} {{\n(.*?)^}};", HEADER, re.M | re.S)[1]
    return re.findall(r"^  (?!static|\[\[)[\w:<>, ]+ (\w+)(?:{.*}| = .*)?;", body, re.M)


@pytest.mark.parametrize(
    "kind",
    [
        *KINDS.values(),
        *(getattr(thew.terrain, name) for name in thew.terrain.__all__),
        *(thew.PointObjective, thew.TurnObjective, thew.JointObjective, thew.RayHit),
    ],
    ids=lambda kind: kind.__name__,
)
def test_each_class_is_a_struct_with_the_same_fields(kind):
    assert set(fields_of(kind.__name__)) == set(inspect.signature(kind).parameters)


def test_a_character_a_prop_and_a_joint_take_the_same_arguments():
    assert set(fields_of("CharacterDef")) == {*core.CHARACTER_KEYS, "second_weapon"}
    assert set(core.PROP_KEYS) <= {*fields_of("PropDef"), *fields_of("Part")}
    assert set(core.JOINT_KEYS) <= set(fields_of("JointDef"))


def test_a_setting_has_each_argument_of_a_scene():
    own = {*fields_of("Setting"), *(row[0] for row in core.parameters()["scene"])}
    assert set(inspect.signature(thew.Scene).parameters) <= own


def test_an_event_has_the_same_fields():
    assert set(fields_of("Event")) == {field.name for field in dataclasses.fields(thew.Event)}


def test_each_command_and_query_is_a_method():
    methods = set(re.findall(r" (\w+)\(", HEADER.partition("class Simulation {")[2]))
    python_only = {"policy", "scorer", "rollouts", "run", "view", "to_mujoco"}
    owners = [thew.Simulation, thew.Character, thew.Prop]
    names = {
        name
        for owner in owners
        for name, each in vars(owner).items()
        if inspect.isfunction(each) or getattr(each, "fset", None)
    }
    wanted = {
        RENAMED.get(n, n.title().replace("_", "")) for n in names - python_only if n[0] != "_"
    }
    assert wanted <= methods
