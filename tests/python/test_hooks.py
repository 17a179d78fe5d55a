import copy
import runpy
import traceback
from pathlib import Path

import mujoco
import numpy as np
import pytest

import thew
from thew._trials import bodies as trials
from thew._viewer.live import Live

EXAMPLES = Path(__file__).parents[2] / "controllers"


def install(example, character):
    runpy.run_path(EXAMPLES / f"{example}.py")["install"](character)


@pytest.mark.parametrize(("rate", "calls"), [(50, 100), (240, 480), (7.5, 15), (0.4, 1)])
def test_a_policy_is_called_at_its_rate_however_the_time_is_cut(sim, ada, rate, calls):
    times = []
    sim.run(0.013)
    ada.policy(lambda percept: times.append(percept.time), rate=rate)
    start = sim.time
    for _ in range(120):
        sim.step()
    sim.run(0.7, record=False)
    sim.run(0.8, until=lambda sim: False)
    late = np.array(times) - start - np.arange(calls) / rate
    assert np.all((late > -1e-9) & (late < sim.dt))


def test_a_policy_does_what_the_same_intents_do():
    (first, driven), (second, told) = trials.alone("human"), trials.alone("human")
    driven.policy(lambda percept: thew.Move(0.8))
    told.intend(thew.Move(0.8))
    first.run(2.0)
    second.run(2.0)
    assert first.state_hash() == second.state_hash()
    assert driven.com[0] > 0.8


def test_a_policy_holds_just_what_it_last_returned(sim, ada):
    answers = {0: [thew.Move(0.8), thew.Posture(0.2)], 1: None, 2: thew.Posture(0.2), 3: []}
    ada.intend(thew.Look((0, 5, 1.6)))
    ada.policy(lambda percept: answers.get(round(percept.time)), rate=1)
    run = sim.run(5.0)
    inputs = [(c["tick"] / 240, c.get("slots")) for c in run._members["inputs.json"]]
    assert inputs == [(0, None), (2, None), (2, ["Move"]), (3, ["Posture"])]
    assert ada.orientation("head")[3] > 0.3  # The look was not the policy's to release.


def test_removing_a_policy_releases_its_intents(sim, ada):
    ada.policy(lambda percept: thew.Move(0.8))
    sim.run(2.0)
    ada.policy(None)
    sim.run(4.0)
    assert np.linalg.norm(ada.com_velocity) < 0.02


@pytest.mark.parametrize("example", ["patrol", "carry_cup", "ankle_strategy"])
def test_a_run_replays_without_its_hooks(pair, example, tmp_path):
    install(example, pair["ada"])
    pair.run(1.2).save(tmp_path / "run.thew")
    run = thew.load(tmp_path / "run.thew")
    assert run.verify()
    assert len(list(run._inputs())) >= 60


def test_the_patrol_example_goes_round_its_posts(sim, ada):
    install("patrol", ada)
    path = sim.run(15.0, rate=10)["ada"].com[:, :2]
    for post in [(3, 0), (3, 3), (0, 3)]:
        assert np.linalg.norm(path - post, axis=1).min() < 0.45


def test_the_cup_example_steadies_one_hand_in_a_walk(sim, ada):
    install("carry_cup", ada)
    ada.intend(thew.Move(1.0))
    track = sim.run(5.0)["ada"]
    left, right = (np.ptp(track.position(hand)[240:, 2]) for hand in ("hand_l", "hand_r"))
    assert right < 0.01 < 0.03 < left
    assert track.com[-1, 0] > 3


@pytest.mark.parametrize("build", ["human", "demon"])
def test_the_ankle_example_stands_through_a_nudge_with_no_controller(build):
    sim, ada = trials.alone(build)
    install("ankle_strategy", ada)
    trials.shove(ada, 0.12, 0.3, at=0.5)
    track = sim.run(3.5)["ada"]
    assert np.isnan(track.goal_torque[1:]).all()
    assert np.linalg.norm(track.com[-1] - track.com[0]) < 0.005 < np.ptp(track.com[:, 0])


def test_each_kind_of_objective_is_met_and_let_go(sim, ada):
    turned = np.array([np.cos(0.3), 0, 0, np.sin(0.3)])
    rest = ada.q.copy()
    ada.objectives(
        [
            thew.PointObjective("hand_r", (0.35, -0.2, 1.25), weight=100),
            thew.TurnObjective("head", -2 * turned),
            thew.JointObjective("elbow_l", 1.4, weight=20),
        ]
    )
    sim.run(2.0)
    assert np.linalg.norm(ada.position("hand_r") - (0.35, -0.2, 1.25)) < 0.02
    assert abs(ada.orientation("head") @ turned) > np.cos(0.025)
    assert ada.q[ada.joint_names.index("elbow_l")] == pytest.approx(1.4, abs=0.03)
    ada.objectives(None)
    sim.run(2.5)
    assert np.abs(ada.q - rest).max() < 0.1


def test_an_objective_far_out_of_reach_does_not_throw_the_body(sim, ada):
    ada.objectives(thew.PointObjective("hand_l", (40, 10, 3)))
    assert not sim.run(3.0)["ada"].fallen.any()


def test_an_excite_hook_can_hand_back_to_the_controller(sim, ada):
    ada.excite(lambda percept: np.full(84, 0.25) if percept.time < 0.05 else None)
    track = sim.run(2.0, rate=240)["ada"]
    assert (track.excitation[1:13] == 0.25).all()
    assert np.isfinite(track.goal_torque[13:]).all()


@pytest.mark.parametrize("level", ["policy", "objectives", "excite"])
def test_an_exception_keeps_its_traceback_and_the_simulation(sim, ada, level):
    def faulty(percept):
        return None if percept.time < 0.5 else {}["no such key"]

    getattr(ada, level)(faulty, rate=10)
    with pytest.raises(KeyError) as caught:
        sim.run(2.0)
    report = "".join(traceback.format_exception(caught.value))
    assert "in faulty" in report
    assert f"in the {level} hook of 'ada', at 0.5 s" in report
    assert sim.time == caught.value.run.time[-1] == 0.5

    getattr(ada, level)(None)
    sim.run(1.0)
    twin, _ = trials.alone("human")
    twin.run(1.5)
    assert sim.state_hash() == twin.state_hash()


@pytest.mark.parametrize(
    ("level", "output", "message"),
    [
        ("policy", "forward", "expected an intent"),
        ("policy", thew.Move, "expected an intent"),
        ("policy", [thew.Move], "not its class"),
        ("policy", [thew.Move(1), thew.Look("bob")], "unknown character 'bob'"),
        ("objectives", [thew.Move(1)], "expected an objective"),
        ("objectives", thew.JointObjective("elbo_l", 1), "did you mean 'elbow_l'"),
        ("objectives", thew.JointObjective("elbow_l", 1, -1), "weight cannot be negative"),
        ("objectives", [thew.JointObjective("elbow_l", 1)] * 129, "at most 128"),
        ("excite", np.zeros(79), "84 numbers, not 79"),
        ("excite", np.full(84, np.nan), "finite"),
        ("excite", np.full(84, 1.5), "must be from 0 to 1, not 1.5"),
    ],
)
def test_a_bad_answer_is_named_and_changes_nothing(sim, ada, level, output, message):
    before = sim.state_hash()
    getattr(ada, level)(lambda percept: output)
    with pytest.raises((TypeError, ValueError), match=message):
        sim.step()
    assert sim.state_hash() == before


def test_a_hook_cannot_move_time(sim, ada):
    saved = sim.snapshot()
    for action in (sim.step, lambda: sim.run(1), lambda: sim.restore(saved)):
        ada.policy(lambda percept, action=action: action())
        with pytest.raises(RuntimeError, match="inside a run"):
            sim.run(0.1)


def test_a_hook_goes_with_its_character_and_sees_newcomers(pair):
    seen = []
    pair["ada"].policy(lambda percept: seen.append(percept.others), rate=10)
    pair["bob"].policy(lambda percept: pair.remove("bob") or thew.Move(1))
    pair.run(0.2)
    pair.spawn("bob", position=(3, 0))
    pair.run(0.3)
    assert seen == [["bob"], [], [], [], ["bob"]]


def test_a_percept_is_a_lasting_copy_of_what_the_body_knows(pair):
    ada = pair["ada"]
    ada.push("spine_upper", (0, 80, 0), 1.0)
    pair.run(0.3)
    percept, com, mass_matrix = ada.percept, ada.com, ada.mass_matrix
    for channel in percept._channel_names():
        np.testing.assert_array_equal(getattr(percept, channel), getattr(ada, channel))
    np.testing.assert_allclose(percept.see("bob/hand_l"), pair["bob"].position("hand_l"), atol=0.02)
    np.testing.assert_allclose(percept.felt_force, (0, 80, 0), atol=4)
    pair.run(0.3)
    del pair, ada
    np.testing.assert_array_equal(percept.com, com)
    np.testing.assert_array_equal(percept.mass_matrix, mass_matrix)
    with pytest.raises(ValueError, match="read-only"):
        percept.q[0] = 1
    for unknowable in ("push_force", "audit"):
        assert not hasattr(percept, unknowable)


def test_a_percept_is_the_same_after_a_restore(sim, ada):
    trials.shove(ada, 0.8, 1.0)
    sim.run(0.3)
    before = ada.percept._values
    sim.restore(sim.snapshot())
    np.testing.assert_array_equal(ada.percept._values, before)


def flailing():
    scene = thew.Scene()
    scene.add_character("ada", position=(0, 0, 30), facing=0.7, pose={"shoulder_raise_l": 1.0})
    sim = thew.Simulation(scene)
    sim["ada"].excite(np.random.default_rng(3).uniform(0, 0.12, 84))
    sim.run(0.12, record=False)
    return sim, sim["ada"]


def test_the_matrices_agree_with_mujoco():
    sim, ada = flailing()
    model, data = sim.to_mujoco()
    mujoco.mj_energyVel(model, data)
    assert ada.velocity @ ada.mass_matrix @ ada.velocity / 2 == pytest.approx(data.energy[1])

    # MuJoCo coasts for an instant, with no force but gravity, and Thew's coordinates are read off.
    model.dof_damping, model.opt.density, model.opt.timestep = 0, 0, 1e-7
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONSTRAINT
    data.ctrl = torque = np.random.default_rng(0).normal(0, 0.1, 42)
    expected = np.linalg.solve(ada.mass_matrix, ada.actuation @ torque - ada.bias)
    hand, before = model.body("ada/hand_l").id, ada.velocity

    def coordinates():
        snapshot = sim.snapshot()
        fields = np.split(snapshot._values, np.cumsum(snapshot._sizes))
        fields = dict(zip(snapshot._names, fields, strict=False))
        speeds = fields["characters/ada/motion/velocity"]
        fields["characters/ada/motion/position"][:] = data.qpos
        speeds[:] = data.qvel * np.sign(speeds * data.qvel)
        sim.restore(snapshot)
        return ada.velocity

    twist = np.zeros(6)
    mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_BODY, hand, twist, 0)
    np.testing.assert_allclose(ada.jacobian("hand_l") @ before, np.roll(twist, 3), atol=1e-9)
    mujoco.mj_step(model, data)
    np.testing.assert_allclose((coordinates() - before) / 1e-7, expected, atol=2e-3)


def test_muscle_limits_follow_strength_and_fatigue_and_bound_the_torque():
    scene = thew.Scene()
    scene.add_character("ada", fatigue=0.25)
    ada = thew.Simulation(scene)["ada"]
    ada.set_strength("knee_extensor_l", 0.5)
    built = np.array([muscle["max_torque"] for muscle in ada.build.muscles.values()])
    built[ada.muscle_names.index("knee_extensor_l")] /= 2
    np.testing.assert_allclose(ada.muscle_limits, 0.75 * built, rtol=2e-3)
    _, ada = flailing()
    assert np.all((ada.torque_limits[:, 0] < ada.torque) & (ada.torque < ada.torque_limits[:, 1]))


def test_excitation_for_gives_the_torque_within_a_tick(sim, ada):
    sim.run(1.0)
    wanted = ada.torque + 0.02 * ada.torque_limits[:, 1]
    ada.excite(ada.excitation_for(wanted))
    sim.step()
    elastic = np.array([m["tendon_stretch"] > 0 for m in ada.build.muscles.values()])
    stiff = ~elastic.reshape(-1, 2).any(axis=1)
    assert np.all((np.abs(ada.torque - wanted) < 0.003 * ada.torque_limits[:, 1])[stiff])
    # A tendon has to be stretched first.
    for _ in range(6):
        ada.excite(ada.excitation_for(wanted))
        sim.step()
    assert np.all(np.abs(ada.torque - wanted) < 0.005 * np.abs(ada.torque_limits).max(axis=1))


def test_a_live_session_rewinds_its_hooks_and_saves_what_they_did(sim, ada):
    class Ramp:
        speed = 0.0

        def __call__(self, percept):
            self.speed += 0.01
            return thew.Move(self.speed)

    ada.policy(Ramp)
    live = Live(sim.snapshot())
    live.advance(600)
    live.rewind(1.51)
    live.advance(720 - live.tick)
    sim.run(3.0)
    assert live.simulation.state_hash() == sim.state_hash()
    assert live.to_run().verify()


def test_a_hook_may_look_ahead_on_a_copy_of_its_simulation(sim):
    foreseen = []

    def look_ahead(percept):
        twin = copy.deepcopy(sim)
        twin.run(0.3, record=False)  # Longer than the time to its own next call.
        foreseen.append(twin.state_hash())

    sim["ada"].intend(thew.Move(1))
    sim["ada"].policy(look_ahead, rate=10)
    sim.run(0.3, record=False)
    assert (len(foreseen), foreseen[0]) == (3, sim.state_hash())


def test_any_array_serves_as_a_vector(sim):
    import pandas as pd

    row = pd.Series({"x": 0.0, "y": 250.0, "z": 0, "build": "human"})
    sim["ada"].push("head", row[["x", "y", "z"]])
    sim["ada"].intend(thew.Look(pd.Series([3.0, 0, 1], index=[7, 8, 9])))
    sim["ada"].excite(pd.Series(0.25, sim["ada"].muscle_names))
    sim.step()
    assert list(sim["ada"].push_force) == pytest.approx([0, 250, 0])
    assert set(sim["ada"].excitation) == {0.25}
