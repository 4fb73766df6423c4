"""Keeps profiles in step with their store: sends it their unsaved turns, and reads what other processes saved."""

import logging
import os
import threading
import time

from habitstream.errors import StoreError
from habitstream.habits import Profile, Tracker
from habitstream.store.base import TIMEOUT, Appended, Head, Record, Store
from habitstream.store.folding import Folding
from habitstream.store.history import add_changes, marks_of_version_1, rebuilt
from habitstream.store.user import User

MAX_UNSAVED = 10_000  # turns of all users that wait for a failing store
BATCH = 200  # of one user's changes: far fewer than the ids that a profile remembers, so one sent twice counts once

Batch = dict[User, list[Record]]
Errors = dict[User, str]

logger = logging.getLogger("habitstream")


class Exchange:
    """Every change has an id, and a profile ignores an id that it holds: so sending or reading one twice is safe.

    Attributes:
        error: The last failure, until a save succeeds.
        unsaved: How many turns wait.
    """

    def __init__(self, store: Store, *, logs_failures: bool) -> None:
        self._store = store
        self._logs_failures = logs_failures
        self._folding = Folding(store)
        self.error: str | None = None
        self.unsaved = 0
        self._behind: dict[User, None] = {}  # users with unsaved turns
        self._state = threading.Lock()  # guards those two, and every user's fields
        self._busy = threading.Lock()  # held for a whole exchange with the store

    def queue(self, user: User, tracker: Tracker, topic: str | None, id: str | None, mark: bytes) -> bool:
        """Count the open turn, and return whether it has room to wait for the store."""
        with self._state:
            if self.unsaved >= MAX_UNSAVED:
                tracker.commit(topic, None)  # without its id, so that it is saved if it is sent again
                user.suspect = True
                return False
            # The store gets even a turn whose id the profile knows: it may have been restored since.
            if_known = tracker.open_change(id) if id else None
            if change := tracker.commit(topic, id or os.urandom(8).hex()) or if_known:
                user.profile.add(change)  # in case the profile was replaced under the tracker
                user.unsaved.append(Record(change.to_bytes(), mark))
                self.unsaved += 1
                self._behind[user] = None
            return True

    def users_behind(self) -> list[User]:
        with self._state:
            return list(self._behind)

    def bring_in_step(self, users: list[User]) -> Errors:
        """Save the users' turns in as few transactions as they fit in, and return why that failed for some."""
        with self._busy:
            with self._state:
                owed = {user: len(user.unsaved) for user in users}
            # Nothing is added to a history that cannot be read.
            errors = self._read_all([user for user in users if user.seen is None or not owed[user]], {})
            while senders := [user for user in users if owed[user] and user not in errors]:
                batch = {user: user.unsaved[: min(owed[user], BATCH)] for user in senders}
                try:
                    errors |= self._append(batch)
                except Exception as error:
                    errors |= dict.fromkeys(batch, self._report(error))
                for user, records in batch.items():
                    owed[user] -= len(records)
            return errors

    def marks(self, key: bytes) -> set[bytes]:
        history = self._store.read(key, None)
        return self._store.marks(key) | marks_of_version_1(history)

    def forget(self, user: User) -> bool:
        with self._busy:
            with self._state:
                self._release(user, len(user.unsaved))
                user.profile, user.seen = Profile(), None
            known = self._store.forget(user.key)
        try:
            self._store.purge()
        except StoreError as error:
            raise StoreError(
                f"The user is deleted, but traces may be left until you forget them again. {error}"
            ) from error
        return known

    def save_at_last(self) -> None:
        self.bring_in_step(self.users_behind())
        if self.unsaved:
            logger.error("%s: %d turns were never saved. %s", self._store.name, self.unsaved, self.error)

    def close(self) -> None:
        self._folding.close()
        self.save_at_last()
        self._store.close()

    def _append(self, batch: Batch) -> Errors:
        for user in batch:
            if user.seen and user.seen.lacks_marks():
                history = self._store.read(user.key, None)
                self._store.upgrade(user.key, history.head, marks_of_version_1(history))
        appended = self._store.append({user.key: records for user, records in batch.items()})
        if self.error and self._logs_failures:
            logger.info("%s works again.", self._store.name)
        self.error = None
        overtaken = []
        for user, records in batch.items():
            if not self._follows(user, len(records), appended[user.key]):
                overtaken.append(user)
            if appended[user.key].head.needs_folding():
                self._folding.ask(user)
        return self._read_all(overtaken, batch)

    def _follows(self, user: User, sent: int, appended: Appended) -> bool:
        """Note that turns were saved, and return whether the profile now holds just what the store does."""
        with self._state:
            self._release(user, sent)
            (head, added), seen = appended, user.seen or Head()
            # The profile holds too much if the store knew a turn already, or was put back to an earlier state.
            user.suspect |= added < sent or head.length < seen.length + added
            wrote_alone = head.length == seen.length + added and seen.generation in (b"", head.generation)
            if user.suspect or not wrote_alone:
                return False
            user.seen = head
            return True

    def _read_all(self, users: list[User], sent: Batch) -> Errors:
        errors: Errors = {}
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
        history = self._store.read(user.key, user.seen)
        if history.snapshot is None:
            add_changes(user.profile, [change for change in history.changes if change not in sent])
        elif history.head.length or user.profile.turns:
            profile = rebuilt(history)
            with self._state:
                add_changes(profile, [record.change for record in user.unsaved])
                user.profile = profile
        user.seen = history.head

    def _release(self, user: User, count: int) -> None:
        del user.unsaved[:count]
        self.unsaved -= count
        if not user.unsaved:
            self._behind.pop(user, None)

    def _report(self, error: Exception) -> str:
        reason = str(error) if isinstance(error, StoreError) else f"The store failed with {type(error).__name__}."
        if reason != self.error and self._logs_failures:
            logger.warning("%s: %s Cleaning goes on.", self._store.name, reason)
        self.error = reason
        return reason
