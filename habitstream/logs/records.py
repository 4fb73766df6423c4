"""JSON: lines, arrays and indented values, as turns or as chat messages."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from habitstream.logs.columns import json_kind, plain
from habitstream.logs.log import Log, PlacedTurns
from habitstream.logs.turn import Turn
from habitstream.textfile import MAX_RECORD_BYTES, BadLine, Lines, Place

Values = Iterator[tuple[Place, Any]]

_decode = json.JSONDecoder().raw_decode
_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]+|Done!)*")  # sherpa-onnx's server signs off so
_MOST_AT_ONCE = MAX_RECORD_BYTES // 8
_DEEPEST = 8  # lists within lists
_TURN_LISTS = {"messages", "conversation", "conversations", "contents", "dialogue", "turns", "utterances", "data"}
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
    outer = Turn("", session=log.name)
    for count, (place, value) in enumerate(values):
        if count and value == []:
            raise BadLine(place, "a turn is an object, not an empty list.")
        # A file that is one list of turns is one conversation, and in a file of lists each is another.
        listed = _conversation(log, place, outer) if count and isinstance(value, list) else outer
        yield from _turns(log, place, value, listed)


def _turns(log: Log, place: Place, value: Any, outer: Turn, depth: int = 0) -> PlacedTurns:
    if isinstance(value, dict):
        if "text" not in log.columns.find(tuple(value)):
            lists = [key for key in value if plain(key) in _TURN_LISTS and isinstance(value[key], list)]
            if lists:
                labels = {key: inner for key, inner in value.items() if key not in lists and key != "name"}
                outer = _conversation(log, place, outer)
                user, session, topic = log.columns.labels(place, labels, outer)
                outer = Turn("", user, session, topic, named_session=session != outer.session)
                yield from _turns(log, place, value[lists[0]], outer, depth + 1)
                return
            value = {("content" if _CHAT_CONTENT.get(key) in value else key): inner for key, inner in value.items()}
        if turn := _turn(log, place, value, outer):
            yield place, turn
    elif isinstance(value, list) and depth < _DEEPEST:
        for at, item in items(place, value):
            yield from _turns(log, at, item, _conversation(log, at, outer) if type(item) is list else outer, depth + 1)
    else:
        raise BadLine(place, f'a turn is an object such as {{"text": "はい"}}, not {json_kind(value)}.')


def _turn(log: Log, place: Place, record: dict[str, Any], outer: Turn) -> Turn | None:
    turn = log.columns.turn(place, record, outer)
    if turn and "removed" in record and isinstance(record.get("raw"), str):  # habitstream's own output
        if log.columns.chosen.get("text", "raw") != "raw":
            return turn  # the pauses are offsets in `raw`
        turn = turn._replace(text=record["raw"])
    if turn and isinstance(record.get("settings"), dict):
        turn = turn._replace(settings=_settings(place, record["settings"]))
    if turn and record.get("pauses") is not None:
        return turn._replace(breaks=_pauses(place, record["pauses"], len(turn.text)))
    return turn


def _pauses(place: Place, pauses: object, length: int) -> tuple[int, ...]:
    if not isinstance(pauses, list) or any(type(offset) is not int for offset in pauses):
        raise BadLine(place, '"pauses" must be a list of whole numbers: offsets in the text, such as [3, 8].')
    if any(earlier > later for earlier, later in pairwise((0, *pauses, length))):
        raise BadLine(place, f'"pauses" must be in order, and from 0 to the text\'s length, which is {length}.')
    return tuple(pauses)


def _settings(place: Place, settings: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
    caution, protect = settings.get("caution"), settings.get("protect", [])
    if caution is not None and not (type(caution) in (int, float) and 0 <= caution <= 1):
        raise BadLine(place, '"caution" must be a number from 0 to 1, or null.')
    if not isinstance(protect, list) or not all(isinstance(phrase, str) for phrase in protect):
        raise BadLine(place, '"protect" must be a list of strings.')
    if not isinstance(settings.get("remove_fillers", False), bool):
        raise BadLine(place, '"remove_fillers" must be true or false.')
    values = {"caution": caution, "protect": tuple(protect), "remove_fillers": settings.get("remove_fillers")}
    return tuple((name, value) for name, value in values.items() if name in settings)


def _conversation(log: Log, place: Place, outer: Turn) -> Turn:
    return outer._replace(session=f"{log.name}, line {place}" if log.name else f"line {place}", named_session=False)
