"""Gymnasium's environments, in which one agent commands all of a seat's units."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import layout
from ._batch import BatchEnv, EnvOptions
from ._spaces import METADATA, Observation, checked, observation, observation_space

if TYPE_CHECKING:
    from typing_extensions import Unpack

Array = NDArray[Any]


def _one_seat(num_envs: int, threads: int | None, options: EnvOptions) -> BatchEnv:
    options.setdefault("agents", [0])
    batch = BatchEnv(num_envs, threads=threads, **options)
    if len(batch.seats) != 1:
        raise ValueError("a Gymnasium environment has one seat in `agents`; for more, use `parallel_env`")
    return batch


class SkirmishEnv(gymnasium.Env[Observation, Array], gymnasium.utils.EzPickle):
    """One seat against the built-in opponent."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **options: Unpack[EnvOptions]) -> None:
        gymnasium.utils.EzPickle.__init__(self, render_mode, **options)
        self.render_mode = checked(render_mode)
        self._batch = _one_seat(1, 1, options)
        self._step = self._batch.reset(0)
        self.observation_space = observation_space(self._batch.shape[2])
        self.action_space = gymnasium.spaces.MultiDiscrete([layout.ACTIONS] * self._batch.shape[2])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._step = self._batch.reset(int(self.np_random.integers(2**53)))
        return observation(self._step, 0, 0), {}

    def step(self, action: Array) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self._step = step = self._batch.step(np.asarray(action)[None, None])
        ends = bool(step.terminated[0]), bool(step.truncated[0])
        return observation(step, 0, 0), float(step.reward[0, 0]), *ends, {"result": int(step.result[0, 0])}

    def action_masks(self) -> NDArray[np.bool_]:
        """The masks of all rows in one flat array, as sb3-contrib's `MaskablePPO` asks for them."""
        return self._step.action_mask.astype(bool).ravel()

    def render(self) -> Any:
        return self._batch.render() if self.render_mode else None


class SkirmishVectorEnv(VectorEnv[Observation, Array, Array]):
    """Many of those, stepped in Rust. `gymnasium.make_vec` makes one."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, num_envs: int, render_mode: str | None = None, threads: int | None = None, **options: Unpack[EnvOptions]
    ) -> None:
        self.num_envs, self.render_mode = num_envs, checked(render_mode)
        self._batch = _one_seat(num_envs, threads, options)
        self.single_observation_space = observation_space(self._batch.shape[2])
        self.single_action_space = gymnasium.spaces.MultiDiscrete([layout.ACTIONS] * self._batch.shape[2])
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | list[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        return observation(self._batch.reset(seed), slice(None), 0), {}

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        step = self._batch.step(np.asarray(actions)[:, None])
        info = {"result": step.result[:, 0], "_result": np.ones(self.num_envs, bool)}
        return observation(step, slice(None), 0), step.reward[:, 0], step.terminated, step.truncated, info

    def render(self) -> Any:
        return tuple(map(self._batch.render, range(self.num_envs))) if self.render_mode else None
