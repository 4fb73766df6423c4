"""Plays a log's turns through the live code path."""

import sys
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import groupby
from operator import attrgetter
from typing import Any

from habitstream.errors import StoreError
from habitstream.habits import Catchphrase
from habitstream.logs.turn import Turn
from habitstream.repairs.window import Window
from habitstream.session import Session
from habitstream.stream import HabitStream
from habitstream.update import Removal

_OPEN_CONVERSATIONS = 16  # of one speaker at once; one that is silent for longer than the others starts afresh


@dataclass(frozen=True, slots=True)
class Played:
    """A turn, its clean text, and its speaker's habits after it.

    Attributes:
        gained: The phrases that became catchphrases with this turn.
        duplicate: Whether the log held this turn before, with the same id. It was counted only then.
    """

    turn: Turn
    text: str
    removed: tuple[Removal, ...]
    catchphrases: list[Catchphrase]
    hint: str
    gained: tuple[str, ...] = ()
    duplicate: bool = False

    def _replace(self, **fields: Any) -> "Played":
        return replace(self, **fields)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.turn, self.text, self.removed, self.catchphrases, self.hint))


def say(turn: Turn, listener: Session | Window) -> None:
    """Feed a logged turn as it was heard, and leave it open."""
    *units, last = turn.pieces
    for unit in units:
        listener.feed(unit)
        listener.end_unit()
    listener.feed(last)


class _Speaker:
    def __init__(self, stream: HabitStream) -> None:
        self._stream = stream
        self._sessions: dict[str | None, Session] = {}  # the latest last
        self._previous = Turn("")
        self._ids_name_turns = True
        self._logged: set[int] = set()

    def say(self, turn: Turn) -> Played:
        session = self._sessions.pop(turn.session, None) or self._stream.session(turn.user)
        self._sessions[turn.session] = session
        if len(self._sessions) > _OPEN_CONVERSATIONS:
            self._sessions.pop(next(iter(self._sessions))).close()
        before = {found.phrase for found in session.catchphrases()}
        duplicate = turn.id is not None and hash((turn.id, turn.session, turn.text)) in self._logged
        self._logged.add(hash((turn.id, turn.session, turn.text)))
        say(turn, session)
        update = session.end_turn(topic=turn.topic, id=self._identity(turn))
        if update.save_error:
            raise StoreError(f"A turn was not saved: {update.save_error}")
        after = session.catchphrases()
        gained = tuple(found.phrase for found in after if found.phrase not in before)
        return Played(turn, update.text, update.removed, after, session.style_hint(), gained, duplicate)

    def _identity(self, turn: Turn) -> str | None:
        """Only a turn that was logged twice may go uncounted.

        Logs often number their turns afresh in each conversation, and a column named ID may hold the speaker's.
        """
        previous, self._previous = self._previous, turn
        if turn.id is None:
            return None
        if (turn.id, turn.session) == (previous.id, previous.session) and turn.text != previous.text:
            self._ids_name_turns = False
        marks = ascii((turn.id, turn.session, len(turn.text)))  # not the text, since a store keeps a hash of this
        return blake2b(marks.encode(), digest_size=12).hexdigest() if self._ids_name_turns else None

    def leave(self) -> None:
        for session in self._sessions.values():
            session.close()


def play(settings: Mapping[str, Any], turns: Iterable[Turn]) -> Generator[Played, None, None]:
    """Yield each turn as a `HabitStream(**settings)` hears it."""
    with _stream(settings) as stream:
        speakers: defaultdict[object, _Speaker] = defaultdict(lambda: _Speaker(stream))
        for turn in turns:
            yield speakers[turn.speaker].say(turn)


def play_to_the_end(settings: Mapping[str, Any], turns: Iterable[Turn]) -> list[Played]:
    """Return each speaker's last turn. `turns` come speaker by speaker."""
    last_turns = []
    with _stream(settings) as stream:
        for _, own in groupby(turns, attrgetter("speaker")):
            speaker = _Speaker(stream)
            for turn in own:
                heard = speaker.say(turn)
            last_turns.append(heard)
            speaker.leave()
    return last_turns


def _stream(settings: Mapping[str, Any]) -> HabitStream:
    return HabitStream(**settings, max_profiles=sys.maxsize)  # it lives for one part of a log, which bounds them
