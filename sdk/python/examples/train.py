"""Train a small policy to beat a plain attack-move in the default skirmish, by the cross-entropy method."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tercio.rl import BatchEnv, Step, layout

Weights = NDArray[np.float64]
Policy = Callable[[Step], NDArray[np.int64]]

WEIGHTS = 4
CANDIDATES = 32
GAMES_EACH = 8
ELITE = 6


def attack_move(step: Step) -> NDArray[np.int64]:
    """What the built-in opponent does."""
    return np.full(step.action_mask.shape[:-1], layout.ADVANCE)


def targeting(weights: Weights) -> Policy:
    """Each unit attacks the enemy that scores best. There is one row of weights, or one for each environment."""

    def act(step: Step) -> NDArray[np.int64]:
        present, dx, dy, health, is_in_range, kind = np.moveaxis(layout.enemies(step.observation), -1, 0)
        own_kind, own_range = (step.observation[..., layout.OWN.index(it), None] for it in ("type", "range"))
        is_archer = (kind == own_kind) == (own_range > 0.1)
        features = np.stack([health, is_in_range, 2 * np.hypot(dx, dy), is_archer], axis=-1)
        scores = np.where(present, (features * weights.reshape(-1, 1, 1, 1, WEIGHTS)).sum(-1), -np.inf)
        return np.where(present.any(-1), layout.ATTACK + scores.argmax(-1), layout.ADVANCE)

    return act


def play(env: BatchEnv, policy: Policy, seed: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """One episode in each environment. Return its total reward, and whether it was won."""
    step, count = env.reset(seed), env.shape[0]
    total, won, is_on = np.zeros(count), np.zeros(count, bool), np.ones(count, bool)
    while is_on.any():
        step = env.step(policy(step))
        total += is_on * step.reward[:, 0]
        won |= is_on & (step.result[:, 0] == 1)
        is_on &= ~(step.terminated | step.truncated)
    return total, won


def win_rate(policy: Policy, games: int = 200) -> float:
    """The share of wins, on seeds that training does not use."""
    return float(play(BatchEnv(games, agents=[0], ticks_per_step=4), policy, seed=1_000_000)[1].mean())


def train(rounds: int = 8, seed: int = 0) -> Policy:
    """Try random weights, and draw the next round's around the best."""
    random, mean, spread = np.random.default_rng(seed), np.zeros(WEIGHTS), np.ones(WEIGHTS)
    env = BatchEnv(CANDIDATES * GAMES_EACH, agents=[0], ticks_per_step=4)
    for round in range(rounds):
        candidates = random.normal(mean, spread, (CANDIDATES, WEIGHTS))
        total, won = play(env, targeting(candidates.repeat(GAMES_EACH, axis=0)), seed=round)
        best = candidates[total.reshape(CANDIDATES, -1).mean(1).argsort()[-ELITE:]]
        mean, spread = best.mean(0), best.std(0) + 0.05
        print(f"Round {round}: the candidates won {won.mean():.0%}, and the best have about {mean.round(2)}")
    return targeting(mean)


if __name__ == "__main__":
    print(f"Attack-move wins {win_rate(attack_move):.0%}, and the trained policy {win_rate(train()):.0%}")
