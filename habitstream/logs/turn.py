"""A turn of a log."""

from itertools import pairwise
from typing import Any, NamedTuple


class Turn(NamedTuple):
    """What one user said before the agent answered.

    Attributes:
        breaks: Offsets in `text` where a recogniser ended a unit.
        start: Seconds, from any origin, at which the turn was said.
        settings: The arguments of `Session.configure` that were in force, as pairs.
        named_session: False if the log names no session, and `session` is made of the file's path or a line's number.
    """

    text: str
    user: str | None = None
    session: str | None = None
    topic: str | None = None
    id: str | int | None = None
    breaks: tuple[int, ...] = ()
    start: float | None = None
    settings: tuple[tuple[str, Any], ...] = ()
    named_session: bool = True

    @property
    def speaker(self) -> tuple[str | None, str | None]:
        """What tells people apart: the user, or for an anonymous one the conversation."""
        return (None, self.session) if self.user is None else (self.user, None)

    @property
    def pieces(self) -> list[str]:
        """The text, split at its breaks."""
        return [self.text[start:end] for start, end in pairwise((0, *self.breaks, len(self.text)))]
