import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from thew.gym import WalkEnv
from thew.zoo import DuelEnv

BALANCE, WALK = "thew.gym:Thew/Balance-v0", "thew.gym:Thew/Walk-v0"


def episode(env, act, seed=0):
    observation, rewards, done = env.reset(seed=seed)[0], [], False
    while not done:
        observation, reward, fell, late, info = env.step(act(observation))
        rewards.append(reward)
        done = fell or late
    return rewards, fell, info


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [BALANCE, WALK])
@pytest.mark.parametrize("actions", ["intents", "excitations"])
def test_gymnasium_accepts_it(name, actions):
    check_env(gymnasium.make(name, actions=actions).unwrapped)


def test_walking_as_asked_earns_more_than_standing_and_is_recorded():
    env = gymnasium.make(WALK, speed=1.0, duration=5, record=True)
    walked, fell, info = episode(env, lambda seen: np.eye(7)[0] * seen[0] / 2)
    assert (len(walked), fell) == (200, False)
    assert np.mean(walked[-40:]) > 0.85
    assert info["run"].duration == 5
    assert info["run"].verify()
    assert np.mean(episode(env, lambda _: np.zeros(7))[0]) < 0.55


def test_a_recorded_episode_cannot_be_spoilt_through_its_simulation():
    env = gymnasium.make(WALK, duration=0.15, rate=1 / 0.075, record=True)
    sim = env.unwrapped.simulation
    env.reset(seed=0)
    for _ in range(2):
        sim["ada"].push("head", (10, 0, 0))
        for move_time in (sim.step, lambda: sim.run(0.1), lambda: sim.restore(sim.snapshot())):
            with pytest.raises(RuntimeError, match="inside a run"):
                move_time()
        info = env.step(np.zeros(7))[-1]
    assert info["run"].verify()
    assert sim.run(0.1).verify()


def test_no_excitation_ends_in_a_fall():
    env = gymnasium.make(BALANCE, actions="excitations")
    rewards, fell, _ = episode(env, lambda _: np.zeros(env.action_space.shape))
    assert fell
    assert len(rewards) < 80
    assert rewards[-1] == 0


def test_the_seed_chooses_the_pushes_and_a_copy_continues():
    env = gymnasium.make(BALANCE, duration=4.5, record=True)
    first, same, other = (episode(env, lambda _: np.zeros(7), seed)[0] for seed in (1, 1, 2))
    assert first == same != other
    env.reset(seed=3)
    twin = copy.deepcopy(env)
    for _ in range(170):
        ours, theirs = env.step(np.zeros(7))[0], twin.step(np.zeros(7))[0]
    assert np.array_equal(ours, theirs)


def test_vector_environments_agree_across_an_episodes_end():
    results = []
    for mode, options in [("sync", {}), ("async", {"context": "spawn"})]:
        envs = gymnasium.make_vec(WALK, 2, mode, options, duration=0.25)
        envs.reset(seed=5)
        envs.action_space.seed(5)
        steps = [envs.step(envs.action_space.sample()) for _ in range(15)]
        envs.close()
        assert steps[9][3].all()
        results.append(np.array([step[0] for step in steps]))
    assert np.array_equal(*results)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"actions": "torques"}, "unknown actions"),
        ({"rate": 50}, "rate must divide 240"),
        ({"push": (1, 0)}, "low to high"),
        ({"build": "humna"}, "did you mean 'human'"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        gymnasium.make(WALK, **settings)


def test_a_bad_action_changes_nothing():
    env = gymnasium.make(BALANCE).unwrapped
    env.reset(seed=0)
    before = env.simulation.state_hash()
    for action, message in [(np.zeros(3), "7 numbers"), (np.full(7, np.nan), "finite")]:
        with pytest.raises(ValueError, match=message):
            env.step(action)
    assert env.simulation.state_hash() == before


def test_a_time_limit_loses_no_recorded_episode():
    made = gymnasium.make("thew.gym:Thew/Walk-v0", record=True, max_episode_steps=3)
    wrapped = gymnasium.wrappers.TimeLimit(WalkEnv(record=True), 3)
    infos = []
    for env in (made, wrapped):
        env.reset(seed=0)
        infos.append([env.step([0] * 7)[-1] for _ in range(3)])
    assert ["run" in info for info in infos[0]] == [False, False, True]
    assert infos[0][-1]["run"].duration == wrapped.reset()[1]["run"].duration == 3 / 40


def test_it_renders_what_is_happening():
    with gymnasium.make(
        "thew.gym:Thew/Walk-v0", actions="excitations", render_mode="rgb_array"
    ) as env:
        env.reset(seed=0)
        standing = env.render()
        for _ in range(20):
            env.step(np.zeros(84))
        assert standing.shape == (480, 640, 3)
        assert (env.render() != standing).any(axis=2).mean() > 0.02


@pytest.mark.parametrize("make", [WalkEnv, DuelEnv])
def test_copies_draw_the_same_episodes_only_if_a_seed_was_given(make):
    def starts(original):
        copies = [pickle.loads(pickle.dumps(original)) for _ in range(2)]
        return {repr(copy.reset()[0]) + copy.simulation.state_hash() for copy in copies}

    original = make()
    assert len(starts(original)) == 2
    original.reset()
    assert len(starts(original)) == 2
    original.reset(seed=1)
    assert len(starts(original)) == 1
