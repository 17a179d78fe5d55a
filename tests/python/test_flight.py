import math

import numpy as np
import pytest

import thew
from thew._proofs.movement import wings
from thew._proofs.movement.wings import thrown, wings_only
from thew._trials import bodies as trials


def kinds(run):
    return {event.kind for event in run.events}


def hovering(build, scene=None):
    sim, ada = thrown(build, (0, 0, 0), scene, height=20)
    ada.intend(thew.Fly())
    sim.run(1.5, record=False)
    return sim, ada


def test_wings_and_their_muscles_are_part_of_the_mass():
    for build in (thew.Build("angel"), thew.Build("human", mass=95, wingspan=7)):
        sim, ada = trials.alone(build)
        assert sim.to_mujoco()[0].body_mass.sum() == pytest.approx(build.mass)
        assert sum(name.startswith("wing") for name in ada.segment_names) == 6


def test_a_human_who_asks_to_fly_stays_down_and_is_told_why(sim, ada):
    ada.intend(thew.Fly(climb=2))
    run = sim.run(2)
    track = run["ada"]
    assert not (track.darkfire_force.any() or track.darkfire_torque.any() or track.wing_force.any())
    assert np.ptp(track.com[:, 2]) < 0.02
    assert "no wings or darkfire" in str(run.explain())


def test_darkfire_is_not_burnt_at_a_walk():
    sim, ada = trials.alone("demon")
    ada.intend(thew.Move(1.2))
    track = sim.run(2)["ada"]
    assert not (track.darkfire_force.any() or track.darkfire_torque.any())


def test_no_vent_gives_more_than_its_share():
    build = thew.Build("demon", darkfire=1.5)
    sim, ada = hovering(build)
    ada.push("spine_upper", (0, 0, -3000), 0.3)
    vents = np.linalg.norm(sim.run(1, rate=240)["ada"].darkfire_vents[:, :, 3:], axis=2)
    assert 0.8 < vents.max() / (1.5 * build.mass * 9.81 / 4) <= 1 + 1e-9


def test_a_leap_burns_no_faster_than_its_power():
    sim, ada = trials.alone(thew.Build("demon", darkfire_power=20))
    ada.intend(thew.Jump(1))
    reserve = sim.run(1.5, rate=240)["ada"].darkfire_reserve
    assert -np.diff(reserve).min() * 240 == pytest.approx(20 * ada.mass)


def test_an_empty_reserve_drops_the_body_and_is_explained():
    run = wings.burnout_run()
    assert "burnout" in kinds(run)
    assert run["ada"].com_velocity[-1, 2] < -5
    assert "darkfire ran out" in str(run.explain())


def test_suppression_is_recorded_and_can_be_lifted():
    sim, ada = hovering("demon")

    def flicker(sim):
        if (tick := round(sim.time * 240)) in (400, 500):
            ada.suppress(tick == 400)

    run = sim.run(2, flicker, rate=240)
    burning = run["ada"].darkfire_force.any(axis=1)
    assert not burning[42:140].any()
    assert burning[150:].all()
    assert run.verify()
    with pytest.raises(TypeError, match="suppressed must be true or false"):
        ada.suppress("no")


@pytest.mark.parametrize("suppresses", [False, True])
def test_a_region_suppresses_darkfire(suppresses):
    scene = thew.Scene()
    place = {"position": (6, 0, 20), "motion": "trigger", "suppresses": suppresses}
    scene.add_prop("ward", "box", size=(6, 6, 10), **place)
    sim, ada = hovering("demon", scene)
    ada.intend(thew.Fly(4))
    assert (np.ptp(sim.run(2.5)["ada"].com[:, 2]) > 2) == suppresses


def test_a_flight_passes_the_audit_and_restores_to_the_bit():
    sim, ada = trials.alone("angel", scene=thew.Scene(gusts=3))
    ada.intend(thew.Fly(8, 2, 0.3))
    run = sim.run(2.5)
    assert run.verify()
    assert wings.unaccounted(sim.run(0.5, rate=240)) < 1
    other = thew.Simulation(run.scene)
    other.restore(run.snapshot(1.0))
    other.run(2, record=False)
    assert other.state_hash() == sim.state_hash()


def test_it_takes_off_from_a_run():
    sim, ada = trials.alone("hybrid")
    ada.intend(thew.Move(3))
    sim.run(3, record=False)
    ada.intend(thew.Fly(6, 2))
    track = sim.run(2)["ada"]
    assert track.com[-1, 2] > 3
    assert track.com_velocity[:, 0].min() > 2


def test_a_fallen_angel_rises_by_flying():
    sim, ada = trials.alone("angel")
    ada.intend(thew.Limp())
    sim.run(3, record=False)
    assert ada.fallen
    ada.release()
    ada.intend(thew.Fly(climb=1))
    sim.run(3, record=False)
    ada.release()
    sim.run(5, record=False)
    assert trials.tilt(sim.run(0)["ada"])[0] < 0.2
    assert ada.contact_forces.any()


def test_it_cuts_a_target_while_it_hovers():
    scene = thew.Scene()
    scene.add_prop("bag", "sphere", radius=0.15, position=(1.1, 0, 6.5), motion="static")
    scene.add_character("ada", "demon", position=(0, 0, 5), weapon="longsword")
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Fly())
    sim.run(1.5, record=False)
    sim["ada"].intend(thew.Swing("bag", side="right"))
    run = sim.run(2.5)
    assert max(event.energy for event in run.events if event.kind == "hit") > 15
    assert np.ptp(run["ada"].com[:, 2]) < 0.3


def test_overloaded_ground_gives_way():
    scene = thew.Scene(thew.Surface("wood", bearing=2500))
    sim, _ = trials.alone("human", scene=scene, height=1.5)
    run = sim.run(1.5)
    breaks = [event for event in run.events if event.kind == "give_way"]
    assert breaks
    assert all(event.force > event.bearing == 2500 for event in breaks)
    assert np.isfinite(run["ada"].craters[-1, 0]).all()
    assert "wood gave way" in str(run.explain())


def test_a_stall_is_an_event():
    sim, ada = thrown(wings_only(), (4, 0, 0))
    ada.intend(thew.Fly(20))
    assert "stall" in kinds(sim.run(2))


def test_gusts_follow_the_seed_and_keep_their_bound():
    def wind(seed):
        sim, _ = trials.alone("human", scene=thew.Scene(wind=(2, 0), gusts=3, seed=seed))
        return sim.run(2, rate=10)["ada"].wind - (2, 0, 0)

    first, same, other = map(wind, (1, 1, 2))
    assert 0.3 < np.abs(first).max() <= 3
    assert np.array_equal(first, same)
    assert not np.array_equal(first, other)


def test_a_suit_leaves_the_wings_free_to_spread():
    motions = thew.Armour("cuirass", fitted_to="angel").report("angel").motions
    assert motions["wing spreading"].angle > math.radians(85)
    assert motions["wing raising"].blocked_by is None
    assert "wing spreading" not in thew.Armour("elbow").report("human").motions


def test_the_overlays_draw_something(unseen_overlays):
    sim, ada = thrown("angel", (12, 0, 0))
    ada.intend(thew.Fly(12))
    sim.run(2, record=False)
    assert unseen_overlays(sim.run(0.1), ["airflow", "lift", "darkfire"]) == []


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: thew.Build(wingspan=-1), "wingspan"),
        (lambda: thew.Build(wingspan=0.01), "wingspan"),
        (lambda: thew.Build(mass=12, wingspan=14), "wings"),
        (lambda: thew.Build(darkfire=math.nan), "darkfire"),
        (lambda: thew.Fly(climb=math.inf), "climb"),
        (lambda: thew.Scene(gusts=-1), "gusts"),
    ],
)
def test_bad_input_is_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_the_baseline_of_cost_goes_through_a_winged_walkers_own_motion():
    scene = thew.Scene()
    scene.add_character("ada", "angel")
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Move(1.2))
    sim.run(1, record=False)
    assert sim._stage.native.measure_cost(120, 1)[2] == 0
