"""Turns from the logs that people have."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, dropwhile, islice
from pathlib import PurePath

from habitstream.errors import InputError
from habitstream.logs.columns import Columns
from habitstream.logs.folders import files_of
from habitstream.logs.formats import READERS, recognise_format
from habitstream.logs.log import Log, check_length
from habitstream.logs.people import AgentRoles, People
from habitstream.logs.turn import Turn
from habitstream.textfile import BROKEN_BYTES, BadLine, Lines, read_lines, shown

__all__ = ["FORMATS", "Turn", "open_log", "read_logs"]

FORMATS = tuple(READERS)
_HEAD_LINES = 200  # by which a format is recognised
_WHISPER_CPP = '"transcription"'  # a key after which its tokens, which are not read, may split a character


def read_logs(
    paths: Iterable[str | os.PathLike[str]],
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    user: str | None = None,
    times: bool = False,
    agent_roles: Iterable[str] = (),
) -> Iterator[Turn]:
    """Yield the turns of files, folders and standard input (-), in order. `InputError` names a broken line.

    Args:
        format: One of `FORMATS`, in place of the one that each file looks like.
        encoding: In place of the one that each file looks like.
        columns: The column or key of any of text, user, role, session, topic, id and time, if its name is unusual.
        user: The user of the turns that name none.
        times: Whether to read a column of times into `Turn.start`.
        agent_roles: Roles or speakers whose turns are left out, besides the usual ones.
    """
    if format not in (None, *FORMATS):
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    files = list(files_of([paths] if isinstance(paths, str | os.PathLike) else paths))
    names = Columns(columns or {}, times=times)
    roles = AgentRoles([agent_roles] if isinstance(agent_roles, str) else agent_roles)
    for path in files:
        try:
            log = _opened(path, encoding, names, roles)
            log = log._replace(name=path if len(files) > 1 else None, guessed=format in (None, "json"))
            for turn in _checked_turns(log, format or recognise_format(path, log)):
                yield turn._replace(user=user) if user and turn.user is None else turn
        except BadLine as error:
            raise InputError(f"{shown(path)}, {error}") from error
    if names.unseen:
        field = min(names.unseen)
        raise InputError(f"No log has a column or key {names.chosen[field]!r}, which --{field}-column names.")
    if roles.unseen:
        raise InputError(f"No log has a speaker or role {min(roles.unseen)!r}, which --agent-role names.")


def _checked_turns(log: Log, format: str) -> Iterator[Turn]:
    may_be_broken = any(_WHISPER_CPP in line for _, line in log.head)
    for place, turn in READERS[format](log):
        check_length(place, turn)
        if may_be_broken and BROKEN_BYTES.search(turn.text):
            raise BadLine(place, "some bytes of the text are broken. Mend them, or name the right --encoding.")
        is_named_after_its_file = log.name and turn.session == log.name
        yield turn._replace(named_session=False) if is_named_after_its_file else turn


def open_log(path: str, encoding: str | None, columns: Mapping[str, str]) -> Log:
    """Open one file for a format's reader, which raises `BadLine`. Who speaks is not read."""
    return _opened(path, encoding, Columns(columns, times=False, fields=("text", "id")), AgentRoles(()))


def _opened(path: str, encoding: str | None, columns: Columns, roles: AgentRoles) -> Log:
    read = read_lines(path, encoding, broken_after=_WHISPER_CPP)
    lines: Lines = enumerate((line.rstrip("\r\n") for line in read), 1)
    lines = dropwhile(lambda line: not line[1].strip(), lines)
    start = list(islice(lines, _HEAD_LINES))
    if start and start[0][1].startswith("```"):  # copied from a chat or a README
        start = [line for line in start if not line[1].startswith("```")]
        lines = (line for line in lines if not line[1].startswith("```"))
    head = [line for line in start if line[1].strip()]
    people = People(roles, PurePath(shown(path)).name, (line for _, line in head))
    return Log(head, chain(start, lines), columns, None, people, guessed=False)
