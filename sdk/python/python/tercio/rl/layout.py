"""The meanings of the numbers in an observation and of an action."""

from typing import Any

from numpy.typing import NDArray

OWN = (
    *("present", "x", "y", "health", "mana", "range", "type", "is_building", "is_idle", "is_winding_up"),
    *("gold", "lumber", "free_supply", "time"),
)
"""The first features of a row: the unit's own, and then its seat's."""
ENEMY = ("present", "dx", "dy", "health", "is_in_range", "type")
"""The features of each of the nearest enemies."""
ALLY = ("present", "dx", "dy", "health")
"""The features of each of the nearest allies."""

ENEMIES = 6
ALLIES = 4
FEATURES = len(OWN) + ENEMIES * len(ENEMY) + ALLIES * len(ALLY)

CONTINUE, HOLD, ADVANCE, MINE, CHOP, MOVE = range(6)
ATTACK = MOVE + 8
USE = ATTACK + ENEMIES
PRESS = USE + 16
ACTIONS = PRESS + 8


def enemies(observation: NDArray[Any]) -> NDArray[Any]:
    """The part about enemies, with the last axis split into `ENEMIES` and `ENEMY`."""
    part = observation[..., len(OWN) : FEATURES - ALLIES * len(ALLY)]
    return part.reshape(*part.shape[:-1], ENEMIES, len(ENEMY))


def allies(observation: NDArray[Any]) -> NDArray[Any]:
    """The part about allies, with the last axis split into `ALLIES` and `ALLY`."""
    part = observation[..., FEATURES - ALLIES * len(ALLY) :]
    return part.reshape(*part.shape[:-1], ALLIES, len(ALLY))
