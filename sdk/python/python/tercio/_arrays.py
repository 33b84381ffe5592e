"""The arrays that a view gives, and the meanings of their numbers."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag
from typing import Any

import numpy as np
from numpy.typing import NDArray

NOBODY = -1
"""The owner of mines and shops."""
CREEPS = -2
"""The owner of creeps."""


class Tile(IntEnum):
    """The terrain of a cell."""

    GROUND = 0
    SHALLOWS = 1
    WATER = 2
    TREE = 3
    CLIFF = 4
    RAMP = 5
    LEDGE = 6


class Fog(IntEnum):
    """What the viewer knows of a cell."""

    UNEXPLORED = 0
    EXPLORED = 1
    VISIBLE = 2


class Flag(IntFlag):
    """The bits of `Units.flags`."""

    BUILDING = 1
    HERO = 2
    HOSTILE = 4
    WALKING = 8
    WORKING = 16
    WINDING_UP = 32
    STUNNED = 64
    IDLE = 128
    INVISIBLE = 256
    INVULNERABLE = 512
    CASTING = 1024


@dataclass(frozen=True, eq=False)
class Units:
    """Units and buildings, with a row for each. Index it as you would an array to get some of them."""

    ids: NDArray[np.uint32]
    types: NDArray[np.uint16]
    """Indexes into `View.unit_types()`."""
    owners: NDArray[np.int32]
    """Seats, `NOBODY` or `CREEPS`."""
    positions: NDArray[np.float32]
    """x and y in cells."""
    facings: NDArray[np.float32]
    """Radians from the x axis towards the y axis."""
    health: NDArray[np.int32]
    max_health: NDArray[np.int32]
    flags: NDArray[np.uint32]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: int | np.integer[Any] | slice | list[int] | NDArray[Any]) -> "Units":
        picked = np.atleast_1d(np.arange(len(self))[rows])
        return Units(*(column[picked] for column in vars(self).values()))

    def has(self, flags: Flag) -> NDArray[np.bool_]:
        """Whether each has any of these flags."""
        return (self.flags & np.uint32(flags)).astype(np.bool_)

    def columns(self) -> dict[str, NDArray[Any]]:
        """The same as flat columns, which `pandas.DataFrame` takes."""
        flat = {name: column for name, column in vars(self).items() if column.ndim == 1}
        return flat | {"x": self.positions[:, 0], "y": self.positions[:, 1]}
