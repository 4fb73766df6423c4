"""Routes requests, and keeps connections within their limits."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus
from urllib.parse import parse_qsl

from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from habitstream.errors import InputError
from habitstream.server.access import Access, Refusal
from habitstream.server.budget import PreviewBudget
from habitstream.server.connection import CLOSE_SECONDS, Connection
from habitstream.server.conversation import Conversation
from habitstream.server.pages import JSON, TEXT, demo_pages, response
from habitstream.session import checked_label
from habitstream.stream import HabitStream

MAX_TOKEN_CONNECTIONS = 16
MAX_VISITORS = 1024  # sockets that are no websocket yet; the oldest makes room


class Service:
    def __init__(self, stream: HabitStream, access: Access, max_connections: int, idle_seconds: float) -> None:
        self.stream = stream
        self.max_connections = max_connections
        self._access = access
        self._idle_seconds = idle_seconds
        self._pages = demo_pages()
        self._visitors: dict[Connection, None] = {}
        self._callers: dict[Connection, str | None] = {}  # with the user, if only a token vouches for them
        self._token_connections: Counter[str] = Counter()
        self._budget = PreviewBudget(self._callers)

    @asynccontextmanager
    async def listening(self, host: str, port: int) -> AsyncIterator[int]:
        """Serve until the block ends, then answer what is under way and hang up. Yield the port."""
        server = await asyncio.get_running_loop().create_server(
            lambda: Connection(self._route, self._made, self._lost), host, port, backlog=MAX_VISITORS // 2
        )
        watch = asyncio.create_task(self._watch())
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            watch.cancel()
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
        while True:
            await asyncio.sleep(min(self._idle_seconds / 4, 2))
            now = asyncio.get_running_loop().time()
            for connection in [*self._visitors, *self._callers]:
                connection.check(now, self._idle_seconds)

    def _made(self, connection: Connection) -> None:
        self._visitors[connection] = None
        if len(self._visitors) > MAX_VISITORS:
            oldest = next(iter(self._visitors))
            del self._visitors[oldest]
            oldest.abort()

    def _lost(self, connection: Connection) -> None:
        self._visitors.pop(connection, None)
        if (user := self._callers.pop(connection, None)) is not None:
            self._token_connections[user] -= 1
            if not self._token_connections[user]:
                del self._token_connections[user]

    def _route(self, connection: Connection, request: Request) -> Response | Conversation:
        path, _, query = request.path.partition("?")
        try:
            self._access.check_site(request.headers)
            if path == "/ws":
                return self._admit(connection, request, query)
        except Refusal as refusal:
            return response(TEXT, f"{refusal}\n", refusal.status)
        if path in ("/health", "/healthz"):
            store = "failing" if self.stream.store_error else "ok"
            return response(JSON, json.dumps({"status": "ok", "store": store, "connections": len(self._callers)}))
        if path in self._pages:
            return response(*self._pages[path])
        return response(TEXT, "Not found. The websocket is at /ws.\n", HTTPStatus.NOT_FOUND)

    def _admit(self, connection: Connection, request: Request, query: str) -> Conversation:
        try:
            # Read leniently, two ids in another encoding could become one user.
            fields = dict(parse_qsl(query, errors="strict"))
            user = checked_label(fields.get("user"), "user id")
        except UnicodeError:
            raise Refusal(HTTPStatus.BAD_REQUEST, "The user id must be percent-encoded UTF-8.") from None
        except InputError as error:
            raise Refusal(HTTPStatus.BAD_REQUEST, str(error)) from None
        trusted = self._access.check_user(request.headers, user, fields.get("token"))
        if "Upgrade" not in request.headers:
            raise Refusal(HTTPStatus.UPGRADE_REQUIRED, "This is a websocket. A proxy must pass the Upgrade header on.")
        if len(self._callers) >= self.max_connections:
            raise Refusal(
                HTTPStatus.SERVICE_UNAVAILABLE, f"The limit of {self.max_connections} connections is reached."
            )
        holder = None if trusted else user or ""
        if holder is not None:
            if self._token_connections[holder] >= MAX_TOKEN_CONNECTIONS:
                raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, f"A token is good for {MAX_TOKEN_CONNECTIONS} connections.")
            self._token_connections[holder] += 1
        self._visitors.pop(connection, None)
        self._callers[connection] = holder
        return Conversation(self.stream.session(user, wait=False), self._budget)


async def _briefly_until(done: Callable[[], bool]) -> None:
    for _ in range(CLOSE_SECONDS * 50):
        if done():
            return
        await asyncio.sleep(0.02)
