"""A session's verbs as plain data."""

from typing import Literal, NamedTuple

from habitstream.errors import InputError
from habitstream.session import Session
from habitstream.update import Update


class Event(NamedTuple):
    """One call on a session.

    Attributes:
        verb: The session's method.
        text: What to preview or feed. The two `end` verbs have none.
        time: Seconds on the recogniser's clock, where known: when fed words began, or when a unit or turn ended.
        speaker: The recogniser's label, where it tells speakers or channels apart. A turn has one speaker.
        id: The turn's id, on `end_turn`.
        recording: How many whole recordings the decoder read before this one. A `speaker` holds only within one.
    """

    verb: Literal["preview", "feed", "end_unit", "end_turn"]
    text: str = ""
    time: float | None = None
    speaker: str | None = None
    id: str | None = None
    recording: int = 0


def apply(session: Session, event: Event, *, topic: str | None = None) -> Update:
    """Make the event's call on the session. Only `end_turn` uses `topic`, and only it may wait for the store."""
    match event.verb:
        case "preview":
            return session.preview(event.text)
        case "feed":
            return session.feed(event.text)
        case "end_unit":
            return session.end_unit()
        case "end_turn":
            return session.end_turn(topic=topic, id=event.id)
    raise InputError(f"There is no verb {event.verb!r}. Use preview, feed, end_unit or end_turn.")
