"""The two places where work can run. Each yields an executor and how many tasks it runs at once."""

import os
import re
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from typing import Any

from habitstream.errors import HabitStreamError, InputError

_abandoned: Any = None  # in a local worker, a flag that it shares with its parent


def wanted() -> bool:
    """Tell a task whether to go on. Killing a worker instead could leave its parent waiting for half a result."""
    return _abandoned is None or not _abandoned.value


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_workers(count: int) -> Iterator[tuple[Executor, int]]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import RawValue

    abandoned = RawValue("b", False)
    executor = ProcessPoolExecutor(count, initializer=_start_worker, initargs=(abandoned,))
    try:
        yield executor, count
    except BrokenExecutor as error:
        raise HabitStreamError("A worker process was killed, perhaps for memory. Try fewer --workers.") from error
    finally:
        abandoned.value = True
        executor.shutdown(cancel_futures=True)


def _start_worker(abandoned: Any) -> None:
    global _abandoned
    _abandoned = abandoned
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def dask_workers(scheduler: str) -> Iterator[tuple[Executor, int]]:
    if not re.fullmatch(r".+:\d+/?", scheduler):
        raise InputError(f"A scheduler's address looks like tcp://HOST:8786, not {scheduler}.")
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
