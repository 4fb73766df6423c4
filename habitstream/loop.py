"""A session driven by an iterator of a recogniser's messages, for a home-made loop."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator

from habitstream.errors import InputError
from habitstream.recognisers import Decoder, Event, apply, choose_decoder
from habitstream.session import Session
from habitstream.update import Update


def follow(
    session: Session, messages: Iterable[object], recogniser: str | Decoder | None = None, *, topic: str | None = None
) -> Iterator[tuple[Event, Update]]:
    """Apply the messages to the session, and yield each event with its update. Answer those whose verb is `end_turn`.

    `recogniser` is a decoder or its name, and `Event("end_turn")` among its messages ends the turn. Without one, every
    message is an `Event`. When the messages end or raise, as at a hang-up, an open turn is ended first.
    """
    source = _Source(recogniser)
    try:
        for message in messages:
            for event in source.decode(message):
                yield event, apply(session, event, topic=topic)
    except Exception as error:
        source.error = error
    for event in source.flush():
        yield event, apply(session, event, topic=topic)


async def afollow(
    session: Session,
    messages: AsyncIterable[object],
    recogniser: str | Decoder | None = None,
    *,
    topic: str | None = None,
) -> AsyncIterator[tuple[Event, Update]]:
    """Do as `follow` does, and wait for the store in a thread."""
    import asyncio

    async def step(event: Event) -> tuple[Event, Update]:
        if event.verb == "end_turn" and session.receipt:
            return event, await asyncio.to_thread(apply, session, event, topic=topic)
        return event, apply(session, event, topic=topic)

    source = _Source(recogniser)
    try:
        async for message in messages:
            for event in source.decode(message):
                yield await step(event)
    except Exception as error:
        source.error = error
    for event in source.flush():
        yield await step(event)


class _Source:
    """The events of a decoder's messages, or the caller's own."""

    def __init__(self, recogniser: str | Decoder | None) -> None:
        self._decoder = choose_decoder(recogniser) if isinstance(recogniser, str) else recogniser
        self._open = False
        self.error: Exception | None = None

    def decode(self, message: object) -> Iterator[Event]:
        if not self._decoder:
            if not isinstance(message, Event):
                raise InputError(f"Without a recogniser a message must be an Event, not {type(message).__name__}.")
            events = [message]
        elif isinstance(message, Event):
            if message.verb != "end_turn":
                raise InputError("Among a recogniser's messages, the only Event may be end_turn.")
            events = [event._replace(id=message.id) for event in self._decoder.end_turn()]
        else:
            events = self._decoder.decode(message)
        return self._watch(events)

    def flush(self) -> Iterator[Event]:
        """Yield the last events, and then raise what broke the stream off."""
        yield from self._watch(self._decoder.flush() if self._decoder else [])
        if self._open:
            yield Event("end_turn")
        if self.error:
            raise self.error

    def _watch(self, events: list[Event]) -> Iterator[Event]:
        for event in events:
            self._open = event.verb != "end_turn" and (self._open or event.verb == "feed")
            yield event
