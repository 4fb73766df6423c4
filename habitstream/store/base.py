"""What a store is: for each user a snapshot, and the changes added since. Both are opaque bytes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from habitstream.errors import StoreError

VERSION = 1
TIMEOUT = 1.0  # seconds that a store waits for a lock or a reply
_FOLD_BYTES = 32 * 1024


class Head(NamedTuple):
    """Where a user's history stands. The default is a user of whom the store holds nothing."""

    generation: bytes = b""  # random, and new when a forgotten user comes back
    length: int = 0  # changes ever added
    folded: int = 0  # how many of them the snapshot holds
    change_bytes: int = 0  # of the others
    snapshot_bytes: int = 0

    def continues(self, seen: "Head | None") -> bool:
        """Return whether all that came after `seen` can still be read as changes."""
        return seen is not None and seen.generation == self.generation and self.folded <= seen.length <= self.length

    def needs_folding(self) -> bool:
        """Folding only when the changes outweigh the snapshot keeps its cost per turn flat as a profile grows."""
        return self.change_bytes > max(self.snapshot_bytes, _FOLD_BYTES)


class History(NamedTuple):
    head: Head
    snapshot: bytes | None  # None if the changes continue what the reader had seen; empty if there is none yet
    changes: list[bytes]


class Store(Protocol):
    """Every method is atomic for each user, safe from any thread, and raises only `StoreError`."""

    name: str  # for the operator: never with a password

    def append(self, changes: Mapping[bytes, Sequence[bytes]]) -> dict[bytes, Head]:
        """Add changes under each user's key, and return the new heads."""

    def read(self, key: bytes, seen: Head | None) -> History:
        """Return what came after `seen`, or else the whole history."""

    def fold(self, key: bytes, history: History, snapshot: bytes) -> None:
        """Put a snapshot in place of a whole history, unless the user was folded or forgotten since it was read."""

    def forget(self, key: bytes) -> bool:
        """Erase a user, and return whether there was one."""

    def close(self) -> None: ...


def check_version(version: int) -> None:
    if version > VERSION:
        raise StoreError(
            f"The store has format version {version}, newer than the {VERSION} that this habitstream reads. "
            "Upgrade habitstream."
        )
