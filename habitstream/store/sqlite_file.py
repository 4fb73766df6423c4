"""Transactions on whichever SQLite file stands at a path.

There is no write-ahead log, so the file alone is the store. It can be deleted or restored under a running process.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from habitstream.errors import StoreError
from habitstream.store.base import TIMEOUT

Result = TypeVar("Result")

_POLL_SECONDS = 0.002
_REST_SECONDS = 2 * _POLL_SECONDS
_STRETCH_SECONDS = 0.05  # of work with no rest


class SQLiteFile(threading.local):
    """Each thread has its own connection, which lasts for one transaction unless it is `kept_open`."""

    def __init__(self, path: Path, factory: type[sqlite3.Connection]) -> None:
        self._path, self._factory = path, factory
        self._database: sqlite3.Connection | None = None
        self._is_kept = False
        self._identity = (0, 0)  # of the open file
        self._changed_at = 0  # as this connection left it
        self._rested_at = self._worked_at = 0.0

    def is_absent(self) -> bool:
        """Reading creates no file, so a mistyped path leaves nothing behind."""
        try:
            self._path.stat()
        except OSError as error:
            return isinstance(error, FileNotFoundError)
        return False

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Opening the file and preparing its statements would be two fifths of the cost of saving a turn."""
        self._is_kept = True
        try:
            yield
        finally:
            self._is_kept = False
            self._disconnect()

    def run(self, operation: Callable[..., Result], *arguments: object) -> Result:
        """Run an operation on a connection, and commit it."""
        self._let_others_in()
        try:
            return _when_unlocked(lambda: self._transact(operation, arguments))
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StoreError(f"The SQLite store cannot be used: {cause}.") from error
        finally:
            self._worked_at = time.monotonic()

    def _let_others_in(self) -> None:
        """Those who wait for the lock poll it, and would never find it free between transactions that run on."""
        now = time.monotonic()
        if now - self._worked_at > _POLL_SECONDS:
            self._rested_at = now
        elif now - self._rested_at > _STRETCH_SECONDS:
            time.sleep(_REST_SECONDS)
            self._rested_at = time.monotonic()

    def _transact(self, operation: Callable[..., Result], arguments: tuple[object, ...]) -> Result:
        is_reusable = False
        try:
            database = self._connected()
            result = operation(database, *arguments)
            _when_unlocked(database.commit)  # it keeps its lock meanwhile, so new readers cannot starve it
            if self._is_kept:
                with suppress(OSError):
                    self._changed_at, is_reusable = self._path.stat().st_ctime_ns, True
            return result
        finally:
            if not is_reusable:
                self._disconnect()  # which rolls back

    def _connected(self) -> sqlite3.Connection:
        """A file that anything else has touched is opened anew, as SQLite's cached pages may be another file's."""
        try:
            file = self._path.stat()
        except FileNotFoundError:
            _create(self._path)
            file = self._path.stat()
        identity = file.st_dev, file.st_ino
        if not self._database or (identity, file.st_ctime_ns) != (self._identity, self._changed_at):
            self._disconnect()
            self._database = sqlite3.connect(self._path, timeout=0, isolation_level=None, factory=self._factory)
            self._database.execute("PRAGMA secure_delete = ON")
            self._identity = identity
        return self._database

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None


def _when_unlocked(attempt: Callable[[], Result]) -> Result:
    """SQLite's own wait for a lock backs off so far that a process can starve."""
    deadline = time.monotonic() + TIMEOUT
    while True:
        try:
            return attempt()
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
        time.sleep(_POLL_SECONDS)


def _create(path: Path) -> None:
    with suppress(FileExistsError):
        path.parent.mkdir(0o700, parents=True)
    with suppress(FileExistsError):  # closing a handle on an existing file would drop this process's locks on it
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
