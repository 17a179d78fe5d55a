"""The tiers of step and control rate."""

import math

import numpy as np
import pytest

import thew
from thew import Fly, Limp, Move, Scene, Simulation
from thew._trials import bodies as trials
from thew._viewer.governor import Governor

LOWER = ["medium", "low"]


def one(quality, build="human", **character):
    scene = Scene()
    scene.add_character("ada", build, **character)
    return Simulation(scene, quality=quality)


@pytest.mark.parametrize(
    ("quality", "steps", "solves"), [("high", 480, 240), ("medium", 240, 240), ("low", 240, 120)]
)
def test_each_tier_does_its_share_of_the_work(quality, steps, solves):
    native = one(quality)._stage.native
    native.take_profile(True)
    native.advance(240)
    effort = native.take_effort()
    assert (effort["steps"], effort["solves"]) == (steps, solves)


@pytest.mark.parametrize("quality", LOWER)
@pytest.mark.parametrize("build", ["human", "angel", "demon"])
def test_a_body_walks_takes_a_push_and_falls_limp(quality, build):
    sim = one(quality, build)
    sim["ada"].intend(Move(1.2))
    trials.shove(sim["ada"], 0.5, math.pi / 2, at=1)
    run = sim.run(6)
    assert not run["ada"].fallen.any()
    assert run["ada"].com_velocity[-240:, 0].mean() == pytest.approx(1.2, rel=0.1)
    sim["ada"].intend(Limp())
    assert sim.run(2.5).verify()
    assert sim["ada"].com[2] < 0.6


@pytest.mark.parametrize("quality", LOWER)
def test_an_angel_hovers(quality):
    sim = one(quality, "angel", position=(0, 0, 5))
    sim["ada"].intend(Fly(0))
    assert np.ptp(sim.run(4)["ada"].com[240:, 2]) < 0.15


def test_a_change_keeps_the_state_is_recorded_and_survives_a_restore(tmp_path):
    sim = one("high", weapon="longsword", fatigue=0.2)
    sim["ada"].intend(Move(1.2))
    sim.run(1, record=False)
    before = sim.state_hash()
    sim.quality = "LOW"
    assert (sim.quality, sim.state_hash() == before) == ("low", False)
    sim.quality = "high"
    assert sim.state_hash() == before

    def switch(sim):
        tick = round(sim.time / sim.dt)
        if tick % 37 == 0:
            sim.quality = ["high", *LOWER][tick // 37 % 3]

    sim.run(2.1, switch).save(tmp_path / "run.thew")
    run = thew.load(tmp_path / "run.thew")
    assert not run["ada"].fallen.any()
    assert run.verify()
    assert sim.quality == "low"
    for _ in range(2):  # On a tick that is controlled, and on one that is not.
        other = Simulation(sim.scene)
        other.restore(sim.snapshot())
        for each in (sim, other):
            each.run(13 * sim.dt, record=False)
        assert other.state_hash() == sim.state_hash()


def test_an_unknown_tier_is_refused():
    with pytest.raises(ValueError, match="medium"):
        one("middling")


def test_the_governor_steps_down_at_once_and_up_only_after_a_long_lull():
    def verdicts(load, seconds, pause=0.0):
        governor, frames = Governor(), np.arange(0, seconds, 1 / 60 + pause)
        return [v for t in frames if (v := governor.note(t, t + load / 60))]

    assert verdicts(0.9, 0.6) == [1]
    assert verdicts(0.5, 10) == verdicts(0.1, 1.9) == []
    assert verdicts(0.1, 2.5) == [-1]
    assert verdicts(0.9, 20, pause=1.0) == []
