"""Saved output of a recogniser, through the decoder that serves it live."""

from collections.abc import Iterable, Iterator

from habitstream.errors import InputError
from habitstream.logs.log import Log, PlacedTurns
from habitstream.logs.records import Values, items, json_values
from habitstream.logs.turn import Turn
from habitstream.recognisers import Event, choose_decoder
from habitstream.textfile import BadLine, Place


def read_recogniser(name: str, log: Log) -> PlacedTurns:
    if name == "julius":
        return read_messages(name, log, _julius_lines(log))
    if name == "amivoice" and log.head and log.head[0][1].lstrip()[0] not in "{[":
        return read_messages(name, log, _frames(log))
    return read_messages(name, log, json_values(log.lines))


def read_messages(name: str, log: Log, values: Values) -> PlacedTurns:
    return turns_of(log, _events(name, each_message(values)))


def each_message(values: Iterable[tuple[Place, object]]) -> Values:
    for place, value in values:
        yield from items(place, value) if isinstance(value, list) else [(place, value)]


def turns_of(log: Log, events: Iterable[tuple[Place, list[Event]]]) -> PlacedTurns:
    fed: list[Event] = []
    breaks: list[int] = []
    length = 0
    for place, some in events:
        for event in some:
            if event.verb == "feed":
                fed.append(event)
                length += len(event.text)
            elif event.verb == "end_unit":
                breaks.append(length)
            elif event.verb == "end_turn":
                text, inner = "".join(event.text for event in fed), tuple(at for at in breaks if at < length)
                if not log.people.is_agent(event.speaker):
                    user = log.people.user(event.speaker, str(event.recording or ""))
                    yield place, Turn(text, user, log.name, None, event.id, inner, fed[0].time)
                fed, breaks, length = [], [], 0


def _events(name: str, messages: Values) -> Iterator[tuple[Place, list[Event]]]:
    decoder = choose_decoder(name, turns="pauses")
    place: Place = 1
    for place, message in messages:
        try:
            yield place, decoder.decode(message)
        except InputError as error:
            raise BadLine(place, error) from error
    yield place, decoder.flush()


def _julius_lines(log: Log) -> Values:
    opened = None
    for number, line in log.lines:
        if "RECOGOUT" in line:
            opened = number if line.rfind("<RECOGOUT") > line.rfind("</RECOGOUT") else None
        yield number, line + "\n"
    if opened:
        raise BadLine(opened, "the file ends inside this result.")


def _frames(log: Log) -> Values:
    """Yield AmiVoice's frames. One whose JSON was saved indented goes on to the next frame's letter."""
    first, frame = 0, list[str]()
    for number, line in log.lines:
        if line[:1].strip() not in ("", "{", "}", "]") and frame:
            yield first, "\n".join(frame)
            frame = []
        if line.strip():
            first = first if frame else number
            frame.append(line)
    if frame:
        yield first, "\n".join(frame)
