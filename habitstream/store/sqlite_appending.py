"""Adds turns to an SQLite store in one statement.

Python lets go of its lock several times for each statement, and must then win it back from a busy event loop. With a
statement for each step of a save, that hand-over takes a tenth of the service's CPU and slows every reply.
"""

import sqlite3
from collections.abc import Sequence
from itertools import chain

from habitstream.store.base import ID_BYTES, VERSION, Appended, Head, Record

MOST_AT_ONCE = 200  # turns in a statement, as an older SQLite takes only 999 values

_VIEW = "CREATE TEMP VIEW arriving AS SELECT NULL AS user, NULL AS change, NULL AS mark, NULL AS last_mark"
# changes() counts the rows of the statement before it.
_TRIGGER = f"""
CREATE TEMP TRIGGER arrive INSTEAD OF INSERT ON arriving BEGIN
    INSERT OR IGNORE INTO heads VALUES (new.user, randomblob(8), 0, 0, 0, 0, {VERSION});
    INSERT INTO marks SELECT new.user, new.mark WHERE length(new.mark)
        AND NOT EXISTS (SELECT 1 FROM marks WHERE user = new.user AND mark = substr(new.mark, 1, {ID_BYTES}))
        AND NOT EXISTS (SELECT 1 FROM marks WHERE user = new.user AND mark BETWEEN new.mark AND new.last_mark);
    INSERT INTO changes SELECT user, length, new.change FROM heads
        WHERE user = new.user AND (changes() OR NOT length(new.mark));
    UPDATE heads SET length = length + 1, change_bytes = change_bytes + length(new.change)
        WHERE user = new.user AND changes();
    SELECT note_arrival(printf(
        '%s %s %d %d %d %d %d %d',
        hex(user), hex(generation), changes(), length, folded, change_bytes, snapshot_bytes, version
    )) FROM heads WHERE user = new.user;
END
"""


class AppendingConnection(sqlite3.Connection):
    """The view and its trigger are the connection's own, so the file holds nothing of them."""

    is_prepared = False

    def prepare(self) -> None:
        """Call it in a transaction that found the file's tables up to date."""
        self._arrivals: list[str] = []
        # In a function written in Python, SQLite would swallow a KeyboardInterrupt.
        self.create_function("note_arrival", 1, self._arrivals.append)
        self.execute(_VIEW)
        self.execute(_TRIGGER)
        self.is_prepared = True

    def append(self, turns: Sequence[tuple[bytes, Record]]) -> dict[bytes, Appended]:
        """Add each turn under its user's key. More than `MOST_AT_ONCE` need a transaction."""
        for start in range(0, len(turns), MOST_AT_ONCE):
            some = turns[start : start + MOST_AT_ONCE]
            rows = [(key, change, mark, mark + b"\xff" * 16) for key, (change, mark) in some]
            places = ", ".join(["(?, ?, ?, ?)"] * len(rows))
            self.execute(f"INSERT INTO arriving VALUES {places}", [*chain.from_iterable(rows)])
        appended: dict[bytes, Appended] = {}
        for fields in map(str.split, self._arrivals):
            key, generation = map(bytes.fromhex, fields[:2])
            added, *numbers = map(int, fields[2:])
            added_before = appended[key].added if key in appended else 0
            appended[key] = Appended(Head(generation, *numbers), added_before + added)
        self._arrivals.clear()
        return appended
