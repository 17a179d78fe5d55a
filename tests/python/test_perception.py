import math

import numpy as np
import pytest

import thew


def watching(**gains):
    scene = thew.Scene()
    scene.add_character("ada", controller=thew.Controller(**gains))
    return thew.Simulation(scene)


def ball(sim, position, velocity=(0, 0.5, 0)):
    sim.spawn(
        "ball",
        shape="sphere",
        radius=0.05,
        position=position,
        velocity=velocity,
        motion="kinematic",
    )


@pytest.mark.parametrize("delay", [0.18, 0.3])
def test_a_thing_is_known_only_after_the_sight_delay(delay):
    sim = watching(sight_delay=delay)
    sim.run(0.1)
    ball(sim, (3, 0, 1.5))
    sim.run(1, until=lambda sim: "ball" in sim["ada"].percept.props)
    assert delay <= sim.time - 0.1 < delay + 0.04
    assert sim["ada"].percept.age("ball") >= delay


def test_no_controller_sees_sooner_than_a_person():
    with pytest.raises(ValueError, match="sight_delay"):
        thew.Controller(sight_delay=0.17)


@pytest.mark.parametrize(
    ("bearing", "seen"), [(0, True), (1.4, True), (-1.4, True), (1.9, False), (3.1, False)]
)
def test_the_field_of_view(bearing, seen):
    sim = watching()
    ball(sim, (3 * math.cos(bearing), 3 * math.sin(bearing), 1.5), (0, 0, 0.1))
    sim.run(0.4)
    assert ("ball" in sim["ada"].percept.props) == seen


def test_what_is_unseen_is_refused_like_what_does_not_exist():
    sim, messages = watching(), []
    for _ in range(2):
        sim.run(0.3)
        with pytest.raises(ValueError, match="in sight") as error:
            sim["ada"].percept.see("ball")
        messages.append(str(error.value))
        if not sim.props:
            ball(sim, (-3, 0, 1.5))
    assert messages[0] == messages[1]


def test_a_change_of_course_is_learnt_late_and_noise_grows_with_its_gain():
    errors = []
    for noise in (0, 0.05):
        sim = watching(sight_noise=noise, motion_noise=0)
        ball(sim, (3, 0, 1.5))
        sim.run(0.6)
        errors.append(np.linalg.norm(sim["ada"].percept.see("ball") - sim.props["ball"].position))
    assert errors[0] < 1e-6
    assert 0.01 < errors[1] < 0.4
    sim.props["ball"].drive((0, -0.5, 0))
    sim.run(0.15)
    assert sim["ada"].percept.see_velocity("ball")[1] == pytest.approx(0.5)
    sim.run(0.1)
    assert sim["ada"].percept.see_velocity("ball")[1] == pytest.approx(-0.5)


def test_a_rollout_does_not_know_what_its_character_has_not_seen():
    futures = []
    for present in (False, True):
        sim = watching()
        if present:
            ball(sim, (-1.5, 0, 1.3), (4, 0, 0))
        sim.run(0.2)
        sim["ada"].push("spine_upper", (300 * present, 0, 0), at=0.25)
        futures.append(sim.rollouts("ada", [thew.Evade(), thew.Move(1)], 0.3))
    assert np.array_equal(futures[0].qpos, futures[1].qpos)
    assert np.array_equal(futures[0].scores, futures[1].scores)
