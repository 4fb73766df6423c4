"""A session driven by an iterator of a recogniser's messages, for a home-made loop."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator

from habitstream.errors import InputError
from habitstream.logs.recorder import Record, as_recorder, new_id
from habitstream.recognisers import Decoder, Event, apply, choose_decoder
from habitstream.session import Session, checked_label
from habitstream.update import Update


def follow(
    session: Session,
    messages: Iterable[object],
    recogniser: str | Decoder | None = None,
    *,
    topic: str | None = None,
    record: Record = None,
    call_id: str | int | None = None,
) -> Iterator[tuple[Event, Update]]:
    """Apply the messages to the session, and yield each event with its update. Answer those whose verb is `end_turn`.

    `recogniser` is a decoder or its name, and `Event("end_turn")` among its messages ends the turn. Without one, every
    message is an `Event`. When the messages end or raise, as at a hang-up, an open turn is ended first.

    `record` is a `Recorder` or a path that gets each turn, under `call_id`. A turn with no id is then given one.
    """
    source, step = _Source(recogniser), _Steps(session, topic, record, call_id)
    try:
        for message in messages:
            for event in source.decode(message):
                yield step(event)
    except Exception as error:
        source.error = error
    for event in source.flush():
        yield step(event)


async def afollow(
    session: Session,
    messages: AsyncIterable[object],
    recogniser: str | Decoder | None = None,
    *,
    topic: str | None = None,
    record: Record = None,
    call_id: str | int | None = None,
) -> AsyncIterator[tuple[Event, Update]]:
    """Do as `follow` does, and wait for the store in a thread."""
    import asyncio

    source, take = _Source(recogniser), _Steps(session, topic, record, call_id)

    async def step(event: Event) -> tuple[Event, Update]:
        if event.verb == "end_turn" and session.receipt:
            return await asyncio.to_thread(take, event)
        return take(event)

    try:
        async for message in messages:
            for event in source.decode(message):
                yield await step(event)
    except Exception as error:
        source.error = error
    for event in source.flush():
        yield await step(event)


class _Steps:
    """Applies events to a session, and records the turns that they end."""

    def __init__(self, session: Session, topic: str | None, record: Record, call_id: str | int | None) -> None:
        self._session, self._topic = session, topic
        self._call_id = checked_label(call_id, "call id") or new_id()
        self._recorder = as_recorder(record)

    def __call__(self, event: Event) -> tuple[Event, Update]:
        if event.verb != "end_turn" or not self._recorder:
            return event, apply(self._session, event, topic=self._topic)
        event = event._replace(id=checked_label(event.id, "turn id") or new_id())
        user, settings = self._session.user, self._session.settings
        update = apply(self._session, event, topic=self._topic)
        self._recorder.write(
            update, user=user, session=self._call_id, topic=self._topic, id=event.id, settings=settings
        )
        return event, update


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
