import re

import numpy as np
import pytest

import thew
from thew._trials import bodies as trials


def kinds(run):
    return [event.kind for event in run.events if event.kind != "step"]


def test_a_jump_is_made_once_and_its_height_is_the_flight(sim, ada):
    ada.intend(thew.Jump())
    run = sim.run(5, rate=240)
    jump, landing = (event for event in run.events if event.kind in ("jump", "landing"))
    flight = run["ada"].com[(run.time >= jump.time) & (run.time <= landing.time), 2]
    assert flight.max() - flight[0] == pytest.approx(jump.height, rel=0.03)
    assert landing.flight == pytest.approx(landing.time - jump.time, abs=0.01)
    assert run.verify()


def test_a_jump_that_is_released_before_take_off_is_not_made(sim, ada):
    ada.intend(thew.Jump())
    sim.run(0.15)
    ada.release(thew.Jump)
    assert kinds(sim.run(3)) == []


def test_a_running_jump_keeps_its_momentum_in_the_air():
    sim, ada = trials.alone("human", scene=thew.Scene(air_density=0))
    ada.intend(thew.Move(3.5))
    sim.run(5, record=False)
    ada.intend(thew.Jump())
    run = sim.run(2, rate=240)
    landing = next(event for event in run.events if event.kind == "landing")
    aloft = (run.time > landing.time - landing.flight + 0.01) & (run.time < landing.time - 0.01)
    track = run["ada"]
    assert np.linalg.norm(track.com_velocity[aloft, :2], axis=1).min() > 2.2
    assert np.ptp(track.com_velocity[aloft, :2], axis=0).max() < 0.02
    assert np.ptp(track.angular_momentum[aloft], axis=0).max() < 0.3
    assert not track.fallen.any()


def test_a_restore_in_a_run_or_a_jump_is_exact(sim, ada):
    ada.intend(thew.Move(3))
    sim.run(3, record=False)
    ada.intend(thew.Jump())
    for _ in range(8):
        other = thew.Simulation(sim.scene)
        other.restore(sim.snapshot())
        sim.run(0.15, record=False)
        other.run(0.15, record=False)
        assert other.state_hash() == sim.state_hash()


def test_an_injury_weakens_the_joints_at_both_ends_and_can_be_undone(sim, ada):
    before = ada.muscle_limits
    ada.injure("Shin_L", 0.4)
    ratios = dict(zip(ada.muscle_names, ada.muscle_limits / before, strict=True))
    weakened = {name.split("_")[0] for name, ratio in ratios.items() if ratio != 1}
    assert weakened == {"knee", "ankle"}
    assert ratios["knee_extensor_l"] == pytest.approx(0.6)
    assert ratios["knee_extensor_r"] == 1
    ada.injure("shin_l", 0)
    assert np.array_equal(ada.muscle_limits, before)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ada: ada.injure("shin", 0.5), "did you mean 'shin_"),
        (lambda ada: ada.injure("shin_l", 50), "injure: severity must be from 0 to 1"),
        (lambda ada: thew.Jump(2), "effort must be from 0 to 1"),
    ],
)
def test_bad_input_is_named(ada, call, message):
    with pytest.raises(ValueError, match=message):
        call(ada)


def test_a_forward_fall_is_met_with_the_hands():
    run = trials.push_trial("human", 3.5, 0).run
    track = run["ada"]

    def first_touch(*segments):
        forces = sum(np.abs(track.contact_force(segment)).sum(axis=1) for segment in segments)
        return run.time[np.argmax(forces > 0)] if forces.any() else np.inf

    assert track.fallen[-1]
    assert first_touch("hand_l", "hand_r") < first_touch("head", "spine_upper")


def test_pushes_are_labelled_by_what_they_do():
    assert kinds(trials.push_trial("human", 0.15, 0).run) == ["push"]
    assert kinds(trials.push_trial("human", 0.7, 0).run) == ["push", "stagger"]
    assert {"knockback", "fall"} <= set(kinds(trials.push_trial("human", 5, 3).run))


def test_an_easy_walk_has_nothing_to_explain(sim, ada):
    ada.intend(thew.Move(1.0))
    assert str(sim.run(4).explain()) == "Nothing fell short."


def test_a_fresh_body_at_its_top_speed_is_not_called_tired(sim, ada):
    ada.intend(thew.Move(9))
    text = str(sim.run(2.5).explain())
    assert "its legs go no faster" in text
    assert "too tired" not in text


def test_a_slip_is_explained_by_the_friction():
    sim, ada = trials.alone("human", scene=thew.Scene("ice"))
    ada.intend(thew.Move(0, 2))
    findings = sim.run(2).explain("Ada")
    slip = next(finding for finding in findings if finding.kind == "slip")
    sentence = r"\d\.\d\d s: (left|right) foot slipped on ice, needed friction 0\.\d\d, had 0\.08"
    assert re.fullmatch(sentence, str(slip))


def test_weakness_and_a_fall_are_explained():
    sim, ada = trials.alone("human", fatigue=0.5)
    ada.intend(thew.Move(5))
    assert "too tired" in str(sim.run(3).explain())
    sim, ada = trials.alone("human", fatigue=0.5)
    ada.intend(thew.Jump())
    assert re.search(r"extensor had no more to give .* 5\d% tired", str(sim.run(2).explain()))
    assert "after a push" in str(trials.push_trial("human", 5, 3).run.explain())


def test_a_foot_that_strikes_an_unseen_kerb_goes_over_it():
    for start in (1.5, 1.7, 1.9):
        scene = thew.Scene()
        scene.add_terrain(thew.terrain.Box((0.3, 4, 0.05), position=(start, 0), seen=False))
        sim, ada = trials.alone("human", scene=scene)
        ada.intend(thew.Move(1.0))
        assert not sim.run(5)["ada"].fallen.any()
        assert ada.com[0] > 3.5


def test_a_walk_goes_down_stairs_on_the_ground():
    scene = thew.Scene()
    scene.add_terrain(thew.terrain.Stairs(5, position=(2.4, 0), facing=np.pi, landing=3))
    sim, ada = trials.alone("human", scene=scene)
    ada.intend(thew.Move(1.0))
    run = sim.run(7)
    steps = [event for event in run.events if event.kind == "step"]
    levels = [run["ada"].position(e.segment)[np.searchsorted(run.time, e.time), 2] for e in steps]
    assert levels[0] - levels[-1] == pytest.approx(5 * 0.17, abs=0.05)
    assert np.diff(levels).min() > -2.5 * 0.17
    assert len(steps) < 20
    assert "landing" not in kinds(run)


@pytest.mark.parametrize(("height", "mass"), [(1.55, 50), (1.88, 83), (2.15, 120)])
def test_a_short_or_a_tall_body_breaks_into_a_run_and_stops(height, mass):
    build = thew.Build(height=height, mass=mass)
    result = trials.walk_trial(build, thew.Move(3.0), 7, stop_for=4, lead_in=5)
    assert not result.fell
    assert result.forward == pytest.approx(3.0, rel=0.1)


def test_a_second_jump_is_labelled_as_the_first(sim, ada):
    for _ in range(2):
        ada.intend(thew.Jump())
        labels = [kind for kind in kinds(sim.run(3)) if kind not in ("stagger", "slip")]
        assert labels == ["jump", "landing"]
