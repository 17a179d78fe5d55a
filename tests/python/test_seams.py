"""What a user can put beside the controller's own planners, and what those may know."""

import math
import pickle
import warnings

import numpy as np
import pytest

import thew
from thew._trials import stones
from thew._trials.blows import armed_scene
from thew._trials.bodies import alone


@pytest.mark.parametrize("build", ["human", "demon", thew.Build(height=1.55, mass=50)])
@pytest.mark.parametrize("offset", [(0.45, 0), (-0.3, 0.05), (0, 0.25)])
def test_a_step_lands_at_its_place_and_the_stance_is_kept(build, offset):
    sim, ada = alone(build)
    place, other = stones.sole_of(ada, "foot_l") + offset, stones.sole_of(ada, "foot_r")
    ada.intend(thew.Step("foot_l", place, facing=0.3))
    run = sim.run(4)
    assert [(event.kind, event.segment) for event in run.events] == [("step", "foot_l")]
    assert stones.sole_of(ada, "foot_l") == pytest.approx(place, abs=0.03)
    assert stones.sole_of(ada, "foot_r") == pytest.approx(other, abs=0.02)
    w, _, _, z = ada.orientation("foot_l")
    assert 2 * math.atan(z / w) == pytest.approx(0.3, abs=0.1)


@pytest.mark.parametrize("duration", [0.35, 0.6])
def test_a_step_takes_the_time_that_is_asked(duration):
    sim, ada = alone("human")
    ada.intend(thew.Step("foot_r", (0.35, -0.1), duration=duration))
    aloft = sim.run(3, rate=240)["ada"].foot_force("right")[1:, 2] == 0
    assert aloft.sum() / 240 == pytest.approx(duration, abs=0.08)


@pytest.mark.parametrize("place", [(9, 0), (-5, 5), (0, -0.6), (0.04, -0.09)])
def test_a_step_that_cannot_be_made_ends_on_the_feet(place):
    sim, ada = alone("human")
    ada.intend(thew.Step("foot_l", place))
    assert not sim.run(5, rate=10)["ada"].fallen.any()
    assert np.linalg.norm(ada.com_velocity) < 0.1


@pytest.mark.parametrize("weapon", ["longsword", "arming_sword", "mace"])
def test_an_objective_places_the_tip_of_a_weapon(weapon):
    sim = thew.Simulation(armed_scene(weapon))
    target = np.array([0.35 + 0.9 * thew.Weapon(weapon).reach, -0.1, 1.3])
    sim["ada"].objectives(thew.PointObjective("weapon/tip", target))
    sim.run(2.5, record=False)
    assert sim.props["ada/weapon"].tip == pytest.approx(target, abs=0.03)


def test_an_objective_on_a_weapon_that_has_gone_does_nothing():
    sim = thew.Simulation(armed_scene("mace"))
    with pytest.raises(ValueError, match="tip"):
        sim["ada"].objectives(thew.PointObjective("weapon/tipp", (0.5, 0, 1)))
    sim["ada"].objectives(thew.PointObjective("weapon", (0.5, 0, 2.2)))
    sim["ada"].intend(thew.Drop())
    sim.run(2.5, record=False)
    assert sim["ada"].position("hand_r")[2] < 1.1


@pytest.mark.parametrize("build", ["human", "demon"])
def test_an_objective_on_a_foot_frees_its_leg_until_it_ends(build):
    sim, ada = alone(build)
    target = ada.position("foot_l") + np.array([0.25, 0, 0.2])
    ada.objectives(thew.PointObjective("foot_l", target))
    sim.run(3, record=False)
    assert not sim.run(2)["ada"].foot_force("left").any()
    assert ada.position("foot_l") == pytest.approx(target, abs=0.03)
    ada.objectives(None)
    assert not sim.run(3)["ada"].fallen.any()
    assert ada.foot_force("left")[2] > 0.3 * 9.81 * ada.mass


def test_a_correction_adds_to_the_controller_and_is_replayed(sim, ada):
    start, flexor = sim.snapshot(), ada.muscle_names.index("elbow_flexor_l")
    plain = sim.run(sim.dt, rate=240)["ada"].excitation[-1]
    sim.restore(start)
    correction = 0.1 * np.eye(len(plain))[flexor]
    ada.correct(lambda percept: correction)
    run = sim.run(1, rate=240)
    assert run["ada"].excitation[1] == pytest.approx(plain + correction)
    assert not run["ada"].fallen.any()
    assert run.verify()
    with pytest.raises(ValueError, match="-1 to 1"):
        ada.correct(20 * correction)


def test_abilities_compose():
    def outcome(*intents):
        sim, ada = alone("human")
        ada.intend(thew.Move(0.6), *intents)
        track = sim.run(5)["ada"]
        speed, hips = track.com_velocity[:, 0], track.position("pelvis")[:, 2]
        hand, gaze = (track.position("hand_r") - track.com)[:, 0], track.orientation("head")[:, 3]
        return [values[-240:].mean() for values in (speed, hips, hand, gaze)]

    intents = thew.Posture(crouch=0.3), thew.Reach("right", (50, -5, 1.4)), thew.Look((50, 50, 1.6))
    plain, together = outcome(), outcome(*intents)
    assert together[0] == pytest.approx(0.6, abs=0.1)
    for i, intent in enumerate(intents, 1):
        assert 0.7 < (together[i] - plain[i]) / (outcome(intent)[i] - plain[i]) < 1.5, intent


def test_a_rollout_does_not_know_the_gusts_to_come():
    def foreseen(seed):
        sim, _ = alone("angel", scene=thew.Scene(gusts=8, seed=seed))
        return sim.rollouts("ada", [thew.Move(0.5)]).com

    assert np.array_equal(foreseen(1), foreseen(2))


def test_a_sprinter_goes_by_how_strong_the_ground_looks():
    def charge(**surface):
        sim, ada = alone("demon", scene=thew.Scene(thew.Surface(**surface)))
        ada.intend(thew.Move(14))
        return sim.run(9, rate=10)

    weak = 2.5 * 9.81 * thew.Build("demon").mass
    plain, trap = charge(bearing=weak), charge(bearing=weak, apparent_bearing=1e6)
    usual, broke = charge(), next(e.time for e in trap.events if e.kind == "give_way")
    before = trap.time < broke
    assert np.array_equal(trap["ada"].com[before], usual["ada"].com[before])
    assert not np.array_equal(plain["ada"].com[before], usual["ada"].com[before])


def test_a_file_of_format_1_keeps_its_variants_and_names_what_is_retired(tmp_path):
    path = tmp_path / "old.toml"
    path.write_text("version = 1\nswing_rate = 20\nurgent_swing_rate = 50\npole_carry_lag = 0.3")
    with pytest.warns(UserWarning, match="retired.*pole_carry_lag"):
        gains = thew.Controller(path)
    assert (gains.swing_rate, gains.urgent_swing_rate_ratio) == (20, 2.5)
    with warnings.catch_warnings(action="error"):
        gains.save(path)
        assert thew.Controller(path) == pickle.loads(pickle.dumps(gains)) == gains
    with pytest.raises(ValueError, match="set urgent_swing_rate_ratio"):
        thew.Controller(urgent_swing_rate=50)
