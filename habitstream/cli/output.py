"""Keeps a command from writing over what it reads."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from habitstream.errors import InputError
from habitstream.logs.folders import files_of
from habitstream.store import open_store

_SQLITE_FILES = ("", "-wal", "-shm", "-journal")


def check_output(output: Path) -> None:
    """Refuse an output that cannot be written, or that the running command also uses, by whatever path."""
    if not os.access(_real(output).parent, os.W_OK):
        raise InputError(f"{output} cannot be written: its folder is missing or read-only.")
    if os.path.lexists(_real(output)) and not output.is_file():
        raise InputError(f"{output} cannot be written: it is not an ordinary file.")
    for role, path in _files_in_use():
        if _is_standard_input(output) if path == "-" else _are_one_file(output, Path(path)):
            raise InputError(f"{output} is {role}. Write to another file.")


def _files_in_use() -> Iterator[tuple[str, str]]:
    given = click.get_current_context().params
    if "logs" in given:
        yield from (("one of the logs", log) for log in files_of(given["logs"] or ["-"]))
    yield from (("a protect file", path) for path in given.get("protect_file", ()))
    if population := given.get("population"):
        yield "the population", population
    if (store := given.get("store")) and "://" not in store:
        database = _real(Path(open_store(store).name))
        yield from (("the store", f"{database}{ending}") for ending in _SQLITE_FILES)


def _are_one_file(one: Path, other: Path) -> bool:
    """Paths tell for a file that is yet to be made, and the system for hard links and names in another case."""
    return _real(one) == _real(other) or (one.exists() and other.exists() and one.samefile(other))


def _is_standard_input(path: Path) -> bool:
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
    return False


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike `resolve`, it does not raise on a loop of links
