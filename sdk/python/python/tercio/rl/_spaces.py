"""What the Gymnasium and PettingZoo environments share."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import layout
from ._batch import Step

Observation = dict[str, NDArray[Any]]
METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}


def observation_space(*rows: int) -> spaces.Space[Any]:
    """The space of one row, or of so many."""
    features = spaces.Box(-1.0, 1.0, (*rows, layout.FEATURES), np.float32)
    return spaces.Dict(observation=features, action_mask=spaces.Box(0, 1, (*rows, layout.ACTIONS), np.int8))


def observation(step: Step, *index: int | slice) -> Observation:
    """One part of a step, as a value of that space."""
    return {"observation": step.observation[index], "action_mask": step.action_mask[index]}


def checked(render_mode: str | None) -> str | None:
    """Refuse any way to render but the one that there is."""
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"the only render_mode is 'rgb_array', not {render_mode!r}")
    return render_mode
