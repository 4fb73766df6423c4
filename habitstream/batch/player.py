"""Plays a log's turns through the live code path."""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

from habitstream.batch.ledger import Ledger
from habitstream.habits import Catchphrase
from habitstream.habits.gains import with_all_gains
from habitstream.logs.turn import Turn
from habitstream.repairs.window import Window
from habitstream.session import Session
from habitstream.store import open_store
from habitstream.store.bulk import BulkWriter
from habitstream.stream import HabitStream
from habitstream.update import Removal, Update

_OPEN_CONVERSATIONS = 16  # of one speaker at once; one that is silent for longer than the others starts afresh
_UNCONFIGURED = {"caution": None, "protect": (), "remove_fillers": False}


@dataclass(frozen=True, slots=True)
class Played:
    """A turn, its clean text, and its speaker's habits after it.

    Attributes:
        gained: The phrases that became catchphrases with this turn.
        duplicate: Whether this input held the turn before, with the same id. It was counted only then.
        lost: The phrases that stopped being catchphrases.
    """

    turn: Turn
    text: str
    removed: tuple[Removal, ...]
    catchphrases: list[Catchphrase]
    hint: str
    gained: tuple[str, ...] = ()
    duplicate: bool = False
    lost: tuple[str, ...] = ()


def say(turn: Turn, listener: Session | Window) -> None:
    """Feed a logged turn as it was heard, and leave it open."""
    deque(_steps(turn, listener), maxlen=0)


def _steps(turn: Turn, listener: Session | Window) -> Iterator[Update | None]:
    *units, last = turn.pieces
    for unit in units:
        yield listener.feed(unit)
        yield listener.end_unit()
    yield listener.feed(last)


class _Conversation:
    """A session that is configured as each of its turns was when it was recorded."""

    def __init__(self, session: Session, usual: Mapping[str, Any]) -> None:
        self.session = session
        self._usual = self._settings = usual

    def play(self, turn: Turn, id: str | None) -> Update:
        settings = {**self._usual, **dict(turn.settings)}
        if settings != self._settings:
            self.session.configure(**{name: new for name, new in settings.items() if new != self._settings[name]})
            self._settings = settings
        return with_all_gains(self._updates(turn, id))

    def _updates(self, turn: Turn, id: str | None) -> Iterator[Update]:
        yield from filter(None, _steps(turn, self.session))
        yield self.session.end_turn(topic=turn.topic, id=id)


class _Player:
    def __init__(self, stream: HabitStream, writer: BulkWriter | None, settings: Mapping[str, Any]) -> None:
        self._stream, self._writer = stream, writer
        self._usual = {name: settings.get(name, default) for name, default in _UNCONFIGURED.items()}
        self._speakers: dict[object, tuple[Ledger, dict[str | None, _Conversation]]] = {}
        self._uncounted = self._open(None)

    def play(self, turn: Turn, following: Callable[[], Turn | None]) -> Played:
        if turn.speaker not in self._speakers:
            stored = partial(self._writer.marks_of, turn.user) if self._writer and turn.user is not None else None
            self._speakers[turn.speaker] = Ledger(stored), {}
        ledger, conversations = self._speakers[turn.speaker]
        conversation = conversations.pop(turn.session) if turn.session in conversations else self._open(turn.user)
        conversations[turn.session] = conversation  # the latest last
        if len(conversations) > _OPEN_CONVERSATIONS:
            del conversations[next(iter(conversations))]

        verdict = ledger.enter(turn, following)
        update = (conversation if verdict.counts else self._uncounted).play(turn, verdict.mark.hex() or None)
        gained, lost = (update.gained, update.lost) if verdict.counts else ((), ())
        habits, hint = conversation.session.catchphrases(), conversation.session.style_hint()
        return Played(turn, update.text, update.removed, habits, hint, gained, verdict.duplicate, lost)

    def leave(self, speaker: object) -> None:
        del self._speakers[speaker]

    def _open(self, user: str | None) -> _Conversation:
        return _Conversation(self._stream.session(user), self._usual)


def play(settings: Mapping[str, Any], turns: Iterable[Turn]) -> Generator[Played, None, None]:
    """Yield each turn as a `HabitStream(**settings)` hears it."""
    with _player(settings) as player:
        for turn, following in _with_following(turns):
            yield player.play(turn, following)


def play_to_the_end(settings: Mapping[str, Any], turns: Iterable[Turn]) -> list[Played]:
    """Return each speaker's last turn. `turns` come speaker by speaker."""
    last_turns = []
    with _player(settings) as player:
        for speaker, own in groupby(turns, lambda turn: turn.speaker):
            for turn, following in _with_following(own):
                played = player.play(turn, following)
            last_turns.append(played)
            player.leave(speaker)
    return last_turns


@contextmanager
def _player(settings: Mapping[str, Any]) -> Iterator[_Player]:
    writer = None if settings.get("store") is None else BulkWriter(open_store(settings["store"]))
    # The stream lives for one part of a log, which bounds its profiles.
    arguments: dict[str, Any] = {**settings, "store": writer, "max_profiles": sys.maxsize}
    with HabitStream(**arguments) as stream:
        yield _Player(stream, writer, settings)
        if writer:
            writer.flush()


def _with_following(turns: Iterable[Turn]) -> Iterator[tuple[Turn, Callable[[], Turn | None]]]:
    """Yield each turn with a way to see the next. That is read only if asked for, since a paced log waits for it."""
    unread, ahead = iter(turns), list[Turn | None]()

    def following() -> Turn | None:
        if not ahead:
            ahead.append(next(unread, None))
        return ahead[0]

    while turn := following():
        ahead.clear()
        yield turn, following
