"""Replays: watching them, reading them as tables, and verifying them."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._options import FilePath
from ._view import Facts, Game

Columns = dict[str, NDArray[Any]]


class Replay(Game):
    """A recorded match at its start, which is also the view without fog."""

    def __init__(self, path: FilePath) -> None:
        super().__init__(_native.Session.replay(path))
        if damage := self._session.tell("damage"):
            warnings.warn(f"{path} plays only as far as it is sound: {damage}", stacklevel=2)

    @property
    def length(self) -> int:
        """How many turns it has."""
        return int(self._session.tell("length"))

    def seek(self, turn: int) -> None:
        """Go to where that many turns have run, forwards or back."""
        self._session.seek(turn)

    def commands(self) -> Columns:
        """Every command, as columns that `pandas.DataFrame` takes."""
        columns = self._session.commands()
        types = {"turn": int, "second": float, "seat": int, "do": object, "name": object}
        types |= dict.fromkeys(["x", "y", "target", "selected"], float)
        return {name: np.array(columns[name], dtype) for name, dtype in types.items()}

    def statistics(self, every: float = 10.0) -> Columns:
        """Each seat's stock and totals, every so many seconds and at the end, as columns likewise."""
        if not 0 < every < math.inf:
            raise ValueError("`every` is a number of seconds above 0")
        turn, rows = self.turn, []
        self.seek(0)
        try:
            while True:
                rows += self._statistics_now()
                if self.is_over:
                    break
                due = (math.floor(self.seconds / every + 1e-9) + 1) * every
                while self.step() and self.seconds < due - 1e-9:
                    pass
        finally:
            self.seek(turn)
        names = dict.fromkeys(name for row in rows for name in row)
        return {name: np.array([row.get(name, 0) for row in rows]) for name in names}

    def _statistics_now(self) -> list[Facts]:
        rows = []
        for seat, standing in enumerate(self.outcome["seats"]):
            player = self.player(seat)
            row = {"second": self.seconds, "seat": seat} | {it: player[it] for it in ("supply_used", "supply_limit")}
            rows.append(row | player["stock"] | standing["statistics"])
        return rows


@dataclass(frozen=True)
class Verification:
    """What running a replay again has shown. It is true if the replay is sound and complete."""

    status: str
    message: str | None
    turns: int
    seconds: float
    first_bad_turn: int | None
    hash: str | None
    signed_by: str | None
    outcome: Facts | None

    def __bool__(self) -> bool:
        return self.status == "ok"


def verify(path: FilePath, *, signer: str | None = None, timeout: float | None = None) -> Verification:
    """Run a replay again, and compare its hashes. With `signer`, a relay's public key, it must be signed so."""
    return Verification(**_native.verify(path, signer, timeout))
