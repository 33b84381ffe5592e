"""A match that is played, here or over a network."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ._native import Session
from ._options import FilePath, HostOptions, MatchOptions, OnlineOptions, to_json
from ._view import Game

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Match(Game):
    """A match of the RTS, which is also the view of your own seat. By default you meet one bot."""

    def __init__(self, **options: Unpack[MatchOptions]) -> None:
        super().__init__(Session.local(to_json(options)))

    @classmethod
    def host(cls, **options: Unpack[HostOptions]) -> Match:
        """Open a lobby here, or on the `relay` of that invitation. Return once it has an invitation."""
        return cls._of(Session.host(to_json(options)))._admitted()

    @classmethod
    def join(cls, invitation: str, **options: Unpack[OnlineOptions]) -> Match:
        """Join the match of an invitation. Return once you are in."""
        return cls._of(Session.join(invitation, to_json(options)))._admitted()

    @classmethod
    def resume(cls, path: FilePath, turn: int | None = None) -> Match:
        """Go on from a saved game, or from a turn of a replay, with no network."""
        return cls._of(Session.resume(path, turn))

    @property
    def seat(self) -> int | None:
        """Your seat. A spectator has none, nor has a match of bots alone."""
        return cast(int | None, self._session.tell("seat"))

    @property
    def invitation(self) -> str | None:
        """The word by which others join an online match."""
        return cast(str | None, self._session.tell("invitation"))

    def request(self, do: str, **details: Any) -> None:
        """Ask for something of the match itself, such as `request("chat", text="gl hf")`."""
        self._session.request(do, to_json(details))

    def poll(self) -> None:
        """Keep an online match going for a moment, in place of `step`, which waits through the lobby."""
        self._session.poll()

    def clone(self) -> Match:
        """Copy a local match, with its bots."""
        return self._of(self._session.clone())

    def save_replay(self, path: FilePath) -> Path:
        """Write the match so far. If the name is taken, the file gets a free one. Return its path."""
        return self._session.save_replay(path)

    def close(self) -> None:
        """Leave the match, and complete its recording."""
        self._session.close()

    def __enter__(self) -> Match:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __copy__(self) -> Match:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Match:
        return self.clone()

    def __getstate__(self) -> bytes:
        return self._session.pickle()

    def __setstate__(self, state: bytes) -> None:
        Game.__init__(self, Session.unpickle(state))

    @classmethod
    def _of(cls, session: Session) -> Match:
        match = cls.__new__(cls)
        Game.__init__(match, session)
        return match

    def _admitted(self) -> Match:
        while not (self.seats and self.invitation or self.is_over):
            self.poll()
        self._session.step(0)  # This raises a refusal.
        return self
