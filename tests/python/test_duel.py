import math

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

import thew
from thew._proofs.combat import duels
from thew._trials.bouts import fight_out, lists
from thew.zoo import DuelEnv


def armed(*places, **ada):
    scene = thew.Scene()
    scene.add_character("ada", weapon="longsword", **ada)
    for name, place in zip(("bob", "cat"), places, strict=False):
        scene.add_character(name, position=place, facing=math.pi)
    return thew.Simulation(scene)


def attacks(run):
    return [event for event in run.events if event.kind in ("swing", "thrust")]


def test_a_fighter_closes_on_the_nearest_and_strikes():
    sim = armed((3, 1), (6, -2))
    sim["ada"].intend(thew.Fight())
    run = sim.run(8, until=lambda sim: sim["bob"].injury.any())
    assert sim["bob"].injury.any()
    assert not sim["cat"].injury.any()
    assert run.verify()


def test_a_fighter_turns_to_find_an_opponent_that_it_cannot_see():
    sim = armed((-4, 0))
    sim["ada"].intend(thew.Fight("bob"))
    sim.run(0.1)
    assert sim["ada"].percept.others == []
    sim.run(3, until=lambda sim: sim["ada"].percept.others)
    assert sim["ada"].percept.others == ["bob"]


def test_a_tired_fighter_rests_and_a_released_one_stops():
    sim = armed((1.5, 0), fatigue=0.5)
    sim["ada"].intend(thew.Fight("bob"))
    assert not attacks(sim.run(2))
    sim = armed((5, 0))
    sim["ada"].intend(thew.Fight("bob"))
    sim.run(1)
    sim["ada"].release(thew.Fight)
    assert not attacks(sim.run(3))
    assert np.linalg.norm(sim["ada"].com_velocity) < 0.1


def test_a_bout_is_won_by_a_hit_that_injures():
    sim = lists(0, "skilled", "novice")
    bout = fight_out(sim)
    assert sim[{"ada": "bob", "bob": "ada"}[bout.winner]].injury.any()


def test_choices_do_not_depend_on_threads():
    first = duels.choices(0, 1, 3)
    assert first[2]
    assert duels.choices(0, 2, 3) == first


def test_an_intent_of_ones_own_overrides_assistance():
    headings = []
    for own in (thew.Move(), thew.Move(turn=-0.5)):
        sim = armed((2, 2))
        sim["ada"].intend(thew.Assist(facing=True), own)
        sim.run(2)
        headings.append(float(sim["ada"].heading))
    assert headings[0] == pytest.approx(math.pi / 4, abs=0.2)
    assert headings[1] < -0.5


def test_the_environment_passes_pettingzoos_checks():
    parallel_api_test(DuelEnv(duration=0.3), num_cycles=10)
    parallel_seed_test(lambda: DuelEnv(duration=0.3), num_cycles=4)


def test_an_agent_that_does_nothing_loses_to_the_ai():
    env = DuelEnv(ai="bob")
    observations, _ = env.reset(seed=0)
    assert list(observations) == env.agents == ["ada"]
    with pytest.raises(ValueError, match="the action of ada"):
        env.step({"ada": [0]})
    while env.agents:
        observations, rewards, ended, _, infos = env.step({"ada": np.zeros(10)})
    assert observations["ada"] in env.observation_space("ada")
    assert (rewards, ended, infos) == ({"ada": -1}, {"ada": True}, {"ada": {"winner": "bob"}})
