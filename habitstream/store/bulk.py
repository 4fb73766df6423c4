"""Saving for a replay, whose turns come faster than a disk can commit them one by one."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from habitstream.errors import StoreError
from habitstream.habits import Tracker
from habitstream.store.user import User, user_key
from habitstream.store.writer import BATCH, Receipt, Writer, settled

Result = TypeVar("Result")

_RETRIES = 9  # the replay's other processes may hold the lock


class BulkWriter(Writer):
    """Saves turns a batch at a time, or within seconds, and raises `StoreError`. A turn's id is its mark, in hex."""

    def refresh(self, user: User) -> Receipt:
        _insist(lambda: self._bring_in_step([user]))
        return settled(None)

    def commit(self, user: User, tracker: Tracker, topic: str | None, id: str | None) -> Receipt:
        self._queue(user, tracker, topic, id)
        if self._unsaved >= BATCH:
            self.flush()
        self._wake()
        return settled(None)

    def flush(self) -> None:
        _insist(lambda: self._bring_in_step(self._users_behind()))

    def marks_of(self, name: str) -> set[bytes]:
        return _insist(lambda: self.marks(user_key(name)))

    def _bring_in_step(self, users: list[User]) -> None:
        if errors := self._exchange(users):
            raise StoreError(f"{self.store.name}: {errors.popitem()[1]}")

    def _warn(self, reason: str) -> None:
        """A failure is tried again at once, and then raised."""

    def _mark(self, id: str) -> bytes:
        return bytes.fromhex(id)


def _insist(operation: Callable[[], Result]) -> Result:
    for _ in range(_RETRIES):
        with suppress(StoreError):
            return operation()
    return operation()
