"""The thread that talks to the store, so that all the turns that wait are saved in one transaction."""

import time

from habitstream.habits import Tracker
from habitstream.store.base import Store
from habitstream.store.exchange import Exchange
from habitstream.store.receipt import Receipt, settled
from habitstream.store.threads import WritingThread, is_exiting
from habitstream.store.user import User, id_hash

PATIENCE = 3.0  # seconds that a caller waits for the store
PATIENCE_WHILE_FAILING = 0.3
_RETRY_SECONDS = 2.0


class Writer:
    def __init__(self, store: Store, *, logs_failures: bool = True) -> None:
        self.store = store
        self.exchange = Exchange(store, logs_failures=logs_failures)
        self._retry_at = 0.0
        self._thread = WritingThread("habitstream-save")
        self._asked: dict[User, Receipt] = {}

    @property
    def error(self) -> str | None:
        return self.exchange.error

    def refresh(self, user: User) -> Receipt:
        """Start to save the user's turns, and to read those that other processes saved."""
        with self._thread.state:
            if self._thread.closed:
                return settled("The store is closed.")
            if not (receipt := self._asked.get(user)):
                patience = PATIENCE_WHILE_FAILING if self.error else PATIENCE
                receipt = self._asked[user] = Receipt(patience, self.error or "The store did not answer in time.")
            self._thread.state.notify_all()
        self._wake()
        return receipt

    def commit(self, user: User, tracker: Tracker, topic: str | None, id: str | None) -> Receipt:
        if self.exchange.queue(user, tracker, topic, id, id_hash(id) if id else b""):
            return self.refresh(user)
        return settled(f"{self.error or 'The store is slow.'} Too many turns wait, so this one is dropped.")

    def close(self) -> None:
        """Try once more to save what waits, and release the store."""
        if self._thread.close():
            self.exchange.close()

    def _wake(self) -> None:
        self._thread.wake(self._work)

    def _work(self) -> None:
        self._retry_at = time.monotonic() + _RETRY_SECONDS
        while True:
            with self.store.kept_open():
                while asked := self._await_requests():
                    self._answer(asked)
                    self._retry_if_due()
            if gives_up := is_exiting() and not self._thread.closed:
                self.exchange.save_at_last()
            else:
                self._retry_if_due()
            with self._thread.state:
                will_retry = self.exchange.unsaved and not (self._thread.closed or gives_up)
                if not (self._asked or will_retry):
                    self._thread.finish()
                    return

    def _await_requests(self) -> dict[User, Receipt]:
        with self._thread.state:
            self._thread.linger_until(lambda: self._asked)
            asked, self._asked = self._asked, {}
            return asked

    def _answer(self, asked: dict[User, Receipt]) -> None:
        errors = self.exchange.bring_in_step(list(asked))
        while asked:  # emptied, so that an idle thread keeps no profile in memory
            user, receipt = asked.popitem()
            receipt.set_result(errors.get(user))

    def _retry_if_due(self) -> None:
        """Retries go apart from new turns, so that one user's damaged profile fails nobody else's save."""
        if self.exchange.unsaved and not self._thread.closed and time.monotonic() >= self._retry_at:
            self.exchange.bring_in_step([user for user in self.exchange.users_behind() if user not in self._asked])
            self._retry_at = time.monotonic() + _RETRY_SECONDS
