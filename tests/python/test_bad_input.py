import math
import subprocess
import sys

import numpy as np
import pytest

import thew

NAN = math.nan


def add(**keywords):
    scene = thew.Scene()
    scene.add_character("bob")
    scene.add_character(**{"name": "ada", "position": (3, 0), **keywords})
    return thew.Simulation(scene)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: thew.Build("humen"), "unknown build 'humen'; did you mean 'human'"),
        (lambda: thew.Build(heigth=1.7), "did you mean 'height'"),
        (lambda: thew.Armour("arm", mail=["chest"]).mass, "did you mean 'spine_upper'"),
        (lambda: thew.Build(mass=-70), "mass must be from 10 to 1000 kg, not -70"),
        (lambda: thew.Build(mass=NAN), "mass must be finite"),
        (lambda: thew.Build(mass="70"), "mass must be a number"),
        (lambda: thew.Build(height=180), "height must be from 0.9 to 3.5 m, not 180"),
        (
            lambda: thew.Build(mass=600),
            "^build: mass must be from 24 to 262 kg at a height of 1.8 m",
        ),
        (lambda: thew.Build(joints={"left_knee": {}}), "did you mean .*'knee_l'"),
        (lambda: thew.Build(joints={"knee_l": {"max_angle": 90}}), "knee_l: max_angle must be"),
        (lambda: thew.Build(joints={"knee_l": {"min_angle": 3}}), "min_angle must be below"),
        (lambda: thew.Build(muscles={"knee_flexor_l": {"max_speed": 2}}), "half_speed must be"),
        (lambda: thew.Build(muscles={"knee_flexor_l": 3}), "knee_flexor_l: expected a table"),
        (lambda: thew.Controller(swing_tim=0.3), "did you mean 'swing_time'"),
        (lambda: thew.Surface("stone", friction=-1), "friction must be from"),
        (lambda: thew.Scene("lava"), "unknown surface 'lava'; choose from ice, mud, stone, wood"),
        (lambda: thew.Scene(slope=10), "slope must be from -0.8 to 0.8 rad, not 10"),
        (lambda: thew.Scene(gravity=-9.81), "gravity must be from 0"),
        (lambda: thew.Scene(seed=1.5), "seed must be a whole number"),
        (lambda: thew.Move(forward=NAN), "Move: forward must be finite"),
        (lambda: thew.Posture(crouch=2), "crouch must be from 0 to 1"),
        (lambda: thew.Posture(twist=45), "twist is in radians"),
        (lambda: thew.Reach("rihgt", (0, 0, 1)), "did you mean 'right'"),
        (lambda: thew.Look((1, 2)), "Look: target must be 3 numbers"),
        (lambda: add(name="BOB"), "already a character named 'bob'"),
        (lambda: add(name="a/b"), "cannot hold slashes"),
        (lambda: add(name=" "), "needs 1 to 64 letters"),
        (lambda: add(position=(0, NAN)), "'ada': position must be finite"),
        (lambda: add(position=(3, 0, -1)), "position: z is the height above the ground"),
        (lambda: add(position=(0.1, 0)), r"position: (ada|bob)/\w+ is 0\.\d+ m inside (ada|bob)/"),
        (lambda: add(position=(0, 0)), "position: .* inside"),
        (lambda: add(facing=90), "facing is in radians"),
        (lambda: add(fatigue=1.5), "fatigue must be from 0 to 1"),
        (lambda: add(pose={"knee": 1}), "pose: unknown joint 'knee'; did you mean 'knee_[lr]'"),
        (lambda: add(pose={"knee_l": 40}), "pose: knee_l must be from 0 to 2.3 rad, not 40"),
        (lambda: add(pose={"hip_abduct_l": -0.5}), "pose or build: ada/.* inside ada/"),
        (lambda: add(armour="curass"), "unknown armour 'curass'; did you mean 'cuirass'"),
    ],
)
def test_a_bad_description_names_its_field(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda sim, ada: sim["eda"], "unknown character 'eda'; did you mean 'ada'"),
        (lambda sim, ada: sim.run(NAN), "duration must be finite"),
        (lambda sim, ada: sim.run(-1), "duration must be from 0"),
        (lambda sim, ada: sim.run(1, rate=1000), "rate must be above 0 and at most 240"),
        (lambda sim, ada: sim.run(1, until=True), "until must be a function"),
        (lambda sim, ada: sim.spawn("bob", position=(0.05, 0)), "position: .* inside"),
        (lambda sim, ada: sim.restore("saved"), "needs a Snapshot"),
        (lambda sim, ada: ada.position("hand"), "did you mean 'hand_[lr]'"),
        (lambda sim, ada: ada.push("chest", (1, 0, 0)), "push: unknown segment 'chest'"),
        (lambda sim, ada: ada.push("head", (NAN, 0, 0)), "push: force must be finite"),
        (lambda sim, ada: ada.push("head", 400), "force must be 3 numbers"),
        (lambda sim, ada: ada.push("head", (1, 0, 0), 0), "duration must be above zero"),
        (lambda sim, ada: ada.push("head", (1, 0, 0), at=-1), "at must not be before"),
        (lambda sim, ada: ada.intend(thew.Move(1), thew.Look("ada/hed")), "did you mean 'head'"),
        (lambda sim, ada: ada.intend(thew.Limp), r"such as Limp\(...\), not its class"),
        (lambda sim, ada: ada.intend("walk"), "expected an intent"),
        (lambda sim, ada: ada.set_gains(swing_time=0.3, ankle_response=NAN), "ankle_response"),
        (lambda sim, ada: ada.set_strength("knee_l", -1), "strength must be from 0 to 10"),
        (lambda sim, ada: ada.excite(np.zeros(3)), "excitation must be 84 numbers, not 3"),
        (lambda sim, ada: ada.excite(np.full(84, 2)), "excitation of lumbar_flexor must be"),
    ],
)
def test_a_bad_call_names_its_field_and_changes_nothing(sim, ada, call, message):
    before = sim.state_hash()
    with pytest.raises((ValueError, TypeError), match=message):
        call(sim, ada)
    assert sim.state_hash() == before
    assert sim.run(0.05).verify()


def test_attributes_are_read_only_and_misspellings_are_answered(ada):
    with pytest.raises(AttributeError, match="did you mean 'activation'"):
        _ = ada.activations
    with pytest.raises(AttributeError, match="only muscles move"):
        ada.q = ada.q
    with pytest.raises(AttributeError, match=r"Build\(old, mass=...\)"):
        ada.build.mass = 3


def test_names_ignore_case_and_spaces_and_numpy_values_are_numbers(sim):
    assert thew.Build(" Demon ") == thew.Build("demon")
    assert thew.Move(np.float32(0.5), np.array(1)) == thew.Move(0.5, 1.0)
    sim["ADA"].push("Head", np.array([1, 2, 3]), np.float64(0.1))
    assert sim.run(0.1).events[0].force == (1, 2, 3)


def test_another_mujoco_is_named_at_import():
    code = (
        "from importlib import metadata; real = metadata.version\n"
        "metadata.version = lambda name: '3.0.0' if name == 'mujoco' else real(name)\n"
        "import thew"
    )
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "built for MuJoCo 4.1.0, but 3.0.0 is installed" in error
    assert "pip install mujoco==4.1.0" in error


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: thew.Build(height=180), "centimetres, write 1.8$"),
        (lambda: thew.Build(mass=75_000), "grams, write 75$"),
        (lambda: thew.Scene(slope=10), "degrees, write 0.1745$"),
        (lambda: thew.Build(joints={"knee_l": {"max_angle": 90}}), "degrees, write 1.571$"),
        (lambda: thew.Move(1, turn=90), "turn is in radians a second"),
        (lambda: thew.Fly(10, turn=-30), "turn is in radians a second"),
    ],
)
def test_a_number_in_another_unit_is_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
