"""One connection's session: a message in, a reply out, in steps that are each short."""

import logging
import traceback
from collections.abc import Generator
from typing import Any

from habitstream.errors import InputError
from habitstream.server.messages import Message, encode, encoded_habits, joined, parse, update_fields
from habitstream.session import Session
from habitstream.store.writer import Receipt

MAX_TURN_CHARACTERS = 10_000  # half an hour of speech. Every reply repeats the turn, so this is below a session's limit
_SLICE = 128  # characters cleaned in one step

# Yields None to let other connections have a go, or a receipt to wait for the store. Returns the reply.
Steps = Generator[Receipt | None, None, bytes]

logger = logging.getLogger("habitstream")


class Conversation:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._loading = session.receipt
        self._fed = 0
        self._habits: dict[bool, bytes] = {}  # in each encoding. A preview leaves them as they were

    def answer(self, data: bytes, is_json: bool) -> Steps:
        if self._loading:
            yield self._loading
            self._loading = None
        try:
            message = parse(data, is_json)
            if self._fed + len(message.text) > MAX_TURN_CHARACTERS:
                raise InputError(f"A turn is limited to {MAX_TURN_CHARACTERS:,} characters. End this one first.")
            reply = yield from (self._preview if message.type == "preview" else self._commit)(message)
            if is_json not in self._habits:
                self._habits[is_json] = encoded_habits(self._session, is_json)
            return joined(encode(reply, is_json), self._habits[is_json], is_json)
        except InputError as error:
            problem = str(error)
        except Exception as error:
            # An exception's message may quote what was said, so only its type and place are logged.
            logger.error("%s in\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
            problem = "habitstream failed on this message. See the server's log."
        return encode({"type": "error", "message": problem}, is_json)

    def _preview(self, message: Message) -> Generator[None, None, dict[str, Any]]:
        for end in range(_SLICE, len(message.text), _SLICE):
            self._session.preview(message.text[:end])  # the session goes on from a preview that the next one extends
            yield None
        return update_fields([self._session.preview(message.text)])

    def _commit(self, message: Message) -> Generator[Receipt | None, None, dict[str, Any]]:
        session, updates = self._session, []
        self._habits.clear()
        for start in range(0, len(message.text), _SLICE):
            if start:
                yield None
            updates.append(session.feed(message.text[start : start + _SLICE]))
        self._fed += len(message.text)
        if message.type == "feed":
            return update_fields(updates or [session.feed("")])
        if message.type == "end_unit":
            return update_fields([*updates, session.end_unit()])
        self._fed = 0
        reply = update_fields([*updates, session.end_turn(topic=message.topic, id=message.id, wait=False)])
        if not session.receipt:
            return reply | {"saved": False, "save_error": None}
        yield session.receipt
        error = session.receipt.error()
        return reply | {"saved": error is None, "save_error": error}
