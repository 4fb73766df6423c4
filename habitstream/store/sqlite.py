"""The default store: one SQLite file, which processes on one machine may share."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from habitstream.errors import StoreError
from habitstream.store.base import TIMEOUT, VERSION, Head, History, check_version

_APPLICATION_ID = int.from_bytes(b"HBST", "big")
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
        heads = {}
        with self._transaction("IMMEDIATE") as database:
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

    def read(self, key: bytes, seen: Head | None) -> History:
        if self._is_absent():
            return History(Head(), None if Head().continues(seen) else b"", [])
        with self._transaction("DEFERRED") as database:
            head = _head(database, key)
            if seen and head.continues(seen):
                snapshot, start = None, seen.length
            else:
                row = database.execute("SELECT data FROM snapshots WHERE user = ?", (key,)).fetchone()
                snapshot, start = row[0] if row else b"", head.folded
            rows = database.execute(
                "SELECT data FROM changes WHERE user = ? AND number >= ? ORDER BY number", (key, start)
            )
            return History(head, snapshot, [data for (data,) in rows])

    def fold(self, key: bytes, history: History, snapshot: bytes) -> None:
        head = history.head
        with self._transaction("IMMEDIATE") as database:
            if database.execute(
                "UPDATE heads SET folded = ?, change_bytes = change_bytes - ?, snapshot_bytes = ? "
                "WHERE user = ? AND generation = ? AND folded = ?",
                (head.length, head.change_bytes, len(snapshot), key, head.generation, head.folded),
            ).rowcount:
                database.execute("REPLACE INTO snapshots VALUES (?, ?)", (key, snapshot))
                database.execute("DELETE FROM changes WHERE user = ? AND number < ?", (key, head.length))

    def forget(self, key: bytes) -> bool:
        if self._is_absent():
            return False
        with self._transaction("IMMEDIATE") as database:
            database.execute("DELETE FROM changes WHERE user = ?", (key,))
            database.execute("DELETE FROM snapshots WHERE user = ?", (key,))
            known = database.execute("DELETE FROM heads WHERE user = ?", (key,)).rowcount > 0
        try:
            self._scrub()
        except StoreError as error:
            raise StoreError(f"{error} The user is deleted, but traces may be left: forget them again.") from error
        return known

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _scrub(self) -> None:
        """Leave no deleted bytes. Even with secure_delete, rows that once moved leave copies, and so does the log."""
        with self._connected() as database:
            database.execute("VACUUM")
            if all(database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] for _ in range(3)):
                raise sqlite3.OperationalError("database is locked")

    def _is_absent(self) -> bool:
        """Reading creates no file, so a mistyped path leaves nothing behind."""
        try:
            self._path.stat()
        except OSError as error:
            return isinstance(error, FileNotFoundError) and not self._database
        return False

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        with self._connected() as database, database:
            database.execute(f"BEGIN {kind}")
            yield database

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                yield self._database or self._connect()
            except (sqlite3.Error, OSError) as error:
                self._disconnect()  # the next try finds a file that was mended or replaced meanwhile
                cause = error.strerror if isinstance(error, OSError) else error
                raise StoreError(f"The SQLite store cannot be used: {cause}.") from error
            except StoreError:
                self._disconnect()
                raise

    def _connect(self) -> sqlite3.Connection:
        with suppress(FileExistsError):
            self._path.parent.mkdir(0o700, parents=True)
        with suppress(FileExistsError):  # closing a handle on an existing file would drop this process's locks on it
            os.close(os.open(self._path, os.O_CREAT | os.O_EXCL, 0o600))
        database = self._database = sqlite3.connect(self._path, TIMEOUT, isolation_level=None, check_same_thread=False)
        application, version, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION_ID:
            raise StoreError("The store's file is another program's database. Give a path of its own.")
        check_version(version)
        if not tables:
            self._path.chmod(0o600)  # SQLite gives its side files the same mode
        _use_write_ahead_log(database)
        database.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;" + ("" if tables else _SCHEMA))
        return database

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None


def _head(database: sqlite3.Connection, key: bytes) -> Head:
    row = database.execute("SELECT * FROM heads WHERE user = ?", (key,)).fetchone()
    return Head(*row[1:]) if row else Head()


def _use_write_ahead_log(database: sqlite3.Connection) -> None:
    """SQLite does not wait for the lock that this takes, which another process may hold as both make the file."""
    deadline = time.monotonic() + TIMEOUT
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
