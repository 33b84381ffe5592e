"""PettingZoo's environment, in which each unit is an agent."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
import pettingzoo

from .._native import StateError
from . import layout
from ._batch import BatchEnv, EnvOptions, Step
from ._spaces import METADATA, Observation, checked, observation, observation_space

if TYPE_CHECKING:
    from typing_extensions import Unpack

Observations = dict[str, Observation]
Infos = dict[str, dict[str, Any]]


class ParallelEnv(pettingzoo.ParallelEnv[str, Observation, Any], gymnasium.utils.EzPickle):
    """An agent for each row of each seat. It stays to the end, and shares its seat's reward."""

    metadata = METADATA | {"name": "tercio_v0"}

    def __init__(self, render_mode: str | None = None, **options: Unpack[EnvOptions]) -> None:
        gymnasium.utils.EzPickle.__init__(self, render_mode, **options)
        self.render_mode = checked(render_mode)
        self._batch = BatchEnv(1, **options)
        seats, rows = enumerate(self._batch.seats), range(self._batch.shape[2])
        self._places = {f"seat{seat}_{row}": (0, index, row) for index, seat in seats for row in rows}
        self.possible_agents = list(self._places)
        self.agents = []
        self.observation_spaces = {agent: observation_space() for agent in self._places}
        self.action_spaces = {agent: gymnasium.spaces.Discrete(layout.ACTIONS) for agent in self._places}

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        self.agents = list(self._places)
        return self._seen(self._batch.reset(seed))

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            raise StateError("call `reset` to start an episode")
        numbers = np.full(self._batch.shape, layout.CONTINUE)
        for agent, action in actions.items():
            numbers[self._places[agent]] = action
        step = self._batch.step(numbers)
        terminated, truncated = (dict.fromkeys(self.agents, bool(end[0])) for end in (step.terminated, step.truncated))
        if step.terminated[0] or step.truncated[0]:
            self.agents = []
        rewards = {agent: float(step.reward[place[:2]]) for agent, place in self._places.items()}
        observations, infos = self._seen(step)
        return observations, rewards, terminated, truncated, infos

    def render(self) -> Any:
        return self._batch.render() if self.render_mode else None

    def _seen(self, step: Step) -> tuple[Observations, Infos]:
        observations = {agent: observation(step, *place) for agent, place in self._places.items()}
        return observations, {agent: {"result": int(step.result[place[:2]])} for agent, place in self._places.items()}


parallel_env = ParallelEnv
