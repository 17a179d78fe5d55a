"""Faults that are common in simulators of bodies: creep, tunnelling, drift and exhaustion."""

import math

import numpy as np
import pytest

import thew
from thew import Limp, Scene, Simulation
from thew._base.geometry import rotate


def alone(scene=None, quality="high", **character):
    scene = scene or Scene()
    scene.add_character("ada", **character)
    return Simulation(scene, quality=quality)


def test_neither_feet_nor_grip_creep_in_a_minute_on_a_slope():
    sim = alone(Scene(slope=math.radians(10)), weapon="longsword")
    sim.run(3, record=False)
    run = sim.run(60, rate=1)
    ada = run["ada"]
    for foot in ("foot_l", "foot_r"):
        assert np.ptp(ada.position(foot), axis=0).max() < 0.005
    way = run.props["ada/weapon"].position - ada.position("hand_r")
    in_hand = rotate(ada.orientation("hand_r") * [1, -1, -1, -1], way)
    assert np.ptp(in_hand, axis=0).max() < 0.005


def test_a_blade_at_30_metres_a_second_hits_a_thin_plate_from_any_offset():
    for offset in np.linspace(0, 30 * Simulation.dt / 2, 20):
        scene = Scene(gravity=0)
        scene.add_prop("plate", "box", size=(0.002, 0.4, 0.4), position=(1, 0, 2), motion="static")
        scene.add_prop(
            "blade", weapon="longsword", position=(-0.5 - offset, 0, 2), velocity=(30, 0, 0)
        )
        run = Simulation(scene).run(0.1, rate=240)
        assert any(e.kind == "hit" and {e.body, e.other} == {"blade", "plate"} for e in run.events)


def test_a_gauntlet_that_is_pressed_with_two_kilonewtons_stays_on_its_side_of_a_plate():
    scene = Scene()
    scene.add_prop("plate", "box", size=(3, 0.002, 3), position=(0, -0.6, 1.5), motion="static")
    sim = alone(scene, armour="full_suit")
    sim["ada"].push("hand_r", (0, -2000, 0), 1.5)
    run = sim.run(1.5)
    assert np.linalg.norm(run.props["plate"].contact_force, axis=1)[-20:].mean() > 1500
    assert run["ada"].positions[..., 1].min() > -0.6


@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1)])
def test_no_part_of_a_limp_knight_ends_a_centimetre_below_the_floor(way):
    sim = alone(armour="full_suit", position=(0, 0, 0.3))
    sim["ada"].intend(Limp())
    sim["ada"].push("spine_upper", (700 * way[0], 700 * way[1], 0), 0.2)
    sim.run(3, record=False)
    model, data = sim.to_mujoco()
    on_floor = (model.geom_bodyid[data.contact.geom] == 0).any(axis=1)
    assert sim["ada"].fallen
    assert -0.01 < data.contact.dist[on_floor].min() <= 0


def test_a_tired_fight_goes_on_bit_for_bit_in_a_new_simulation():
    scene = Scene(seed=3)
    for name, place in (("ada", 0), ("bob", 2.6)):
        facing = math.pi if place else 0
        scene.add_character(name, position=(place, 0), facing=facing, weapon="mace", fatigue=0.3)
    sim = Simulation(scene)
    for name in sim:
        sim[name].set_gains(search_budget=2)
        sim[name].intend(thew.Fight())
    sim.run(1.5, record=False)
    other = Simulation(scene)
    other.restore(sim.snapshot())
    runs = [each.run(2000 * sim.dt / 2, rate=1) for each in (sim, other)]
    assert any(event.kind in ("swing", "thrust", "hit") for event in runs[0].events)
    assert sim.state_hash() == other.state_hash()


def test_fatigue_is_bounded_recovers_and_agrees_between_two_steps():
    curves = []
    for quality in ("high", "medium"):
        sim = alone(Scene(gravity=0), quality, position=(0, 0, 2))
        ada, curve = sim["ada"], []
        flexor = np.equal(ada.muscle_names, "elbow_flexor_l").astype(float)
        for effort in (1, 0, 1, 0):
            ada.excite(effort * flexor)
            sim.run(4, record=False)
            curve.append(ada.fatigue @ flexor)
        curves.append(curve)
    assert np.sign(np.diff([0, *curves[0]])).tolist() == [1, -1, 1, -1]
    assert max(curves[0]) < 1
    np.testing.assert_allclose(*curves, rtol=0.01)


def test_a_pile_of_knights_that_outgrows_its_memory_names_the_setting():
    scene = Scene(contact_memory=0.5)
    for i in range(4):
        scene.add_character(f"k{i}", position=(0, 0, 2.0 * i), armour="full_suit")

    def pile_up():
        sim = Simulation(scene)
        for name in sim:
            sim[name].intend(Limp())
        sim.run(3, record=False)

    with pytest.raises(thew.SimulationError, match="contact_memory"):
        pile_up()


@pytest.mark.parametrize("gap", [0.15, 0.08, 0])
def test_a_crushed_body_neither_blows_up_nor_leaps_when_it_is_freed(gap):
    scene = thew.Scene()
    scene.add_character("ada")
    place = {"position": (0, 0, 2.15 + gap), "velocity": (0, 0, -1)}
    scene.add_prop("slab", "box", size=(4, 4, 0.3), motion="kinematic", **place)
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Limp())
    sim.run(2, record=False)
    sim.props["slab"].drive()
    sim.run(0.2, record=False)
    sim.remove("slab")
    assert sim.run(1, rate=30)["ada"].com[:, 2].max() < 0.45


@pytest.mark.parametrize("height", [0.4, 1.4, 1.68])
def test_a_cannonball_is_no_blow_up(height):
    scene = thew.Scene(air_density=0, gravity=0)
    scene.add_character("ada", position=(0, 0, 5))
    place = {"position": (1, 0.08 * (height < 1), 5 + height), "velocity": (-200, 0, 0)}
    scene.add_prop("ball", "sphere", radius=0.06, mass=7, **place)
    run = thew.Simulation(scene).run(0.1)
    ada, ball = run["ada"], run.props["ball"]
    assert ada.injury[-1].max() > 0.9
    assert ada.mass * ada.com_velocity[-1, 0] + 7 * ball.velocity[-1, 0] == pytest.approx(
        -1400, 0.05
    )


@pytest.mark.parametrize(
    ("build", "weapon", "shield", "armour"),
    [
        ("angel", "spear", "heater", None),
        ("angel", "spear", "buckler", "cuirass"),
        ("demon", ("spear", "spear"), None, None),
    ],
)
def test_a_long_weapon_starts_clear_of_its_wielder(build, weapon, shield, armour):
    scene = thew.Scene()
    scene.add_character("ada", build, weapon=weapon, shield=shield, armour=armour)
    track = thew.Simulation(scene).run(2, rate=10)["ada"]
    assert not (track.fallen.any() or track.injury.any())
    assert (track.holding[-1] == 1).all()
