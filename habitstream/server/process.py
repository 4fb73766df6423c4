"""The service as a process of its own: signals, open files and the garbage collector."""

import asyncio
import gc
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from habitstream.errors import InputError, StoreError
from habitstream.server.service import MAX_VISITORS, Service


def run(service: Service, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until SIGTERM or SIGINT."""
    _allow_open_files(service.max_connections + 2 * MAX_VISITORS)
    with service.stream.session() as session:  # so that no caller waits for the dictionary to load
        session.feed("はい、かしこ、かしこまりました")
        session.end_turn()
    with suppress(StoreError):  # a store that cannot be read is logged now, not at the first caller
        service.stream.export("habitstream")
    gc.freeze()
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(service, host, port, announce))


async def _serve(service: Service, host: str, port: int, announce: Callable[[str], None]) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    try:
        async with service.listening(host, port) as bound:
            address = f"[{host}]:{bound}" if ":" in host else f"{host}:{bound}"
            announce(
                f"Demo page:  http://{address}/\nWebsocket:  ws://{address}/ws\nProfiles:   {service.stream.store_name}"
            )
            await stop.wait()
    except OSError as error:
        raise InputError(f"Cannot listen on {host} port {port}: {error.strerror}. Check --host and --port.") from None


def _allow_open_files(needed: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < needed:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (needed if hard < 0 else min(needed, hard), hard))
