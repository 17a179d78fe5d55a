"""What the planners did on foot, and the athlete does not do yet. Each must fail until it does."""

import numpy as np
import pytest

import thew
from thew._trials import bodies as trials

pytestmark = pytest.mark.xfail(strict=True, raises=AssertionError, reason="a miss of the athlete")


def test_stairs_are_gone_down_one_at_a_time():
    scene = thew.Scene()
    scene.add_terrain(thew.terrain.Stairs(5, position=(2.4, 0), facing=np.pi, landing=3))
    sim, ada = trials.alone("human", scene=scene)
    ada.intend(thew.Move(1.0))
    run = sim.run(7)
    steps = [event for event in run.events if event.kind == "step"]
    levels = [run["ada"].position(e.segment)[np.searchsorted(run.time, e.time), 2] for e in steps]
    assert np.diff(levels).min() > -1.5 * 0.17


def test_a_standing_jump_lands_with_no_slip(sim, ada):
    for _ in range(2):
        ada.intend(thew.Jump())
        assert [e.kind for e in sim.run(3).events if e.kind not in ("step", "stagger")] == [
            "jump",
            "landing",
        ]


def test_a_walker_is_still_three_seconds_after_its_release(sim, ada):
    ada.policy(lambda percept: thew.Move(0.8))
    sim.run(2.0)
    ada.policy(None)
    sim.run(3.0)
    assert np.linalg.norm(ada.com_velocity) < 0.02
