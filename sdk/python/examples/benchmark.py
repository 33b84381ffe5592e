"""Measure the batched environment beside MAgent2, and reading the map beside a step. It needs `magent2`."""

import statistics
import time
from collections.abc import Callable

import numpy as np
from magent2.environments.battle.battle import parallel_env

import tercio
from tercio.rl import BatchEnv, layout

STEPS = 400
ROUNDS = 5


def tercio_rate(seed: int, is_random: bool) -> float:
    """Living units' steps a second, on one thread, under random actions that the masks allow, or all advancing."""
    env, random = BatchEnv(8, threads=1, scenario="battle"), np.random.default_rng(seed)
    step, steps, seconds = env.reset(seed), 0, 0.0
    for _ in range(STEPS):
        actions = (random.random(step.action_mask.shape) * step.action_mask).argmax(-1)
        actions = actions if is_random else np.full(env.shape, layout.ADVANCE)
        steps += int(step.observation[..., layout.OWN.index("present")].sum())
        began = time.perf_counter()
        step = env.step(actions)
        seconds += time.perf_counter() - began
    return steps / seconds


def magent_rate(seed: int) -> float:
    """The same for `battle_v4`, which has 162 agents."""
    env, random = parallel_env(max_cycles=STEPS), np.random.default_rng(seed)
    env.reset(seed=seed)
    steps, seconds = 0, 0.0
    while env.agents:
        actions = dict(zip(env.agents, random.integers(21, size=len(env.agents)).tolist(), strict=True))
        steps += len(actions)
        began = time.perf_counter()
        env.step(actions)
        seconds += time.perf_counter() - began
    return steps / seconds


def microseconds(work: Callable[[], object]) -> float:
    """The time of one call."""
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1e6


def main() -> None:
    """Print the ratios."""
    rates = [(tercio_rate(seed, True), tercio_rate(seed, False), magent_rate(seed)) for seed in range(ROUNDS)]
    *ours, theirs = map(statistics.median, zip(*rates, strict=True))
    for name, rate in zip(["At random", "Advancing"], ours, strict=True):
        print(f"{name}: {rate:,.0f} agent-steps a second against MAgent2's {theirs:,.0f}, or {rate / theirs:.1f} times")

    match = tercio.Match(seed=7, seats=[{"bot": "normal"}] * 2)
    view = match.view(0)
    times = [(microseconds(match.step), microseconds(lambda: (view.fog(), view.terrain()))) for _ in range(6_000)]
    step, read = map(statistics.mean, zip(*times, strict=True))
    print(f"Fog and terrain: {read:.1f} µs against a step's {step:.1f} µs, or {read / step:.2f} steps")


if __name__ == "__main__":
    main()
