"""Saving for a replay, whose turns come faster than a disk can commit them one by one."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from habitstream.errors import StoreError
from habitstream.habits import Tracker
from habitstream.store.base import Store
from habitstream.store.exchange import BATCH
from habitstream.store.receipt import Receipt, settled
from habitstream.store.user import User, user_key
from habitstream.store.writer import Writer

Result = TypeVar("Result")

_RETRIES = 9  # the replay's other processes may hold the lock


class BulkWriter(Writer):
    """Saves turns a batch at a time, or within seconds, and raises `StoreError`. A turn's id is its mark, in hex."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, logs_failures=False)

    def refresh(self, user: User) -> Receipt:
        _insist(lambda: self._bring_in_step([user]))
        return settled(None)

    def commit(self, user: User, tracker: Tracker, topic: str | None, id: str | None) -> Receipt:
        self.exchange.queue(user, tracker, topic, id, bytes.fromhex(id or ""))
        if self.exchange.unsaved >= BATCH:
            self.flush()
        self._wake()
        return settled(None)

    def flush(self) -> None:
        _insist(lambda: self._bring_in_step(self.exchange.users_behind()))

    def marks_of(self, name: str) -> set[bytes]:
        return _insist(lambda: self.exchange.marks(user_key(name)))

    def _bring_in_step(self, users: list[User]) -> None:
        if errors := self.exchange.bring_in_step(users):
            raise StoreError(f"{self.store.name}: {errors.popitem()[1]}")


def _insist(operation: Callable[[], Result]) -> Result:
    for _ in range(_RETRIES):
        with suppress(StoreError):
            return operation()
    return operation()
