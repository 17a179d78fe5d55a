"""Crowds are stepped in groups, which meet, part and sleep."""

import math

import numpy as np
import pytest

import thew
from thew import Limp, Move, Scene, Simulation


def groups(sim):
    """The names in each, with a "z" if it sleeps."""
    known = sim._stage.known()
    return [
        " ".join([*(known[i].name for i in ids), *["z"] * asleep])
        for ids, asleep in sim._stage.native.groups()
    ]


def three(**settings):
    """`a` faces `b`, who stands a little to one side."""
    scene = Scene(**settings)
    scene.add_character("a")
    scene.add_character("b", position=(2.5, 0.3), facing=math.pi)
    scene.add_character("c", position=(0, -6))
    return scene


@pytest.fixture(scope="module")
def fallen():
    scene = three()
    scene.add_prop("crate", "box", size=(0.3, 0.3, 0.3), position=(9, 9, 0.15))
    sim = Simulation(scene)
    sim["c"].intend(Limp())
    sim.run(8, record=False)
    assert groups(sim) == ["a", "b", "c z", "crate z"]
    return sim.snapshot()


def resumed(snapshot):
    sim = Simulation(snapshot._scene)
    sim.restore(snapshot)
    return sim


def test_they_join_before_they_touch_and_a_restore_goes_back_to_before_that():
    sim = Simulation(three())
    assert groups(sim) == ["a", "b", "c"]
    sim["a"].intend(Move(1.5))
    start = sim.snapshot()
    run = sim.run(4, lambda s: any(e.kind == "hit" for e in s.events))
    assert run.duration < 4
    assert groups(sim) == ["a b", "c"]
    assert run.verify()
    met = sim.state_hash()
    sim.restore(start)
    sim.run(run.duration, record=False)
    assert (sim.state_hash(), groups(sim)) == (met, ["a b", "c"])


def test_threads_and_restores_change_no_bit_across_a_meeting_and_a_parting():
    straight, broken = Simulation(three()), Simulation(three(), threads=2)
    seen = set()
    for piece in range(42):
        if piece in (0, 8):
            for sim in (straight, broken):
                sim["a"].intend(Move(-1 if piece else 1.5))
        for sim in (straight, broken):
            sim.run(0.2 + sim.dt, record=False)
        assert broken.state_hash() == straight.state_hash()
        assert broken.events == straight.events
        broken = resumed(broken.snapshot())
        broken.threads = 1 + piece % 3
        seen.add(len(groups(straight)))
    assert (seen, len(groups(straight))) == ({2, 3}, 3)


@pytest.mark.parametrize("speed", [8, 150])
def test_a_missile_from_far_away_hits(speed):
    sim = Simulation(three())
    chest = sim["c"].position("spine_upper")
    place = chest + np.array([0, -0.25 * speed, 0])
    sim.spawn("ball", "sphere", radius=0.04, position=place, velocity=(0, speed, 1.2))
    assert groups(sim) == ["a", "b", "c", "ball"]
    hits = [e for e in sim.run(0.4).events if e.kind == "hit"]
    assert {hits[0].body.partition("/")[0], hits[0].other.partition("/")[0]} == {"ball", "c"}


def test_what_a_hand_or_a_rope_links_is_one_group():
    scene = three()
    scene.add_character("d", position=(0, 6), weapon="longsword")
    scene.add_prop("near", "sphere", radius=0.1, position=(0.4, -6, 0.1))
    scene.add_prop("far", "sphere", radius=0.1, position=(8, -6, 0.1))
    scene.add_prop("loose", "sphere", radius=0.1, position=(8, 8, 0.1))
    scene.add_joint("line", "rope", "near", "far")
    sim = Simulation(scene)
    run = sim.run(1)
    assert groups(sim) == ["a", "b", "c near far", "d d/weapon", "loose"]
    assert run.verify()


def test_queries_and_the_export_cover_every_group():
    sim = Simulation(three())
    sim.run(0.1, record=False)
    chest = sim["c"].position("spine_upper")
    assert sim.raycast(chest + np.array([3, 0, 0]), (-1, 0, 0)).name.startswith("c/")
    assert sim.raycast((9, 9, 1), (0, 0, -1)).name == "terrain"
    found = sim.overlap_sphere((0, 0, 1), 10)
    assert found.count("terrain") == 1
    assert {"a/head", "b/head", "c/head"} <= set(found)
    _, data = sim.to_mujoco()
    np.testing.assert_allclose(data.body("c/spine_upper").xipos, chest, atol=1e-12)


def test_one_who_stands_in_another_group_hides_what_is_behind():
    scene = Scene()
    scene.add_character("a")
    scene.add_character("giant", thew.Build(height=2.4, mass=200), position=(1.3, 0))
    scene.add_character("c", position=(0, -6))
    for name, side in (("hidden", 0), ("seen", 2)):
        scene.add_prop(name, "sphere", radius=0.03, position=(5, side, 1.6), motion="static")
    sim = Simulation(scene)
    sim.run(0.5, record=False)
    assert groups(sim)[:2] == ["a", "giant"]
    assert {"hidden", "seen"} & set(sim["a"].percept.props) == {"seen"}


def test_a_trigger_is_entered_and_left_once():
    scene = three()
    scene.add_prop("gate", "box", size=(0.2, 2, 2), position=(2, -6, 1), motion="trigger")
    sim = Simulation(scene)
    sim["c"].intend(Move(1.5))
    assert [e.kind for e in sim.run(4.5).events if e.kind in ("enter", "leave")] == [
        "enter",
        "leave",
    ]
    assert groups(sim) == ["a", "b", "c", "gate z"]


def test_a_sleeper_takes_no_steps_and_keeps_its_place(fallen):
    sim = resumed(fallen)
    before = sim["c"].positions.copy()
    sim._stage.native.take_profile(True)
    run = sim.run(0.5)
    assert sim._stage.native.take_effort()["steps"] == 2 * 2 * 120
    np.testing.assert_array_equal(sim["c"].positions, before)
    assert run.verify()


@pytest.mark.parametrize(
    "disturb",
    [
        lambda sim, at: sim["c"].push("pelvis", (0, 0, 1500), 0.1),
        lambda sim, at: sim["c"].release(Limp),
        lambda sim, at: sim.spawn("rock", "sphere", radius=0.2, mass=40, position=(*at[:2], 1.6)),
    ],
)
def test_a_sleeper_wakes_and_goes_on_as_a_restored_one_does(fallen, disturb):
    sims = [resumed(fallen)]
    sims[0].run(0.3, record=False)
    sims.append(resumed(sims[0].snapshot()))
    before = sims[0]["c"].positions.copy()
    for sim in sims:
        disturb(sim, sim["c"].position("pelvis"))
        run = sim.run(0.8)
    assert sims[0].state_hash() == sims[1].state_hash()
    assert np.abs(sims[0]["c"].positions - before).max() > 0.003
    assert run.verify()


def test_a_sleeper_recovers_as_one_who_is_stepped_does():
    left = []
    for bystanders in (0, 2):
        scene = Scene()
        scene.add_character("a", fatigue=0.5)
        for i in range(bystanders):
            scene.add_character(f"b{i}", position=(0, 5 + 5 * i))
        sim = Simulation(scene)
        for name in sim:
            sim[name].intend(Limp())
        sim.run(12, record=False)
        left.append(sim["a"].fatigue)
    assert groups(sim)[0] == "a z"
    np.testing.assert_allclose(*left, rtol=1e-4)
    assert left[0].max() < 0.49


def test_what_lay_on_a_thing_falls_when_that_is_removed():
    scene = three()
    scene.add_prop("table", "box", size=(1, 1, 1), position=(9, 9, 0.5), motion="static")
    scene.add_prop("crate", "box", size=(0.3, 0.3, 0.3), position=(9, 9, 1.15))
    sim = Simulation(scene)
    sim.run(1.5, record=False)
    assert groups(sim)[-1] == "table crate z"
    sim.remove("table")
    sim.run(1, record=False)
    assert sim.props["crate"].position[2] < 0.2


@pytest.mark.parametrize("threads", [1, 2])
def test_a_failure_in_one_group_takes_every_group_back(fallen, threads):
    sim = resumed(fallen)
    sim.threads = threads
    sim["a"].intend(Move(1))
    sim["b"].push("head", (1e12, 0, 0), 0.1)
    before = sim.state_hash()
    with pytest.raises(thew.SimulationError, match='"b"'):
        sim.step()
    assert sim.state_hash() == before


def test_a_crowd_is_seen_though_bystanders_get_fewer_glances():
    scene = Scene()
    scene.add_character("a")
    for i in range(7):
        scene.add_character(f"b{i}", position=(8, 2 * i - 6))
    sim = Simulation(scene)
    sim["b0"].intend(Move(1))
    sim.run(3.5, record=False)
    seen = sim["a"].percept
    assert len(seen.others) == 7
    assert np.linalg.norm(seen.see("b0") - sim["b0"].position("spine_upper")) < 0.5
