"""The default store: one SQLite file, which processes on one machine may share."""

import os
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from habitstream.errors import StoreError
from habitstream.store.base import VERSION, Appended, Head, History, Record, check_version
from habitstream.store.sqlite_appending import MOST_AT_ONCE, AppendingConnection
from habitstream.store.sqlite_file import SQLiteFile

_APPLICATION_ID = int.from_bytes(b"HBST", "big")
_MIGRATIONS = [  # from each version to the next. An empty file has version 0
    [
        "CREATE TABLE heads (user BLOB PRIMARY KEY, generation BLOB, length INT, folded INT, change_bytes INT, "
        "snapshot_bytes INT) WITHOUT ROWID",
        "CREATE TABLE snapshots (user BLOB PRIMARY KEY, data BLOB)",
        "CREATE TABLE changes (user BLOB, number INT, data BLOB, PRIMARY KEY (user, number))",
        f"PRAGMA application_id = {_APPLICATION_ID}",
    ],
    [
        "ALTER TABLE heads ADD COLUMN version INT DEFAULT 1",
        "CREATE TABLE marks (user BLOB, mark BLOB, PRIMARY KEY (user, mark)) WITHOUT ROWID",
    ],
]


class SQLiteStore:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        place = Path(path).expanduser().absolute()
        if place.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            place /= "profiles.db"
        self._file = SQLiteFile(place, AppendingConnection)
        self.name = str(place)

    def kept_open(self) -> AbstractContextManager[None]:
        return self._file.kept_open()

    def append(self, records: Mapping[bytes, Sequence[Record]]) -> dict[bytes, Appended]:
        return self._file.run(_append, records)

    def read(self, key: bytes, seen: Head | None) -> History:
        return History(Head(), b"", []) if self._file.is_absent() else self._file.run(_read, key, seen)

    def marks(self, key: bytes) -> set[bytes]:
        return set() if self._file.is_absent() else self._file.run(_marks, key)

    def upgrade(self, key: bytes, head: Head, marks: Iterable[bytes]) -> None:
        self._file.run(_upgrade, key, head, [*marks])

    def fold(self, key: bytes, history: History, snapshot: bytes) -> None:
        self._file.run(_fold, key, history.head, snapshot)

    def forget(self, key: bytes) -> bool:
        return not self._file.is_absent() and self._file.run(_delete, key)

    def purge(self) -> None:
        if not self._file.is_absent():
            self._file.run(
                sqlite3.Connection.execute, "VACUUM"
            )  # even with secure_delete, rows that moved leave copies

    def close(self) -> None:
        pass


def _begin(database: sqlite3.Connection, mode: str = "DEFERRED") -> int:
    """Start a transaction, and return the file's version."""
    database.execute(f"BEGIN {mode}")
    application, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise StoreError("The store's file is another program's database. Give a path of its own.")
    check_version(version)
    return int(version) if tables else 0


def _begin_writing(database: sqlite3.Connection) -> None:
    """Take the write lock. Only now is an older file brought up to date, so reading one leaves it as it was."""
    if (version := _begin(database, "IMMEDIATE")) == 1:
        database.rollback()
        database.execute("PRAGMA journal_mode = DELETE")  # version 1 had a write-ahead log
        version = _begin(database, "IMMEDIATE")
    if version == 0:
        Path(database.execute("PRAGMA database_list").fetchone()[2]).chmod(0o600)  # its journal gets the same mode
    for number, statements in enumerate(_MIGRATIONS[version:], version + 1):
        for statement in (*statements, f"PRAGMA user_version = {number}"):
            database.execute(statement)


def _append(database: AppendingConnection, records: Mapping[bytes, Sequence[Record]]) -> dict[bytes, Appended]:
    turns = [(key, record) for key, own in records.items() for record in own]
    # A connection lasts only while nothing else touches the file, so its version needs checking just once.
    if not database.is_prepared:
        _begin_writing(database)
        database.prepare()
    elif len(turns) > MOST_AT_ONCE:
        _begin_writing(database)
    return database.append(turns)


def _read(database: sqlite3.Connection, key: bytes, seen: Head | None) -> History:
    if not _begin(database):
        return History(Head(), b"", [])
    head = _head(database, key)
    if seen and head.continues(seen):
        snapshot, start = None, seen.length
    else:
        row = database.execute("SELECT data FROM snapshots WHERE user = ?", (key,)).fetchone()
        snapshot, start = row[0] if row else b"", head.folded
    numbered = _column(database, "printf('%016x', number) || hex(data)", "changes", key, f"number >= {start:d}")
    return History(head, snapshot, [change[8:] for change in sorted(numbered)])


def _marks(database: sqlite3.Connection, key: bytes) -> set[bytes]:
    return set(_column(database, "hex(mark)", "marks", key) if _begin(database) > 1 else ())


def _column(database: sqlite3.Connection, digits: str, table: str, key: bytes, where: str = "1") -> list[bytes]:
    """Read a user's rows as one. In a busy process each row would wait for Python's lock, and writers with it."""
    query = f"SELECT group_concat({digits}) FROM {table} WHERE user = ? AND {where}"
    (joined,) = database.execute(query, (key,)).fetchone()
    return [bytes.fromhex(row) for row in joined.split(",")] if joined else []


def _upgrade(database: sqlite3.Connection, key: bytes, head: Head, marks: list[bytes]) -> None:
    _begin_writing(database)
    update = "UPDATE heads SET version = ? WHERE user = ? AND generation = ?"
    if database.execute(update, (VERSION, key, head.generation)).rowcount:
        database.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?)", [(key, mark) for mark in marks])


def _fold(database: sqlite3.Connection, key: bytes, head: Head, snapshot: bytes) -> None:
    _begin_writing(database)
    if database.execute(
        "UPDATE heads SET folded = ?, change_bytes = change_bytes - ?, snapshot_bytes = ? "
        "WHERE user = ? AND generation = ? AND folded = ? AND length >= ?",
        (head.length, head.change_bytes, len(snapshot), key, head.generation, head.folded, head.length),
    ).rowcount:
        database.execute("REPLACE INTO snapshots VALUES (?, ?)", (key, snapshot))
        database.execute("DELETE FROM changes WHERE user = ? AND number < ?", (key, head.length))


def _delete(database: sqlite3.Connection, key: bytes) -> bool:
    _begin_writing(database)
    for table in ("changes", "snapshots", "marks"):
        database.execute(f"DELETE FROM {table} WHERE user = ?", (key,))
    return database.execute("DELETE FROM heads WHERE user = ?", (key,)).rowcount > 0


def _head(database: sqlite3.Connection, key: bytes) -> Head:
    row = database.execute("SELECT * FROM heads WHERE user = ?", (key,)).fetchone()
    return Head(*row[1:]) if row else Head()
