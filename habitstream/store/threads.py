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
    except RuntimeError:  # Python 3.12 starts none once the main thread has ended
        work()


def is_exiting() -> bool:
    """Tell work whether to stop waiting: it has no thread of its own, or only writing holds the exit up."""
    if not isinstance(threading.current_thread(), _Writing):
        return True
    others = (thread for thread in threading.enumerate() if not (thread.daemon or isinstance(thread, _Writing)))
    return not any(thread.is_alive() for thread in others)
