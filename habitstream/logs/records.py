"""JSON: lines, arrays and indented values, as turns or as chat messages."""

import json
import re
from collections.abc import Iterator
from typing import Any

from habitstream.logs.columns import json_kind, label_of
from habitstream.logs.histories import as_a_chat
from habitstream.logs.labels import plain
from habitstream.logs.log import Log, PlacedTurns
from habitstream.logs.own import as_it_went_live
from habitstream.logs.rows import Row, turns_of_rows
from habitstream.logs.turn import Turn
from habitstream.textfile import MAX_RECORD_BYTES, BadLine, Lines, Place

Values = Iterator[tuple[Place, Any]]

_decode = json.JSONDecoder().raw_decode
_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]+|Done!)*")  # sherpa-onnx's server signs off so
_MOST_AT_ONCE = MAX_RECORD_BYTES // 8
_DEEPEST = 8  # lists within lists
_TURN_LISTS = {"messages", "conversation", "conversations", "contents", "dialogue", "turns", "utterances", "data"}
_TURN_LISTS |= {"transcript", "transcripts", "segments", "history", "chathistory", "items"}
_CHAT_CONTENT = {"parts": "role", "value": "from"}  # Gemini's and ShareGPT's names for it, each beside that key


def json_values(lines: Lines) -> Values:
    """Yield each value, on however many lines it lies, with its first line's number."""
    for number, text in lines:
        start = counted = 0
        while (start := _BETWEEN_VALUES.match(text, start).end()) < len(text):  # type: ignore[union-attr]
            number, counted = number + text.count("\n", counted, start), start
            try:
                value, start = _decode(text, start)
            except json.JSONDecodeError as error:
                # No token crosses a line, so a value is only unfinished if the fault is at the very end.
                if text[error.pos :].strip() or not (more := _take(lines, min(len(text) - start, _MOST_AT_ONCE))):
                    line = number + text[start : error.pos].rstrip().count("\n")
                    cause = f"{error.msg.removesuffix(' at')} at {text[error.pos : error.pos + 12]!r}"
                    raise BadLine(line, f"not valid JSON: {cause.replace(repr(''), 'the end')}.") from None
                text, start, counted = text[start:] + more, 0, 0
                if len(text) > MAX_RECORD_BYTES:
                    raise BadLine(number, f"a JSON value is limited to {MAX_RECORD_BYTES >> 20} MiB.") from None
            except (ValueError, RecursionError):
                raise BadLine(number, "the JSON is nested too deeply, or has an endless number.") from None
            else:
                yield number, value


def _take(lines: Lines, characters: int) -> str:
    """Return about this much more text: doubling keeps the parsing of a long value linear."""
    taken = []
    for _, line in lines:
        taken.append("\n" + line)
        if (characters := characters - len(line) - 1) < 0:
            break
    return "".join(taken)


def items(place: Place, values: list[Any]) -> Values:
    return ((f"{place}, item {number}", value) for number, value in enumerate(values, 1))


def read_records(log: Log, values: Values) -> PlacedTurns:
    for (place, record, _), turn in turns_of_rows(log, _all_rows(log, values)):
        yield place, as_it_went_live(place, record, turn, log.columns.chosen.get("text"))


def _all_rows(log: Log, values: Values) -> Iterator[Row]:
    outer = Turn("", session=log.name)
    for count, (place, value) in enumerate(values):
        if count and value == []:
            raise BadLine(place, "a turn is an object, not an empty list.")
        # A file that is one list of turns is one conversation, and in a file of lists each is another.
        listed = _conversation(log, place, outer) if count and isinstance(value, list) else outer
        yield from _rows(log, place, value, listed)


def _rows(log: Log, place: Place, value: Any, outer: Turn, depth: int = 0) -> Iterator[Row]:
    if isinstance(value, dict):
        text_key = log.columns.find(tuple(value)).get("text")
        if text_key is None or (plain(text_key) in _TURN_LISTS and isinstance(value[text_key], list)):
            value = _unwrapped(as_a_chat(value))
            if lists := [key for key in value if plain(key) in _TURN_LISTS and isinstance(value[key], list)]:
                labels = {key: inner for key, inner in value.items() if key not in lists and key != "name"}
                yield from _rows(log, place, value[lists[0]], _labelled(log, place, labels, outer), depth + 1)
                return
        yield Row(place, value, outer)
    elif isinstance(value, list) and depth < _DEEPEST:
        for at, item in items(place, value):
            yield from _rows(log, at, item, _conversation(log, at, outer) if type(item) is list else outer, depth + 1)
    else:
        raise BadLine(place, f'a turn is an object such as {{"text": "はい"}}, not {json_kind(value)}.')


def _unwrapped(message: dict[str, Any]) -> dict[str, Any]:
    """Put a chat message's words under `content`."""
    if "type" in message and isinstance(data := message.get("data"), dict) and "content" in data:  # LangChain's
        return {"type": message["type"], **data}
    return {("content" if _CHAT_CONTENT.get(key) in message else key): inner for key, inner in message.items()}


def _labelled(log: Log, place: Place, labels: dict[str, Any], outer: Turn) -> Turn:
    """Return what a conversation's turns have in common."""
    found = log.columns.find(tuple(labels))
    user, speaker, name, session, topic = (
        label_of(place, labels, found.get(field)) for field in ("user", "speaker", "name", "session", "topic")
    )
    inner = outer._replace(session=session, named_session=True) if session else _conversation(log, place, outer)
    user = user or log.people.user(speaker or name, log.recording(inner.session)) or outer.user
    return inner._replace(user=user, topic=topic or outer.topic)


def _conversation(log: Log, place: Place, outer: Turn) -> Turn:
    return outer._replace(session=f"{log.name}, line {place}" if log.name else f"line {place}", named_session=False)
