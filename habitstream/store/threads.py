"""Threads that finish their writing before the process exits.

`atexit` would not do: the children of `multiprocessing`, in which agent frameworks run their calls, may skip it.
"""

import threading
from collections.abc import Callable


class _Writing(threading.Thread):
    pass


def start_writing(work: Callable[[], None], name: str) -> None:
    """Do the work in a thread that a normal exit waits for, or here if it is too late for one."""
    if not threading.current_thread().is_alive():  # the main thread, in an `atexit` handler
        work()
        return
    try:
        _Writing(target=work, name=name, daemon=False).start()
    except RuntimeError:
        work()


def is_exiting() -> bool:
    """Return whether only writing keeps the process from its exit."""
    return not any(
        thread.is_alive() for thread in threading.enumerate() if not (thread.daemon or isinstance(thread, _Writing))
    )
