"""Turns from rows of named values, be they a table's or JSON's."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from habitstream.japanese.letters import JAPANESE
from habitstream.logs import own
from habitstream.logs.columns import label_of, text_of
from habitstream.logs.labels import plain, side
from habitstream.logs.lines import split_label
from habitstream.logs.log import Log
from habitstream.logs.markup import refuse_interims
from habitstream.logs.people import Speaker
from habitstream.logs.roles import fields_by_their_values
from habitstream.logs.times import seconds
from habitstream.logs.turn import Turn
from habitstream.textfile import BadLine, Place

_HEAD_ROWS = 200  # by which a column's meaning is told
_VOICE_KEYS = ("speaker", "speakerid", "speakerlabel", "speakertag")

_YES, _NO = re.compile("true|1|yes"), re.compile("false|0|no")
# A column's name, and the values with which a row is an interim or the agent's.
_LEFT_OUT = [
    (re.compile("(is)?final(ized)?|is(user|customer|human)"), _NO),
    (re.compile("(is)?(partial|interim)|is(agent|bot|operator|assistant)"), _YES),
    (
        re.compile(".*(type|event|status|state|kind|種別|状態)"),
        re.compile(".*(partial|interim|intermediate|hypothesis|recognizing|delta).*|(途中|中間|暫定)(結果|経過)?"),
    ),
]


class Row(NamedTuple):
    """What the record lacks comes from `outer`."""

    place: Place
    record: Mapping[str, Any]
    outer: Turn


def turns_of_rows(log: Log, rows: Iterator[Row]) -> Iterator[tuple[Row, Turn]]:
    """Yield the users' turns. A fault in the first rows comes before any of them, so that none is stored."""
    head = list(islice(rows, _HEAD_ROWS))
    foreign = [row for row in head if not own.is_own(row.record)]
    told = fields_by_their_values(log.columns, [(row.place, row.record, row.outer.session) for row in foreign])
    first = [(row, turn) for row in head if (turn := _turn(log, row, told))]
    if log.guessed and "text" not in log.columns.chosen:
        _check_is_speech(log, [(row, turn) for row, turn in first if _is_unfamiliar(row.record)])
    yield from first
    yield from ((row, turn) for row in rows if (turn := _turn(log, row, told)))


def _turn(log: Log, row: Row, told: Mapping[str, str]) -> Turn | None:
    place, record, outer = row
    names = tuple(record)
    if any(values.fullmatch(plain(str(record[name]))) for name, values in _marks(names)):
        return None
    found = log.columns.find(names)
    if told:
        found = {field: name for field, name in found.items() if name not in told.values()} | dict(told)
    session = label_of(place, record, found.get("session"))
    user = label_of(place, record, found.get("user")) or outer.user
    if not own.is_own(record):
        has_role = found.get("role") in record
        role = (label_of(place, record, found["role"]) or "") if has_role else None
        speaker = Speaker(user, role, *(label_of(place, record, found.get(field)) for field in ("speaker", "name")))
        if log.people.is_agents_row(speaker):
            return None
        user = log.people.user_of_row(place, speaker, log.recording(session or outer.session))
    if "text" not in found:
        raise BadLine(place, log.columns.lacks_text(record))
    if (text := text_of(place, found["text"], record[found["text"]])) is None:
        return None
    id = record[found["id"]] if "id" in found else None
    return Turn(
        text,
        user,
        session or outer.session,
        label_of(place, record, found.get("topic")) or outer.topic,
        id if id is None or type(id) is int else label_of(place, record, found["id"]),
        start=seconds(place, found["time"], record[found["time"]]) if log.columns.times and "time" in found else None,
        named_session=bool(session) or outer.named_session,
    )


@lru_cache(maxsize=64)
def _marks(names: tuple[str, ...]) -> list[tuple[str, re.Pattern[str]]]:
    return [(name, values) for name in names for column, values in _LEFT_OUT if column.fullmatch(plain(name))]


def _is_unfamiliar(record: Mapping[str, Any]) -> bool:
    return not own.is_own(record) and not record.keys() <= own.KEYS


def _voices_within(record: Mapping[str, Any]) -> set[str]:
    """Return the speakers of the words or segments that an unknown recogniser lists beside its text."""
    parts = (part for value in record.values() if isinstance(value, list) for part in value if isinstance(part, dict))
    return {str(label) for part in parts for key, label in part.items() if plain(key) in _VOICE_KEYS}


def _check_is_speech(log: Log, turns: list[tuple[Row, Turn]]) -> None:
    for row, turn in turns:
        sides = {side(name) for name, _ in map(split_label, turn.text.splitlines()) if name}
        if sides >= {"agent", "user"}:
            raise BadLine(row.place, "this text holds a whole dialogue. Save it with a turn a row, or as a text file.")
        if len(_voices_within(row.record)) > 1:
            raise BadLine(row.place, "this text has several speakers. Name its recogniser with --format.")
    refuse_interims([(row.place, turn.text) for row, turn in turns], "Mark them with an is_final that is false")
    if not any(JAPANESE.search(turn.text) for _, turn in turns):
        for row, _ in turns:
            found = log.columns.find(tuple(row.record))
            others = (value for name, value in row.record.items() if name not in found.values())
            if plain(found["text"]) == "message" and any(JAPANESE.search(str(value)) for value in others):
                raise BadLine(row.place, f'"{found["text"]}" holds no Japanese. Name the words with --text-column.')
