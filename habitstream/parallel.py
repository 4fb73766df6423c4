"""Splits a log by speaker and works on the parts, in local processes or on a Dask cluster."""

import os
import pickle
import signal
import threading
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeVar

from habitstream.errors import HabitStreamError
from habitstream.logs import Turn

Result = TypeVar("Result")

_FEWEST_TURNS, _MOST_TURNS = 1_000, 50_000  # in a part, unless the log has fewer or one speaker has more
_PARTS = 32  # aimed at, between those limits
_BATCH = 20_000  # turns held in memory while a log is split
_SPOOL_BYTES = 1 << 24  # a larger spool moves to a temporary file


@dataclass(frozen=True)
class _Configuration:
    workers: int | None = None
    progress: Callable[[int, int | None], None] = lambda done, total: None


_configuration: ContextVar[_Configuration] = ContextVar("configuration")


@contextmanager
def configured(workers: int | None, progress: Callable[[int, int | None], None]) -> Iterator[None]:
    """Within the block, use so many local processes, and report turns read (with no total) and then turns done."""
    token = _configuration.set(_Configuration(workers, progress))
    try:
        yield
    finally:
        _configuration.reset(token)


def map_speakers(
    function: Callable[[Iterator[Turn]], Result], turns: Iterable[Turn], *, scheduler: str | None = None
) -> Iterator[Result]:
    """Yield `function(part)` for each part of a log, holding only a few parts and results in memory at once.

    A part is an iterator over all the turns of some speakers: speaker by speaker (group it by `Turn.speaker`), each
    in the log's order. The parts and their order depend on the log alone, not on the processes, so a merge of the
    results is the same anywhere. The whole log is read before the first part runs, and a small one runs in this
    process. `function` and its results must pickle. `scheduler` is the address of a Dask scheduler.
    """
    with SpooledTemporaryFile(_SPOOL_BYTES) as spool:
        yield from _run(function, _split(turns, spool), spool, scheduler)


@dataclass(slots=True)
class _Part:
    offsets: "array[int]"  # of pickled batches in the spool
    turns: int = 0


def _split(turns: Iterable[Turn], spool: IO[bytes]) -> list[_Part]:
    progress = _configuration.get(_Configuration()).progress
    speakers: defaultdict[object, _Part] = defaultdict(lambda: _Part(array("q")))
    unread, total = iter(turns), 0
    while batch := list(islice(unread, _BATCH)):
        groups = defaultdict(list)
        for turn in batch:
            groups[turn.speaker].append(tuple(turn))
        for speaker, group in groups.items():
            speakers[speaker].offsets.append(_save(spool, pickle.dumps(group)))
            speakers[speaker].turns += len(group)
        total += len(batch)
        progress(total, None)
    size = min(max(total // _PARTS, _FEWEST_TURNS), _MOST_TURNS)
    parts: list[_Part] = []
    for own in speakers.values():
        if not parts or parts[-1].turns >= size:
            parts.append(own)
        else:
            parts[-1].offsets += own.offsets
            parts[-1].turns += own.turns
    return parts


def _run(
    function: Callable[[Iterator[Turn]], Result], parts: list[_Part], spool: IO[bytes], scheduler: str | None
) -> Iterator[Result]:
    configuration = _configuration.get(_Configuration())
    done, total = 0, sum(part.turns for part in parts)
    loads = ([_load(spool, offset) for offset in part.offsets] for part in parts)
    workers = min(configuration.workers or _cores(), len(parts))
    if scheduler is None and workers <= 1:
        results: Iterator[Result] = (_work(function, batches) for batches in loads)
    else:
        results = _submit(function, loads, _local(workers) if scheduler is None else _dask(scheduler))
    for result, part in zip(results, parts, strict=True):
        done += part.turns
        configuration.progress(done, total)
        yield result


def _submit(function: Callable[[Iterator[Turn]], Result], loads: Iterator[list[bytes]], pool: Any) -> Iterator[Result]:
    with pool as (executor, workers):
        running: deque[Future[Result]] = deque()
        for batches in loads:
            running.append(executor.submit(_work, function, batches))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _work(function: Callable[[Iterator[Turn]], Result], batches: list[bytes]) -> Result:
    return function(Turn._make(fields) for batch in batches for fields in pickle.loads(batch))


def _save(spool: IO[bytes], value: object) -> int:
    offset = spool.seek(0, os.SEEK_END)
    pickle.dump(value, spool)
    return offset


def _load(spool: IO[bytes], offset: int) -> Any:
    spool.seek(offset)
    return pickle.load(spool)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _local(workers: int) -> Iterator[tuple[Executor, int]]:
    from concurrent.futures import ProcessPoolExecutor

    executor = ProcessPoolExecutor(workers, initializer=_end_with_parent)
    try:
        yield executor, workers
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

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # no traceback from each worker at Ctrl-C
    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def _dask(scheduler: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise HabitStreamError("A scheduler needs the dask extra: pip install 'habitstream[dask]'.") from None
    connect: Any = Client
    with connect(scheduler, set_as_default=False) as client:
        yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)
