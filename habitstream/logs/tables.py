"""CSV and TSV, as scripts and spreadsheets write them."""

import csv
import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from habitstream.logs.log import Log, PlacedTurns
from habitstream.logs.rows import Row, turns_of_rows
from habitstream.logs.turn import Turn
from habitstream.textfile import BadLine, Lines

_SEPARATORS = ",\t;"
_HEADER_LINES = 30  # a title and notes may stand above the header
_LONGEST_HEADER = 20_000
_WHOLE_NUMBER = re.compile(r"\d+\.0")


class _Header(NamedTuple):
    number: int
    separator: str
    names: tuple[str, ...]


def _find_header(log: Log) -> _Header | None:
    """Return the line that names the text and most other fields, or None."""
    headers = [
        _Header(number, separator, _cells(line, separator))
        for number, line in log.head[:_HEADER_LINES]
        for separator in _SEPARATORS
        if len(line) < _LONGEST_HEADER
    ]
    headers = [header for header in headers if "text" in log.columns.find(header.names)]
    return max(headers, key=lambda h: (len(log.columns.find(h.names)), len(h.names), -h.number), default=None)


def has_header(log: Log, *, one_column: bool) -> bool:
    """Whether a line names columns, and is not just a turn that says 内容."""
    if not (header := _find_header(log)):
        return False
    if len(header.names) == 1:
        return one_column and header.number == log.head[0][0]
    return header.separator in next((line for number, line in log.head if number > header.number), header.separator)


def looks_like_a_table(log: Log, separators: str) -> bool:
    counts = [{len(_cells(line[:_LONGEST_HEADER], mark)) for _, line in log.head} for mark in separators]
    return len(log.head) > 1 and any(len(count) == 1 and count != {1} for count in counts)


def read_table(log: Log) -> PlacedTurns:
    return ((row.place, turn) for row, turn in turns_of_rows(log, _named_rows(log)))


def _named_rows(log: Log) -> Iterator[Row]:
    if not log.head:
        return
    header = _checked_header(log)
    names, found = header.names, log.columns.find(header.names)
    if names == ("start", "end", "text") and header.separator == "\t":  # Whisper's
        names = ("start_ms", "end_ms", "text")
    outer = Turn("", session=log.name)
    for number, cells in _rows(dropwhile(lambda line: line[0] <= header.number, log.lines), header.separator):
        row = tuple(cell.strip().removeprefix("\ufeff") for cell in cells)
        if not any(row) or row == header.names:  # files that were joined repeat their header
            continue
        if any(row[len(names) :]) or len(row) <= header.names.index(found["text"]):
            hint = f" Put quotes around a text that holds {header.separator!r}." if len(row) > len(names) else ""
            raise BadLine(number, f"the row has {len(row)} cells, and the header {len(names)}.{hint}")
        record = {
            name: cell[:-2] if name != found["text"] and _WHOLE_NUMBER.fullmatch(cell) else cell
            for name, cell in zip(names, row, strict=False)
        }
        if record[found["text"]]:
            yield Row(number, dict.fromkeys(names, "") | record, outer)


def _checked_header(log: Log) -> _Header:
    header = _find_header(log)
    if header is None:
        rows = ((number, _cells(line[:_LONGEST_HEADER], mark)) for number, line in log.head for mark in _SEPARATORS)
        number, names = max(rows, key=lambda row: sum(map(bool, row[1])))
        raise BadLine(number, f"{log.columns.lacks_text(names)} With no header, add one or use --format text.")
    for name in log.columns.find(header.names).values():
        if header.names.count(name) > 1:
            raise BadLine(header.number, f"two columns are named {name}. Rename one.")
    return header


def _cells(line: str, separator: str) -> tuple[str, ...]:
    cells = next(csv.reader([line.replace("\0", "")], delimiter=separator, skipinitialspace=True), [])
    return tuple(cell.strip() for cell in cells)


def _rows(lines: Lines, separator: str) -> Iterator[tuple[int, list[str]]]:
    taken: list[tuple[int, str]] = []

    def take() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line[1].replace("\0", "") + "\n"  # NULs pad fixed-width exports

    reader = csv.reader(take(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            number, line = taken[0]
            if "limit" in str(error) and len(taken) == 1:
                raise BadLine(number, f"a cell is limited to {csv.field_size_limit():,} characters.") from None
            if len(taken) > 1 or line.count('"') % 2:
                raise BadLine(number, 'a cell opens with " and is not closed. Write "" for a quote in it.') from None
            cells = line.split("\t") if separator == "\t" else list(_cells(line, separator))  # "はい"と言った
        yield taken[0][0], cells
