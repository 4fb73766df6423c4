"""What the adapters share: one call's turns, cleaned so that no fault reaches the framework."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from habitstream.recognisers.events import apply
from habitstream.recognisers.turn_builder import Final, TurnBuilder
from habitstream.session import Session
from habitstream.stream import HabitStream
from habitstream.update import Update

_MAX_FINALS = 1_000  # that wait for their turn's message

logger = logging.getLogger("habitstream")


@contextmanager
def guard() -> Iterator[None]:
    """Log a fault instead of raising it."""
    try:
        yield
    except Exception:
        logger.exception("habitstream failed. The call goes on, with the raw text if the turn was not cleaned yet.")


class Call:
    """Cleans the messages that a framework makes of a user's finals. Nothing here raises or waits for the store.

    The framework decides what a turn holds: it may mute a final, or promote an interim. So only its message is cleaned
    and counted, and the finals only tell where the message's pauses are.

    Attributes:
        session: The user's session, for `catchphrases()`. None after a fault, until the next turn.
    """

    def __init__(
        self,
        stream: HabitStream,
        user: str | int | None,
        *,
        mirror: bool,
        shadow: bool,
        on_turn: Callable[[Update], object] | None,
    ) -> None:
        self._stream, self._user = stream, user
        self._mirror, self._shadow, self._on_turn = mirror, shadow, on_turn
        self._finals: deque[str] = deque(maxlen=_MAX_FINALS)
        self.session: Session | None = None
        with guard():
            self.session = stream.session(user, wait=False)

    def hear(self, final: str) -> None:
        if final.strip():
            self._finals.append(final.strip())

    def peek(self, message: str) -> str:
        """Return what the LLM should read of a turn that may yet go on. Nothing is counted."""
        if not self._shadow:
            with guard(), self._stream.session() as scratch:
                return _clean(scratch, self._split(message)[0]).text
        return message

    def end_turn(self, message: str) -> str:
        """Count a turn, and return what the LLM should read of it."""
        if not message.strip():
            return message
        text = message
        with guard():
            finals, claimed = self._split(message)
            for _ in range(claimed):
                self._finals.popleft()
            # A fault may leave half a turn in the session, so it is put back only afterwards.
            session, self.session = self.session or self._stream.session(self._user, wait=False), None
            update = _clean(session, finals)
            self.session, text = session, message if self._shadow else update.text
            self._report(update)
        return text

    def hint(self) -> str:
        if self._mirror and not self._shadow and self.session:
            with guard():
                return self.session.style_hint()
        return ""

    def unclaimed(self) -> str:
        """Return the finals that no message has held yet."""
        return " ".join(self._finals)

    def hang_up(self) -> None:
        """Keep the process from exiting before the last turn is saved, or the store's patience is over."""
        if self.session and (receipt := self.session.receipt) and not receipt.done():
            threading.Thread(target=receipt.error, args=(True,), name="habitstream-hang-up", daemon=False).start()

    def _split(self, message: str) -> tuple[list[str], int]:
        """Return the message cut where its finals end, and how many waiting finals that uses up or passes over."""
        waiting, pieces, claimed, rest = list(self._finals), [], 0, message.strip()
        for count, final in enumerate(waiting, 1):
            after = rest.removeprefix(final)
            following = waiting[count] if count < len(waiting) else ""
            if after != rest and (not after[:1].strip() or after.startswith(following)):
                pieces.append(final)
                claimed, rest = count, after.lstrip()
        return ([*pieces, rest], len(waiting)) if rest else (pieces, claimed)

    def _report(self, update: Update) -> None:
        if update.removed:
            cuts = ", ".join(f"{cut.start}-{cut.end} ({cut.confidence:.2f})" for cut in update.removed)
            logger.info("%s %s of %d characters.", "Would cut" if self._shadow else "Cut", cuts, len(update.raw))
        if self._on_turn:
            self._on_turn(update)


def _clean(session: Session, finals: list[str]) -> Update:
    builder = TurnBuilder("caller")
    for final in finals:
        for event in builder.hear(Final(final)):
            apply(session, event)
    return session.end_turn(wait=False)
