"""A recording is fit for analysis at any rate."""

import numpy as np
import pytest
from PIL import Image

import thew

RATES = [240, 200, 120, 100, 60, 29.97, 7]


@pytest.mark.parametrize("rate", RATES)
def test_frames_are_evenly_spaced_and_hold_the_state_of_their_time(rate):
    scene = thew.Scene(air_density=0)
    scene.add_prop(
        "ball", "sphere", radius=0.1, position=(0, 0, 50), velocity=(3, 0, 0), spin=(0, 0, 2)
    )
    sim = thew.Simulation(scene)
    sim.run(0.1)
    run = sim.run(1.5, rate=rate)
    ball = run.props["ball"]
    assert np.diff(run.time[:-1]) == pytest.approx(1 / rate, abs=1e-12)
    assert run.time[-1] == sim.time
    assert ball.position[:, 0] == pytest.approx(3 * run.time)
    assert ball.orientation[:, 3] == pytest.approx(np.sin(run.time), abs=1e-6)
    assert run.verify()


@pytest.mark.parametrize("rate", RATES)
def test_forces_add_up_to_their_impulse(rate):
    scene = thew.Scene()
    scene.add_character("ada", position=(0, 0, 0.4))
    scene.add_prop("box", "box", size=(0.2, 0.2, 0.2), position=(3, 0, 1))
    runs = []
    for each in (240, rate):
        sim = thew.Simulation(scene)
        sim["ada"].push("head", (300, 0, 0), 0.003, at=0.101)
        runs.append(sim.run(1, rate=each))

    def impulses(run):
        track, intervals = run["ada"], np.diff(run.time)
        forces = track.contact_forces.sum(axis=1), track.push_force, track.drag_force
        return [intervals @ force[1:] for force in (*forces, run.props["box"].contact_force)]

    np.testing.assert_allclose(impulses(runs[1]), impulses(runs[0]), atol=1e-9)
    assert impulses(runs[1])[1][0] == pytest.approx(0.9)
    track = runs[1]["ada"]
    assert np.isfinite(track.contact_points[track.contact_forces.any(axis=2)]).all()
    limited = [run["ada"].torque_limited[1:].any(axis=0) for run in runs]
    assert limited[0].any() and (limited[0] == limited[1]).all()


def test_a_rollouts_forces_are_means_too(sim):
    sim["ada"].push("head", (0, 0, -900), 0.05)
    sim.run(0.05, record=False)
    fine, coarse = (sim.rollouts("ada", [[]], 0.1, rate=r).contact_forces[0, 1:] for r in (240, 30))
    np.testing.assert_allclose(coarse, fine.reshape(3, 8, -1, 3).mean(axis=1), atol=1e-9)


def test_quaternions_keep_their_sign_through_a_run_and_from_one_to_the_next():
    scene = thew.Scene()
    scene.add_character("ada", weapon="arming_sword", armour="helmet")
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Move(0.3, turn=1.5))
    runs = [sim.run(1, rate=rate) for rate in (30, 100, 10, 60, 5, 30)]
    assert np.ptp(np.unwrap(np.concatenate([run["ada"].heading for run in runs]))) > 7
    for read in [
        lambda track: track.orientations,
        lambda track: track.goal_orientations,
        lambda track: track.plate_poses[..., 3:],
        lambda track: track.orientation("weapon"),
    ]:
        turns = np.concatenate([read(run["ada"]) for run in runs])
        assert not ((turns[1:] * turns[:-1]).sum(axis=-1) < 0).any()


def test_rollouts_follow_a_fixed_excitation(sim):
    sim["ada"].excite(np.zeros(84))
    sim.step()
    foreseen = sim.rollouts("ada", [[]], duration=0.5).com[0, -1]
    sim.run(0.5, record=False)
    assert foreseen == pytest.approx(sim["ada"].com)
    assert foreseen[2] < 0.9


@pytest.mark.parametrize("armour", [None, "full_suit"])
def test_the_audit_catches_a_hidden_spring_across_a_joint(armour):
    scene = thew.Scene()
    scene.add_character(
        "ada", "angel", weapon="longsword", armour=armour and thew.Armour(armour, lames="free")
    )
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Move(1))
    assert sim.run(0.5).verify()
    elbow = sim["ada"].joint_names.index("elbow_r")
    sim._stage.native.inject_hidden_spring(0, elbow, 0.5)
    run = sim.run(0.2, rate=240)
    audit = run.verify().audits["ada"]
    assert not audit.holds
    assert max(audit.force, audit.torque) < 1e-6
    assert run["ada"].joint_audit[1:] == pytest.approx(0.5 * run["ada"].q[1:, elbow], abs=0.02)


@pytest.mark.parametrize("seconds", [1, 9])
def test_a_strip_has_twenty_frames_of_any_run_unless_it_is_told(sim, seconds, tmp_path):
    sim.run(seconds, rate=30).video(tmp_path / "strip.png")
    assert Image.open(tmp_path / "strip.png").size == (5 * 480, 4 * 360)
