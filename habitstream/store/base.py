"""What a store is: for each user a snapshot, the changes added since, and the marks of the turns that had an id.

A live turn's mark is the hash of its id. A logged turn's goes on from that hash, since logs often use an id again.
Two marks stand for one turn if either starts with the other.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from habitstream.errors import StoreError

VERSION = 2
ID_BYTES = 8  # of a mark
TIMEOUT = 1.0  # seconds that a store waits for a lock or a reply
_FOLD_BYTES = 32 * 1024


class Head(NamedTuple):
    """Where a user's history stands. The default is a user of whom the store holds nothing."""

    generation: bytes = b""  # random, and new when a forgotten user comes back
    length: int = 0  # changes ever added
    folded: int = 0  # how many of them the snapshot holds
    change_bytes: int = 0  # of the others
    snapshot_bytes: int = 0
    version: int = 1  # of this user's history. Version 1 kept no marks

    def continues(self, seen: "Head | None") -> bool:
        """Return whether all that came after `seen` can still be read as changes."""
        return seen is not None and seen.generation == self.generation and self.folded <= seen.length <= self.length

    def lacks_marks(self) -> bool:
        return self.length > 0 and self.version == 1

    def needs_folding(self) -> bool:
        """Folding only when the changes outweigh the snapshot keeps its cost per turn flat as a profile grows."""
        return self.change_bytes > max(self.snapshot_bytes, _FOLD_BYTES)


class Record(NamedTuple):
    change: bytes
    mark: bytes  # empty for a turn without an id


class Appended(NamedTuple):
    head: Head
    added: int  # changes, less those that the store knew by their marks


class History(NamedTuple):
    head: Head
    snapshot: bytes | None  # None if the changes continue what the reader had seen; empty if there is none yet
    changes: list[bytes]


class Store(Protocol):
    """Every method is atomic for each user, safe from any thread, and raises only `StoreError`."""

    name: str  # for the operator: never with a password

    def kept_open(self) -> AbstractContextManager[None]:
        """Within the block, this thread's calls may share a connection."""

    def append(self, records: Mapping[bytes, Sequence[Record]]) -> dict[bytes, Appended]:
        """Add turns under each user's key, but none that the user's marks already stand for."""

    def read(self, key: bytes, seen: Head | None) -> History:
        """Return what came after `seen`, or else the whole history."""

    def marks(self, key: bytes) -> set[bytes]: ...

    def upgrade(self, key: bytes, head: Head, marks: Iterable[bytes]) -> None:
        """Give a history of version 1 its marks, unless the user was forgotten since `head` was read."""

    def fold(self, key: bytes, history: History, snapshot: bytes) -> None:
        """Put a snapshot in place of a whole history, unless the user was folded or forgotten since it was read."""

    def forget(self, key: bytes) -> bool:
        """Delete a user, and return whether there was one."""

    def purge(self) -> None:
        """Return once no file of the store holds the bytes of what was deleted."""

    def close(self) -> None: ...


def check_version(version: int) -> None:
    if version > VERSION:
        raise StoreError(
            f"The store has format version {version}, newer than the {VERSION} that this habitstream reads. "
            "Upgrade habitstream."
        )
