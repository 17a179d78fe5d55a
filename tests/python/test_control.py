import math

import daqp
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import thew
from thew._base.geometry import rotate
from thew._base.native import core
from thew._trials import bodies as trials
from thew._trials.falls import fallen
from thew._trials.threats import NAME


def forward_of(character, segment):
    w, x, y, z = character.orientation(segment)
    return np.array([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)])


def angle_to(character, segment, target):
    line = np.asarray(target) - character.position(segment)
    return math.acos(min(forward_of(character, segment) @ line / np.linalg.norm(line), 1))


def test_the_solver_agrees_with_daqp():
    rng = np.random.default_rng(1)
    for _ in range(50):
        n, m = 12, 20
        root = rng.normal(size=(n, n))
        hessian, gradient = root @ root.T + np.eye(n), 10 * rng.normal(size=n)
        rows = rng.normal(size=(m, n))
        lower, upper = -rng.uniform(0.1, 1, m), rng.uniform(0.1, 1, m)
        expected, _, flag, _ = daqp.solve(hessian, -gradient, rows, upper, lower)
        assert flag == 1
        bounds = np.column_stack([lower, upper, np.full(m, 1e-12)])
        ours = core.solve_qp(range(-1, n - 1), hessian, gradient, rows, bounds)
        np.testing.assert_allclose(ours, expected, atol=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_bodies_that_were_never_tuned_on_take_a_push_and_walk(seed):
    rng = np.random.default_rng([seed, 2026])
    build = trials.random_build(rng)
    pushed = trials.push_trial(build, 0.8, rng.uniform(0, 2 * math.pi), duration=5)
    assert not pushed.fell
    assert pushed.steps > 0
    assert pushed.recovery < 4
    walked = trials.walk_trial(build, thew.Move(1.0), 7, stop_for=2.5)
    assert not walked.fell
    assert walked.forward == pytest.approx(1.0, rel=0.1)


@pytest.mark.parametrize("facing", [0, 1, math.pi / 2, math.pi])
def test_standing_on_a_slope(facing):
    scene = thew.Scene(slope=math.radians(10))
    scene.add_character("ada", position=(3, 1), facing=facing)
    run = thew.Simulation(scene).run(20, rate=10)
    assert trials.count_steps(run) == 0
    assert trials.foot_travel(run["ada"]) < 0.003
    assert trials.segment_speeds(run)[-1] < 0.001


@pytest.mark.parametrize(
    ("ground", "slope", "speed"),
    [
        ("stone", 0.17, 0.9),
        ("stone", -0.17, 0.9),
        ("wood", 0, 1.3),
        ("mud", 0, 0.6),
        ("ice", 0, 0.15),
    ],
)
def test_walking_on_other_ground(ground, slope, speed):
    scene = thew.Scene(ground, slope)
    result = trials.walk_trial("human", thew.Move(speed), 8, scene=scene, stop_for=2.5)
    assert not result.fell
    assert result.forward == pytest.approx(speed, rel=0.15)


def test_a_push_that_stone_bears_is_a_fall_on_ice():
    assert not trials.push_trial("human", 1.0, math.pi / 2).fell
    assert trials.push_trial("human", 1.0, math.pi / 2, scene=thew.Scene("ice")).fell


def test_mirrored_pushes_get_mirrored_steps():
    left, right = (trials.push_trial("human", 0.7, side * 1.0).run for side in (1, -1))
    first = [next(e for e in run.events if e.kind == "step") for run in (left, right)]
    assert [event.segment for event in first] == ["foot_l", "foot_r"]
    np.testing.assert_allclose(
        first[0].position, np.multiply(first[1].position, [1, -1, 1]), atol=0.01
    )


def test_the_hips_respond_when_the_ankles_cannot():
    usual, stiff = (
        trials.push_trial("human", 0.24, math.pi, thew.Controller(hip_response=gain))
        for gain in (thew.Controller().hip_response, 0)
    )
    assert usual.tilt > stiff.tilt + 0.03
    assert usual.steps == 0


def test_it_leans_into_a_steady_force(sim, ada):
    before = ada.com[0]
    ada.push("spine_upper", (-35, 0, 0), 6)
    run = sim.run(6)
    assert trials.count_steps(run) == 0
    assert ada.com[0] - before > 0.03


def test_an_impossible_speed_gets_the_fastest_run():
    result = trials.walk_trial("human", thew.Move(9.0), 10)
    assert not result.fell
    assert result.forward > 3


@pytest.mark.parametrize("target", [(0, 3, 1.6), (-3, -0.5, 1.6)])
def test_face_steps_round_and_overrides_turn(sim, ada, target):
    ada.intend(thew.Move(turn=-1), thew.Face(target))
    run = sim.run(6)
    assert angle_to(ada, "spine_upper", (*target[:2], ada.position("spine_upper")[2])) < 0.06
    assert max(event.time for event in run.events) < 5


@pytest.mark.parametrize("target", [(2, 1, 2.5), (1, -2, 0.7), (0.2, 3, 1.7)])
def test_look_needs_no_step(sim, ada, target):
    ada.intend(thew.Look(target))
    assert sim.run(2).events == []
    assert angle_to(ada, "head", target) < 0.06


def test_a_named_target_is_followed_and_lapses_when_it_goes(pair):
    ada, bob = pair["ada"], pair["bob"]
    ada.intend(thew.Look("bob/head"))
    bob.intend(thew.Move(left=0.4))
    pair.run(4)
    assert bob.com[1] < -0.8
    assert angle_to(ada, "head", bob.position("head")) < 0.1
    pair.remove("bob")
    pair.run(2)
    assert angle_to(ada, "head", (100, 0, 0)) < 0.05


def test_postures(sim, ada):
    standing = ada.position("pelvis")[2]
    ada.intend(thew.Posture(crouch=1))
    runs = [sim.run(2.5)]
    assert 0.25 < standing - ada.position("pelvis")[2] < 0.35
    ada.intend(thew.Posture(lean_forward=0.5))
    runs.append(sim.run(2.5))
    assert math.asin(-forward_of(ada, "spine_upper")[2]) == pytest.approx(0.5, abs=0.05)
    ada.intend(thew.Posture(lean_left=0.3))
    runs.append(sim.run(2.5))
    assert trials.tilt(runs[-1]["ada"])[-1] == pytest.approx(0.3, abs=0.05)
    assert ada.position("head")[1] > 0.05
    ada.intend(thew.Posture(twist=0.6))
    runs.append(sim.run(2.5))
    x, y, _ = rotate(runs[-1]["ada"].orientation("spine_upper")[-1], (1, 0, 0))
    assert np.arctan2(y, x) == pytest.approx(0.6, abs=0.06)
    assert [event for run in runs for event in run.events] == []


@pytest.mark.parametrize(
    "target",
    [
        (0.45, -0.2, 1.3),
        (0.1, -0.2, 2.0),  # Overhead.
        (0.35, 0.2, 1.4),  # Across the body.
        (0.0, -0.75, 1.45),
        (-0.3, -0.35, 1.1),
        (0.75, -0.15, 1.3),  # Needs a lean.
        (0.35, -0.3, 0.5),  # Needs a crouch.
    ],
)
def test_reach(sim, ada, target):
    ada.intend(thew.Reach("right", target))
    run = sim.run(2.5)
    assert np.linalg.norm(ada.position("hand_r") - target) < 0.02
    assert run.events == []


def test_each_hand_holds_its_own_reach(sim, ada):
    left, right = thew.Reach("left", (0.4, 0.3, 1.5)), thew.Reach("right", (0.4, -0.3, 1.2))
    ada.intend(left, right)
    sim.run(1.5)
    ada.release(left)
    sim.run(1.5)
    assert ada.position("hand_l")[2] < 0.9
    assert np.linalg.norm(ada.position("hand_r") - right.target) < 0.02


def test_intents_hold_together(sim, ada):
    ada.intend(thew.Move(0.7), thew.Look((50, 40, 1.7)), thew.Reach("left", (50, 0, 1.5)))
    ada.intend(thew.Posture(crouch=0.2))
    run = sim.run(8)
    assert run["ada"].com_velocity[-240:, 0].mean() == pytest.approx(0.7, rel=0.12)
    assert angle_to(ada, "head", (50, 40, 1.7)) < 0.12
    assert ada.position("hand_l")[0] - ada.com[0] > 0.5


def test_limp_overrides_everything(sim, ada):
    ada.intend(thew.Move(1.0), thew.Limp())
    ada.excite(np.ones(84))
    sim.run(2.5)
    assert ada.fallen
    assert not ada.activation.any()


def test_a_body_that_is_up_has_not_fallen_however_fast_it_goes():
    tall_and_fast = []
    for seed in range(4):
        sim = fallen(seed)
        sim[NAME].intend(thew.Move(3))
        track = sim.run(3, rate=60)[NAME]
        is_fast = np.linalg.norm(track.com_velocity, axis=1) > 1
        tall_and_fast.append(track.fallen[is_fast & (track.position("head")[:, 2] > 1.55)])
    labels = np.concatenate(tall_and_fast)
    assert labels.size > 0
    assert not labels.any()


def test_a_fallen_body_lies_quietly():
    run = trials.push_trial("human", 5.0, 2.0, duration=8).run
    assert [event.kind for event in run.events].count("fall") == 1
    assert trials.segment_speeds(run)[-120:].max() < 0.05


@pytest.mark.parametrize(
    "start",
    [
        {"position": (0, 0, 0.25)},
        {"velocity": (0.6, 0, 0)},
        {"pose": {"knee_l": 0.4}},
        {"pose": {"hip_flex_l": 0.3, "hip_flex_r": -0.2, "elbow_r": 2.0}},
        {"fatigue": 0.6},
        {"controller": "novice"},
    ],
)
def test_it_comes_to_a_stand_from_other_starts(start):
    scene = thew.Scene()
    scene.add_character("ada", **start)
    run = thew.Simulation(scene).run(5)
    assert trials.time_to_stand_still(run, 1.69) < 4


def test_a_novice_tires_sooner():
    skilled, novice = (
        trials.walk_trial("human", thew.Move(1), 6, c, stop_for=2) for c in ("skilled", "novice")
    )
    assert not novice.fell
    assert novice.run["ada"].fatigue[-1].mean() > 1.5 * skilled.run["ada"].fatigue[-1].mean()


POINTS = st.tuples(*[st.floats(-3, 3)] * 3)
INTENTS = st.one_of(
    st.builds(thew.Move, st.floats(-4, 4), st.floats(-4, 4), st.floats(-4, 4)),
    st.builds(thew.Posture, st.floats(0, 1), st.floats(-2, 2), st.floats(-2, 2), st.floats(-2, 2)),
    st.builds(thew.Face, POINTS | st.just("ada/pelvis")),
    st.builds(thew.Look, POINTS | st.just("ada/head")),
    st.builds(thew.Reach, st.sampled_from(["left", "right"]), POINTS | st.just("ada/hand_r")),
    st.just(thew.Limp()),
)


@settings(max_examples=30)
@given(
    seed=st.integers(0, 1000),
    intents=st.lists(INTENTS, max_size=4),
    push=st.tuples(*[st.floats(-1500, 1500)] * 3),
    gravity=st.sampled_from([0, 1.6, 9.81, 25]),
    ground=st.sampled_from(thew.Surface.presets()),
)
def test_invariants_hold_whatever_is_asked(seed, intents, push, gravity, ground):
    build = trials.random_build(np.random.default_rng(seed))
    sim, ada = trials.alone(build, scene=thew.Scene(ground, gravity=gravity))
    ada.intend(*intents)
    ada.push("spine_lower", push, 0.15, at=0.4)
    run = sim.run(1.5)
    track = run["ada"]
    assert np.isfinite(track.q).all()
    assert track.activation.min() >= 0
    assert (track.activation <= 1 - track.fatigue).all()
    most = 1.35 * np.array([muscle["max_torque"] for muscle in build.muscles.values()])
    assert (track.torque <= most[0::2]).all()
    assert (-track.torque <= most[1::2]).all()
    assert run.verify()


def on_every_other_build(*cases):
    builds = thew.Build.presets()
    return [(build, case) for i, case in enumerate(cases) for build in builds[i % 2 :: 2]]


@pytest.mark.parametrize(
    ("build", "parts"),
    on_every_other_build(
        ("clavicle", "shoulder", "elbow", "forearm", "wrist"),
        ("head_extensor",),
        ("neck_extensor",),
        ("neck", "head"),
    ),
)
def test_dead_muscles_hang_and_the_body_stands_and_walks(build, parts):
    sim, ada = trials.alone(build)
    for muscle in ada.muscle_names:
        if muscle.startswith(parts) and not muscle.endswith("_r"):
            ada.set_strength(muscle, 0)
    run = sim.run(4)
    assert (run.events, trials.tilt(run["ada"]).max() < 0.1) == ([], True)
    ada.intend(thew.Move(1.0))
    assert not sim.run(5, rate=10)["ada"].fallen.any()


@pytest.mark.parametrize(
    ("build", "intent"),
    on_every_other_build(
        *(thew.Reach("left", (x, 0.3, 0.4)) for x in (1.0, 3.6, 4.2)),
        thew.Posture(crouch=1),
        thew.Posture(0.5, lean_forward=1.3),
    ),
)
def test_stooping_in_full_stride(build, intent):
    sim, ada = trials.alone(build)
    ada.intend(thew.Move(1.4))
    sim.run(0 if getattr(intent, "target", [9])[0] == 1 else 3, record=False)
    ada.intend(intent)
    assert not sim.run(7, rate=10)["ada"].fallen.any()
