import math
import pickle

import numpy as np
import pytest

import thew
from thew._proofs.harness.samples import resampled, wilson
from thew._trials.bodies import push_trial, shove
from thew._trials.falls import PATIENCE, fallen, time_to_rise
from thew._trials.threats import NAME, THREAT, random_threat, standing, suffer


def threatened(threads=1, **gains):
    """A missile is on its way, and the character is about to see it."""
    sim = standing(controller=thew.Controller(**gains))
    sim.threads = threads
    sim.spawn(THREAT, **random_threat(sim, 2, 0.65).prop)
    sim[NAME].intend(thew.Evade())
    sim.run(0.17, record=False)
    return sim


def test_search_gets_clear_of_most_of_what_hits_a_still_body():
    sim = standing()
    start, hits = sim.snapshot(), {None: 0, thew.Evade(): 0}
    for seed in range(6):
        for response in hits:
            sim.restore(start)
            hits[response] += bool(suffer(sim, random_threat(sim, seed, 0.6), response, 0).struck)
    assert hits[None] == 6
    assert hits[thew.Evade()] <= 1


def test_nothing_protects_a_body_that_is_warned_too_late():
    sim = standing()
    assert suffer(sim, random_threat(sim, 1, 0.2), thew.Evade(), 0).struck


@pytest.mark.parametrize(
    ("direction", "movement", "axis", "sign"),
    [
        ("left", "sidestep", 1, 1),
        ("right", "sidestep", 1, -1),
        ("back", "retreat", 0, -1),
        ("down", "duck", 2, -1),
        ((0, 1, -1), "weave", 1, 1),
    ],
)
def test_a_dodge_goes_the_way_that_is_asked_and_is_named_for_what_it_did(
    sim, ada, direction, movement, axis, sign
):
    ada.intend(thew.Evade(direction))
    run = sim.run(2.5)
    (event,) = [event for event in run.events if event.kind == "evade"]
    assert event.movement == movement
    assert sign * event.travel[axis] > 0.2
    assert not run["ada"].fallen.any()
    assert ada.position("head")[2] > 1.6
    assert run.verify()


def test_with_no_threat_evade_changes_nothing(sim, ada):
    still = pickle.loads(pickle.dumps(sim))
    ada.intend(thew.Evade())
    assert np.array_equal(sim.run(0.5)["ada"].qpos, still.run(0.5)["ada"].qpos)


def test_the_derived_dodge_starts_at_once_and_search_changes_it():
    derived, searched = (
        threatened(search_budget=budget).run(0.4, rate=240)[NAME] for budget in (0, 32)
    )
    starts = [np.isfinite(track.dodge[:, 0]).argmax() for track in (derived, searched)]
    assert 0 < starts[0] == starts[1] < 12
    assert not np.isfinite(derived.candidates).any()
    assert np.isfinite(searched.candidates).any()
    assert not np.allclose(derived.dodge[-1], searched.dodge[-1])


def test_a_search_goes_on_exactly_from_any_tick_on_any_number_of_threads():
    sim = threatened()
    snapshots = []
    for _ in range(3):
        sim.run(0.03, record=False)
        snapshots.append(pickle.loads(pickle.dumps(sim.snapshot())))
    sim.run(0.6 - sim.time, record=False)
    for threads, snapshot in enumerate(snapshots, 1):
        other = thew.Simulation(sim.scene, threads=threads)
        other.restore(snapshot)
        other.run(0.6 - other.time, record=False)
        assert other.state_hash() == sim.state_hash()


def test_a_scorer_decides_and_its_run_verifies_without_it():
    sim, shown = threatened(), []

    def worst(rollouts):
        shown.append(rollouts)
        return -rollouts.scores

    sim[NAME].scorer(worst)
    run = sim.run(1, until=lambda _: bool(shown))
    sim.step()
    (rollouts,) = shown
    assert len(rollouts) > 1
    assert rollouts.com.shape == (len(rollouts), len(rollouts.time), 3)
    assert sim[NAME].dodge == pytest.approx(rollouts.tried[rollouts.scores.argmin()])
    assert run.verify()


def test_a_scorer_sees_the_armour_that_was_put_on_after_it():
    sim, shown = threatened(), []
    sim[NAME].scorer(lambda rollouts: shown.append(rollouts) or rollouts.scores)
    sim[NAME].wear("helmet")
    sim.run(1, until=lambda _: bool(shown), record=False)
    assert shown[0].plate_poses.shape[2] == len(sim[NAME].plate_names) > 0
    assert shown[0].com[:, 0, 2] == pytest.approx(sim[NAME].com[2], abs=0.1)


def test_a_scorer_must_give_a_number_for_each_candidate():
    sim = threatened()
    sim[NAME].scorer(lambda rollouts: [1.0] * (len(rollouts) + 1))
    with pytest.raises(ValueError, match="a scorer must return"):
        sim.run(0.3)


def test_a_weight_changes_the_scores_and_not_the_terms():
    options = [thew.Move(), thew.Evade("down")]
    usual, thrifty = (threatened(score_energy=w).rollouts(NAME, options, 0.2) for w in (0.1, 1.1))
    assert thrifty.scores - usual.scores == pytest.approx(usual.terms["energy"])
    assert usual.terms["energy"][1] < usual.terms["energy"][0] <= 0


def test_a_rollout_is_the_future_of_a_body_that_is_alone(sim, ada):
    ada.injure("thigh_l", 0.3)
    sim.run(0.2)
    before = sim.state_hash()
    futures = sim.rollouts("ada", [thew.Jump(), [thew.Move(1), thew.Posture(0.3)]], 0.5, rate=120)
    assert sim.state_hash() == before
    ada.intend(*futures.tried[1])
    run = sim.run(0.5)
    assert futures.time == pytest.approx(run.time)
    assert futures.com[1] == pytest.approx(run["ada"].com, abs=1e-6)
    assert len(sim.rollouts("ada", [])) == 0


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: thew.Evade("up"), "direction"),
        (lambda: thew.Evade((0, 0, 0)), "level or downward"),
        (lambda: thew.Roll("down"), "must be level"),
        (lambda: thew.Roll(math.nan), "direction"),
        (lambda: thew.Fight(3), "opponent"),
        (lambda: thew.Assist(aim="yes"), "aim must be true or false"),
        (lambda: thew.Simulation(thew.Scene(), threads=0), "threads"),
        (lambda: standing().rollouts(NAME, [thew.Move()], -1), "duration"),
        (lambda: standing().rollouts(NAME, [thew.Move()] * 100, 1e5), "4 GB"),
        (lambda: standing()[NAME].intend(thew.Fight("nobody")), "nobody"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()


@pytest.mark.parametrize(("seed", "build"), [(0, "human"), (1, "human"), (2, "demon")])
def test_a_fallen_body_lies_still_until_it_is_asked_to_move(seed, build):
    sim = fallen(seed, build=build)
    assert sim.run(1)[NAME].fallen.all()
    assert time_to_rise(sim) < PATIENCE


@pytest.mark.parametrize("direction", [0, 0.4, 5.3])
def test_a_body_that_has_come_to_lie_relaxes_slowly(sim, ada, direction):
    shove(ada, 2.4, direction)
    sim.run(1, record=False)
    sim.run(3, until=lambda _: ada.skill_weight.max() < 1, record=False)
    track = sim.run(3, rate=240)["ada"]
    assert (track.skill_weight[120].min() > 0.5, track.skill_weight[-1].max()) == (True, 0)
    assert np.linalg.norm(track.contact_force("head"), axis=1).max() < 0.5 * 9.81 * ada.mass


@pytest.mark.parametrize("eighth", [2, 5, 6])
def test_a_body_that_falls_stays_down_even_if_its_hips_were_never_low(eighth):
    fallen = push_trial("hybrid", 5, eighth * math.pi / 4, duration=3).run[NAME].fallen
    assert fallen[fallen.argmax() :].all()


def test_getting_up_is_by_muscle_alone():
    sim = fallen(3)
    sim[NAME].intend(thew.Move(0.3))
    weak = pickle.loads(pickle.dumps(sim))
    assert sim.run(3).verify()
    for joint in weak[NAME].joint_names:
        weak[NAME].set_strength(joint, 0.1)
    assert weak.run(3)[NAME].com[:, 2].max() < 0.4


@pytest.mark.parametrize("angle", [0, 1.57, -1.57, 3.14])
def test_a_roll_goes_over_the_back_the_way_that_is_asked(sim, ada, angle):
    ada.intend(thew.Roll(angle))
    track = sim.run(2, rate=20)["ada"]
    w, x, y, z = track.orientation("spine_upper").T
    assert (2 * (x * z - w * y)).max() > 0.6
    assert track.com[30, :2] @ (math.cos(angle), math.sin(angle)) > 0.8


@pytest.mark.parametrize("moment", [0.1, 0.6, 1.0])
def test_a_roll_can_be_called_off_at_any_instant(sim, ada, moment):
    ada.intend(thew.Roll("left"))
    sim.run(moment)
    whole = pickle.loads(pickle.dumps(sim))
    ada.release(thew.Roll)
    for each in (sim, whole):
        each.run(0.02)
    assert not np.array_equal(ada.excitation, whole["ada"].excitation)
    run = sim.run(7, rate=10)
    assert run["ada"].fallen.any() == (moment > 0.1)
    assert ada.position("head")[2] > 1.5


def test_the_intervals():
    assert wilson([True] * 81 + [False] * 182) == pytest.approx((25.53, 36.62), abs=0.01)
    assert wilson([False] * 20) == pytest.approx((0, 16.11), abs=0.01)
    assert resampled(lambda mean: mean, [0, 1] * 200) == pytest.approx((0.451, 0.549), abs=0.005)
