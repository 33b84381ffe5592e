"""The keyword arguments that describe a match, and their way into the native half."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

import numpy as np

FilePath = str | os.PathLike[str]


class Seat(TypedDict, total=False):
    """Who sits in a seat. Without `bot`, a player does."""

    name: str
    team: int
    bot: Literal["easy", "normal", "hard"]
    faction: str
    start: int


class MatchOptions(TypedDict, total=False):
    """What a match is to be."""

    seats: Sequence[Seat]
    seed: int
    seconds: int
    ticks_per_turn: int
    map: FilePath
    rules: FilePath
    custom: FilePath
    options: Mapping[str, str | int]
    army: int


class OnlineOptions(TypedDict, total=False):
    """How to enter a match over a network."""

    name: str
    seat: int
    password: str
    ready: bool
    spectate: bool
    hide_address: bool
    home: FilePath
    replay: FilePath
    match_name: str
    sync: Literal["lockstep", "rollback", "state"]
    relay: str
    via: str
    listen: str
    public_address: str
    announce: bool


class HostOptions(MatchOptions, OnlineOptions, total=False):
    """A host gives both."""


def to_json(value: object) -> str:
    """Write a value that may hold paths and NumPy's numbers."""
    return json.dumps(value, default=_plain, allow_nan=False)


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"Tercio cannot use a {type(value).__name__} here")
