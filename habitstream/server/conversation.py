"""One connection's session: a message in, a reply out, in steps that are each short."""

import logging
import time
import traceback
from collections.abc import Generator
from typing import Any

from habitstream.errors import InputError
from habitstream.server.budget import PreviewBudget
from habitstream.server.messages import Message, encode, encoded_habits, joined, parse, update_fields
from habitstream.session import Session
from habitstream.store.writer import Receipt
from habitstream.update import Update

MAX_TURN_CHARACTERS = 10_000  # half an hour of speech. Every reply repeats the turn, so this is below a session's limit
_SLICE = 64  # characters cleaned in one step
_EMPTY = Update("", "", "", ())

# Yields None to let other connections have a go, or a receipt to wait for the store. Returns the reply.
Steps = Generator[Receipt | None, None, bytes]

logger = logging.getLogger("habitstream")


class Conversation:
    def __init__(self, session: Session, budget: PreviewBudget) -> None:
        self._session = session
        self._budget = budget
        self._loading = session.receipt
        self._fed = self._shown = _EMPTY  # the turn without a preview, and with the last one that was cleaned
        self._habits: dict[bool, bytes] = {}  # in each encoding. A preview leaves them as they were

    def answer(self, data: bytes, is_json: bool) -> Steps:
        if self._loading:
            yield self._loading
            self._loading = None
        try:
            message = parse(data, is_json)
            if len(self._fed.raw) + len(message.text) > MAX_TURN_CHARACTERS:
                raise InputError(f"A turn is limited to {MAX_TURN_CHARACTERS:,} characters. End this one first.")
            if message.type == "configure":
                self._session.configure(**message.settings)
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
        raw = self._fed.raw + message.text
        if self._budget.is_used_up() and raw != self._shown.raw:
            known = self._shown if raw.startswith(self._shown.raw) else self._fed
            rough = Update(raw, known.text + raw[len(known.raw) :], known.stable, known.removed)
            return update_fields([rough]) | {"deferred": True}
        # A session goes on from a preview that the next one extends.
        done = len(self._shown.raw) - len(self._fed.raw) if raw.startswith(self._shown.raw) else 0
        for end in range(done + _SLICE, len(message.text), _SLICE):
            self._show(message.text[:end])
            yield None
        self._show(message.text)
        return update_fields([self._shown])

    def _show(self, text: str) -> None:
        started = time.perf_counter()
        self._shown = self._session.preview(text)
        self._budget.spend(time.perf_counter() - started)

    def _commit(self, message: Message) -> Generator[Receipt | None, None, dict[str, Any]]:
        session, updates = self._session, []
        self._habits.clear()
        for start in range(0, len(message.text) or 1, _SLICE):
            if start:
                yield None
            updates.append(session.feed(message.text[start : start + _SLICE]))
        if message.type == "end_unit":
            updates.append(session.end_unit())
        if message.type != "end_turn":
            self._fed = self._shown = updates[-1]
            return update_fields(updates)
        self._fed = self._shown = _EMPTY
        reply = update_fields([*updates, session.end_turn(topic=message.topic, id=message.id, wait=False)])
        if not session.receipt:
            return reply | {"saved": False, "save_error": None}
        yield session.receipt
        error = session.receipt.error()
        return reply | {"saved": error is None, "save_error": error}
