import copy
import pickle
import signal
import threading
import time

import numpy as np
import pytest

import thew

FORCES = [(300, 0, 0), (0, -350, 0), (-200, 100, 0), (0, 0, 0), (900, 0, 0)]


def pushed(scene, threads):
    batch = thew.Batch(scene, len(FORCES), threads=threads)
    batch["ada"].push("spine_upper", FORCES, 0.2, at=0.1)
    batch[3]["ada"].policy(lambda percept: thew.Move(percept.time))
    return batch


def test_any_number_of_threads_gives_what_each_simulation_gives_alone(sim):
    alone = [each.run(1.2) for each in pushed(sim.scene, 1)]
    for threads in (1, 2, 7):
        runs = pushed(sim.scene, threads).run(1.2)
        assert runs["ada"].com.shape == (5, 145, 3)
        np.testing.assert_array_equal(runs["ada"].q, [run["ada"].q for run in alone])
        np.testing.assert_array_equal(runs.time, [run.time for run in alone])
        assert [run.events for run in runs] == [run.events for run in alone]
    assert runs[3].verify()


def test_live_arrays_are_stacked_over_different_bodies():
    scenes = [thew.Scene() for _ in range(2)]
    for scene, build in zip(scenes, ["human", "demon"], strict=True):
        scene.add_character("ada", build)
    batch = thew.Batch(scenes)
    batch["ada"].excite([np.full(84, 0.1), np.full(84, 0.2)])
    batch.step()
    assert batch["ada"].excitation[:, 0].tolist() == [0.1, 0.2]
    assert batch["ada"].position("head").tolist() == [
        s["ada"].position("head").tolist() for s in batch
    ]
    assert batch.time.tolist() == [batch.dt] * 2


def test_one_failure_is_named_and_the_others_finish(sim):
    batch = thew.Batch(sim, 3)
    with pytest.raises(ValueError, match=r"simulation 2.*force must be finite"):
        batch["ada"].push("pelvis", [(50, 0, 0), (50, 0, 0), (np.nan, 0, 0)])
    assert {each.state_hash() for each in batch} == {sim.state_hash()}
    batch[1]["ada"].push("pelvis", (1e12, 0, 0), at=0.5)
    with pytest.warns(UserWarning, match="Simulation 1 failed at 0.5 s.*blow-up"):
        runs = batch.run(1.0)
    assert batch.time.tolist() == [1, 0.5, 1]
    assert [type(error) for error in batch.errors] == [type(None), thew.SimulationError, type(None)]
    assert "blow-up" in runs[1].error
    assert np.isfinite(runs["ada"].com[:, :, 0]).sum(axis=1).tolist() == [121, 61, 121]


def test_a_hooks_exception_is_raised_once_the_others_have_finished(sim):
    batch = thew.Batch(sim, 3)
    batch[2]["ada"].policy(lambda percept: thew.Move(1 / (0.2 - percept.time)), rate=10)
    with pytest.raises(ZeroDivisionError) as caught:
        batch.run(0.5)
    assert "in simulation 2 of the batch" in caught.value.__notes__
    assert batch.time.tolist() == [0.5, 0.5, 0.2]
    assert len(caught.value.run) == 3


@pytest.mark.parametrize("level", [0.5, None])
def test_a_fixed_excitation_takes_the_place_of_a_hook(sim, ada, level):
    fixed = level and np.full(len(ada.muscle_names), level)
    ada.excite(lambda percept: 0 * percept.activation)
    batch = thew.Batch(sim, 2)
    batch["ada"].excite(fixed)
    ada.excite(fixed)
    batch.run(0.05)
    sim.run(0.05)
    assert ada.excitation.any()
    assert [other.state_hash() for other in batch] == [sim.state_hash()] * 2


def test_until_ends_each_by_itself(sim):
    batch = pushed(sim.scene, 2)
    runs = batch.run(2.0, until=lambda sim: sim["ada"].fallen)
    assert batch["ada"].fallen.tolist() == [False] * 4 + [True]
    assert [run.duration == 2 for run in runs] == [True] * 4 + [False]


def test_a_batch_can_be_copied_and_pickled(sim):
    batch = pushed(sim.scene, 2)
    batch.run(0.3, record=False)
    ends = []
    for each in [copy.copy(batch), copy.deepcopy(batch), pickle.loads(pickle.dumps(batch)), batch]:
        each.run(0.3, record=False)
        ends.append(tuple(member.state_hash() for member in each))
    assert len(set(ends)) == 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda sim: thew.Batch([sim, sim]), "twice"),
        (lambda sim: thew.Batch([]), "at least one"),
        (lambda sim: thew.Batch([sim], 2), "count goes with one"),
        (lambda sim: thew.Batch(sim, 0), "count must be from 1"),
        (lambda sim: thew.Batch(sim, threads=1.5), "threads must be a whole number"),
        (lambda sim: thew.Batch(3), "takes scenes"),
        (lambda sim: thew.Batch("a.toml"), "not 'a.toml'"),
        (
            lambda sim: thew.Batch(sim, 2)["ada"].push("head", [[1, 2, 3], [1, 2]]),
            "simulation 1: push: force must be 3 numbers",
        ),
        (
            lambda sim: thew.Batch(sim, 2)["ada"].push("head", np.zeros((3, 3))),
            "a row for each of 2",
        ),
        (lambda sim: thew.Batch(sim, 2).run(1, rate=1000), "rate must be"),
    ],
)
def test_bad_input_is_named(sim, make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make(sim)
    assert sim.run(0.1).verify()


def test_python_runs_beside_a_batch_and_cannot_come_in_halfway(sim):
    batch = thew.Batch(sim, 4, threads=2)
    worker = threading.Thread(target=batch.run, args=(3.0,), kwargs={"record": False})
    refusals = 0
    worker.start()
    time.sleep(0.02)
    while worker.is_alive():
        try:
            batch[0]["ada"].com  # noqa: B018
        except RuntimeError as error:
            refusals += "another thread" in str(error)
    assert refusals > 0
    assert batch.time.tolist() == [3.0] * 4


def test_ctrl_c_leaves_a_batch_in_step_with_its_recordings(sim):
    batch = thew.Batch(sim, 6)
    threading.Timer(0.4, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        batch.run(1e4, rate=1)
    assert len(set(batch.time)) == 1
    assert caught.value.run.time[:, -1].tolist() == batch.time.tolist()
    batch.step()


def test_a_run_that_has_ended_keeps_its_last_flags(sim):
    batch = thew.Batch(sim, 2)
    batch["ada"].push("spine_upper", [(0, 0, 0), (0, 3000, 0)], 0.2)
    tracks = batch.run(1.5, until=lambda sim: sim["ada"].fallen)["ada"]
    assert np.isnan(tracks.com[1, -1]).all()
    assert (list(tracks.fallen[:, -1]), list(tracks.conscious[:, -1])) == ([0, 1], [1, 1])
