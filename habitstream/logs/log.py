"""What every format's reader takes and gives."""

from collections.abc import Iterator
from typing import NamedTuple

from habitstream.logs.columns import Columns
from habitstream.logs.people import People
from habitstream.logs.turn import Turn
from habitstream.textfile import Lines, Place

PlacedTurns = Iterator[tuple[Place, Turn]]


class Log(NamedTuple):
    """An open file.

    Attributes:
        head: Its first lines, less blank ones.
        name: Its path, only when it is read with other files.
        guessed: Whether its format was recognised and not named, so that what seems amiss in it is refused.
    """

    head: list[tuple[int, str]]
    lines: Lines
    columns: Columns
    name: str | None
    people: People
    guessed: bool

    def recording(self, session: str | None = None) -> str | None:
        """Return what tells a conversation from the file's others, by whatever path. None for a lone one."""
        session = session or self.name
        return session and session.removeprefix(self.name or "").removeprefix(", ")
