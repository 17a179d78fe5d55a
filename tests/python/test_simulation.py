import copy
import gc
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import mujoco
import numpy as np
import pytest

import thew


def test_a_run_has_a_frame_at_each_end(sim):
    sim.run(0.5)
    run = sim.run(1.0)
    assert (run.time[0], run.time[-1], len(run.time)) == (0.5, 1.5, 121)
    assert run["ada"].com.shape == run["ada"].position("head").shape == (121, 3)
    np.testing.assert_array_equal(run["ada"].q[-1], sim["ada"].q)
    assert len(sim.run(1.0, rate=50).time) == 51
    assert len(sim.run(0).time) == 1
    sim.step()
    assert sim.time == pytest.approx(2.5 + sim.dt)


def test_recording_and_the_size_of_each_call_change_nothing(sim):
    sim["ada"].intend(thew.Move(1.0))
    twins = [copy.deepcopy(sim), pickle.loads(pickle.dumps(sim))]
    sim.run(1.0, rate=240)
    assert twins[0].run(1.0, record=False) is None
    for _ in range(240):
        twins[1].step()
    assert {twin.state_hash() for twin in twins} == {sim.state_hash()}
    sim["ada"].push("hand_l", (1e-9, 0, 0))
    assert sim.state_hash() != twins[0].state_hash()


def test_until_ends_a_run_at_its_tick(sim, ada):
    ada.intend(thew.Limp())
    run = sim.run(10, until=lambda sim: ada.fallen)
    assert [(event.kind, event.time) for event in run.events] == [("fall", sim.time)]
    assert run.time[-1] == sim.time < 1.5
    assert run["ada"].fallen.tolist() == [False] * (len(run.time) - 1) + [True]


@pytest.mark.parametrize(("at", "duration"), [(0, 0.2), (0.0131, 0.0007), (0.1, 0.0333)])
def test_a_push_gives_exactly_its_impulse(at, duration):
    scene = thew.Scene(gravity=0, air_density=0)
    scene.add_character("ada", position=(0, 0, 2))
    sim = thew.Simulation(scene)
    sim["ada"].push("spine_lower", (0, 40, 0), duration, at=at, point=(0.1, 0, 0))
    run = sim.run(0.3, rate=240)
    assert run["ada"].push_force[:, 1].sum() * sim.dt == pytest.approx(40 * duration)
    assert 75 * sim["ada"].com_velocity[1] == pytest.approx(40 * duration, rel=3e-3)
    assert sim["ada"].angular_momentum[2] == pytest.approx(4 * duration, rel=0.2)
    (event,) = run.events
    assert (event.kind, event.time, event.segment) == ("push", at, "spine_lower")
    assert (event.force, event.duration) == ((0, 40, 0), duration)


def test_the_start_is_as_given():
    scene = thew.Scene(slope=0.1)
    pose = {"knee_l": 0.4, "shoulder_raise_r": 2.5}
    scene.add_character(
        "bob", position=(2, 1, 1.0), facing=1, pose=pose, velocity=(0, 0, -1), fatigue=0.3
    )
    bob = thew.Simulation(scene)["bob"]
    np.testing.assert_allclose(bob.qpos[:2], (2, 1))
    assert bob.position("foot_r")[2] == pytest.approx(1.0 + 0.2 + 0.03, abs=0.03)
    np.testing.assert_allclose(bob.com_velocity, (0, 0, -1))
    np.testing.assert_allclose(bob.q[[bob.joint_names.index(j) for j in pose]], [0.4, 2.5])
    np.testing.assert_allclose(bob.fatigue, 0.3)


def test_characters_collide_with_equal_and_opposite_forces():
    scene = thew.Scene(gravity=0)
    scene.add_character("ada", position=(0, 0, 2), velocity=(2, 0, 0))
    scene.add_character("bob", position=(0.8, 0, 2), facing=3.14)
    run = thew.Simulation(scene).run(1)
    ada, bob = run["ada"], run["bob"]
    assert bob.com_velocity[-1, 0] > 0.8
    assert ada.com_velocity[-1, 0] + bob.com_velocity[-1, 0] == pytest.approx(2, rel=0.01)
    np.testing.assert_allclose(ada.contact_forces.sum(1), -bob.contact_forces.sum(1), atol=1e-9)
    assert run.verify()


@pytest.mark.parametrize(("ground", "friction"), [("ice", 0.08), ("mud", 0.3), ("stone", 0.6)])
def test_a_sliding_body_slows_by_the_lesser_friction(ground, friction):
    scene = thew.Scene(thew.Surface(ground, drag=0))
    scene.add_character("ada")
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Limp())
    sim.run(3, record=False)
    sim["ada"].push("pelvis", (0, 3000, 0), 0.25)
    sim.run(0.45)
    impulse = sim.run(0.5, rate=240)["ada"].contact_forces[1:].sum(axis=(0, 1))
    assert -impulse[1] / impulse[2] == pytest.approx(friction, rel=0.2)


def test_spawning_and_removal_are_recorded(pair):
    def director(sim):
        if sim.time == 0.25:
            sim.remove("bob")
        if sim.time == 0.5:
            sim.spawn("cai", "angel", position=(0, 2)).intend(thew.Look("ada/head"))

    bob = pair["bob"]
    run = pair.run(1, until=director)
    assert pair.names == ["ada", "cai"]
    assert [(e.kind, e.character) for e in run.events] == [("remove", "bob"), ("spawn", "cai")]
    np.testing.assert_array_equal(np.isnan(run["bob"].com[:, 0]), run.time > 0.25)
    np.testing.assert_array_equal(np.isnan(run["cai"].com[:, 0]), run.time <= 0.5)
    assert run.verify()
    with pytest.raises(ValueError, match="'bob' is no longer in the simulation"):
        bob.intend(thew.Limp())
    pair.restore(run.snapshot(0.1))
    assert bob.com[0] == pytest.approx(1.5, abs=0.05)


def test_an_empty_scene_runs():
    sim = thew.Simulation(thew.Scene())
    assert sim.run(0.1).verify()


def test_a_snapshot_holds_intents_gains_strength_and_pushes(sim, ada):
    ada.intend(thew.Move(0.5))
    ada.set_gains(swing_time=0.36)
    ada.set_strength("knee_l", 0.5)
    ada.push("head", (50, 0, 0), at=0.5)
    saved = sim.snapshot()
    sim.run(1)
    other = thew.Simulation(sim.scene)
    other.restore(saved)
    assert other["ada"].controller.swing_time == 0.36
    other.run(1)
    assert other.state_hash() == sim.state_hash()


def test_another_build_continues_with_fresh_controller_memory(sim, ada):
    ada.intend(thew.Move(0.6))
    sim.run(3.1)
    q, saved = ada.q, sim.snapshot()
    kept = [i for i, name in enumerate(saved._names) if "/memory/" not in name]
    parts = np.split(saved._values, np.cumsum(saved._sizes)[:-1])
    foreign = replace(
        saved,
        _fingerprint="other",
        _names=[saved._names[i] for i in kept],
        _sizes=[saved._sizes[i] for i in kept],
        _values=np.concatenate([parts[i] for i in kept]),
    )
    sim.restore(foreign)
    np.testing.assert_array_equal(ada.q, q)
    assert not sim.run(3)["ada"].fallen.any()


def test_a_wrong_snapshot_is_refused_and_nothing_changes(sim, pair):
    before, saved = sim.state_hash(), sim.snapshot()
    with pytest.raises(ValueError, match="another scene"):
        sim.restore(pair.snapshot())
    with pytest.raises(ValueError, match="is not finite"):
        sim.restore(replace(saved, _values=saved._values * np.nan))
    with pytest.raises(ValueError, match="it ends inside"):
        sim.restore(replace(saved, _values=saved._values[:100]))
    values = saved._values.copy()
    values[2] = 1e300  # After the tick and the quality comes a position.
    with pytest.raises(thew.SimulationError, match="position"):
        sim.restore(replace(saved, _values=values))
    assert sim.state_hash() == before


def test_a_blow_up_is_named_and_keeps_the_recording(pair, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved = pair.snapshot()
    pair["bob"].push("hand_r", (1e12, 0, 0), at=0.5)
    with pytest.raises(thew.SimulationError, match=r'at 0.5 s: numerical blow-up.*"bob"') as caught:
        pair.run(2)
    run = caught.value.run
    assert run.time[-1] == pair.time == 0.5
    assert np.isfinite(run["bob"].q).all()
    assert "blow-up" in run.error
    assert run.verify()
    assert list(tmp_path.iterdir()) == []
    pair.restore(saved)
    assert pair.run(1).error is None


def test_a_full_contact_buffer_names_its_setting():
    scene = thew.Scene(contact_memory=0.1)
    scene.add_character("ada")
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Limp())
    with pytest.raises(
        thew.SimulationError, match=r"contact buffer is full.*contact_memory"
    ) as caught:
        sim.run(3)
    assert caught.value.run.time[-1] == sim.time > 0.05

    scene = thew.Scene(contact_memory=0.01)
    scene.add_character("ada")
    with pytest.raises(thew.SimulationError, match="contact_memory"):
        thew.Simulation(scene)


def test_an_error_in_until_keeps_the_recording_and_the_simulation(sim):
    saved = sim.snapshot()
    for call in (sim.step, lambda: sim.run(1), lambda: sim.restore(saved)):
        with pytest.raises(RuntimeError, match="inside a run") as caught:
            sim.run(1, until=lambda _, call=call: call())
        assert len(caught.value.run.time) == 2
    assert sim.run(0.1).verify()


def test_a_second_thread_is_refused(sim):
    inside, done = threading.Event(), threading.Event()

    def wait(_):
        inside.set()
        return done.wait(10)

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(sim.run, 1, wait)
        assert inside.wait(10)
        with pytest.raises(RuntimeError, match="another thread"):
            sim.step()
        done.set()
        assert running.result().verify()


def test_simulations_on_separate_threads_give_the_same_bits(sim):
    def final_hash(twin):
        twin["ada"].intend(thew.Move(1.0))
        twin.run(2)
        return twin.state_hash()

    with ThreadPoolExecutor(3) as pool:
        hashes = set(pool.map(final_hash, [copy.deepcopy(sim) for _ in range(3)]))
    assert hashes == {final_hash(sim)}


def test_handles_and_copies_outlive_their_simulation():
    scene = thew.Scene()
    scene.add_character("ada")
    sim = thew.Simulation(scene)
    ada, com, (model, data) = sim["ada"], sim["ada"].com, sim.to_mujoco()
    before = sim.state_hash()
    data.qpos[2] = 5
    mujoco.mj_step(model, data)
    com[2] = 5
    scene.add_character("bob", position=(3, 0))
    assert (sim.state_hash(), sim.scene.names) == (before, ["ada"])
    del sim
    gc.collect()
    assert ada.com[2] == pytest.approx(1.01, abs=0.01)


def test_to_mujoco_is_the_same_after_a_restore(sim):
    sim["ada"].intend(thew.Move(1.0))
    sim.run(1)
    (_, data), (_, again) = sim.to_mujoco(), copy.deepcopy(sim).to_mujoco()
    for field in ("time", "qpos", "qvel", "ctrl"):
        np.testing.assert_array_equal(getattr(again, field), getattr(data, field))
    assert data.time == 1
    assert np.abs(data.ctrl).max() > 10


@pytest.mark.parametrize("force", [3e4, 1e5, 1e9, 1e160, 1e308])
@pytest.mark.parametrize("segment", ["hand_l", "head"])
def test_any_blow_up_stops_at_a_sane_tick_that_verifies(sim, ada, segment, force):
    ada.push(segment, (force * (1 if segment == "hand_l" else 1.7), 0, 0), 0.1, at=0.1)
    try:
        run = sim.run(0.6)
    except thew.SimulationError as error:
        run = error.run
    assert run.error or force < 1e9
    assert np.abs(ada.root_velocity).max() < 2000
    assert run.verify().reproduces


def test_a_name_in_a_recording_keeps_its_build(pair):
    def director(build):
        def swap(sim):
            sim.remove("bob")
            sim.spawn("bob", build, position=(3, 0))
            return True

        return swap

    assert pair.run(1, until=director("demon")).verify()
    with pytest.raises(ValueError, match="already has a 'bob' of another build"):
        pair.run(1, until=director("angel"))
    assert ("ADA" in pair, "bob" in pair, 3 in pair) == (True, False, False)


def test_threads_that_make_simulations_at_once_get_what_one_thread_does():
    def made(index):
        scene = thew.Scene()
        with pytest.raises(ValueError, match="unknown build 'démon'"):
            scene.add_character("zoë", "démon")
        armour = "cuirass" if index % 4 == 0 else None
        scene.add_character("zoë", thew.Build(height=1.7 + 0.011 * index), armour=armour)
        simulation = thew.Simulation(scene)
        simulation.step()
        return simulation.state_hash()

    with ThreadPoolExecutor(4) as pool:
        at_once = list(pool.map(made, range(12)))
    assert (at_once, len(set(at_once))) == ([made(index) for index in range(12)], 12)


def test_python_exits_normally_while_a_daemon_thread_is_working():
    code = """import itertools, threading, time, thew
scene = thew.Scene()
scene.add_character("ada")
sim, batch, other = thew.Simulation(scene), thew.Batch(scene, 2), thew.Simulation(scene)
making = [lambda: thew.Simulation(scene), lambda: thew.Scene().add_character("zoë", "demon")]
for work in (sim.step, batch.step, lambda: other.rollouts("ada", [[]], 0.01), *making):
    threading.Thread(target=lambda w=work: [w() for _ in itertools.count()], daemon=True).start()
time.sleep(0.2)"""
    assert [subprocess.run([sys.executable, "-c", code]).returncode for _ in range(3)] == [0] * 3
