"""The profiles in memory: one a user, shared by that user's sessions, and bounded in number."""

import os
import threading
import warnings
from collections import OrderedDict
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from habitstream.errors import InputError, StoreError
from habitstream.habits import Profile, Tracker
from habitstream.store import open_store
from habitstream.store.user import User, user_key

if TYPE_CHECKING:
    from habitstream.store.receipt import Receipt
    from habitstream.store.writer import Writer

MAX_CACHED = 1_000  # profiles that a store can give back
MAX_UNSTORED = 10_000


class ProfileCache:
    """Holds the users of open sessions and unsaved turns, and the `limit` who spoke last."""

    def __init__(self, store: "str | os.PathLike[str] | Writer | None", limit: int | None) -> None:
        if limit is not None and limit < 0:
            raise InputError("max_profiles cannot be negative.")
        self._limit = limit if limit is not None else MAX_UNSTORED if store is None else MAX_CACHED
        self._lock = threading.Lock()
        self._users: WeakValueDictionary[str, User] = WeakValueDictionary()
        self._recent: OrderedDict[User, None] = OrderedDict()
        self.writer: Writer | None = None
        if store is not None:
            from habitstream.store import writer

            self.writer = store if isinstance(store, writer.Writer) else writer.Writer(open_store(store))

    def open(self, name: str) -> "tuple[User, Receipt | None]":
        """Return the user at once, and start to bring their profile up to date."""
        user = self._find(name)
        self._keep(user)
        return user, self.writer.refresh(user) if self.writer else None

    def commit(self, user: User, tracker: Tracker, topic: str | None, id: str | None) -> "Receipt | None":
        """Count the tracker's open turn, and start to save it."""
        self._keep(user)
        if self.writer:
            return self.writer.commit(user, tracker, topic, id)
        tracker.commit(topic, id)
        return None

    def current(self, name: str) -> Profile:
        user = self._find(name)
        if self.writer and (error := self.writer.exchange.bring_in_step([user]).get(user)):
            raise StoreError(error)
        return user.profile

    def export(self, name: str, profile: Profile) -> dict[str, Any]:
        """Return all that is kept about a user: their profile, and the marks that the store has of their turns."""
        kept = profile.export()
        marks = sorted(mark.hex() for mark in self.writer.exchange.marks(user_key(name))) if self.writer else []
        return kept | {"turn_id_hashes": [*dict.fromkeys([*marks, *kept["turn_id_hashes"]])]}

    def forget(self, name: str) -> bool:
        user = self._find(name)
        known = user.profile.turns > 0
        if self.writer:
            return self.writer.exchange.forget(user) or known
        user.profile = Profile()
        return known

    def _find(self, name: str) -> User:
        with self._lock:
            if (user := self._users.get(name)) is None:
                user = self._users[name] = User(user_key(name))
            return user

    def _keep(self, user: User) -> None:
        with self._lock:
            self._recent[user] = None
            self._recent.move_to_end(user)
            if len(self._recent) <= self._limit:
                return
            self._recent.popitem(last=False)
        if not self.writer:
            warnings.warn(
                f"More than {self._limit:,} users and no store: the longest silent lose their profiles. "
                "Give HabitStream a store, or raise max_profiles.",
                stacklevel=1,
            )
