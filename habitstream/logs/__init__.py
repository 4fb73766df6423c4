"""Turns from the logs that people have."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, dropwhile, islice

from habitstream.errors import InputError
from habitstream.logs.columns import Columns
from habitstream.logs.folders import files_of
from habitstream.logs.formats import READERS, recognise_format
from habitstream.logs.log import Log
from habitstream.logs.turn import Turn
from habitstream.session import MAX_TURN_CHARACTERS
from habitstream.textfile import BadLine, Lines, read_lines, shown

__all__ = ["FORMATS", "Turn", "open_log", "read_logs"]

FORMATS = tuple(READERS)
_HEAD_LINES = 200  # by which a format is recognised


def read_logs(
    paths: Iterable[str | os.PathLike[str]],
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    user: str | None = None,
    times: bool = False,
) -> Iterator[Turn]:
    """Yield the turns of files, folders and standard input (-), in order. `InputError` names a broken line.

    Args:
        format: One of `FORMATS`, in place of the one that each file looks like.
        encoding: In place of the one that each file looks like.
        columns: The column or key of any of text, user, session, topic, id and time, if its name is unusual.
        user: The user of the turns that name none.
        times: Whether to read a column of times into `Turn.start`.
    """
    if format not in (None, *FORMATS):
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    files = list(files_of([paths] if isinstance(paths, str | os.PathLike) else paths))
    names = Columns(columns or {}, times=times)
    for path in files:
        try:
            log = Log(*_opened(path, encoding), names, path if len(files) > 1 else None)
            for place, turn in READERS[format or recognise_format(path, log)](log):
                if len(turn.text) > MAX_TURN_CHARACTERS:
                    raise BadLine(place, f"a turn is limited to {MAX_TURN_CHARACTERS:,} characters.")
                if log.name and turn.session == log.name:
                    turn = turn._replace(named_session=False)
                yield turn._replace(user=user) if user and turn.user is None else turn
        except BadLine as error:
            raise InputError(f"{shown(path)}, {error}") from error
    for field in sorted(names.unseen):
        raise InputError(f"No log has a column or key {names.chosen[field]!r}, which --{field}-column names.")


def open_log(path: str, encoding: str | None, columns: Mapping[str, str]) -> Log:
    """Open one file for a format's reader, which raises `BadLine`."""
    return Log(*_opened(path, encoding), Columns(columns, times=False), None)


def _opened(path: str, encoding: str | None) -> tuple[list[tuple[int, str]], Lines]:
    """Return the first lines that are not blank, and all the lines."""
    lines: Lines = enumerate((line.rstrip("\r\n") for line in read_lines(path, encoding)), 1)
    lines = dropwhile(lambda line: not line[1].strip(), lines)
    start = list(islice(lines, _HEAD_LINES))
    if start and start[0][1].startswith("```"):  # copied from a chat or a README
        start = [line for line in start if not line[1].startswith("```")]
        lines = (line for line in lines if not line[1].startswith("```"))
    return [line for line in start if line[1].strip()], chain(start, lines)
