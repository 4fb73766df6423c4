"""One port, served by this process or by several workers that it keeps alive."""

import asyncio
import logging
import multiprocessing
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from habitstream.errors import HabitStreamError, InputError
from habitstream.server.metrics import Metrics, Row, shared_rows
from habitstream.server.process import on_stop_signal, opened, run
from habitstream.server.service import BACKLOG
from habitstream.server.settings import Settings

logger = logging.getLogger("habitstream")


def serve(settings: Settings, host: str, port: int, workers: int, announce: Callable[[str], None]) -> None:
    """Serve until SIGTERM or SIGINT. Settings that cannot work are refused before the port opens."""
    if workers > 1 and sys.platform == "win32":
        raise InputError("--workers is not available on Windows. Run several services behind a proxy.")
    rows = shared_rows(workers)
    with opened(settings, Metrics(rows, 0)) as service:
        sockets = _listen(host, port, workers)
        bound = sockets[0][0].getsockname()[1]
        address = f"[{host}]:{bound}" if ":" in host else f"{host}:{bound}"
        lines = [f"Demo page:  http://{address}/", f"Websocket:  ws://{address}/ws"]
        lines += [f"Profiles:   {service.stream.store_name}"]
        lines += [f"Recording:  {settings.record}"] if settings.record else []
        ready = partial(announce, "\n".join(lines))
        if workers == 1:
            run(service, sockets[0], ready)
        else:
            _supervise(settings, sockets, rows, ready)


def _listen(host: str, port: int, workers: int) -> list[list[socket.socket]]:
    """Return each worker's sockets, one for every address of the host."""

    async def free_addresses() -> list[socket.socket]:
        loop = asyncio.get_running_loop()
        async with await loop.create_server(asyncio.Protocol, host, port, start_serving=False) as server:
            return [bound.dup() for bound in server.sockets]

    try:
        sockets = asyncio.run(free_addresses())
        if workers == 1 or sys.platform != "linux":
            for bound in sockets:
                bound.listen(BACKLOG)
            return [sockets] * workers
        # Linux deals connections evenly to sockets that share a port. Binding alone first showed that it is free.
        places = [(bound.getsockname(), bound.family) for bound in sockets]
        for bound in sockets:
            bound.close()
        sharing = partial(socket.create_server, backlog=BACKLOG, reuse_port=True)
        return [[sharing(address, family=family) for address, family in places] for _ in range(workers)]
    except OSError as error:
        raise InputError(f"Cannot listen on {host} port {port}: {error.strerror}. Check --host and --port.") from None


def _supervise(
    settings: Settings, sockets: list[list[socket.socket]], rows: list[Row], ready: Callable[[], None]
) -> None:
    """Start the workers, and replace any that dies. Its callers wait at its sockets meanwhile."""
    context = multiprocessing.get_context("spawn")
    workers: dict[int, BaseProcess] = {}

    def start(number: int) -> Connection:
        started, starting = context.Pipe(duplex=False)
        with starting:
            worker = context.Process(
                target=_work, args=(settings, sockets[number], rows, number, starting), daemon=True
            )
            worker.start()
        workers[number] = worker
        return started

    on_stop_signal(signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            _await_start([start(number) for number in range(len(sockets))])
            ready()
            while wait([worker.sentinel for worker in workers.values()]):
                for number, worker in workers.items():
                    if not worker.is_alive():
                        logger.error("A worker ended with status %s. Another takes its place.", worker.exitcode)
                        Metrics(rows, number).set_state(connections=0, store_is_failing=False)
                        _await_start([start(number)])
    finally:
        on_stop_signal(signal.SIG_IGN)
        for listening in {bound for own in sockets for bound in own}:
            listening.close()
        for worker in workers.values():
            worker.terminate()
        for worker in workers.values():
            worker.join()


def _await_start(pipes: list[Connection]) -> None:
    for pipe in pipes:
        try:
            with pipe:
                pipe.recv_bytes()
        except EOFError:
            raise HabitStreamError("A worker could not start. Its error is above.") from None


def _work(settings: Settings, sockets: list[socket.socket], rows: list[Row], number: int, starting: Connection) -> None:
    with opened(settings, Metrics(rows, number)) as service:
        run(service, sockets, partial(starting.send_bytes, b""))
