"""Folds long histories into snapshots, in a thread of its own so that no save waits for it."""

import threading

from habitstream.store.base import Store
from habitstream.store.history import rebuilt
from habitstream.store.threads import start_writing
from habitstream.store.user import User


class Folding:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._state = threading.Condition()  # guards what follows
        self._waiting: dict[User, None] = {}
        self._has_thread = False
        self._closed = False

    def ask(self, user: User) -> None:
        with self._state:
            self._waiting[user] = None
            if self._has_thread or self._closed:
                return
            self._has_thread = True
        start_writing(self._work, "habitstream-fold")

    def close(self) -> None:
        with self._state:
            self._closed = True
            self._state.wait_for(lambda: not self._has_thread)

    def _work(self) -> None:
        """Fold what the store holds, never a profile in memory, which may lack turns or be a forgotten user's."""
        while user := self._next():
            try:
                history = self._store.read(user.key, None)
                if history.head.needs_folding():
                    self._store.fold(user.key, history, rebuilt(history).to_bytes())
            except Exception:
                user.suspect = True  # the next turn reports any damage, and asks for a fold again

    def _next(self) -> User | None:
        with self._state:
            if user := next(iter(self._waiting), None):
                del self._waiting[user]
            else:
                self._has_thread = False
                self._state.notify_all()
            return user
