"""Tercio's real-time strategy game: matches, bots and replays. `tercio.rl` has the environments."""

from ._arrays import CREEPS, NOBODY, Flag, Fog, Tile, Units
from ._match import Match
from ._native import NetworkError, StateError
from ._options import MatchOptions, OnlineOptions, Seat
from ._replay import Replay, Verification, verify
from ._view import View

__all__ = [
    "CREEPS",
    "NOBODY",
    "Flag",
    "Fog",
    "Match",
    "MatchOptions",
    "NetworkError",
    "OnlineOptions",
    "Replay",
    "Seat",
    "StateError",
    "Tile",
    "Units",
    "Verification",
    "View",
    "verify",
]
