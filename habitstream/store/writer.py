"""Keeps profiles and their store in step, from one thread that saves all waiting turns in one transaction."""

import logging
import os
import threading
import time
from collections.abc import Iterable
from concurrent import futures

from habitstream.errors import StoreError
from habitstream.habits import Change, Profile, Tracker
from habitstream.store.base import TIMEOUT, Head, History, Record, Store
from habitstream.store.threads import is_exiting, start_writing
from habitstream.store.user import User, id_hash

MAX_UNSAVED = 10_000  # turns of all users that wait for a failing store
PATIENCE = 3.0  # seconds that a caller waits for the store
PATIENCE_WHILE_FAILING = 0.3
BATCH = 200  # of one user's changes: far fewer than the ids that a profile remembers, so one sent twice counts once
_RETRY_SECONDS = 2.0
_LINGER_SECONDS = 0.05  # an idle thread ends, so that the process can exit

logger = logging.getLogger("habitstream")


class Receipt(futures.Future[str | None]):
    """One call to the store. Its result is None, or why it failed. It is not worth more than `patience` seconds."""

    def __init__(self, patience: float, slow: str) -> None:
        super().__init__()
        self.set_running_or_notify_cancel()
        self.patience = patience
        self._slow = slow

    def error(self, wait: bool = False) -> str | None:
        try:
            return self.result(self.patience if wait else 0)
        except futures.TimeoutError:
            return self._slow


class Writer:
    """Every change has an id, and a profile ignores an id that it holds: so sending or reading one twice is safe."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.error: str | None = None  # the last failure, until a save succeeds
        self._state = threading.Condition()  # guards what follows, and every user's fields
        self._asked: dict[User, Receipt] = {}
        self._behind: dict[User, None] = {}  # users with unsaved turns
        self._unsaved = 0
        self._unfolded: dict[User, None] = {}
        self._saving = self._folding = False  # whether each has its thread
        self._closed = False
        self._busy = threading.Lock()  # held for a whole exchange with the store

    def refresh(self, user: User) -> Receipt:
        """Start to save the user's turns, and to read those that other processes saved."""
        with self._state:
            if self._closed:
                return settled("The store is closed.")
            if not (receipt := self._asked.get(user)):
                patience = PATIENCE_WHILE_FAILING if self.error else PATIENCE
                receipt = self._asked[user] = Receipt(patience, self.error or "The store did not answer in time.")
            self._state.notify_all()
        self._wake()
        return receipt

    def commit(self, user: User, tracker: Tracker, topic: str | None, id: str | None) -> Receipt:
        if self._queue(user, tracker, topic, id):
            return self.refresh(user)
        return settled(f"{self.error or 'The store is slow.'} Too many turns wait, so this one is dropped.")

    def synchronise(self, user: User) -> str | None:
        """Do what `refresh` starts, in the caller's thread. Return why it failed, if it did."""
        return self._exchange([user]).get(user)

    def marks(self, key: bytes) -> set[bytes]:
        history = self.store.read(key, None)
        return self.store.marks(key) | _marks_of_version_1(history)

    def forget(self, user: User) -> bool:
        with self._busy:
            with self._state:
                self._saved(user, len(user.unsaved))
                user.profile, user.seen = Profile(), None
            known = self.store.forget(user.key)
        try:
            self.store.purge()
        except StoreError as error:
            raise StoreError(
                f"The user is deleted, but traces may be left until you forget them again. {error}"
            ) from error
        return known

    def close(self) -> None:
        """Try once more to save what waits, and release the store."""
        with self._state:
            if self._closed:
                return
            self._closed = True
            self._state.notify_all()
            self._state.wait_for(lambda: not (self._saving or self._folding))
        self._save_at_last()
        self.store.close()

    def _mark(self, id: str) -> bytes:
        return id_hash(id)

    def _queue(self, user: User, tracker: Tracker, topic: str | None, id: str | None) -> bool:
        """Count the open turn, and return whether it has room to wait for the store."""
        with self._state:
            if self._unsaved >= MAX_UNSAVED:
                tracker.commit(topic, None)  # without its id, so that it is saved if it is sent again
                user.suspect = True
                return False
            # The store gets even a turn whose id the profile knows: it may have been restored since.
            if_known = tracker.open_change(id) if id else None
            if change := tracker.commit(topic, id or os.urandom(8).hex()) or if_known:
                user.profile.add(change)  # in case the profile was replaced under the tracker
                user.unsaved.append(Record(change.to_bytes(), self._mark(id) if id else b""))
                self._unsaved += 1
                self._behind[user] = None
            return True

    def _wake(self) -> None:
        with self._state:
            was_saving, self._saving = self._saving, True
        if not was_saving:
            start_writing(self._keep_saving, "habitstream-save")

    def _keep_saving(self) -> None:
        retry_at = time.monotonic() + _RETRY_SECONDS
        given_up = False
        while True:
            with self._state:
                self._state.wait_for(lambda: self._asked or self._closed, 0 if is_exiting() else _LINGER_SECONDS)
                asked, self._asked = self._asked, {}
                if not asked and (self._closed or given_up or not self._behind):
                    self._saving = False
                    self._state.notify_all()
                    return
            if asked:
                self._answer(asked)
            elif given_up := is_exiting():
                self._save_at_last()
            # Retries go apart from new turns, so that one user's damaged profile fails nobody else's save.
            if self._behind and not (self._closed or given_up) and time.monotonic() >= retry_at:
                self._exchange([user for user in self._users_behind() if user not in self._asked])
                retry_at = time.monotonic() + _RETRY_SECONDS

    def _users_behind(self) -> list[User]:
        with self._state:
            return list(self._behind)

    def _save_at_last(self) -> None:
        self._exchange(self._users_behind())
        if self._unsaved:
            logger.error("%s: %d turns were never saved. %s", self.store.name, self._unsaved, self.error)

    def _answer(self, asked: dict[User, Receipt]) -> None:
        errors = self._exchange(list(asked))
        while asked:
            user, receipt = asked.popitem()
            receipt.set_result(errors.get(user))

    def _exchange(self, users: list[User]) -> dict[User, str]:
        """Bring the users and the store in step, and return why that failed for some."""
        with self._busy:
            with self._state:
                owed = {user: len(user.unsaved) for user in users}
            # Nothing is added to a history that cannot be read.
            errors = self._read_all([user for user in users if user.seen is None or not owed[user]], {})
            while batch := {
                user: user.unsaved[: min(n, BATCH)] for user, n in owed.items() if n and user not in errors
            }:
                try:
                    errors |= self._append(batch)
                except Exception as error:
                    errors |= dict.fromkeys(batch, self._report(error))
                for user, records in batch.items():
                    owed[user] -= len(records)
            return errors

    def _append(self, batch: dict[User, list[Record]]) -> dict[User, str]:
        for user in batch:
            if user.seen and user.seen.lacks_marks():
                history = self.store.read(user.key, None)
                self.store.upgrade(user.key, history.head, _marks_of_version_1(history))
        appended = self.store.append({user.key: records for user, records in batch.items()})
        if self.error:
            logger.info("%s works again.", self.store.name)
            self.error = None
        overtaken = []
        with self._state:
            for user, records in batch.items():
                (head, added), seen = appended[user.key], user.seen or Head()
                self._saved(user, len(records))
                # The profile holds too much if the store knew a turn already, or was put back to an earlier state.
                user.suspect |= added < len(records) or head.length < seen.length + added
                alone = head.length == seen.length + added and seen.generation in (b"", head.generation)
                if alone and not user.suspect:
                    user.seen = head
                else:
                    overtaken.append(user)
                if head.needs_folding():
                    self._fold_later(user)
        return self._read_all(overtaken, batch)

    def _read_all(self, users: list[User], sent: dict[User, list[Record]]) -> dict[User, str]:
        errors: dict[User, str] = {}
        for index, user in enumerate(users):
            started = time.monotonic()
            try:
                self._read(user, {record.change for record in sent.get(user, [])})
            except Exception as error:
                user.seen = None
                errors[user] = self._report(error)
                if time.monotonic() - started > TIMEOUT / 2:  # the others would each wait as long
                    return errors | dict.fromkeys(users[index:], errors[user])
        return errors

    def _read(self, user: User, sent: set[bytes]) -> None:
        with self._state:
            if user.suspect:
                user.seen, user.suspect = None, False
        history = self.store.read(user.key, user.seen)
        if history.snapshot is None:
            _add(user.profile, [change for change in history.changes if change not in sent])
        elif history.head.length or user.profile.turns:
            profile = _rebuilt(history)
            with self._state:
                user.profile = _add(profile, [record.change for record in user.unsaved])
        user.seen = history.head

    def _saved(self, user: User, count: int) -> None:
        del user.unsaved[:count]
        self._unsaved -= count
        if not user.unsaved:
            self._behind.pop(user, None)

    def _report(self, error: Exception) -> str:
        reason = str(error) if isinstance(error, StoreError) else f"The store failed with {type(error).__name__}."
        if reason != self.error:
            self._warn(reason)
        self.error = reason
        return reason

    def _warn(self, reason: str) -> None:
        logger.warning("%s: %s Cleaning goes on.", self.store.name, reason)

    def _fold_later(self, user: User) -> None:
        self._unfolded[user] = None
        if not self._folding and not self._closed:
            self._folding = True
            start_writing(self._keep_folding, "habitstream-fold")

    def _keep_folding(self) -> None:
        """Fold what the store holds, never a profile in memory, which may lack turns or be a forgotten user's."""
        while True:
            with self._state:
                if not self._unfolded:
                    self._folding = False
                    self._state.notify_all()
                    return
                user = next(iter(self._unfolded))
                del self._unfolded[user]
            try:
                history = self.store.read(user.key, None)
                if history.head.needs_folding():
                    self.store.fold(user.key, history, _rebuilt(history).to_bytes())
            except Exception:
                user.suspect = True  # the next turn reports any damage, and asks for a fold again


def settled(error: str | None) -> Receipt:
    receipt = Receipt(0, "")
    receipt.set_result(error)
    return receipt


def _marks_of_version_1(history: History) -> set[bytes]:
    """That version knew a user's last 1,000 ids, from the profile alone."""
    return set(map(bytes.fromhex, _rebuilt(history).export()["turn_id_hashes"] if history.head.lacks_marks() else ()))


def _rebuilt(history: History) -> Profile:
    head = history.head
    if len(history.changes) != head.length - head.folded or len(history.snapshot or b"") != head.snapshot_bytes:
        raise StoreError("A stored profile is damaged: part of it is missing.")
    return _add(Profile.from_bytes(history.snapshot) if history.snapshot else Profile(), history.changes)


def _add(profile: Profile, changes: Iterable[bytes]) -> Profile:
    for change in changes:
        profile.add(Change.from_bytes(change))
    return profile
