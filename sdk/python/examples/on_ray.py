"""Play the factions against each other on Ray. With RAY_ADDRESS set it uses that cluster, and else this machine."""

import sys
from collections import Counter

import ray

import tercio

FACTIONS = ["tercio", "corsair"]


def winner(seed: int, seconds: int) -> str:
    """The faction that wins one match of two bots. The factions change seats from seed to seed."""
    factions = FACTIONS[:: -1 if seed % 2 else 1]
    match = tercio.Match(seed=seed, seconds=seconds, seats=[{"bot": "hard", "faction": it} for it in factions])
    while match.step(100):
        pass
    team = match.outcome["winner"]
    return "nobody" if team is None else str(factions[team])


def tally(matches: int, seconds: int = 3600) -> Counter[str]:
    """Count the wins of so many matches, each of them a task."""
    task = ray.remote(winner)
    return Counter(ray.get([task.remote(seed, seconds) for seed in range(matches)]))


if __name__ == "__main__":
    ray.init()
    print(dict(tally(int(sys.argv[1]) if len(sys.argv) > 1 else 20)))
