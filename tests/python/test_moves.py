"""How a move begins and ends, on any ground and in any gravity."""

import numpy as np
import pytest

import thew
from thew._trials.falls import collapse
from thew._trials.threats import NAME, standing


def unreachable(body):
    body.want("time", body.time, weight=1e-4)
    body.want("amount", body.amount(0, 2), weight=1e-4)
    body.stand()
    body.done(body.height("head") > 3)


def endings(run):
    performed = [event for event in run.events if event.kind == "performed"]
    return [(bool(event.succeeded), round(event.duration, 2), event.reason) for event in performed]


def test_a_move_that_misses_its_aim_ends_after_its_practised_duration(sim, ada, tmp_path):
    options = {"lessons": 10, "trials": 0, "progress": False}
    thew.practise(unreachable, duration=0.8, **options).save(tmp_path / "far.skill")
    ada.intend(thew.Perform(tmp_path / "far.skill"), thew.Move(1))
    run = sim.run(3)
    assert endings(run) == [(False, 0.8, "its time ran out")]
    assert "ran out of time" in str(run.explain())
    assert ada.com[0] > 1


def test_a_given_duration_ends_a_move_and_is_a_success_for_one_with_no_aim(sim, ada):
    ada.intend(thew.Pursue(unreachable, duration=0.25))
    assert endings(sim.run(0.4)) == [(False, 0.25, "its time ran out")]
    ada.intend(thew.Pursue(lambda body: body.stand(), duration=0.25))
    assert endings(sim.run(0.4)) == [(True, 0.25, "its time ran out")]


def test_a_move_starts_anew_once_it_has_been_released_and_otherwise_goes_on(sim, ada):
    def time_and_amount(*intents):
        ada.intend(*intents)
        sim.run(0.2 + sim.dt, record=False)
        return np.sqrt(1e4 * ada.cost_terms[:2])

    cost = thew.Cost(unreachable)
    assert time_and_amount(thew.Pursue(cost, amount=2)) == pytest.approx([0.2, 2], abs=1e-3)
    assert time_and_amount(thew.Pursue(cost, amount=0.5)) == pytest.approx([0.4, 0.5], abs=1e-3)
    ada.release(thew.Pursue)
    assert time_and_amount(thew.Pursue(cost)) == pytest.approx([0.2, 1], abs=1e-3)


def test_two_moves_at_once_are_refused(sim, ada):
    before = sim.state_hash()
    with pytest.raises(ValueError, match="one move at a time"):
        ada.intend(thew.Pursue(unreachable), thew.Pursue(lambda body: body.stand()))
    assert sim.state_hash() == before


@pytest.mark.parametrize("velocity", [(1, 0, 0), (0, -2, 0)])
def test_a_roll_on_a_deck_that_drifts_hands_back(velocity):
    scene = thew.Scene()
    scene.add_terrain(thew.terrain.Platform((40, 40, 0.2), velocity=velocity))
    sim = standing(scene)
    sim[NAME].intend(thew.Roll("forward"))
    sim.run(6, record=False)
    assert (sim[NAME].fallen, sim[NAME].skill_weight.any()) == (False, False)


@pytest.mark.parametrize("gravity", [3.71, 6])
@pytest.mark.parametrize("seed", range(2))
def test_a_body_gets_up_in_a_weak_gravity_without_a_leap(gravity, seed):
    sim = standing(thew.Scene(gravity=gravity))
    tall = sim[NAME].com[2]
    collapse(sim, np.random.default_rng(seed))
    assert sim[NAME].fallen
    sim[NAME].intend(thew.Move(0.3))
    heights = sim.run(7, rate=30)[NAME].com[:, 2]
    assert (heights.max(), heights[-30:].min()) == pytest.approx((tall, tall), abs=0.15)


def test_a_pursuit_under_a_low_roof_takes_the_floor_for_the_ground():
    def reach(floor):
        scene = thew.Scene()
        scene.add_terrain(thew.terrain.Box((30, 30, floor)))
        scene.add_terrain(thew.terrain.Box((30, 30, 0.2), position=(0, 0, floor + 1.85)))
        sim = standing(scene)
        sim[NAME].intend(thew.Pursue(hand_out))
        sim.run(1, record=False)
        return sim[NAME].position("hand_r")[0]

    def hand_out(body):
        body.want("out", body.position("hand_r")[0] - 0.45, weight=20)
        body.stand()

    assert [reach(floor) for floor in (0.02, 0.1, 0.6)] == pytest.approx([0.45] * 3, abs=0.12)
