"""A thread that runs while there is something to write, and finishes before the process exits.

`atexit` would not do: the children of `multiprocessing`, in which agent frameworks run their calls, may skip it.
"""

import threading
from collections.abc import Callable

_LINGER_SECONDS = 0.05  # so that a busy process starts no thread for each turn


class _Writing(threading.Thread):
    pass


class WritingThread:
    """Its owner adds work under `state` and calls `wake`. The work calls `finish` when it finds none, under `state`."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._is_running = False
        self.state = threading.Condition()
        self.closed = False

    def wake(self, work: Callable[[], None]) -> None:
        """Unless the work is running, do it in a thread that a normal exit waits for, or here if it is too late."""
        with self.state:
            if self._is_running:
                return
            self._is_running = True
        if not threading.current_thread().is_alive():  # the main thread, in an `atexit` handler
            work()
            return
        try:
            _Writing(target=work, name=self._name, daemon=False).start()
        except RuntimeError:  # Python 3.12 starts none once the main thread has ended
            work()

    def linger_until(self, has_work: Callable[[], object]) -> None:
        """Wait a moment for more work, unless that would hold up a close or an exit. Hold `state`."""
        self.state.wait_for(lambda: has_work() or self.closed, 0 if is_exiting() else _LINGER_SECONDS)

    def finish(self) -> None:
        self._is_running = False
        self.state.notify_all()

    def close(self) -> bool:
        """Wait until the work has finished, and return whether this was the first call."""
        with self.state:
            was_open, self.closed = not self.closed, True
            self.state.notify_all()
            self.state.wait_for(lambda: not self._is_running)
        return was_open


def is_exiting() -> bool:
    """Tell work whether to stop waiting: it has no thread of its own, or only writing holds the exit up."""
    if not isinstance(threading.current_thread(), _Writing):
        return True
    others = (thread for thread in threading.enumerate() if not (thread.daemon or isinstance(thread, _Writing)))
    return not any(thread.is_alive() for thread in others)
