"""Things that users do by mistake, or that they may well expect to work."""

import copy
import math
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import thew
from thew._base import host
from thew._cli.main import main

TEXTS = ["""=1+1 "a" 'b' <i>&amp; %s {0} $x$ ## Zoë""", "_x", "-o", "a.npy"]


@pytest.fixture
def yard():
    scene = thew.Scene()
    scene.add_character("ada")
    scene.add_prop("bag", "sphere", radius=0.1, position=(2, 0, 1))
    scene.add_joint("rope", "rope", "bag", second_anchor=(2, 0, 2))
    return thew.Simulation(scene)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda sim: sim.spawn("bob", positon=(3, 3)), "spawn: .* did you mean 'position'"),
        (lambda sim: sim.spawn("Terrain", position=(3, 3)), "character cannot be named 'Terrain'"),
        (lambda sim: sim.spawn("a", "sphere", radius=1, layer="\udc80"), "layer's name cannot"),
        (
            lambda sim: sim.spawn("a", parts=[{"shape": "sphere", "radius": 1, "name": "\udc80"}]),
            "part's name cannot",
        ),
        (lambda sim: sim.joints["rope"].drive((1, 0, 0)), "'rope' is a joint"),
        (lambda sim: sim.raycast((0, 0, 3), "z", ignore="ada/hed"), "did you mean 'ada/head'"),
        (lambda sim: sim.overlap_sphere((0, 0, 3), 1, ignore=None), "name to ignore must be"),
        (lambda sim: sim.rollouts("ada", thew.Move(1)), "candidates must be a list"),
        (lambda sim: sim.rollouts("ada", [None]), "expected an intent"),
        (lambda sim: thew.Run("walk.thew"), r"thew\.load\(path\)"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(yard, call, message):
    before = yard.state_hash()
    with pytest.raises((TypeError, ValueError), match=message):
        call(yard)
    assert yard.state_hash() == before


@pytest.mark.parametrize("name", ["dt", "thread"])
def test_setting_what_cannot_be_set_is_an_error(sim, name):
    for owner in (sim, thew.Batch([sim])):
        with pytest.raises(AttributeError, match=name):
            setattr(owner, name, 2)


def test_every_way_to_look_up_a_prop_ignores_case(yard):
    assert "BAG" in yard.props
    assert yard.props.get("BAG").name == "bag"
    assert ("bog" in yard.props, yard.props.get("bog", 0)) == (False, 0)
    assert yard.raycast((0, 0, 3), (0, 0, -1), ignore="ADA/head").name != "ada/head"


def test_hooks_follow_a_change_of_armour(yard):
    ada, masses = yard["ada"], []
    ada.policy(lambda percept: masses.append(percept.mass), rate=240)
    ada.wear("helmet")
    yard.step()
    yard.remove("bag")
    yard.step()
    assert masses == [ada.mass] * 2


def test_rollouts_can_be_kept_and_pickled(sim):
    rollouts = sim.rollouts("ada", [thew.Move(1)], 0.02)
    for other in (copy.deepcopy(rollouts), pickle.loads(pickle.dumps(rollouts))):
        np.testing.assert_array_equal(other.com, rollouts.com)


def test_a_restore_leaves_whole_a_run_and_a_scene_that_a_hook_holds(sim, ada):
    run, scene = sim.run(0.02), sim.scene
    ada.policy(lambda _: thew.Move(run.duration, scene.slope))
    saved = sim.snapshot()
    scene.add_character("bob", position=(3, 0))
    sim.restore(saved)
    sim.step()
    assert (run.names, scene.names) == (["ada"], ["ada"])
    assert ada.move[0] == run.duration


def test_a_pickled_snapshot_fits_a_scene_with_a_users_kind_of_terrain():
    class Crate(thew.terrain.Box):
        pass

    scene = thew.Scene()
    scene.add_terrain(Crate((1, 1, 1)))
    sim = thew.Simulation(scene)
    saved = pickle.dumps(sim.snapshot())
    sim.step()
    sim.restore(pickle.loads(saved))
    assert sim.time == 0


def test_adding_to_a_scene_does_not_go_over_what_is_there(monkeypatch):
    scene, folded = thew.Scene(), []
    monkeypatch.setattr(host, "fold", lambda name: folded.append(name) or name)
    for i in range(20):
        scene.add_prop(f"ø{i}", "sphere", radius=0.1, position=(i, 0))
    assert folded.count("ø0") == folded.count("ø19") > 0


def test_a_copy_of_a_scene_has_its_own_names(sim):
    first, second = sim.scene, copy.deepcopy(sim.scene)
    first.add_character("bob", position=(3, 0))
    second.add_prop("bob", "sphere", radius=0.1)
    with pytest.raises(ValueError, match="already a character named 'ada'"):
        second.add_prop("ADA", "sphere", radius=0.1)


def test_a_circle_of_files_is_named_in_one_line(tmp_path):
    (tmp_path / "a.toml").write_text('include = ["b.toml"]')
    (tmp_path / "b.toml").write_text('preset = "a.toml"')
    with pytest.raises(ValueError, match="in a circle") as caught:
        thew.Armour(tmp_path / "a.toml")
    assert str(caught.value).count("a.toml") == 2


def test_the_command_runs_a_scenario_that_has_only_props(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("drop.toml").write_text('duration = 0.1\n[[props]]\nname="a"\nshape="sphere"\nradius=1')
    assert main(["run", "drop.toml"]) == 0
    assert list(thew.load("drop.thew").props) == ["a"]


def test_a_users_text_stays_text(tmp_path):
    """As the name of a character, a plate, a prop, a joint, a model, a part, a layer and a file."""
    text, scene = TEXTS[0], thew.Scene()
    plate = {"name": text, "on": "head", "arc": (-1, 1), "rows": (0.5, 0.8), "cut": "none"}
    thew.Armour("helmet", plates=[plate], fitted_to="human").save(tmp_path / f"{text}.toml")
    scene.add_character(text, armour=tmp_path / f"{text}.toml")
    part = {"name": f"{text}/\\", "shape": "sphere", "radius": 0.1}
    for i, name in enumerate(TEXTS):
        place = (2 + i, 0, 1)
        scene.add_prop(f"{name}'", parts=[part], position=place, layer=f"{text}/\\")
        scene.add_joint(f"{name}<", "ball", f"{name}'")
    model = "<mujoco><worldbody><body name='&lt;'><geom size='.1'/></body></worldbody></mujoco>"
    scene.attach(f"{text}&", model, position=(0, 3, 1))
    thew.Simulation(scene).run(0.02, path=tmp_path / f"{text}.thew")

    run = thew.load(tmp_path / f"{text}.thew")
    assert run.scene == scene
    assert all(math.isfinite(run.props[f"{name}'"].position[-1, 2]) for name in TEXTS)
    bodies = thew.Simulation(run.scene).to_mujoco()[0]
    names = {bodies.body(i).name for i in range(bodies.nbody)}
    assert {f"{text}/head", f"{text}/{text}", f"{text}'", f"{text}&/<"} <= names
    assert text in ElementTree.fromstring(f"<p>{run._repr_html_()}</p>").itertext()
    legend = run.plot(tmp_path / f"{text}.svg").axes[0].get_legend()
    assert [label.get_text().replace(r"\$", "$").strip() for label in legend.get_texts()] == [text]
