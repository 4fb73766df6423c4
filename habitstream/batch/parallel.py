"""Splits a log by speaker and works on the parts, in local processes or on a Dask cluster."""

import os
import pickle
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, takewhile
from tempfile import SpooledTemporaryFile
from typing import Any, TypeVar

from habitstream.batch.workers import cores, dask_workers, local_workers, wanted
from habitstream.logs import Turn

Result = TypeVar("Result")
Progress = Callable[[int, int | None], None]

_PARTS = 32  # aimed at, within these limits:
_FEWEST_TURNS, _MOST_TURNS = 1_000, 50_000  # in a part, unless the log has fewer or one speaker has more
_BATCH = 20_000  # turns held in memory while a log is split
_SPOOL_BYTES = 1 << 24  # a larger spool moves to a temporary file

_configuration: ContextVar[tuple[int | None, Progress]] = ContextVar("parallel", default=(None, lambda *_: None))


@contextmanager
def configured(workers: int | None, progress: Progress) -> Iterator[None]:
    """Within the block, use so many local processes, and report turns read (with no total) and then turns done."""
    token = _configuration.set((workers, progress))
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
    with _Spool() as spool:
        yield from _run(function, _split(turns, spool, by_speaker=True), spool, scheduler)


def map_turns(
    function: Callable[[Iterator[Turn]], Iterable[Result]],
    turns: Iterable[Turn],
    *,
    scheduler: str | None = None,
    by_speaker: bool = True,
) -> Generator[Result, None, None]:
    """Like `map_speakers` for a function that yields one result a turn. The results come in the log's order.

    If no result depends on an earlier turn, `by_speaker=False` lets processes share even one speaker's turns.
    """
    with _Spool() as spool, _Spool() as early:
        parts = _split(turns, spool, by_speaker)
        waiting = array("q", [-1]) * (sum(len(part.positions) for part in parts) + 1)  # where in `early`, by position
        due = 0
        for results, part in zip(_run(partial(_listed, function), parts, spool, scheduler), parts, strict=True):
            for position, result in zip(part.positions, results, strict=True):
                if position > due:
                    waiting[position] = early.save(result)
                    continue
                yield result
                due += 1
                while waiting[due] >= 0:
                    yield early.load(waiting[due])
                    due += 1


class _Spool(SpooledTemporaryFile[bytes]):
    def __init__(self) -> None:
        super().__init__(_SPOOL_BYTES)

    def save(self, value: object) -> int:
        offset = self.seek(0, os.SEEK_END)
        pickle.dump(value, self)
        return offset

    def load(self, offset: int) -> Any:
        self.seek(offset)
        return pickle.load(self)


@dataclass(slots=True)
class _Part:
    positions: "array[int]" = field(default_factory=lambda: array("q"))  # of its turns in the log
    offsets: "array[int]" = field(default_factory=lambda: array("q"))  # of its batches in the spool


def _split(turns: Iterable[Turn], spool: _Spool, by_speaker: bool) -> list[_Part]:
    _, progress = _configuration.get()
    pieces: defaultdict[object, _Part] = defaultdict(_Part)
    unread, total = enumerate(turns), 0
    while batch := list(islice(unread, _BATCH)):
        groups = defaultdict(list)
        for position, turn in batch:
            key = turn.speaker if by_speaker else position // _FEWEST_TURNS
            groups[key].append(tuple(turn))
            pieces[key].positions.append(position)
        for key, group in groups.items():
            pieces[key].offsets.append(spool.save(pickle.dumps(group)))
        total += len(batch)
        progress(total, None)
    size = min(max(total // _PARTS, _FEWEST_TURNS), _MOST_TURNS)
    parts: list[_Part] = []
    for piece in pieces.values():
        if not parts or len(parts[-1].positions) >= size:
            parts.append(piece)
        else:
            parts[-1].positions += piece.positions
            parts[-1].offsets += piece.offsets
    return parts


def _run(
    function: Callable[[Iterator[Turn]], Result], parts: list[_Part], spool: _Spool, scheduler: str | None
) -> Iterator[Result]:
    workers, progress = _configuration.get()
    workers = min(workers or cores(), len(parts))
    done, total = 0, sum(len(part.positions) for part in parts)

    def counted(part: _Part) -> Iterator[Turn]:
        nonlocal done
        for turn in _turns(map(spool.load, part.offsets)):
            yield turn
            done += 1
            if done % 256 == 0:
                progress(done, total)

    if scheduler is None and (workers == 1 or total < 2 * _FEWEST_TURNS):
        yield from map(function, map(counted, parts))
        return
    with local_workers(workers) if scheduler is None else dask_workers(scheduler) as (executor, workers):
        futures = (executor.submit(_work, function, [*map(spool.load, part.offsets)]) for part in parts)
        running = deque(islice(futures, 2 * workers))
        for part in parts:
            result = running.popleft().result()
            running.extend(islice(futures, 1))
            done += len(part.positions)
            progress(done, total)
            yield result


def _turns(batches: Iterable[bytes]) -> Iterator[Turn]:
    return (Turn._make(fields) for batch in batches for fields in pickle.loads(batch))


def _work(function: Callable[[Iterator[Turn]], Result], batches: list[bytes]) -> Result:
    return function(takewhile(lambda _: wanted(), _turns(batches)))


def _listed(function: Callable[[Iterator[Turn]], Iterable[Result]], part: Iterator[Turn]) -> list[Result]:
    return list(function(part))
