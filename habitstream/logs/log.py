"""What every format's reader takes and gives."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from habitstream.logs.columns import Columns, tidy
from habitstream.logs.turn import Turn
from habitstream.textfile import Lines, Place

PlacedTurns = Iterator[tuple[Place, Turn]]

_NUMBERED_SPEAKER = re.compile(r"(speaker|spk|guest|channel|話者|スピーカー)?[ _-]?\d+", re.IGNORECASE)


class Log(NamedTuple):
    """An open file. `head` is its first lines, less blank ones. It has a `name` only when read with other files."""

    head: list[tuple[int, str]]
    lines: Lines
    columns: Columns
    name: str | None

    def user(self, label: str | None) -> str | None:
        """Return a recording's speaker as a user. Its SPEAKER_00 is not the next recording's."""
        label = label and tidy(label)
        return f"{self.name}: {label}" if self.name and label and _NUMBERED_SPEAKER.fullmatch(label) else label or None
