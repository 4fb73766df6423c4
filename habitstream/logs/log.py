"""What every format's reader takes and gives."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from habitstream.logs.columns import Columns
from habitstream.logs.people import People
from habitstream.logs.turn import Turn
from habitstream.session import MAX_TURN_CHARACTERS
from habitstream.textfile import BadLine, Lines, Place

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


def suffix_of(path: str) -> str:
    return PurePath(path.lower().removesuffix(".gz")).suffix


def check_length(place: Place, turn: Turn) -> None:
    if len(turn.text) > MAX_TURN_CHARACTERS:
        raise BadLine(place, f"a turn is limited to {MAX_TURN_CHARACTERS:,} characters.")
