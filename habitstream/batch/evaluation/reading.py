"""Marked turns from a text file, or from a column of a table."""

import re

from habitstream.batch.report.brackets import Marked, parse
from habitstream.batch.report.sheet import GUARD
from habitstream.errors import InputError
from habitstream.logs import open_log
from habitstream.logs.log import Log, check_length, suffix_of
from habitstream.logs.tables import has_header, looks_like_a_table, read_table
from habitstream.textfile import BadLine, Place, shown

Turns = list[tuple[Place, Marked]]

_BRACKET = re.compile("[\\[［]")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*("|$)|\s*\[\s*$')


def read_marked(path: str, format: str | None, encoding: str | None, column: str | None) -> Turns:
    """Return each turn with its line. `format` is `text`, `csv`, or None for the one that the file looks like."""
    try:
        log = open_log(path, encoding, {"text": column} if column else {})
        is_table = format == "csv" if format else bool(column) or _is_table(path, log)
        turns = _read_column(log, named=bool(column)) if is_table else _read_lines(log)
    except BadLine as error:
        raise InputError(f"{shown(path)}, {error}") from error
    if not turns:
        raise InputError(f"{shown(path)} holds no turn. Write a turn a line, such as はい、[かしこ、]かしこまりました.")
    return turns


def _is_table(path: str, log: Log) -> bool:
    if log.head and _JSON_START.match(log.head[0][1]):
        raise BadLine(log.head[0][0], "this is JSON. Make a file to correct from a log with replay --brackets.")
    suffix = suffix_of(path)
    return suffix in (".csv", ".tsv") or has_header(log, one_column=suffix != ".txt") or looks_like_a_table(log, "\t")


def _read_lines(log: Log) -> Turns:
    lines = ((number, line.removeprefix("\ufeff").strip()) for number, line in log.lines)
    return [(number, _parsed(number, line)) for number, line in lines if line]


def _read_column(log: Log, *, named: bool) -> Turns:
    lines = list(log.lines)
    rows = list(read_table(log._replace(lines=iter(lines))))
    if not named and not any(_BRACKET.search(turn.text) for _, turn in rows):
        places = {place for place, _ in rows}
        for number, line in lines:
            if number in places and _BRACKET.search(line):
                raise BadLine(number, "the brackets are not in the column of text. Name one with --text-column.")
    return [(place, _parsed(place, turn.text.removeprefix(GUARD))) for place, turn in rows]


def _parsed(place: Place, line: str) -> Marked:
    try:
        marked = parse(line)
    except InputError as error:
        raise BadLine(place, error) from error
    check_length(place, marked.turn)
    return marked
