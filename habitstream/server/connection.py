"""One socket, on the sans-I/O layer of `websockets`.

A message is answered in the callback that read it. With no task to wake, that costs less than the asyncio layer does.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from websockets.frames import DATA_OPCODES, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from habitstream.server.conversation import Conversation, Steps

MAX_FRAME_BYTES = 1024 * 1024  # a larger message is not even read: it ends the connection
IDLE_CLOSE_CODE = 4408
HANDSHAKE_SECONDS = 10
CLOSE_SECONDS = 2
PING_SECONDS = 20
_LONG_STEP_SECONDS = 0.001  # a connection rests after one, which lets the store's thread run too

_SILENT = logging.Logger("websockets", logging.CRITICAL)  # its records quote requests and frames


class Connection(asyncio.BufferedProtocol):
    """Does one short step of work each time round the event loop, and reads nothing while messages or replies wait.

    So a client that floods or never reads gets its share of the time, and holds a bounded amount of memory.
    """

    _buffer = memoryview(bytearray(2048))  # small, since all the frames of one read are parsed at once

    def __init__(
        self,
        route: Callable[["Connection", Request], Response | Conversation],
        made: Callable[["Connection"], None],
        lost: Callable[["Connection"], None],
    ) -> None:
        self._route, self._made, self._lost = route, made, lost
        self._loop = asyncio.get_running_loop()
        self._protocol = ServerProtocol(max_size=MAX_FRAME_BYTES, logger=_SILENT)
        self._conversation: Conversation | None = None
        self._fragments = bytearray()
        self._is_text = False
        self._inbox: deque[tuple[bytes, bool]] = deque()
        self._steps: Steps[bytes] | None = None  # of the answer to the inbox's first message
        self.busy = False  # a step is due, or the store is awaited
        self._blocked = False  # the client is not reading
        self._heard = self._pinged = self._loop.time()
        self._deadline: float | None = self._heard + HANDSHAKE_SECONDS

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._made(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._protocol.receive_eof()
        # A traceback would keep what was being read, up to a whole frame, until garbage is next collected.
        self._protocol.parser_exc = self._protocol.handshake_exc = None
        self._lost(self)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._protocol.receive_data(self._buffer[:nbytes].tobytes())
        for event in self._protocol.events_received():
            if isinstance(event, Request):
                self._open(event)
            elif isinstance(event, Frame) and event.opcode in DATA_OPCODES:
                self._collect(event)
        if self.busy:
            self._flush()
        else:
            self._step()

    def pause_writing(self) -> None:
        self._blocked = True

    def resume_writing(self) -> None:
        self._blocked = False
        if not self.busy:
            self._step()

    def check(self, now: float, idle_seconds: float) -> None:
        """Enforce the time limits, and keep proxies from closing a quiet connection."""
        if self._deadline is not None:
            if now > self._deadline:
                self.abort()
        elif now - self._heard > idle_seconds:
            self.hang_up(IDLE_CLOSE_CODE, "The connection was idle.")
        elif now - max(self._heard, self._pinged) > PING_SECONDS and self._protocol.state is State.OPEN:
            self._pinged = now
            self._protocol.send_ping(b"")
            self._flush()

    def hang_up(self, code: int, reason: str) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.fail(code, reason)
            self._flush()

    def abort(self) -> None:
        self._transport.abort()

    def _open(self, request: Request) -> None:
        outcome = self._route(self, request)
        response = outcome if isinstance(outcome, Response) else self._protocol.accept(request)
        self._protocol.send_response(response)
        if isinstance(outcome, Conversation) and self._protocol.state is State.OPEN:
            self._conversation, self._deadline = outcome, None

    def _collect(self, frame: Frame) -> None:
        if frame.opcode is not Opcode.CONT:
            self._is_text = frame.opcode is Opcode.TEXT
        self._fragments += frame.data
        if frame.fin:
            self._inbox.append((bytes(self._fragments), self._is_text))
            self._fragments.clear()
            self._heard = self._loop.time()

    def _step(self) -> None:
        """Go on with the inbox, even after the client has left: a turn that arrived is still counted."""
        self.busy = False
        awaited, started = None, self._loop.time()
        if self._inbox and self._conversation and not self._blocked:
            self._steps = self._steps or self._conversation.answer(*self._inbox[0])
            try:
                awaited = next(self._steps)
            except StopIteration as done:
                self._steps = None
                _, is_text = self._inbox.popleft()
                if self._protocol.state is State.OPEN:
                    (self._protocol.send_text if is_text else self._protocol.send_binary)(done.value)
            self.busy = bool(self._inbox)
        self._flush()
        if awaited:
            awaited.add_done_callback(lambda _: self._step())
        elif self.busy and (took := self._loop.time() - started) > _LONG_STEP_SECONDS:
            self._loop.call_later(took, self._step)
        elif self.busy:
            self._loop.call_soon(self._step)

    def _flush(self) -> None:
        transport, chunks = self._transport, self._protocol.data_to_send()
        if chunks and not transport.is_closing():
            transport.write(b"".join(chunks))
            if not chunks[-1]:  # the end of the stream
                self._deadline = self._loop.time() + CLOSE_SECONDS
                with suppress(OSError):
                    transport.write_eof()
        if self._blocked or len(self._inbox) > 1:
            transport.pause_reading()
        else:
            transport.resume_reading()
