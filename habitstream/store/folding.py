"""Folds long histories into snapshots, in a thread of its own so that no save waits for it."""

from habitstream.store.base import Store
from habitstream.store.history import rebuilt
from habitstream.store.threads import WritingThread
from habitstream.store.user import User


class Folding:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = WritingThread("habitstream-fold")
        self._waiting: dict[User, None] = {}

    def ask(self, user: User) -> None:
        with self._thread.state:
            self._waiting[user] = None
        if not self._thread.closed:
            self._thread.wake(self._work)

    def close(self) -> None:
        self._thread.close()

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
        with self._thread.state:
            if user := next(iter(self._waiting), None):
                del self._waiting[user]
            else:
                self._thread.finish()
            return user
