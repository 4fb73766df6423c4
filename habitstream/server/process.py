"""The service as a process of its own: its log, signals and open files."""

import asyncio
import logging
import multiprocessing
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from types import FrameType

from habitstream.errors import StoreError
from habitstream.logs.recorder import Recorder
from habitstream.server.metrics import Metrics
from habitstream.server.pauses import short_pauses, warm_up
from habitstream.server.service import MAX_VISITORS, Service
from habitstream.server.settings import Settings
from habitstream.stream import HabitStream


def on_stop_signal(handler: Callable[[int, FrameType | None], object] | signal.Handlers) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, handler)


@contextmanager
def opened(settings: Settings, metrics: Metrics) -> Iterator[Service]:
    """Build the service. When the block ends, save and record what still waits."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    with (
        HabitStream(**settings.stream) as stream,
        nullcontext() if settings.record is None else Recorder(settings.record) as recorder,
    ):
        yield Service(stream, settings, metrics, recorder)


def run(service: Service, sockets: list[socket.socket], ready: Callable[[], None]) -> None:
    """Serve until SIGTERM or SIGINT, or until the process that started this worker is gone."""
    _allow_open_files(service.settings.max_connections + 2 * MAX_VISITORS)
    warm_up(service.stream)
    with suppress(StoreError):  # a store that cannot be read is logged now, not at the first caller
        service.stream.export("habitstream")
    asyncio.run(_serve(service, sockets, ready))


async def _serve(service: Service, sockets: list[socket.socket], ready: Callable[[], None]) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    on_stop_signal(lambda *_: loop.call_soon_threadsafe(stop.set))
    if parent := multiprocessing.parent_process():
        loop.add_reader(parent.sentinel, stop.set)
    with short_pauses():
        async with service.listening(sockets):
            ready()
            await stop.wait()
            on_stop_signal(signal.SIG_IGN)  # a worker may get two, and must still save what waits
            if parent:
                loop.remove_reader(parent.sentinel)


def _allow_open_files(needed: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < needed:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (needed if hard < 0 else min(needed, hard), hard))
