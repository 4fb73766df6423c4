"""A client of the websocket service, with a session's verbs."""

import contextlib
import json
import time
import uuid
from collections.abc import Iterable
from types import EllipsisType
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from websockets.exceptions import ConnectionClosed, InvalidStatus, InvalidURI, WebSocketException
from websockets.frames import CloseCode
from websockets.sync.client import ClientConnection, connect

from habitstream.errors import HabitStreamError, InputError
from habitstream.habits import Catchphrase
from habitstream.session import named_settings
from habitstream.update import Removal, Update

_RETRY_SECONDS = 0.2


class ServiceError(HabitStreamError):
    """The service refused the connection or stayed out of reach."""


class Client:
    """One conversation with `habitstream serve`. Call it from one thread at a time.

    After a lost connection it connects again and resends its settings and the open turn, which is counted once.

    Args:
        url: The service's websocket address.
        user: None is an anonymous user.
        token: The service's secret, or this user's token.
        timeout: Seconds for which a call waits, and tries to reconnect, before it raises `ServiceError`.
    """

    def __init__(
        self,
        url: str = "ws://127.0.0.1:8765/ws",
        user: str | None = None,
        *,
        token: str | None = None,
        timeout: float = 10,
    ) -> None:
        parts = urlsplit(url)
        path = parts.path if parts.path.strip("/") else "/ws"
        own_query = "" if user is None else urlencode({"user": user}, quote_via=quote)
        query = "&".join(filter(None, (parts.query, own_query)))  # of two users, the service takes the last
        self._url = parts._replace(path=path, query=query).geturl()
        self._place = parts.netloc.rpartition("@")[2]
        self._direct = parts.hostname in ("localhost", "127.0.0.1", "::1")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._timeout = timeout
        self._cleanup = contextlib.ExitStack()
        self._connection: ClientConnection | None = None
        self._closed = False
        self._settings: dict[str, Any] = {"type": "configure"}  # as they were when the last turn ended
        self._open_turn: list[dict[str, Any]] = []
        self._turn_id = uuid.uuid4().hex
        self._reply: dict[str, Any] = {}
        self._call({"type": "preview", "text": ""}, retry=False)

    def preview(self, text: str) -> Update:
        return self._call({"type": "preview", "text": text})

    def feed(self, text: str) -> Update:
        return self._call({"type": "feed", "text": text})

    def end_unit(self) -> Update:
        return self._call({"type": "end_unit"})

    def end_turn(self, *, topic: str | None = None, id: str | None = None) -> Update:
        """End the turn. Without an `id` it gets a random one, so that resending it is safe."""
        return self._call({"type": "end_turn", "topic": topic, "id": self._turn_id if id in (None, "") else id})

    def configure(
        self,
        *,
        caution: float | EllipsisType | None = ...,
        protect: Iterable[str] | EllipsisType = ...,
        remove_fillers: bool | EllipsisType = ...,
    ) -> None:
        """Replace the settings named, as `Session.configure` does."""
        self._call({"type": "configure"} | named_settings(caution, protect, remove_fillers))

    def catchphrases(self) -> list[Catchphrase]:
        """Return the catchphrases as of the last reply."""
        return [Catchphrase(**fields) for fields in self._reply["catchphrases"]]

    def style_hint(self) -> str:
        return str(self._reply["hint"])

    def close(self) -> None:
        self._closed = True
        self._cleanup.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _call(self, message: dict[str, Any], retry: bool = True) -> Update:
        if self._closed:
            raise InputError("The client is closed.")
        reply = self._deliver(message, time.monotonic() + (self._timeout if retry else 0))
        if reply["type"] == "error":
            raise InputError(reply["message"])
        if message["type"] == "end_turn":
            for sent in self._open_turn:
                if sent["type"] == "configure":
                    self._settings |= sent
            self._open_turn, self._turn_id = [], uuid.uuid4().hex
        elif message["type"] != "preview":
            self._open_turn.append(message)
        self._reply = reply
        removed = tuple(Removal(**span) for span in reply["removed"])
        habits = tuple(reply["gained"]), tuple(reply["lost"])
        saving = reply.get("saved", False), reply.get("save_error")
        return Update(reply["raw"], reply["text"], reply["stable"], removed, *habits, *saving, tuple(reply["pauses"]))

    def _deliver(self, message: dict[str, Any], deadline: float) -> dict[str, Any]:
        while True:
            try:
                self._connection = self._connection or self._connect()
                return self._exchange(self._connection, message)
            except InvalidURI:
                raise InputError("The service's address must look like ws://127.0.0.1:8765/ws.") from None
            except InvalidStatus as error:
                cause = bytes(error.response.body).decode(errors="replace").strip() or str(error)
                if error.response.status_code < 500:
                    raise ServiceError(f"{self._place} refused the connection: {cause}") from None
            except (OSError, WebSocketException) as error:
                if isinstance(error, ConnectionClosed) and error.rcvd and error.rcvd.code == CloseCode.MESSAGE_TOO_BIG:
                    self._disconnect()
                    raise InputError("The message is far larger than the service accepts.") from None
                cause = str(error) or "no reply in time"
            except BaseException:  # such as Ctrl-C. The reply may yet come, and would pass for the next message's
                self._disconnect()
                raise
            self._disconnect()
            if time.monotonic() >= deadline:
                raise ServiceError(f"{self._place} cannot be reached: {cause}")
            time.sleep(_RETRY_SECONDS)

    def _disconnect(self) -> None:
        self._cleanup.close()
        self._connection = None

    def _connect(self) -> ClientConnection:
        connection = self._cleanup.enter_context(
            connect(
                self._url,
                additional_headers=self._headers,
                compression=None,
                proxy=None if self._direct else True,
                open_timeout=self._timeout,
                close_timeout=1,
            )
        )
        for message in [self._settings, *self._open_turn]:
            self._exchange(connection, message)
        return connection

    def _exchange(self, connection: ClientConnection, message: dict[str, Any]) -> dict[str, Any]:
        try:
            data = json.dumps(message, ensure_ascii=False).encode(errors="backslashreplace")  # for half an emoji
        except TypeError as error:
            raise InputError(f"The service takes only strings, numbers and lists. {error}.") from None
        connection.send(data, text=True)
        return dict(json.loads(connection.recv(self._timeout)))
