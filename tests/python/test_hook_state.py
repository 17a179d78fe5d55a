import collections
import copy
import functools
import gc
import itertools
import math
import multiprocessing
import pickle
import random
import threading
import weakref

import mujoco
import numpy as np
import pytest

import thew
from thew._trials import bodies as trials


class Wander:
    def __init__(self):
        self.rng = np.random.default_rng(1)
        self.past = collections.deque(maxlen=5)

    def __call__(self, percept):
        self.past.append(percept)
        self.late = self.past[0].com_velocity[1]
        return thew.Move(0.5, -self.late, self.rng.normal())


class Slotted:
    __slots__ = ("calls",)

    def __init__(self):
        self.calls = 0

    def steer(self, percept):
        self.calls += 1
        return thew.Move(self.calls / 100)


def counting():
    calls = 0

    def policy(percept):
        nonlocal calls
        calls += 1
        return thew.Move(calls / 100)

    return policy


def closing_over_containers():
    total, seen, rng, old = np.zeros(1), [], np.random.default_rng(2), random.Random(3)
    count, tally = itertools.count(), collections.Counter()

    def policy(percept):
        total[0] += rng.random() + old.random()
        seen.append(percept.time)
        tally["calls"] += 1
        return thew.Move(total[0] / 200, len(seen) / 1000, (next(count) + tally["calls"]) / 400)

    return policy


def nested():
    inner = Wander()
    return lambda percept: inner(percept)


def with_partial():
    return functools.partial(lambda counter, percept: counter.steer(percept), Slotted())


class HoldingFunctions:
    def __init__(self):
        self.parts, self.library, self.seen = {"count": [counting()]}, np, []
        self.note, self.draw = self.seen.append, random.Random(4).random
        self.total, self.native = lambda: len(self.seen), [mujoco.mj_version, math.sin]

    def __call__(self, percept):
        self.note(percept.time)
        forward = self.parts["count"][0](percept).forward
        return thew.Move(forward, self.total() / 200, self.library.sin(self.draw()))


def with_defaults():
    def policy(percept, seen=[], *, total=np.zeros(2), more=[]):  # noqa: B006, B008
        seen.append(0)
        more.append(0)
        total += 1
        return thew.Move(len(seen) / 100, len(more) / 200, total[0] / 100)

    return policy


KINDS = [Wander, lambda: Slotted().steer, counting, closing_over_containers, nested, with_partial]
KINDS += [HoldingFunctions, with_defaults]


def onward(sim):
    sim.run(0.2, record=False)
    return sim.state_hash()


def under_way(make):
    sim, ada = trials.alone("human")
    ada.policy(make())
    sim.run(0.51, record=False)
    return sim


@pytest.mark.parametrize("make", KINDS)
def test_a_stateful_hook_continues_bit_for_bit(make):
    sim = under_way(make)
    saved = sim.snapshot()
    copies = [copy.copy(sim), copy.deepcopy(sim), pickle.loads(pickle.dumps(sim))]
    expected = onward(sim)
    assert [onward(other) for other in copies] == [expected] * 3
    for target in (sim, sim, thew.Simulation(sim.scene)):
        for snapshot in (saved, copy.deepcopy(saved), pickle.loads(pickle.dumps(saved))):
            target.restore(snapshot)
            assert onward(target) == expected


def test_a_restore_rewinds_the_users_own_object_and_a_copy_leaves_it_alone(sim, ada):
    counter = Slotted()
    ada.policy(counter.steer)
    sim.run(0.2)
    saved = sim.snapshot()
    onward(copy.deepcopy(sim))
    assert counter.calls == 10
    onward(sim)
    sim.restore(saved)
    assert counter.calls == 10
    sim.run(0.2)
    assert counter.calls == 20


def test_a_restore_leaves_a_variable_that_the_hook_only_reads(sim, ada):
    speed = 0.0
    ada.policy(lambda percept: thew.Move(speed))
    saved, places = sim.snapshot(), []
    for speed in (0.3, 0.9):  # noqa: B007
        sim.restore(saved)
        sim.run(2.0, record=False)
        places.append(ada.com[0])
    assert 0.2 < places[0] < 0.6 * places[1]


def test_a_hook_that_names_its_simulation_follows_it_into_a_copy(sim, ada):
    ada.policy(lambda percept: ada.push("pelvis", (10 * sim.time, 0, 0), 0.02))
    copies = [copy.deepcopy(sim), pickle.loads(pickle.dumps(sim))]
    assert [onward(other) for other in copies] == [onward(sim)] * 2


def test_a_hooks_open_file_is_shared_and_not_rewound(sim, ada, tmp_path):
    class Logger:
        def __call__(self, percept):
            self.file.write("x")

    ada.policy(logger := Logger())
    with (tmp_path / "log").open("w") as logger.file:
        saved = sim.snapshot()
        copy.deepcopy(sim).step()
        sim.step()
        sim.restore(saved)
        sim.step()
    assert (tmp_path / "log").read_text() == "xxx"


def test_state_that_cannot_be_copied_is_named_and_can_be_left_out(sim, ada):
    class Locked:
        def __init__(self):
            self.lock, self.calls = threading.Lock(), 0

        def __call__(self, percept):
            with self.lock:
                self.calls += 1

    class Careful(Locked):
        def __getstate__(self):
            return {"calls": self.calls}

    ada.policy(Locked)
    assert sim.run(1.5).verify()
    with pytest.raises(TypeError, match=r"policy hook of 'ada'.*lock.*__getstate__"):
        sim.snapshot()
    ada.policy(careful := Careful())
    saved = sim.snapshot()
    onward(sim)
    sim.restore(saved)
    sim.run(0.1)
    assert careful.calls == 5


def test_a_snapshot_of_a_run_keeps_the_present_hooks(sim, ada):
    ada.policy(lambda percept: thew.Move(percept.time / 2))
    run = sim.run(1.5)
    expected = sim.state_hash()
    sim.restore(run.snapshot(0.7))
    sim.run(0.8)
    assert sim.state_hash() == expected


def test_a_dropped_simulation_is_freed_at_once():
    sim = under_way(Wander)
    gone = weakref.ref(sim)
    gc.disable()
    try:
        del sim
        assert gone() is None
    finally:
        gc.enable()


def continue_all(scene, sim, snapshot, run):
    restored, resumed = thew.Simulation(scene), thew.Simulation(run.scene)
    restored.restore(snapshot)
    resumed.restore(run.snapshot())
    batch = thew.Batch(scene, 2, threads=2)
    batch.run(0.1, record=False)
    return [onward(each) for each in (sim, restored, resumed, batch[1])], bool(run.verify())


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_everything_continues_in_another_process_after_threads_have_run(method):
    sim = under_way(closing_over_containers)
    run = sim.run(0.3)
    things = sim.scene, sim, sim.snapshot(), run
    expected = continue_all(*copy.deepcopy(things))
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.starmap_async(continue_all, [things] * 2).get(120) == [expected] * 2
    assert expected[0][0] == expected[0][1] == onward(sim)
    assert expected[1]
