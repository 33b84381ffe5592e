"""Environments for reinforcement learning. Importing this registers `tercio/Skirmish-v0`."""

import gymnasium

from . import layout
from ._batch import BatchEnv, EnvOptions, Step
from ._gymnasium import SkirmishEnv, SkirmishVectorEnv
from ._pettingzoo import ParallelEnv, parallel_env

__all__ = [
    "BatchEnv",
    "EnvOptions",
    "ParallelEnv",
    "SkirmishEnv",
    "SkirmishVectorEnv",
    "Step",
    "layout",
    "parallel_env",
]

gymnasium.register(
    "tercio/Skirmish-v0", entry_point="tercio.rl:SkirmishEnv", vector_entry_point="tercio.rl:SkirmishVectorEnv"
)
