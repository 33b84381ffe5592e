"""Many matches that step together in Rust. The other environments stand on this."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import Units
from .._native import Batch, StateError
from .._options import FilePath, MatchOptions, to_json
from ._render import render

if TYPE_CHECKING:
    from typing_extensions import Unpack

_SCENARIOS = Path(__file__).parent / "scenarios"


class EnvOptions(MatchOptions, total=False):
    """What an environment plays: a scenario, or else a match with the options of `tercio.Match`."""

    scenario: FilePath
    agents: Sequence[int] | None
    max_units: int
    ticks_per_step: int


class Step(NamedTuple):
    """What the environments show. The axes are environment, seat and row, as far as they apply."""

    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]
    reward: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    result: NDArray[np.int8]
    """1 for a seat that has won, -1 for one that has lost, and otherwise 0."""


class BatchEnv:
    """Environments that step without the GIL. One whose episode has ended starts anew in its next step."""

    def __init__(self, num_envs: int, *, threads: int | None = None, **options: Unpack[EnvOptions]) -> None:
        self._batch = Batch(num_envs, threads or os.cpu_count() or 1, to_json(_native_options(dict(options))))
        self._random = np.random.default_rng()
        self._is_reset = False
        self.shape = tuple(self._batch.shape)
        """The numbers of environments, of seats that agents play, and of rows for each seat."""
        self.seats = tuple(self._batch.seats)
        """The seats that agents play."""

    def reset(self, seed: int | Sequence[int] | None = None) -> Step:
        """Start an episode in each environment. One seed decides all that follow; a list gives each its own."""
        if isinstance(seed, int | np.integer):
            self._random, seed = np.random.default_rng(seed), None
        seeds = self._random.integers(2**53, size=self.shape[0]).tolist() if seed is None else list(seed)
        step = Step(*self._batch.reset(seeds))
        self._is_reset = True
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Give each row an action, as an array of `shape`. One that its mask forbids does nothing."""
        if not self._is_reset:
            raise StateError("call `reset` before `step`")
        numbers = np.asarray(actions).astype(np.int64, casting="same_kind", copy=False)
        if numbers.shape != self.shape:
            raise ValueError(f"the actions have the shape {numbers.shape}, not {self.shape}")
        return Step(*self._batch.step(numbers))

    def render(self, env: int = 0) -> NDArray[np.uint8]:
        """A picture of one environment, as its first agent's seat sees it."""
        terrain, fog = (self._batch.cells(env, layer) for layer in ("terrain", "fog"))
        return render(terrain, fog, Units(*self._batch.units(env)))


def _native_options(plan: dict[str, Any]) -> dict[str, Any]:
    options = {key: plan.pop(key, None) for key in ("scenario", "agents", "max_units")}
    options["ticks_per_step"] = plan.pop("ticks_per_step", 2)
    if "seed" in plan or "ticks_per_turn" in plan:
        raise ValueError("an environment takes its seed in `reset`, and has `ticks_per_step` for a turn")
    if options["scenario"] is not None and plan:
        raise ValueError(f"a scenario's file says all about its match, so leave out {sorted(plan)}")
    if not plan:
        scenario = "skirmish" if options["scenario"] is None else options["scenario"]
        options["scenario"] = _SCENARIOS / f"{scenario}.toml" if scenario in ("skirmish", "battle") else scenario
    return options | {"plan": plan}
