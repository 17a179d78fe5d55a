"""The files in `fixtures/` stand for users' files. `tools/make_fixtures.py` made them."""

import gzip
import json
import pickle
import runpy
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import thew
from thew._base.native import core
from thew._record.journal import JournalWriter
from thew._record.run_file import write_members
from thew._viewer.bindings import read_bindings

FIXTURES = Path(__file__).with_name("fixtures")
ZOE = "Zoë"
TOOL = runpy.run_path(FIXTURES.parents[2] / "tools/make_fixtures.py")


def unpacked(name):
    return gzip.decompress((FIXTURES / f"{name}.gz").read_bytes())


def bindings(path):
    return read_bindings(path, {"forward": ["W"], "jump": ["T", "Space"]}, ["T", "Pad Up"])


READERS = {
    "build": thew.Build,
    "controller": thew.Controller,
    "surface": thew.Surface,
    "material": thew.Material,
    "weapon": thew.Weapon,
    "pattern": thew.Armour,
    "suit": thew.Armour,
    "scenario": thew.Scenario,
    "bindings": bindings,
}


def read(kind):
    return READERS[kind](FIXTURES / f"{kind}.toml")


def check_scene(scene):
    assert (scene.names, scene.seed, scene.wind) == ([ZOE], 7, (1, 0, 0))
    assert scene.ground.friction == 0.75
    assert scene.level(4.1, 0) == pytest.approx(0.17)
    sim = thew.Simulation(scene)
    assert (sim[ZOE].build.mass, sim[ZOE].controller.swing_time) == (64, 0.37)
    assert sim[ZOE].armour.condition["greave_l"]["crack"] == 0.5
    assert sim.props[f"{ZOE}/weapon"].mass == pytest.approx(1.25)
    assert sim.props["bag"].mass == pytest.approx(3)
    assert (sim.props["mast"].body_names, list(sim.joints)) == (["top"], ["rope"])


@pytest.fixture
def members():
    return dict(thew.load(FIXTURES / "run.thew")._members)


def reopened(members, folder):
    write_members(members, folder / "other.thew")
    return thew.load(folder / "other.thew")


def test_every_fixture_is_one_that_the_tool_makes():
    assert {path.name for path in FIXTURES.iterdir()} == set(TOOL["_MAKERS"])


def test_presets_and_bindings():
    build = read("build")
    assert (build.height, build.mass, build.joints["knee_l"]["max_angle"]) == (1.7, 64, 2)
    assert read("controller").swing_time == 0.37
    assert read("surface").friction == 0.75
    assert read("material").restitution == 0.5
    assert (read("weapon").mass, read("weapon").hold) == (pytest.approx(1.25), "hilt")
    assert read("bindings") == {"forward": ["T", "Pad Up"], "jump": ["Space"]}


def test_a_pattern_and_its_damaged_suit():
    pattern, suit = read("pattern"), read("suit")
    assert (pattern.fitted_to, suit.fitted_to) == (None, read("build"))
    assert pattern.plate_names == suit.plate_names == ["greave_l"]
    assert suit.plates[0]["thickness"] == 0.002
    assert (suit.condition["greave_l"]["crack"], suit.condition["greave_l"]["holes"]) == (0.5, 1)


def test_a_scenario():
    scenario = read("scenario")
    check_scene(scenario.scene)
    run = scenario.run()
    np.testing.assert_array_equal(run.time, [0, 0.125, 0.25])
    np.testing.assert_array_equal(run[ZOE].move[1:, 0], [0.5, 0])
    assert [event.force for event in run.events if event.kind == "push"] == [(0, 20, 0)]
    assert run[ZOE].injury[-1].max() == 0.25


def test_a_run():
    run = thew.load(FIXTURES / "run.thew")
    check_scene(run.scene)
    np.testing.assert_array_equal(run.time, [0, 0.125, 0.25])
    for track in [run[ZOE], *run.props.values(), *run.joints.values()]:
        entry = run._manifest["characters"].get(track.name) or run._manifest["things"][track.name]
        assert {len(getattr(track, channel)) for channel in entry["channels"]} == {3}
    np.testing.assert_allclose(run[ZOE].com[0, :2], (1, 2), atol=0.1)
    np.testing.assert_allclose(run[ZOE].push_force[1], (0, 20, 0))
    np.testing.assert_allclose(run.props["ball"].position[:, 0], [np.nan, np.nan, 1 / 12])
    told = [e.kind for e in run.events if e.kind in ("push", "spawn", "remove")]
    assert (told, run.error) == (["push", "spawn", "remove"], None)
    assert {finding.character for finding in run.explain()} <= {ZOE}
    assert run.verify().audits[ZOE].holds


def test_a_run_goes_on_from_its_snapshots_and_its_inputs():
    run = thew.load(FIXTURES / "run.thew")
    sim = thew.Simulation(run.scene)
    sim.restore(run.snapshot())
    np.testing.assert_array_equal(sim[ZOE].q, run[ZOE].q[-1])
    sim.restore(run.snapshot(0.2))
    assert list(sim.props) == [f"{ZOE}/weapon", "bag", "ball"]
    assert (sim[ZOE].controller.arm_swing, sim[ZOE].armour.condition) == (0.5, {})
    assert sim[ZOE].injury.max() == 0.25


def test_a_run_that_was_cut_off(tmp_path):
    (tmp_path / "cut.thew.part").write_bytes(unpacked("cut.thew.part"))
    run = thew.load(tmp_path / "cut.thew.part")
    run.save(tmp_path / "kept.thew")
    for each in (run, thew.load(tmp_path / "kept.thew")):
        np.testing.assert_array_equal(each.time, [0, 0.5, 1])
        np.testing.assert_allclose(each["ada"].com, [(1, 2, 1)] * 3, atol=0.1)
        assert (each.error, each.snapshot().time) == ("the recording was cut off", 1)


def test_a_pickled_scene():
    check_scene(pickle.loads(unpacked("scene.pickle")))


def test_a_pickled_snapshot_goes_on_with_its_hook():
    snapshot = pickle.loads(unpacked("snapshot.pickle"))
    check_scene(snapshot.scene)
    sim = thew.Simulation(snapshot.scene)
    sim.restore(snapshot)
    zoe = sim[ZOE]
    assert (sim.time, zoe.controller.arm_swing) == (0.25, 0.5)
    activation = zoe.activation
    sim.step()
    np.testing.assert_array_equal(zoe.excitation, activation)
    assert [e.segment for e in sim.run(0.1).events if e.kind == "push"] == ["head"]


@pytest.mark.parametrize("name", ["sweep.sqlite", "sweep-2.sqlite"])
def test_a_sweeps_store(name, tmp_path):
    """Trials of another build are kept and run afresh. Those of this build would be read."""
    run_sweep = TOOL["run_sweep"]
    path = shutil.copy(FIXTURES / name, tmp_path)

    def execute(statement):
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            return database.execute(statement).fetchall()

    execute("UPDATE trials SET definition = 'old', figures = replace(figures, '755.0', '756.0')")
    assert list(run_sweep(path)["weight"]) == [600, 600, 755, 755]
    [(new,)] = execute("SELECT DISTINCT definition FROM trials WHERE definition != 'old'")
    keys = execute("SELECT parameters, seed, trial FROM trials WHERE definition != 'old'")
    execute("DELETE FROM trials WHERE definition != 'old'")
    execute(f"UPDATE trials SET definition = '{new}'")
    for parameters, seed, key in keys:
        which = f"(parameters, seed) = ('{parameters}', '{seed}')"
        execute(f"UPDATE trials SET trial = '{key}' WHERE {which}")
    table = run_sweep(path)
    assert list(table["weight"]) == [600, 600, 756, 756]
    assert (list(table["odd"]), set(table["note"])) == ([False, True] * 2, {"=Zoë"})
    np.testing.assert_array_equal(table["path"][0], np.eye(2))


def test_a_sweep_of_a_skill_keeps_its_rows(tmp_path):
    def rows():
        with closing(sqlite3.connect(path)) as database:
            return set(database.execute("SELECT trial, parameters, seed, figures FROM trials"))

    path = shutil.copy(FIXTURES / "sweep-of-a-skill.sqlite", tmp_path)
    stored = rows()
    assert list(TOOL["sweep_skill"](path)["odd"]) == [False, True]
    assert len(stored) == 2
    assert stored <= rows()
    assert {row[1:] for row in rows()} == {row[1:] for row in stored}


def test_a_controller_names_the_retired_gain_that_it_had_changed():
    with pytest.warns(UserWarning, match="no effect: jump_depth$"):
        controller = thew.Controller(FIXTURES / "controller-2.toml")
    assert (controller.step_width, controller.skill_lag) == (0.22, 0.06)


def test_a_skill_still_makes_its_move(sim, ada, tmp_path):
    skill = thew.Skill(FIXTURES / "hand_up.skill")
    assert (skill.name, skill.terms[0]) == ("hand_up", "high")
    assert (skill.report.lessons, skill.report.successes) == (150, 4)
    skill.save(tmp_path / "again.skill")
    assert thew.Skill(tmp_path / "again.skill") == skill
    ada.intend(thew.Perform(skill))
    run = sim.run(2)
    assert [e.succeeded for e in run.events if e.kind == "performed"] == [True]
    assert run["ada"].position("hand_r")[:, 2].max() > 1.7


def test_a_checkpoint_goes_on(tmp_path):
    part = Path(shutil.copy(FIXTURES / "hand_up_2.skill.part", tmp_path))
    rows = json.loads(core.open_skill(part.read_bytes())[1])["rows"]
    report = TOOL["practise"](part.with_suffix(""), 12).report
    assert (len(rows), report.lessons, part.exists()) == (6, 12, False)
    np.testing.assert_allclose(report.terms["high"][:6], [row[3] for row in rows], rtol=1e-3)


def test_a_run_that_used_skills_goes_on():
    run = thew.load(FIXTURES / "performance.thew")
    for name in ("ada", "bob", "cy"):
        channels = run._manifest["characters"][name]["channels"]
        assert {len(getattr(run[name], channel)) for channel in channels} == {3}
    assert run["ada"].costs["high"][1] == pytest.approx(0.244, abs=1e-3)
    sim = thew.Simulation(run.scene)
    sim.restore(run.snapshot())
    np.testing.assert_array_equal(sim["bob"].q, run["bob"].q[-1])
    assert sim.run(0.5)["bob"].skill_weight.max() == 1
    sim.restore(run.snapshot(run.time[1]))
    later = sim.run(2)
    assert [e.character for e in later.events if e.kind == "performed" and e.succeeded] == ["ada"]


@pytest.mark.parametrize("kind", READERS)
def test_a_newer_toml_file_is_refused_by_name(kind, tmp_path):
    text = (FIXTURES / f"{kind}.toml").read_text("utf-8")
    assert text.startswith("version = 1\n")
    (tmp_path / "new.toml").write_text(text.replace("= 1", "= 2\nnovelty = 1", 1), "utf-8")
    with pytest.raises(ValueError, match=r"new\.toml: version 2 .* reads version 1"):
        READERS[kind](tmp_path / "new.toml")


@pytest.mark.parametrize("kind", ["snapshot", "scene"])
def test_a_newer_pickle_is_refused_by_name_whatever_it_holds(kind):
    unpickle, _ = pickle.loads(unpacked(f"{kind}.pickle")).__reduce__()
    with pytest.raises(ValueError, match=f"{kind} version 2 needs a newer Thew"):
        unpickle(2, "other", "contents")


def test_a_newer_run_is_refused_in_a_pickle_and_in_a_journal(members, tmp_path):
    members["manifest.json"]["version"] = 2
    with pytest.raises(ValueError, match="run format version 2 needs a newer Thew"):
        thew.Run(members)
    journal = JournalWriter(tmp_path / "new.thew")
    journal["opening.json"] = members["manifest.json"]
    journal.close()
    with pytest.raises(ValueError, match=r"new\.thew\.part: run format version 2 needs a newer"):
        thew.load(journal.path)


def without(keys, document):
    if isinstance(document, dict):
        return {key: without(keys, item) for key, item in document.items() if key not in keys}
    return [without(keys, item) for item in document] if isinstance(document, list) else document


#: A gain, a setting of the scene, fields of presets and a channel.
LATER = {"ankle_response", "gusts", "strength", "restitution", "craters"}


def test_a_run_that_is_older_than_some_fields_and_channels(members, tmp_path):
    text = json.dumps([members["manifest.json"], members["scene.json"]])
    assert all(f'"{key}"' in text for key in LATER)
    members["manifest.json"]["made_by"].update(fingerprint="older", thew="0.0")
    for name in ("manifest.json", "scene.json", "revisions.json"):
        members[name] = without(LATER, members[name])
    run = reopened({name: m for name, m in members.items() if "/craters/" not in name}, tmp_path)
    assert not hasattr(run[ZOE], "craters")
    assert run.verify().reproduces is None
    sim = thew.Simulation(run.scene)
    sim.restore(run.snapshot())
    assert sim[ZOE].build.strength == thew.Build.fields()["strength"].default
    assert not sim.run(0.05)[ZOE].fallen.any()


def test_a_snapshot_that_is_older_than_some_of_the_state():
    snapshot = thew.load(FIXTURES / "run.thew").snapshot()
    parts = np.split(snapshot._values, np.cumsum(snapshot._sizes)[:-1])
    fields = dict(zip(snapshot._names, parts, strict=True))
    later = [
        "quality",
        f"characters/{ZOE}/gains/ankle_response",
        next(name for name in reversed(fields) if name.startswith("props/ball/")),
        next(name for name in reversed(fields) if "/rope/" in name),
    ]
    for name in later:
        del fields[name]
    sizes, values = list(map(len, fields.values())), np.concatenate(list(fields.values()))
    older = replace(snapshot, _names=list(fields), _sizes=sizes, _values=values, _fingerprint="")
    sim = thew.Simulation(older.scene)
    sim.restore(older)
    assert (sim.time, sim.quality, sim[ZOE].controller.arm_swing) == (0.25, "high", 0.5)
    assert sim[ZOE].controller.ankle_response == read("controller").ankle_response
    assert not sim.run(0.05)[ZOE].fallen.any()


def test_a_pickled_preset_that_is_older_than_a_gain():
    older = thew.Controller._made("custom", without(LATER, thew.Controller(arm_swing=0.5)._values))
    loaded = pickle.loads(pickle.dumps(older))
    default = thew.Controller.fields()["ankle_response"].default
    assert (loaded.arm_swing, loaded.ankle_response) == (0.5, default)


def test_what_a_newer_release_added_is_named_with_that_release(members, tmp_path):
    members["manifest.json"]["made_by"].update(fingerprint="newer", thew="99.0")
    members["scene.json"]["characters"][0]["controller"]["values"]["novelty"] = 1
    run = reopened(members, tmp_path)
    assert run[ZOE].com.shape == (3, 3)
    with pytest.raises(ValueError, match=r"made by Thew 99\.0.*'novelty'"):
        _ = run.scene


@pytest.mark.parametrize("label", ["ice", "gone", "gone.toml"])
def test_what_is_stored_does_not_read_the_present_presets(label):
    scene = thew.load(FIXTURES / "run.thew").scene
    stored = json.loads(json.dumps(scene._to_json()))
    stored["ground"]["label"] = label
    assert thew.Scene._from_json(stored).ground == scene.ground
