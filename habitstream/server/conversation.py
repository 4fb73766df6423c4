"""One connection's session: a frame in, a reply out, and never long on the event loop."""

import asyncio
import logging
import traceback
from contextlib import suppress
from typing import Any

from habitstream.errors import InputError
from habitstream.server.messages import Message, encode, habit_fields, parse, update_fields
from habitstream.session import Session
from habitstream.update import Update

MAX_TURN_CHARACTERS = 10_000  # half an hour of speech. Every reply repeats the turn, so this is below a session's limit
_SLICE = 128  # characters cleaned before other connections get their go

logger = logging.getLogger("habitstream")


class Conversation:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._fed = 0
        self._habits: dict[str, Any] | None = None

    async def answer(self, frame: str | bytes) -> bytes:
        try:
            reply = await self._reply(parse(frame))
        except InputError as error:
            reply = {"type": "error", "message": str(error)}
        except Exception as error:
            # An exception's message may quote what was said, so only its type and place are logged.
            logger.error("%s in\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
            reply = {"type": "error", "message": "habitstream failed on this message. See the server's log."}
        return encode(reply, as_json=isinstance(frame, str))

    async def store_error(self) -> str | None:
        """Wait for the session's last call to the store, and return why it failed, if it did."""
        if not (receipt := self._session.receipt):
            return None
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(asyncio.wrap_future(receipt), receipt.patience)
        return receipt.error()

    async def _reply(self, message: Message) -> dict[str, Any]:
        if self._fed + len(message.text) > MAX_TURN_CHARACTERS:
            raise InputError(f"A turn is limited to {MAX_TURN_CHARACTERS:,} characters. End this one first.")
        if message.type == "preview":
            reply = update_fields([await self._preview(message.text)])
        else:
            self._habits = None
            reply = await self._commit(message)
        self._habits = self._habits or habit_fields(self._session)
        return reply | self._habits

    async def _preview(self, text: str) -> Update:
        for end in range(_SLICE, len(text), _SLICE):
            self._session.preview(text[:end])  # the session goes on from a preview that the next one extends
            await asyncio.sleep(0)
        return self._session.preview(text)

    async def _commit(self, message: Message) -> dict[str, Any]:
        session, updates = self._session, []
        for start in range(0, len(message.text), _SLICE):
            if start:
                await asyncio.sleep(0)
            updates.append(session.feed(message.text[start : start + _SLICE]))
        self._fed += len(message.text)
        if message.type == "feed":
            return update_fields(updates or [session.feed("")])
        if message.type == "end_unit":
            return update_fields([*updates, session.end_unit()])
        self._fed = 0
        updates.append(session.end_turn(topic=message.topic, id=message.id, wait=False))
        error = await self.store_error()
        return update_fields(updates) | {"saved": session.receipt is not None and not error, "save_error": error}
