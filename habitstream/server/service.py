"""Routes requests, and keeps connections within their limits."""

import asyncio
import json
import socket
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from http import HTTPStatus

from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from habitstream.logs.recorder import Recorder
from habitstream.server.access import Holder, Refusal
from habitstream.server.connection import CLOSE_SECONDS, Connection
from habitstream.server.conversation import Conversation
from habitstream.server.metrics import CONTENT_TYPE, Metrics
from habitstream.server.pages import JSON, TEXT, demo_pages, response
from habitstream.server.query import user_and_token
from habitstream.server.settings import Settings
from habitstream.stream import HabitStream

MAX_TOKEN_CONNECTIONS = 16
MAX_VISITORS = 1024  # sockets that are no websocket yet; the oldest makes room
BACKLOG = MAX_VISITORS // 2


class Service:
    def __init__(self, stream: HabitStream, settings: Settings, metrics: Metrics, recorder: Recorder | None) -> None:
        self.stream, self.settings = stream, settings
        self._metrics, self._recorder = metrics, recorder
        self._pages = demo_pages(settings)
        self._visitors: dict[Connection, None] = {}
        self._callers: dict[Connection, Holder | None] = {}  # with the holder, if only a token vouches for them
        self._token_connections: Counter[Holder] = Counter()

    @asynccontextmanager
    async def listening(self, sockets: list[socket.socket]) -> AsyncIterator[None]:
        """Serve until the block ends, then answer what is under way and hang up."""
        loop, connect = asyncio.get_running_loop(), partial(Connection, self._route, self._made, self._lost)
        servers = [await loop.create_server(connect, sock=bound, backlog=BACKLOG) for bound in sockets]
        watch = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            watch.cancel()
            for server in servers:
                server.close()
            await _briefly_until(self._hang_up_the_answered)
            for connection in [*self._visitors, *self._callers]:
                connection.abort()

    def _hang_up_the_answered(self) -> bool:
        for connection in self._callers:
            if not connection.busy:
                connection.hang_up(CloseCode.GOING_AWAY, "The server is stopping.")
        return not self._callers

    async def _watch(self) -> None:
        idle_seconds, counted = self.settings.idle_seconds, 0.0
        while True:
            await asyncio.sleep(min(idle_seconds / 4, 2))
            now, spent = asyncio.get_running_loop().time(), time.process_time()
            for connection in [*self._visitors, *self._callers]:
                connection.check(now, idle_seconds)
            self._metrics.count_cpu(spent - counted)
            counted = spent
            self._publish()

    def _publish(self) -> None:
        self._metrics.set_state(len(self._callers), bool(self.stream.store_error))

    def _made(self, connection: Connection) -> None:
        self._visitors[connection] = None
        if len(self._visitors) > MAX_VISITORS:
            oldest = next(iter(self._visitors))
            del self._visitors[oldest]
            oldest.abort()

    def _lost(self, connection: Connection) -> None:
        self._visitors.pop(connection, None)
        if holder := self._callers.pop(connection, None):
            self._token_connections[holder] -= 1
            if not self._token_connections[holder]:
                del self._token_connections[holder]
        self._publish()

    def _route(self, connection: Connection, request: Request) -> Response | Conversation:
        path, _, query = request.path.partition("?")
        try:
            self.settings.access.check_site(request.headers)
            if path == "/ws":
                return self._admit(connection, request, query)
            if path == "/metrics":
                self.settings.access.check_secret(request.headers)
                return response(CONTENT_TYPE, self._metrics.exposition())
        except Refusal as refusal:
            return response(TEXT, f"{refusal}\n", refusal.status)
        if path in ("/health", "/healthz"):
            return self._health()
        if path in self._pages:
            return response(*self._pages[path])
        return response(TEXT, "Not found. The websocket is at /ws.\n", HTTPStatus.NOT_FOUND)

    def _health(self) -> Response:
        self._publish()
        store = "failing" if self._metrics.store_is_failing else "ok"
        return response(JSON, json.dumps({"status": "ok", "store": store, "connections": self._metrics.connections}))

    def _admit(self, connection: Connection, request: Request, query: str) -> Conversation:
        user, token = user_and_token(query)
        holder = self.settings.access.check_user(request.headers, user, token)
        if self._metrics.connections >= (most := self.settings.max_connections):
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, f"The limit of {most} connections is reached.")
        if holder and self._token_connections[holder] >= MAX_TOKEN_CONNECTIONS:
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, f"A token is good for {MAX_TOKEN_CONNECTIONS} connections.")
        if "Upgrade" not in request.headers:  # last, so that the demo page can learn any other reason by plain HTTP
            raise Refusal(HTTPStatus.UPGRADE_REQUIRED, "This is a websocket. A proxy must pass the Upgrade header on.")
        if holder:
            self._token_connections[holder] += 1
        self._visitors.pop(connection, None)
        self._callers[connection] = holder
        self._publish()
        return Conversation(self.stream, user, self._metrics, self._recorder)


async def _briefly_until(done: Callable[[], bool]) -> None:
    for _ in range(CLOSE_SECONDS * 50):
        if done():
            return
        await asyncio.sleep(0.02)
