"""Keeps a command from writing over what it reads, and from showing others a private log."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from habitstream.errors import InputError
from habitstream.logs.folders import files_of
from habitstream.store import open_store

_SQLITE_FILES = ("", "-wal", "-shm", "-journal")
_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def check_output(output: Path) -> None:
    """Refuse an output that cannot be written, or that the running command also uses, by whatever path."""
    if not os.access(_real(output).parent, os.W_OK):
        raise InputError(f"{output} cannot be written: its folder is missing or read-only.")
    if os.path.lexists(_real(output)) and not output.is_file():
        raise InputError(f"{output} cannot be written: it is not an ordinary file.")
    for role, path in _files_in_use():
        if _are_one_file(output, path):
            raise InputError(f"{output} is {role}. Write to another file.")


def keep_private() -> None:
    """If only its owner can read one of the logs, make the same true of the files that the running command creates."""
    files = (status for log in _logs() if (status := _status(log)) and stat.S_ISREG(status.st_mode))
    if any(not status.st_mode & _OTHERS for status in files):
        usual = os.umask(_OTHERS)
        click.get_current_context().call_on_close(lambda: os.umask(usual))


def _logs() -> Iterator[str]:
    given = click.get_current_context().params
    return files_of(given["logs"] or ["-"]) if "logs" in given else iter(())


def _files_in_use() -> Iterator[tuple[str, str]]:
    given = click.get_current_context().params
    yield from (("one of the logs", log) for log in _logs())
    yield from (("a protect file", path) for path in given.get("protect_file", ()))
    if population := given.get("population"):
        yield "the population", population
    if (store := given.get("store")) and "://" not in store:
        database = _real(Path(open_store(store).name))
        yield from (("the store", f"{database}{ending}") for ending in _SQLITE_FILES)


def _are_one_file(output: Path, path: str) -> bool:
    """The system tells for links and for names in another case, and paths for a file that is yet to be made."""
    ours, theirs = _status(str(output.absolute())), _status(path)
    return os.path.samestat(ours, theirs) if ours and theirs else path != "-" and _real(output) == _real(Path(path))


def _status(path: str) -> os.stat_result | None:
    with suppress(OSError):
        return os.fstat(sys.stdin.fileno()) if path == "-" else Path(path).stat()
    return None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike `resolve`, it does not raise on a loop of links
