"""Costs, the live search, practice, and skills in files, snapshots and runs."""

import gc
import math
import pickle
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import thew
from thew._base.native import core
from thew._cli.main import main
from thew._practice import cases, practise as practice
from thew._trials.falls import fallen
from thew._trials.threats import NAME, standing

FLOOR = Path(__file__).parents[2] / "controllers/floor.skill"
SHORT = {"lessons": 10, "trials": 0, "progress": False}


def reach_high(body):
    body.want("high", np.minimum(body.position("hand_r")[2] - body.stature, 0), weight=10)
    body.stand()
    body.done(body.position("hand_r")[2] > 0.9 * body.stature)
    body.failed(body.fallen)


@cache
def practised():
    return thew.practise(reach_high, lessons=50, duration=2, trials=10, progress=False)


def first_terms(cost, sim=None, **inputs):
    sim = sim or standing()
    sim[NAME].intend(thew.Pursue(cost, **inputs))
    sim.step()
    return sim[NAME].cost_terms[: len(cost.terms)]


def test_the_quantities_are_the_real_bodys_in_the_frame_of_its_start():
    sim = standing(position=(3, -2), facing=math.pi / 2, weapon="arming_sword")
    ada = sim[NAME]
    ada.intend(thew.Move(1))
    sim.run(2, record=False)
    cosine, sine = math.cos(ada.heading), math.sin(ada.heading)
    back = np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])
    home, mark = np.r_[ada.qpos[:2], 0], np.array([4, 1, 2])

    def errors(body):
        for name in ("head", "hand_l", "toes_r"):
            body.want("place", body.position(name) - back @ (ada.position(name) - home))
        body.want("com", body.com - back @ (ada.com - home))
        body.want("velocity", body.com_velocity - back @ ada.com_velocity)
        body.want("angle", body.angle("knee_l") - ada.q[ada.joint_names.index("knee_l")])
        body.want(
            "limits", body.limits("knee_l") - ada.joint_limits[ada.joint_names.index("knee_l")]
        )
        body.want("height", body.height("head") - ada.position("head")[2])
        body.want("target", body.target((0, 0, 0), (1, 1, 1)) - back @ (mark - home))
        body.want("labels", [body.fallen, body.stature - 1.8, body.time])

    assert np.sqrt(first_terms(thew.Cost(errors), sim, target=mark)).max() < 0.005


def test_plates_narrow_the_limits_that_a_cost_reads():
    cost = thew.Cost(lambda body: body.want("hip", body.limits("hip_flex_l")[1]), manners=False)
    bare, plated = (first_terms(cost, standing(armour=each)) for each in (None, "full_suit"))
    assert np.sqrt([bare[0], plated[0]]) == pytest.approx([2.0, 1.68], abs=0.03)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda b: b.want("a", 1 if b.time > 1 else 0), "numpy.where"),
        (lambda b: b.want("a", max(b.time, 1)), "numpy.maximum"),
        (lambda b: b.want("a", math.sqrt(b.time)), "`math`"),
        (lambda b: b.want("a", np.floor(b.time)), "cannot use numpy.floor"),
        (lambda b: b.want("a", np.sort(b.com)), "cannot use numpy.sort"),
        (lambda b: b.want("a", b.time % 2), "cannot use numpy.remainder"),
        (lambda b: b.want("a", b.position("hand")), "unknown segment 'hand'"),
        (lambda b: b.want("a", b.time + math.inf), "finite"),
        (lambda b: b.want("a", b.time, weight=-1), "negative"),
        (lambda b: b.want("a", b.time, weight=b.time), "plain number"),
        (lambda b: b.want(b.time, "a"), "must be a"),
        (lambda b: b.want("a", b.time + thew.TracedBody().time), "another cost"),
        (lambda b: b.want("a", b.time * np.broadcast_to(1.0, 10**9)), "at most"),
        (lambda b: b.want("a", sum(b.time * i for i in range(10**5))), "at most"),
        (lambda b: b.done(b.com > 0), "one number"),
        (lambda b: b.amount(1, 0), "lower number"),
        (lambda b: b.time, "return nothing"),
        (lambda b: None, "want something"),
    ],
)
def test_what_a_cost_cannot_do_is_refused_by_name(function, message):
    with pytest.raises((TypeError, ValueError), match=message):
        thew.Cost(function)


def test_an_intent_refuses_what_it_cannot_perform(ada):
    with pytest.raises(ValueError, match="have been practised"):
        thew.Perform(thew.Cost(reach_high))
    with pytest.raises(TypeError, match="expected a Skill"):
        thew.Perform(reach_high)
    with pytest.raises(ValueError, match="wing_flap_l"):
        ada.intend(thew.Pursue(lambda body: body.want("a", body.angle("wing_flap_l"))))


def test_a_pursuit_needs_no_practice_and_hands_back(sim, ada, tmp_path):
    ada.intend(thew.Pursue(reach_high))
    sim.threads = 2
    run = sim.run(2.5, rate=20)
    [ending] = (event for event in run.events if event.kind == "performed")
    track = run["ada"]
    assert ending.succeeded
    assert track.position("hand_r")[:, 2].max() > 1.62
    assert not track.fallen.any()
    assert (track.skill_weight[2].min(), track.skill_weight[-1].max()) == (1, 0)
    during = run.time < ending.time - 0.05
    assert list(track.costs) == ["high", "tall", "balance", "feet", "still"]
    assert track.costs["high"][1] > 10 * track.costs["high"][during][-1]
    assert np.isfinite(track.pursuit[1:][during[1:]]).all()
    assert np.isnan([track.costs["high"][-1], track.pursuit[-1].max()]).all()
    assert "What it wanted" in [axes.get_title() for axes in run.plot(tmp_path / "a.png").axes]


def test_a_pursuit_continues_bit_for_bit_among_things_that_it_sees():
    scene = thew.Scene()
    scene.add_terrain(thew.terrain.Stairs(3, position=(0.4, 0)))
    scene.add_character("bob", position=(0.2, 1))
    sim = standing(scene)
    sim[NAME].intend(thew.Pursue(reach_high))
    sim.run(0.11, record=False)
    other = pickle.loads(pickle.dumps(sim))
    other.threads = 3
    for each in (sim, other):
        each.run(0.2, record=False)
    assert other.state_hash() == sim.state_hash()


def test_a_short_practice_learns():
    report = practised().report
    assert (report.lessons, report.trials) == (50, 10)
    assert np.mean(report.terms["high"][-5:]) < 0.3 * np.mean(report.terms["high"][:5])
    assert report.success >= 0.8
    assert len(report.plot().axes) == 2


def test_the_same_lessons_give_the_same_skill_on_any_threads_and_go_on_after_ctrl_c(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("thew._practice.cases._BODIES", 2)
    whole = thew.practise(reach_high, **SHORT, threads=1)
    path, keep, terms = tmp_path / "reach.skill", practice._Course.keep, []

    def interrupted(course, checkpoint):
        keep(course, checkpoint)
        terms.append(len(practice._progress_in(checkpoint).rows))
        if len(terms) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(practice._Course, "keep", interrupted)
    with pytest.raises(KeyboardInterrupt):
        thew.practise(reach_high, **SHORT, threads=3, output=path)
    practice._unfinished.clear()
    with pytest.raises(ValueError, match="unfinished practice of another"):
        thew.practise(reach_high, **SHORT, seed=1, output=path)
    assert thew.practise(reach_high, **SHORT, threads=2, output=path) == whole == thew.Skill(path)
    assert terms == [3, 6, 8, 10]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"starts": "flying"}, "unknown start"),
        ({"starts": {"lying": 0}}, "a way to start"),
        ({"build": []}, "empty"),
        ({"variety": 2}, "variety"),
        ({"minutes": 0}, "minutes"),
        ({"output": "a.toml"}, r"\.skill"),
    ],
)
def test_bad_settings_are_refused_before_any_practice(options, message):
    with pytest.raises(ValueError, match=message):
        thew.practise(reach_high, progress=False, **options)


def test_the_command_practises_a_cost_from_a_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("costs.py").write_text("def still(body):\n    body.stand()\n")
    options = ["--lessons", "10", "--trials", "2", "--duration", "1", "--plot", "curves.png"]
    assert main(["practise", "costs.py:still", "--weapon", "none", "mace", *options]) == 0
    assert "Of 2 unseen cases on MuJoCo, 0 ended on the floor" in capsys.readouterr().out
    assert thew.Skill("still.skill").report.successes is None
    assert Path("curves.png").exists()


@pytest.fixture
def skill_file(tmp_path):
    """A skill that nothing else in this process holds."""
    data = bytearray(FLOOR.read_bytes().replace(b'"checksum"', b'"retired_"'))
    data[-3] ^= 1
    (path := tmp_path / "mine.skill").write_bytes(data)
    return path


@pytest.mark.parametrize("given", ["before", "during", "by a hook", "by a scenario"])
def test_a_run_holds_its_skill_and_verifies_with_the_file_gone(given, sim, skill_file, tmp_path):
    path = tmp_path / "run.thew"
    if given == "by a scenario":
        text = "duration = 1.2\n[[characters]]\nname = 'ada'\n[[intents]]\nat = 0.1\n"
        (tmp_path / "a.toml").write_text(f"{text}kind = 'Perform'\nskill = 'mine.skill'")
        thew.Scenario(tmp_path / "a.toml").run().save(path)
    elif given == "during":
        sim.run(
            1.2, lambda s: s.time == 0.1 and s["ada"].intend(thew.Perform(skill_file)), path=path
        )
    else:
        if given == "before":
            sim["ada"].intend(thew.Perform(skill_file))
        else:
            sim["ada"].policy(lambda _: thew.Perform(skill_file), rate=5)
        sim.run(1.2).save(path)
    skill_id = thew.Skill(skill_file)._native.id
    skill_file.unlink()
    sim.restore(thew.Simulation(sim.scene).snapshot())
    sim.step()
    gc.collect()
    with pytest.raises(ValueError, match="is missing"):
        core.skill_with_id(skill_id)
    with zipfile.ZipFile(path) as archive:
        assert [n for n in archive.namelist() if "skills/" in n] == [f"skills/{skill_id}.skill"]
    with thew.load(path) as run:
        assert run.verify()
        assert np.nanmax(run["ada"].skill_weight) == 1
        stored = pickle.dumps(run.snapshot(0.12))
    del run
    gc.collect()
    snapshot = pickle.loads(stored)
    (again := thew.Simulation(snapshot.scene)).restore(snapshot)
    assert again["ada"].skill_id == int(skill_id, 16)


def test_a_damaged_or_newer_skill_is_an_error_that_names_the_file(tmp_path):
    whole, path = FLOOR.read_bytes(), tmp_path / "bad.skill"
    for data, message in [
        (b"", "not a Thew skill"),
        (whole[:-1], "cut short"),
        (whole.replace(b'"version":"1"', b'"version":"2"'), "needs a newer Thew"),
        (whole[:-4] + np.float32("nan").tobytes(), "damaged"),
        (whole[:-4] + np.float32(0.123).tobytes(), "checksum"),
        (whole.replace(b"turned_over", b"turned_OVER"), "checksum"),
        ((10**5).to_bytes(8, "little") + b'{"a":' * 20000, "intricate"),
    ]:
        path.write_bytes(data)
        with pytest.raises(ValueError, match=f"bad.skill.*{message}"):
            thew.Skill(path)


def test_a_cost_reads_the_load_on_a_grip_and_the_speed_of_a_landing():
    def cost(body):
        for hand in ("left", "right"):
            body.want(hand, body.grip(hand))
        body.want("landing", body.impact("foot_l"))

    left, right, landing = np.sqrt(first_terms(thew.Cost(cost), standing(weapon="mace")))
    assert (left, 0.01 < right < 0.15, landing < 0.01) == (0, True, True)
    scene = thew.Scene()
    scene.add_character(NAME, position=(0, 0, 0.2))
    sim = thew.Simulation(scene)
    sim.run(1, until=lambda _: sim[NAME].contact_force("foot_l").any(), record=False)
    assert 0.3 < np.sqrt(first_terms(thew.Cost(cost), sim)[2]) < 3


def test_practice_can_start_from_real_falls_and_runs_on_any_threads(monkeypatch):
    monkeypatch.setattr(cases, "_BODIES", 2)
    skills = [
        thew.practise(reach_high, starts={"falling": 1, "running": 1}, threads=threads, **SHORT)
        for threads in (1, 2)
    ]
    assert skills[0]._native.id == skills[1]._native.id != thew.Cost(reach_high)._native.id


def test_falls_to_practise_from_end_before_the_floors_skill_has_acted():
    simulation, random = standing(), np.random.default_rng(0)
    floored = [cases._is_floored(simulation[NAME]) for _ in cases._falls(simulation, random)]
    assert len(floored) > 4 and not any(floored)


@pytest.mark.parametrize("options", [{"shield": "heater"}, {"starts": "tumbling"}])
def test_a_shield_or_a_tumble_changes_what_is_learnt(monkeypatch, options):
    monkeypatch.setattr(cases, "_BODIES", 2)
    plain, other = (thew.practise(reach_high, **SHORT, **each) for each in ({}, options))
    assert plain._native.id != other._native.id


def test_a_body_that_its_armour_cannot_fit_is_drawn_again(monkeypatch):
    varied, calls = cases.Cases._varied, []

    def sometimes(*arguments):
        calls.append(None)
        if len(calls) == 2:
            raise ValueError("it has been cut away")
        return varied(*arguments)

    monkeypatch.setattr(cases.Cases, "_varied", sometimes)
    assert thew.practise(reach_high, threads=1, **SHORT).report.lessons == 10


def test_an_arm_with_something_else_to_do_is_left_to_the_solve(sim, ada):
    goal = (0.4, 0.2, 1.3)
    ada.intend(thew.Pursue(lambda body: body.stand()), thew.Reach("left", goal))
    sim.run(0.8, record=False)
    weights = dict(zip(ada.joint_names, ada.skill_weight, strict=True))
    assert (weights["elbow_l"], weights["elbow_r"], weights["knee_l"]) == (0, 1, 1)
    assert ada.position("hand_l") == pytest.approx(goal, abs=0.08)
    assert np.abs(sim.run(1)["ada"].position("hand_l") - goal).max() < 0.05


@pytest.mark.parametrize("body", [{}, {"build": "angel"}, {"armour": "full_suit"}], ids=str)
def test_a_lent_hand_keeps_its_place_however_the_skill_sways(body):
    sim, goal = standing(thew.Scene(seed=7), **body), (0.4, 0.25, 1.3)
    sim[NAME].intend(thew.Pursue(lambda body: body.stand()), thew.Reach("left", goal))
    sim.run(0.8, record=False)
    assert np.abs(sim.run(1)[NAME].position("hand_l") - goal).max() < 0.01


def test_a_move_that_ends_in_a_fall_is_reported_as_failed(sim, ada):
    ada.intend(thew.Pursue(lambda body: (body.stand(), body.failed(body.fallen))[0]))
    ada.push("spine_upper", (2000, 0, 0), 0.2)
    (ending,) = (event for event in sim.run(1, rate=1).events if event.kind == "performed")
    assert not ending.succeeded
    assert ending.duration == pytest.approx(ending.time, abs=0.01)


def test_a_skill_that_goes_down_and_up_leaves_the_body_standing(sim, ada):
    ada.intend(thew.Perform(FLOOR.with_name("roll.skill"), target=(0, 5, 0)))
    track = sim.run(6, rate=10)["ada"]
    assert track.fallen.any()
    assert track.position("head")[40:, 2].min() > 1.5


def test_who_drives_is_drawn_and_explained(unseen_overlays):
    sim = fallen(0)
    sim[NAME].intend(thew.Move(0.3))
    sim.run(0.1, record=False)
    assert "the floor's skill drove it" in str(sim.run(0.3).explain())
    sim[NAME].intend(thew.Pursue(lambda body: body.stand()))
    sim.run(0.1, record=False)
    assert not unseen_overlays(sim.run(0.01), ["skill", "candidates"])


def test_a_header_as_long_as_the_curves_of_hours_of_practice_opens(tmp_path):
    def rest(body):
        body.stand()

    path, more = tmp_path / "long.skill", 2**25
    thew.practise(rest, lessons=10, trials=0, progress=False).save(path)
    saved = path.read_bytes()
    end = 8 + int.from_bytes(saved[:8], "little")
    size = (end - 8 + more).to_bytes(8, "little")
    path.write_bytes(size + saved[8:end] + b" " * more + saved[end:])
    assert thew.Skill(path).report.lessons == 10
