"""Who has the body, what the athlete is told, and its practice. The proofs have its figures."""

import math
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import thew
from thew._practice import athlete as practice
from thew._trials import bodies as trials
from thew._trials.strides import Gait

CONTROLLERS = Path(__file__).parents[2] / "controllers"


def drives(body):
    return np.isfinite(body.fall_chance)


def weights(body):
    return dict(zip(body.joint_names, body.skill_weight, strict=True))


@pytest.mark.parametrize(
    "intent",
    [thew.Move(1), thew.Move(turn=1), thew.Face((0, 3, 1)), thew.Posture(0.6), thew.Jump()],
    ids=repr,
)
def test_it_takes_the_body_at_once_and_gives_it_back_at_rest(intent, sim, ada):
    ada.intend(intent)
    sim.run(0.05, record=False)
    assert (drives(ada), weights(ada)["knee_l"]) == (True, 1)
    sim.run(1, record=False)
    ada.release(thew.Move)
    track = sim.run(5)["ada"]
    assert not track.fallen.any()
    assert not track.skill_weight[-60:].any()
    assert np.linalg.norm(ada.com_velocity) < 0.02


@pytest.mark.parametrize(
    "intent",
    [
        thew.Posture(lean_forward=0.4),
        thew.Reach("left", (0.5, 0.3, 1.3)),
        thew.Face((3, 0.5, 1)),
        thew.Step("foot_l", (0.4, 0.1)),
    ],
    ids=repr,
)
def test_the_solve_keeps_what_it_does_from_a_stand(intent, sim, ada):
    ada.intend(intent)
    assert not sim.run(2)["ada"].skill_weight.any()


@pytest.mark.parametrize(("speed", "is_the_athletes"), [(0.6, False), (1.4, True)])
def test_a_hard_push_is_its_to_save(speed, is_the_athletes):
    result = trials.push_trial("human", speed, 2.0)
    assert (drives(result.run["ada"]).any(), result.fell) == (is_the_athletes, False)


def test_a_certain_fall_goes_to_the_floors_skill_and_is_explained(sim, ada):
    ada.intend(thew.Move(3))
    assert sim.run(2)["ada"].fall_chance[1:].max() < 0.3
    trials.shove(ada, 5, 1.5)
    run = sim.run(1.5, rate=240)
    handed = np.flatnonzero(~drives(run["ada"]))[0]
    assert run["ada"].fall_chance[handed - 1] > 0.5
    assert run["ada"].position("head")[handed, 2] > 1
    assert "the floor's skill drove it" in str(run.explain())


@pytest.mark.parametrize("give", ["step", "objective"])
def test_a_runner_slows_and_hands_over_for_what_only_the_solve_does(give, sim, ada):
    ada.intend(thew.Move(3))
    sim.run(2, record=False)
    if give == "step":
        ada.release(thew.Move)
        ada.intend(thew.Step("foot_l", ada.com[:2] + np.array([1.9, 0.1])))
    else:
        ada.intend(thew.Move(0.8))
        ada.objectives(thew.JointObjective("chest_twist", 0.2))
    sim.run(3, until=lambda _: not drives(ada), record=False)
    assert not drives(ada)
    assert not sim.run(3)["ada"].fallen.any()


def test_the_solve_keeps_a_hand_that_reaches_or_holds_and_a_head_that_looks():
    scene = thew.Scene()
    scene.add_character("ada", weapon="arming_sword")
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Move(1), thew.Look((5, 5, 1.6)))
    sim.run(1, record=False)
    own = weights(sim["ada"])
    assert [own[joint] for joint in ("elbow_r", "head_twist", "elbow_l", "knee_l")] == [0, 0, 1, 1]


def walk(speed=1.0, **gains):
    sim, ada = trials.alone("human", thew.Controller(**gains))
    ada.intend(thew.Move(speed))
    sim.run(3, record=False)
    return Gait(sim.run(4, rate=240))


def width(gait):
    return np.mean(gait.track.position("foot_l")[:, 1] - gait.track.position("foot_r")[:, 1])


def mid_swing_height(gait):
    speeds = np.gradient(gait.track.position("foot_l")[:, 0])
    return gait.track.position("toes_l")[speeds > 0.8 * speeds.max(), 2].mean()


@pytest.mark.parametrize(
    ("gain", "value", "speed", "measure", "more"),
    [
        ("step_width", 0.33, 1, width, 0.07),
        ("clearance", 0.2, 1, mid_swing_height, 0.03),
        ("swing_time", 0.4, 1, Gait.cadence, 15),
        ("run_speed", 1.2, 1.8, lambda gait: -gait.duty(), 0.07),
        ("arm_swing", 0.9, 1, lambda gait: gait.arm_swing()[1], 0.1),
    ],
)
def test_a_gain_of_the_gait_is_a_request(gain, value, speed, measure, more):
    assert measure(walk(speed, **{gain: value})) > measure(walk(speed)) + more


def test_a_gentle_acceleration_and_a_low_top_speed_are_kept_to():
    sim, ada = trials.alone("human", thew.Controller(pace_acceleration=1, top_speed=2.5))
    ada.intend(thew.Move(6))
    speeds = sim.run(5, rate=10)["ada"].com_velocity[:, 0]
    assert (speeds[10] < 1.2, speeds[-10:].mean()) == (True, pytest.approx(2.5, abs=0.15))


@pytest.mark.parametrize("height", [1, 2, 3])
def test_a_sprinter_stops_short_of_a_wall(height):
    scene = thew.Scene()
    scene.add_terrain(thew.terrain.Box((1, 9, height), position=(20.5, 0)))
    sim, ada = trials.alone("human", scene=scene)
    ada.intend(thew.Move(7))
    track = sim.run(9)["ada"]
    assert 19 < track.com[:, 0].max() < 19.85
    assert not track.fallen.any()


def test_a_dodge_in_a_run_is_a_dash(sim, ada):
    ada.intend(thew.Move(3))
    sim.run(2, record=False)
    side = ada.com[1]
    ada.intend(thew.Evade("left"))
    assert not sim.run(1.2)["ada"].fallen.any()
    assert ada.com[1] - side > 0.3


@pytest.mark.parametrize("phase", [0, 0.1, 0.2, 0.3])
def test_a_runner_goes_into_a_darkfire_sprint_from_any_point_of_a_stride(phase):
    sim, ada = trials.alone("demon")
    for speed, seconds in [(3, 2 + phase), (12, 8)]:
        ada.intend(thew.Move(speed))
        assert not sim.run(seconds, rate=10)["ada"].fallen.any()
        assert (drives(ada), ada.com_velocity[0]) == (speed == 3, pytest.approx(speed, rel=0.25))


def test_it_walks_on_over_a_floor_that_it_has_not_seen():
    scene = thew.Scene()
    scene.add_terrain(thew.terrain.Box((20, 9, 0.1), position=(5, 0), seen=False))
    sim, ada = trials.alone("human", scene=scene)
    ada.intend(thew.Move(1.2))
    assert not sim.run(5)["ada"].fallen.any()
    assert ada.com[:2] == pytest.approx((5.6, 0), abs=0.5)


def test_ground_that_drifts_is_as_good_as_still():
    def path(speed):
        scene = thew.Scene()
        scene.add_terrain(thew.terrain.Platform((40, 40, 0.2), velocity=(0, speed, 0)))
        sim, ada = trials.alone("human", scene=scene)
        ada.intend(thew.Move(2.5))
        run = sim.run(3, rate=10)
        return run["ada"].com - np.outer(run.time, (0, speed, 0))

    assert np.abs(path(3) - path(0)).max() < 0.15


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.setattr(practice, "_ROUND", 2)
    monkeypatch.setattr(practice, "_PLAY", (8, 2))
    monkeypatch.setattr(practice, "_STUMBLES", 1)
    monkeypatch.setattr(practice, "_POSES", 4)
    own = runpy.run_path(CONTROLLERS / "athlete.py")
    stage = own["stage"](0.09, envs=8, minibatch=3072, fear=(2, 2), std=(0.5, 0.5))
    return replace(own["RECIPE"], stages=[stage], bodies=[("human", {}), ("angel", {})])


def test_its_practice_gives_one_gait_on_any_threads_and_across_ctrl_c(
    recipe, tmp_path, monkeypatch
):
    whole, parts = tmp_path / "whole.gait", tmp_path / "parts.gait"
    practice.practise_athlete(recipe, whole, threads=1)
    promote, calls = recipe.promote, []

    def interrupting(level, log):
        calls.append(log)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return promote(level, log)

    with pytest.raises(KeyboardInterrupt):
        practice.practise_athlete(replace(recipe, promote=interrupting), parts, threads=2)
    assert parts.read_bytes() != whole.read_bytes()
    practice.practise_athlete(recipe, parts, threads=2)
    assert parts.read_bytes() == whole.read_bytes()
    assert all(math.isfinite(term) for term in calls[0][0].values())


def test_a_damaged_checkpoint_is_refused(recipe, tmp_path):
    data = bytearray((CONTROLLERS / "athlete.gait").read_bytes())
    data[len(data) // 2] ^= 1
    (path := tmp_path / "bad.gait").write_bytes(data)
    with pytest.raises(ValueError, match="damaged"):
        practice.practise_athlete(recipe, path)


@pytest.mark.parametrize("build", ["human", "angel", "demon"])
def test_a_jump_from_the_first_stance_lands_near_its_start(build):
    for wait in (1, 1.5, 2):
        sim, ada = trials.alone(build)
        sim.run(wait, record=False)
        ada.intend(thew.Jump())
        assert not sim.run(3, rate=10)["ada"].fallen.any()
        assert abs(ada.com[0]) < 1


def test_a_sprinter_stops_from_any_point_of_a_stride(sim, ada):
    ada.intend(thew.Move(7.5))
    sim.run(5, record=False)
    for _ in range(10):
        sim.run(0.05, record=False)
        sprinting = sim.snapshot()
        ada.release()
        assert not sim.run(3, rate=10)["ada"].fallen.any()
        sim.restore(sprinting)
