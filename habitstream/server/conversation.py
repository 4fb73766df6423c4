"""One connection's session: a message in, a reply out, in steps that are each short."""

import asyncio
import logging
import time
import traceback
from collections.abc import Generator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from habitstream.errors import InputError
from habitstream.habits.gains import with_all_gains
from habitstream.logs.recorder import Recorder, new_id
from habitstream.server.messages import Fields, Message, encode, habit_fields, parse, turn_fields
from habitstream.server.metrics import Metrics
from habitstream.store.receipt import Receipt
from habitstream.stream import HabitStream
from habitstream.update import Update

MAX_TURN_CHARACTERS = 10_000  # half an hour of speech. Every reply repeats the turn, so this is below a session's limit
_SLICE = 64  # characters cleaned in one step
_LONGEST_REUSED = 4 * _SLICE  # characters of a preview that are counted in one step

Result = TypeVar("Result")
# Yields None to let other connections have a go, or a future to wait for.
Steps = Generator[asyncio.Future[None] | None, None, Result]

logger = logging.getLogger("habitstream")


class Conversation:
    def __init__(self, stream: HabitStream, user: str | None, metrics: Metrics, recorder: Recorder | None) -> None:
        self._session = stream.session(user, wait=False)
        self._user, self._call_id = user, new_id()
        self._metrics, self._recorder = metrics, recorder
        self._loading = self._session.receipt
        self._fed = 0  # characters of the open turn
        self._previewed = ""
        self._half = ""  # of an emoji, with which the fed text ended
        self._habits: Fields | None = None  # a preview leaves them as they were
        self._last_preview: tuple[bytes, bool] | None = None  # as it came, until another message does
        self._last_reply = b""

    def answer(self, data: bytes, is_json: bool) -> Steps[bytes]:
        started = time.perf_counter()
        if (data, is_json) == self._last_preview:
            # Recognisers that report at a fixed rate, as Vosk does, say an interim again until it changes.
            self._metrics.count_reply("preview", time.perf_counter() - started)
            return self._last_reply
        self._last_preview = None
        if self._loading:
            yield from self._await_store(self._loading)
            self._loading = None
        try:
            message = parse(data, is_json)
            text = _joined(self._half, message.text) if self._half else message.text
            if self._fed + len(text) > MAX_TURN_CHARACTERS and message.text:
                raise InputError(f"A turn is limited to {MAX_TURN_CHARACTERS:,} characters. End this one first.")
            if message.type == "preview":
                fields = yield from self._preview(text)
            elif message.type == "configure":
                fields = yield from self._configure(message.settings)
            else:
                fields = yield from self._commit(message, text)
            self._habits = self._habits or habit_fields(self._session)
            reply = encode(fields | self._habits, is_json)
            if message.type == "preview":
                self._last_preview, self._last_reply = (data, is_json), reply
            self._metrics.count_reply(message.type, time.perf_counter() - started)
            return reply
        except InputError as error:
            problem = str(error)
        except Exception as error:
            # An exception's message may quote what was said, so only its type and place are logged.
            logger.error("%s in\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
            problem = "habitstream failed on this message. See the server's log."
        self._metrics.count_error()
        return encode({"type": "error", "message": problem}, is_json)

    def _preview(self, text: str) -> Steps[Fields]:
        if len(text) > _SLICE:
            # A session goes on from a preview that the next one extends.
            done = len(self._previewed) if text.startswith(self._previewed) else 0
            for end in range(done + _SLICE, len(text), _SLICE):
                self._session.preview(text[:end])
                yield None
        self._previewed = text
        return turn_fields(self._session.preview(text))

    def _configure(self, settings: Mapping[str, Any]) -> Steps[Fields]:
        configure = partial(self._session.configure, **settings)
        if settings.get("protect"):  # finding the readings of a long list would hold up every other connection
            yield (job := asyncio.get_running_loop().run_in_executor(None, configure))
            job.result()
        else:
            configure()
        return (yield from self._preview(""))

    def _commit(self, message: Message, text: str) -> Steps[Fields]:
        session, previewed = self._session, self._previewed
        self._habits, self._previewed, self._half = None, "", ""
        if message.type != "end_turn" and "\ud800" <= text[-1:] <= "\udbff":
            text, self._half = text[:-1], text[-1]
        # A session keeps what it made of a preview only if the whole of it is fed at once.
        goes_on = text.startswith(previewed) and len(previewed) <= _LONGEST_REUSED
        first = _SLICE + (len(previewed) if goes_on else 0)
        updates = [session.feed(text[:first])]
        for start in range(first, len(text), _SLICE):
            yield None
            updates.append(session.feed(text[start : start + _SLICE]))
        if message.type == "end_unit":
            updates.append(session.end_unit())
        if message.type != "end_turn":
            self._fed += len(text)
            return turn_fields(with_all_gains(updates))
        reply = turn_fields(with_all_gains([*updates, self._end_turn(message)]))
        error = (yield from self._await_store(session.receipt)) if session.receipt else None
        return reply | {"saved": bool(session.receipt and not error), "save_error": error}

    def _end_turn(self, message: Message) -> Update:
        self._fed, topic, settings = 0, message.topic, self._session.settings
        # With its id in the record, a turn that is replayed into the same store is not counted again.
        id = message.id or (new_id() if self._recorder else None)
        turn = self._session.end_turn(topic=topic, id=id, wait=False)
        self._metrics.count_turn(turn)
        if self._recorder:
            self._recorder.write(turn, user=self._user, session=self._call_id, topic=topic, id=id, settings=settings)
        return turn

    def _await_store(self, receipt: Receipt) -> Steps[str | None]:
        """Wait as long as the receipt is worth, and return why the store failed, if it did."""
        loop = asyncio.get_running_loop()
        waiting: asyncio.Future[None] = loop.create_future()

        def resume() -> None:
            if not waiting.done():
                waiting.set_result(None)

        def wake(_: object) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(resume)

        timer = loop.call_later(receipt.patience, resume)
        receipt.add_done_callback(wake)
        yield waiting
        timer.cancel()
        if error := receipt.error():
            self._metrics.count_store_failure()
        return error


def _joined(half: str, text: str) -> str:
    """Mend an emoji that JavaScript's slicing split. As two code points here and one there, it would shift offsets."""
    return (half + text).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
