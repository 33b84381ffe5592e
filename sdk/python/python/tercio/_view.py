"""A match as one seat knows it."""

import operator
from collections.abc import Iterable
from functools import cached_property
from typing import Any, SupportsIndex, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Units
from ._native import Session, StateError
from ._options import to_json

Facts = dict[str, Any]


class View:
    """What one seat sees of a match, and its means to give orders. It always shows the present."""

    def __init__(self, session: Session, seat: int | None) -> None:
        self._session = session
        self._seat = seat

    @property
    def seat(self) -> int | None:
        """Whose view this is. With `None` it has no fog."""
        return self._seat

    def units(self, *types: str, own: bool = False) -> Units:
        """The units and buildings in sight: all, or those of these types, or with `own` only this seat's."""
        units = Units(*self._session.units(self.seat))
        if own:
            units = units[np.equal(units.owners, self._own_seat())]
        return units[np.isin(units.types, [self._type_number(name) for name in types])] if types else units

    def terrain(self) -> NDArray[np.uint8]:
        """The `Tile` of each cell, indexed by `[y, x]`."""
        return self._session.cells(self.seat, "terrain")

    def fog(self) -> NDArray[np.uint8]:
        """The `Fog` of each cell, indexed by `[y, x]`."""
        return self._session.cells(self.seat, "fog")

    def levels(self) -> NDArray[np.uint8]:
        """The height of each cell, indexed by `[y, x]`."""
        return self._session.cells(self.seat, "levels")

    def unit(self, id: SupportsIndex) -> Facts | None:
        """One unit in detail, if it is in sight."""
        return cast(Facts | None, self._look("unit", id))

    def player(self, seat: int | None = None) -> Facts:
        """A seat's stock and supply; by default this seat's."""
        seat = self._own_seat() if seat is None else seat
        if (player := self._look("player", seat)) is None:
            raise ValueError(f"there is no seat {seat}")
        return cast(Facts, player)

    def events(self) -> list[Facts]:
        """What this seat noticed in the last step, refused orders included."""
        return self._session.events(self.seat)

    def world(self) -> Facts:
        """The map's name and size, the tick, and where the seats start."""
        return cast(Facts, self._look("world"))

    def things(self) -> dict[str, list[Facts]]:
        """The `remembered` buildings, and the `projectiles` and `items` in sight."""
        return cast(dict[str, list[Facts]], self._look("things"))

    def widgets(self) -> list[Facts]:
        """What a custom game shows to this seat."""
        return cast(list[Facts], self._look("widgets"))

    def unit_types(self) -> list[Facts]:
        """The rules of each type, in the order of `Units.types`."""
        return cast(list[Facts], self._look("unit_types"))

    def building_refusal(self, unit: str, at: ArrayLike) -> str | None:
        """Why this seat cannot build that there now, or `None` if it can."""
        return self._session.building_refusal(self.seat, unit, to_json(at))

    def order(self, do: str, units: Units | SupportsIndex | Iterable[SupportsIndex] = (), **details: Any) -> None:
        """Give an order, which runs in the next turn, such as `order("move", units, to=(30, 12))`."""
        ids: Any = units.ids if isinstance(units, Units) else units
        ids = ids if isinstance(ids, Iterable) else [ids]
        self._session.order(self._own_seat(), do, [operator.index(id) for id in ids], to_json(details))

    def _look(self, fact: str, about: SupportsIndex = 0) -> Any:
        return self._session.look(self.seat, fact, operator.index(about))

    def _own_seat(self) -> int:
        if (seat := self.seat) is None:
            raise StateError("this view has no seat; ask for `view(seat)`")
        return seat

    @cached_property
    def _type_numbers(self) -> dict[str, int]:
        return {kind["name"].lower(): number for number, kind in enumerate(self.unit_types())}

    def _type_number(self, name: str) -> int:
        if name.lower() not in self._type_numbers:
            raise ValueError(f"the rules have no unit {name!r}")
        return self._type_numbers[name.lower()]


class Game(View):
    """What a match and a replay share."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, None)

    def view(self, seat: int | None) -> View:
        """The game as a seat knows it, or with `None`, without fog."""
        return View(self._session, seat)

    def step(self, turns: int = 1) -> bool:
        """Run some turns, or online, wait for them. Return whether the game goes on."""
        return self._session.step(turns)

    @property
    def turn(self) -> int:
        """How many turns have run."""
        return self._session.tell("turn") or 0

    @property
    def seconds(self) -> float:
        """The game time."""
        return self._session.tell("seconds") or 0.0

    @property
    def seed(self) -> int | None:
        """The seed, once the game has started."""
        return cast(int | None, self._session.tell("seed"))

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return bool(self._session.tell("is_over"))

    @property
    def seats(self) -> list[Facts]:
        """Who sits where."""
        return cast(list[Facts], self._session.tell("seats"))

    @property
    def hash(self) -> str | None:
        """The hash of the whole state. Under state sync there is none until the end."""
        return cast(str | None, self._session.tell("hash"))

    @property
    def outcome(self) -> Facts:
        """How the game stands or has ended, with each seat's statistics."""
        if (outcome := self._session.tell("outcome")) is None:
            raise StateError("the match has not started")
        return cast(Facts, outcome)

    def news(self) -> list[Facts]:
        """Take what has happened to the match itself: its lobby, chat, players and end."""
        return cast(list[Facts], self._session.tell("news"))
