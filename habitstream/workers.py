"""The two places where work can run. Each yields an executor and how many tasks it runs at once."""

import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from typing import Any

from habitstream.errors import HabitStreamError, InputError


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_workers(count: int) -> Iterator[tuple[Executor, int]]:
    from concurrent.futures import ProcessPoolExecutor

    executor = ProcessPoolExecutor(count, initializer=_end_with_parent)
    try:
        yield executor, count
    except BrokenExecutor as error:
        raise HabitStreamError("A worker process was killed, perhaps for memory. Try fewer --workers.") from error
    finally:
        executor.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    import multiprocessing

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)  # no traceback from each worker at Ctrl-C
    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def dask_workers(scheduler: str) -> Iterator[tuple[Executor, int]]:
    try:
        import distributed
    except ImportError:
        raise HabitStreamError("A scheduler needs habitstream's dask extra, or: pip install distributed") from None
    connect: Any = distributed.Client
    try:
        client = connect(scheduler, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        try:
            yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)
        except distributed.KilledWorker as error:
            raise HabitStreamError("Dask's workers were killed, perhaps for memory. See their logs.") from error
