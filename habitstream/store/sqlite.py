"""The default store: one SQLite file, which processes on one machine may share."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

from habitstream.errors import StoreError
from habitstream.store.base import TIMEOUT, VERSION, Head, History, check_version

Result = TypeVar("Result")

_POLL_SECONDS = 0.002
_APPLICATION_ID = int.from_bytes(b"HBST", "big")
_SETTINGS = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS heads (
    user BLOB PRIMARY KEY, generation BLOB, length INT, folded INT, change_bytes INT, snapshot_bytes INT
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS snapshots (user BLOB PRIMARY KEY, data BLOB);
CREATE TABLE IF NOT EXISTS changes (user BLOB, number INT, data BLOB, PRIMARY KEY (user, number));
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class SQLiteStore:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path).expanduser().absolute()
        if self._path.is_dir():
            self._path /= "profiles.db"
        self.name = str(self._path)
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    def append(self, changes: Mapping[bytes, Sequence[bytes]]) -> dict[bytes, Head]:
        return self._run(_append, changes)

    def read(self, key: bytes, seen: Head | None) -> History:
        return History(Head(), b"", []) if self._is_absent() else self._run(_read, key, seen)

    def fold(self, key: bytes, history: History, snapshot: bytes) -> None:
        self._run(_fold, key, history.head, snapshot)

    def forget(self, key: bytes) -> bool:
        if self._is_absent():
            return False
        known = self._run(_delete, key)
        try:
            # Even with secure_delete, rows that once moved leave copies, and the log holds old pages.
            self._run(sqlite3.Connection.execute, "VACUUM")
            self._run(_empty_log)
        except StoreError as error:
            raise StoreError(f"{error} The user is deleted, but traces may be left: forget them again.") from error
        return known

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _is_absent(self) -> bool:
        """Reading creates no file, so a mistyped path leaves nothing behind."""
        try:
            self._path.stat()
        except OSError as error:
            return isinstance(error, FileNotFoundError) and not self._database
        return False

    def _run(self, operation: Callable[..., Result], *arguments: object) -> Result:
        """Run an operation and commit it. SQLite's own wait for a lock backs off so far that a process can starve."""
        deadline = time.monotonic() + TIMEOUT
        while True:
            with self._lock:
                try:
                    self._database = self._database or _connect(self._path)
                    with self._database:
                        return operation(self._database, *arguments)
                except (sqlite3.Error, OSError) as error:
                    if "locked" not in str(error) or time.monotonic() > deadline:
                        self._disconnect()  # the next try finds a file that was mended or replaced meanwhile
                        cause = error.strerror if isinstance(error, OSError) else error
                        raise StoreError(f"The SQLite store cannot be used: {cause}.") from error
            time.sleep(_POLL_SECONDS)

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None


def _connect(path: Path) -> sqlite3.Connection:
    with suppress(FileExistsError):
        path.parent.mkdir(0o700, parents=True)
    with suppress(FileExistsError):  # closing a handle on an existing file would drop this process's locks on it
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    with ExitStack() as on_failure:
        database = sqlite3.connect(path, timeout=_POLL_SECONDS, isolation_level=None, check_same_thread=False)
        on_failure.callback(database.close)
        application, version, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION_ID:
            raise StoreError("The store's file is another program's database. Give a path of its own.")
        check_version(version)
        if not tables:
            path.chmod(0o600)  # SQLite gives its side files the same mode
        database.executescript(_SETTINGS if tables else _SETTINGS + _SCHEMA)
        on_failure.pop_all()
    return database


def _append(database: sqlite3.Connection, changes: Mapping[bytes, Sequence[bytes]]) -> dict[bytes, Head]:
    database.execute("BEGIN IMMEDIATE")
    heads = {}
    for key, records in changes.items():
        head = _head(database, key)
        rows = [(key, number, record) for number, record in enumerate(records, head.length)]
        database.executemany("INSERT INTO changes VALUES (?, ?, ?)", rows)
        heads[key] = head._replace(
            generation=head.generation or os.urandom(8),
            length=head.length + len(records),
            change_bytes=head.change_bytes + sum(map(len, records)),
        )
        database.execute("REPLACE INTO heads VALUES (?, ?, ?, ?, ?, ?)", (key, *heads[key]))
    return heads


def _read(database: sqlite3.Connection, key: bytes, seen: Head | None) -> History:
    database.execute("BEGIN")
    head = _head(database, key)
    if seen and head.continues(seen):
        snapshot, start = None, seen.length
    else:
        row = database.execute("SELECT data FROM snapshots WHERE user = ?", (key,)).fetchone()
        snapshot, start = row[0] if row else b"", head.folded
    rows = database.execute("SELECT data FROM changes WHERE user = ? AND number >= ? ORDER BY number", (key, start))
    return History(head, snapshot, [data for (data,) in rows])


def _fold(database: sqlite3.Connection, key: bytes, head: Head, snapshot: bytes) -> None:
    database.execute("BEGIN IMMEDIATE")
    if database.execute(
        "UPDATE heads SET folded = ?, change_bytes = change_bytes - ?, snapshot_bytes = ? "
        "WHERE user = ? AND generation = ? AND folded = ?",
        (head.length, head.change_bytes, len(snapshot), key, head.generation, head.folded),
    ).rowcount:
        database.execute("REPLACE INTO snapshots VALUES (?, ?)", (key, snapshot))
        database.execute("DELETE FROM changes WHERE user = ? AND number < ?", (key, head.length))


def _delete(database: sqlite3.Connection, key: bytes) -> bool:
    database.execute("BEGIN IMMEDIATE")
    database.execute("DELETE FROM changes WHERE user = ?", (key,))
    database.execute("DELETE FROM snapshots WHERE user = ?", (key,))
    return database.execute("DELETE FROM heads WHERE user = ?", (key,)).rowcount > 0


def _empty_log(database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise sqlite3.OperationalError("database is locked")


def _head(database: sqlite3.Connection, key: bytes) -> Head:
    row = database.execute("SELECT * FROM heads WHERE user = ?", (key,)).fetchone()
    return Head(*row[1:]) if row else Head()
