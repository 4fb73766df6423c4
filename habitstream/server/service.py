"""Routes requests, and keeps connections within their limits."""

import asyncio
import json
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import cast
from urllib.parse import parse_qsl

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from habitstream.errors import InputError
from habitstream.server.access import Access, Refusal
from habitstream.server.conversation import Conversation
from habitstream.server.pages import JSON, TEXT, demo_pages, response
from habitstream.session import label
from habitstream.stream import HabitStream

MAX_FRAME_BYTES = 1024 * 1024  # a larger message is not even read: it ends the connection
MAX_TOKEN_CONNECTIONS = 16
IDLE_CLOSE_CODE = 4408
_CLOSE_SECONDS = 2
_MAX_UNSENT_BYTES = 4 * 1024 * 1024


class Connection(ServerConnection, asyncio.BufferedProtocol):
    """Reads little at a time, since all the frames of one read are parsed before anyone else is served."""

    _buffer = memoryview(bytearray(4096))
    user: str | None = None
    trusted = True
    last_heard = 0.0

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self.data_received(self._buffer[:nbytes].tobytes())
        if self.paused and self.transport.get_write_buffer_size() > _MAX_UNSENT_BYTES:
            self.transport.abort()  # replies wait for a slow reader, but pongs don't

    def hang_up(self, code: int, reason: str) -> None:
        """Close, even if the client reads nothing."""
        with suppress(Exception):
            self.protocol.send_close(code, reason)
            self.send_data()
        self.loop.call_later(_CLOSE_SECONDS, self.transport.abort)


class Service:
    def __init__(self, stream: HabitStream, access: Access, max_connections: int, idle_seconds: float) -> None:
        self.stream = stream
        self.max_connections = max_connections
        self._access = access
        self._idle_seconds = idle_seconds
        self._pages = demo_pages()
        self._connections: set[Connection] = set()
        self._token_users: Counter[str | None] = Counter()

    @asynccontextmanager
    async def listening(self, host: str, port: int) -> AsyncIterator[Server]:
        silent = logging.Logger("websockets", logging.CRITICAL)  # its records quote requests and frames
        async with serve(
            self._converse,
            host,
            port,
            process_request=self._route,
            create_connection=Connection,
            compression=None,
            server_header=None,
            close_timeout=_CLOSE_SECONDS,
            max_size=MAX_FRAME_BYTES,
            max_queue=2,
            backlog=1024,
            logger=silent,
        ) as server:
            watch = asyncio.create_task(self._close_idle())
            try:
                yield server
            finally:
                watch.cancel()
                for connection in self._connections:
                    connection.hang_up(CloseCode.GOING_AWAY, "The server is stopping.")

    def _route(self, connection: ServerConnection, request: Request) -> Response | None:
        path, _, query = request.path.partition("?")
        try:
            self._access.check_site(request.headers)
            if path == "/ws":
                self._admit(cast(Connection, connection), request, query)
                return None
        except Refusal as refusal:
            return response(TEXT, f"{refusal}\n", refusal.status)
        if path in ("/health", "/healthz"):
            store = "failing" if self.stream.store_error else "ok"
            return response(JSON, json.dumps({"status": "ok", "store": store, "connections": len(self._connections)}))
        if path in self._pages:
            return response(*self._pages[path])
        return response(TEXT, "Not found. The websocket is at /ws.\n", HTTPStatus.NOT_FOUND)

    def _admit(self, connection: Connection, request: Request, query: str) -> None:
        try:
            # Read leniently, two ids in another encoding could become one user.
            fields = dict(parse_qsl(query, errors="strict"))
            connection.user = label(fields.get("user"), "user id")
        except UnicodeError:
            raise Refusal(HTTPStatus.BAD_REQUEST, "The user id must be percent-encoded UTF-8.") from None
        except InputError as error:
            raise Refusal(HTTPStatus.BAD_REQUEST, str(error)) from None
        connection.trusted = self._access.check_user(request.headers, connection.user, fields.get("token"))
        if len(self._connections) >= self.max_connections:
            raise Refusal(
                HTTPStatus.SERVICE_UNAVAILABLE, f"The limit of {self.max_connections} connections is reached."
            )
        if not connection.trusted and self._token_users[connection.user] >= MAX_TOKEN_CONNECTIONS:
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, f"A token is good for {MAX_TOKEN_CONNECTIONS} connections.")
        connection.last_heard = time.monotonic()
        self._connections.add(connection)
        self._token_users[connection.user] += not connection.trusted
        connection.connection_lost_waiter.add_done_callback(lambda _: self._release(connection))

    def _release(self, connection: Connection) -> None:
        self._connections.discard(connection)
        self._token_users[connection.user] -= not connection.trusted
        if not self._token_users[connection.user]:
            del self._token_users[connection.user]

    async def _converse(self, websocket: ServerConnection) -> None:
        connection = cast(Connection, websocket)
        with self.stream.session(connection.user, wait=False) as session, suppress(ConnectionClosed):
            conversation = Conversation(session)
            await conversation.store_error()
            while True:
                frame = await connection.recv()
                connection.last_heard = time.monotonic()
                await connection.send(await conversation.answer(frame), text=isinstance(frame, str))
                if connection.recv_messages.frames:
                    await asyncio.sleep(0)  # neither recv nor send yields while a client floods

    async def _close_idle(self) -> None:
        while True:
            await asyncio.sleep(min(self._idle_seconds / 4, 5))
            cutoff = time.monotonic() - self._idle_seconds
            for connection in self._connections:
                if connection.last_heard < cutoff:
                    connection.hang_up(IDLE_CLOSE_CODE, "The connection was idle.")
