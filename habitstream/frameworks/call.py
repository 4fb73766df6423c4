"""What the adapters share: one call's turns, cleaned so that no fault reaches the framework."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from types import EllipsisType
from typing import Any, NamedTuple

from habitstream.habits.gains import with_all_gains
from habitstream.logs.recorder import Record, Recorder, as_recorder, new_id
from habitstream.recognisers.events import apply
from habitstream.recognisers.turn_builder import Final, TurnBuilder
from habitstream.session import Session, checked_label, named_settings
from habitstream.stream import HabitStream
from habitstream.update import Update

_MAX_FINALS = 1_000  # that wait for their turn's message

Settings = Mapping[str, Any]  # arguments of `Session.configure`

logger = logging.getLogger("habitstream")


@contextmanager
def guard() -> Iterator[None]:
    """Log a fault instead of raising it."""
    try:
        yield
    except Exception:
        logger.exception("habitstream failed. The call goes on, with the raw text if the turn was not cleaned yet.")


class _Heard(NamedTuple):
    final: str
    settings: Settings  # as they stood when it came


class _Turn(NamedTuple):
    finals: list[str]
    settings: Settings
    claimed: int  # how many waiting finals it uses up or passes over


class Call:
    """Cleans the messages that a framework makes of a user's finals. No hook raises or waits for a disk.

    The framework decides what a turn holds: it may mute a final, or promote an interim. So only its message is cleaned
    and counted, and the finals only tell where the message's pauses are.

    Attributes:
        id: The call's name in the recorded log and in the logger's lines.
        session: The user's session, for `catchphrases()`. None after a fault, until the next turn.
    """

    def __init__(
        self,
        stream: HabitStream,
        user: str | int | None,
        *,
        mirror: bool = False,
        shadow: bool = False,
        on_turn: Callable[[Update], object] | None = None,
        record: Record = None,
        call_id: str | int | None = None,
    ) -> None:
        self.id = checked_label(call_id, "call id") or new_id()
        self._stream, self._user = stream, user
        self._mirror, self._shadow, self._on_turn = mirror, shadow, on_turn
        self._heard: deque[_Heard] = deque(maxlen=_MAX_FINALS)
        self._wanted: Settings = {}
        self._applied: Settings = {}  # the last `_wanted` that the session was given
        self._scratch: tuple[Settings, Session] | None = None
        self._turns = self._turns_cut = 0
        self._recorder: Recorder | None = None
        self.session: Session | None = None
        with guard():
            self._recorder = as_recorder(record)
        with guard():
            self.session = stream.session(user, wait=False)

    def configure(
        self,
        *,
        caution: float | EllipsisType | None = ...,
        protect: Iterable[str] | EllipsisType = ...,
        remove_fillers: bool | EllipsisType = ...,
    ) -> None:
        """Do as `Session.configure` does, for the turns whose first final comes from now on. A bad value raises."""
        wanted = {**self._wanted, **named_settings(caution, protect, remove_fillers)}
        self._scratch_with(wanted)
        self._wanted = wanted

    def hear(self, final: str) -> None:
        if final.strip():
            self._heard.append(_Heard(final.strip(), self._wanted))

    def peek(self, message: str) -> str:
        """Return what the LLM should read of a turn that may yet go on. Nothing is counted."""
        if not self._shadow:
            with guard():
                turn = self._split(message)
                current = dict(self.session.settings) if self.session else self._applied
                scratch = self._scratch_with({**current, **self._changes(turn.settings)})
                kept, self._scratch = self._scratch, None  # a fault may leave half a turn in it
                text, self._scratch = _clean(scratch, turn.finals, None).text, kept
                return text
        return message

    def end_turn(self, message: str) -> str:
        """Count a turn, and return what the LLM should read of it."""
        if not message.strip():
            return message
        text = message
        with guard():
            turn = self._split(message)
            for _ in range(turn.claimed):
                self._heard.popleft()
            # A fault may leave half a turn in the session, so it is put back only afterwards.
            session, self.session = self.session or self._reopened(), None
            if changes := self._changes(turn.settings):
                session.configure(**changes)
            self._applied = turn.settings
            id = new_id() if self._recorder else None
            update = _clean(session, turn.finals, id)
            self.session, text = session, message if self._shadow else update.text
            if self._recorder:
                with guard():
                    self._recorder.write(update, user=session.user, session=self.id, id=id, settings=session.settings)
            self._report(update, id)
        return text

    def hint(self) -> str:
        if self._mirror and not self._shadow and self.session:
            with guard():
                return self.session.style_hint()
        return ""

    def unclaimed(self) -> str:
        """Return the finals that no message has held yet."""
        return " ".join(heard.final for heard in self._heard)

    def hang_up(self) -> None:
        if self._turns:
            verb = "would have" if self._shadow else "had"
            logger.info("Call %s ended: %d of its %d turns %s a cut.", self.id, self._turns_cut, self._turns, verb)
        self._turns = self._turns_cut = 0

    def _reopened(self) -> Session:
        session = self._stream.session(self._user, wait=False)
        session.configure(**self._applied)
        return session

    def _changes(self, settings: Settings) -> Settings:
        if settings is self._applied:
            return {}
        return {name: value for name, value in settings.items() if self._applied.get(name, ...) != value}

    def _scratch_with(self, settings: Settings) -> Session:
        """Return an anonymous session. It is kept, because a long list of protected words is slow to take in."""
        if not self._scratch or self._scratch[0] != settings:
            session = self._stream.session()
            session.configure(**settings)
            self._scratch = settings, session
        return self._scratch[1]

    def _split(self, message: str) -> _Turn:
        """Cut the message where its finals end."""
        waiting, held, claimed, rest = list(self._heard), [], 0, message.strip()
        for count, heard in enumerate(waiting, 1):
            after = rest.removeprefix(heard.final)
            following = waiting[count].final if count < len(waiting) else ""
            if after != rest and (not after[:1].strip() or after.startswith(following)):
                held.append(heard)
                claimed, rest = count, after.lstrip()
        finals, settings = [heard.final for heard in held], held[0].settings if held else self._wanted
        return _Turn([*finals, rest], settings, len(waiting)) if rest else _Turn(finals, settings, claimed)

    def _report(self, update: Update, id: str | None) -> None:
        self._turns += 1
        if update.removed:
            self._turns_cut += 1
            verb = "Would cut" if self._shadow else "Cut"
            cuts = ", ".join(f"{cut.start}-{cut.end} ({cut.kind}, {cut.confidence:.2f})" for cut in update.removed)
            logger.info(
                "%s %s of %d characters: call %s, turn %s.", verb, cuts, len(update.raw), self.id, id or self._turns
            )
        if self._on_turn:
            self._on_turn(update)


def _clean(session: Session, finals: list[str], id: str | None) -> Update:
    def steps() -> Iterator[Update]:
        builder = TurnBuilder("caller")
        for final in finals:
            for event in builder.hear(Final(final)):
                yield apply(session, event)
        yield session.end_turn(id=id, wait=False)

    return with_all_gains(steps())
