import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import tercio
from tercio.rl import BatchEnv, layout, parallel_env

STARTER = Path(__file__).parents[3] / "games/starter"
GAMES = [{}, {"seconds": 20}, {"custom": "frenzy", "seconds": 20}, {"scenario": STARTER / "test.toml"}]


def allowed(step, random):
    return (random.random(step.action_mask.shape) * step.action_mask).argmax(-1)


@pytest.mark.parametrize("options", GAMES)
def test_pettingzoo_and_gymnasium_accept_each_sort_of_game(options):
    parallel_api_test(parallel_env(**options), num_cycles=50)
    parallel_seed_test(lambda: parallel_env(**options), num_cycles=20)
    check_env(gymnasium.make("tercio/Skirmish-v0", **options).unwrapped)


def test_fog_hides_the_enemy_until_it_comes_and_the_opponent_beats_an_army_that_only_walks():
    env = BatchEnv(1, agents=[0])
    step = env.reset(0)
    assert not layout.enemies(step.observation).any() and not step.action_mask[..., layout.ATTACK : layout.USE].any()
    has_seen, total = False, 0.0
    while not (step.terminated | step.truncated)[0]:
        step = env.step(np.full(env.shape, layout.MOVE))
        has_seen |= layout.enemies(step.observation).any()
        total += step.reward[0, 0]
    assert has_seen and step.result[0, 0] == -1 and total < -1
    assert env.step(np.zeros(env.shape, int)).observation[..., layout.OWN.index("time")].max() == 0


def test_each_unit_observes_its_nearest_allies_in_order():
    rows = BatchEnv(1, scenario="battle").reset(0).observation[0, 0]
    places = rows[:, 1:3] * (64, 48)
    distances = np.sort(np.linalg.norm(places[:, None] - places, axis=-1))[:, 1 : 1 + layout.ALLIES]
    assert np.allclose(np.linalg.norm(layout.allies(rows)[..., 1:3], axis=-1) * 32, distances, atol=0.01)


def test_threads_do_not_change_what_a_batch_does():
    def run(threads):
        env, random = BatchEnv(4, threads=threads, scenario="battle"), np.random.default_rng(0)
        step = env.reset(5)
        for _ in range(60):
            step = env.step(allowed(step, random))
        return step.observation

    alone = run(1)
    assert np.array_equal(alone, run(3)) and np.abs(alone).max() <= 1


def test_a_melee_agent_can_train_a_worker_which_gets_a_row():
    env = BatchEnv(1, agents=[0], seconds=60, ticks_per_step=20)
    step = env.reset(0)
    present, is_hall = step.observation[..., 0].sum(), step.observation[..., layout.OWN.index("is_building")] == 1
    step = env.step(np.where(is_hall, layout.USE, layout.CONTINUE))
    for _ in range(30):
        step = env.step(np.zeros(env.shape, int))
    assert step.observation[..., 0].sum() == present + 1


def test_the_vector_environment_steps_renders_and_the_single_one_pickles():
    envs = gymnasium.make_vec("tercio/Skirmish-v0", 3, render_mode="rgb_array")
    envs.reset(seed=0)
    assert envs.step(envs.action_space.sample())[0] in envs.observation_space
    assert [(it.shape, it.dtype) for it in envs.render()] == [((512, 768, 3), np.uint8)] * 3
    assert pickle.loads(pickle.dumps(parallel_env(scenario="battle"))).max_num_agents == 160


def test_a_slip_raises_an_exception_that_names_it():
    env = BatchEnv(1)
    with pytest.raises(tercio.StateError, match="reset"):
        env.step(np.zeros(env.shape, int))
    env.reset()
    for actions, cause in [(np.zeros(3, int), "shape"), (np.full(env.shape, layout.ACTIONS), "from 0 to")]:
        with pytest.raises(ValueError, match=cause):
            env.step(actions)
    for options, cause in [({"agents": [7]}, "agents"), ({"scenario": "absent"}, "absent"), ({"max_units": 0}, "max")]:
        with pytest.raises(ValueError, match=cause):
            BatchEnv(1, **options)
