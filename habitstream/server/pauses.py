"""Keeps the interpreter from making every connection wait."""

import asyncio
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from habitstream.server.pages import sample_conversations
from habitstream.stream import HabitStream

_SWITCH_SECONDS = 0.001  # a much shorter one costs CPU, since a waiting thread wakes this often
_GROWTH = 1.5  # of the heap, from one collection of garbage to the next
_LEAST_GROWTH = 1_000_000  # blocks, about 100 MB. A closed socket leaves ten as garbage, and a message none
_CHECK_SECONDS = 2


def warm_up(stream: HabitStream) -> None:
    """Load now what the first repair, habit and hint would load while a caller waits."""
    for turns in sample_conversations().values():
        with stream.session() as session:
            for turn in turns:
                session.feed(turn.text)
                session.end_turn()
                session.style_hint()


@contextmanager
def short_pauses() -> Iterator[None]:
    """Tune the interpreter for a process that does nothing but serve. It needs a running loop."""
    # The loop gives up the interpreter's lock at each read and write. A busy store's thread would keep it for 5 ms.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Python's own schedule keeps stopping the loop, to scan profiles and caches that hold no garbage.
    gc.disable()
    gc.freeze()
    collector = asyncio.create_task(_collect_on_growth())
    try:
        yield
    finally:
        collector.cancel()


async def _collect_on_growth() -> None:
    while True:
        blocks = sys.getallocatedblocks()
        limit = max(_GROWTH * blocks, blocks + _LEAST_GROWTH)
        while 0 < sys.getallocatedblocks() < limit:  # 0 under an allocator that does not count
            await asyncio.sleep(_CHECK_SECONDS)
        gc.collect()
        await asyncio.sleep(_CHECK_SECONDS)
