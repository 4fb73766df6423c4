"""Tells a logged turn that was counted before from a new one that has the same id.

Logs often number their turns afresh each day, so an id alone cannot tell. The words could, but a hash of them would let
whoever holds the store confirm a guess at them. So a stored mark has one byte of such a hash, with long numbers left
out, and the turns on either side settle whether a match is chance.
"""

import re
from collections.abc import Callable
from enum import Enum, auto
from hashlib import blake2b
from typing import NamedTuple

from habitstream.japanese.numerals import KANA_DIGIT, KANJI_NUMERALS
from habitstream.japanese.script import hiragana
from habitstream.logs.turn import Turn
from habitstream.store.base import ID_BYTES
from habitstream.store.user import id_hash

_LONG_NUMBER = re.compile(rf"(?:(?:[\d{KANJI_NUMERALS}]|{KANA_DIGIT})[\W_のー]{{0,3}}){{3,}}")
_CONVERSATION_BYTES = 4


class Verdict(NamedTuple):
    counts: bool
    duplicate: bool = False  # it came earlier in this input
    mark: bytes = b""  # for the store to keep


class _Match(Enum):
    NEW_ID = auto()
    SAME_TURN = auto()
    OTHER_TURN = auto()  # the id is known in this conversation, with other words


class Ledger:
    """One speaker's turns. `stored` fetches the marks that a store has of them, and is None without a store."""

    def __init__(self, stored: Callable[[], set[bytes]] | None) -> None:
        self._fetch = stored
        self._check_bytes = 1 if stored else 8
        self._marks: set[bytes] = set()
        self._places: set[bytes] = set()  # the marks, less what they say of the words
        # Full hashes of this input's turns, which never leave the process: with their files' sessions, and without.
        self._logged: set[bytes] = set()
        self._played: set[bytes] = set()
        self._previous = Turn("")
        self._previous_match: _Match | None = None
        self._ids_name_turns = True
        self._position = 0

    def enter(self, turn: Turn, following: Callable[[], Turn | None]) -> Verdict:
        """Judge the speaker's next turn. `following` gives the turn after it in the log, and is seldom called."""
        previous, self._previous = self._previous, turn
        before = self._previous_match if _adjoin(previous, turn) else None
        self._previous_match = None
        self._position += 1
        if turn.id is None:
            return Verdict(counts=True)
        if self._fetch:
            self._note(*self._fetch())
            self._fetch = None
        if (turn.id, turn.session) == (previous.id, previous.session) and turn.text != previous.text:
            self._ids_name_turns = False  # a column named ID may hold the speaker's

        mark, match = self._look_up(turn, self._position)
        self._previous_match = match
        logged, played = _hash((mark, turn.text, turn.session), 12), _hash((mark, turn.text), 12)
        if logged in self._logged:
            self._previous_match = before
            return Verdict(counts=False, duplicate=True)
        in_another_file = played in self._played
        self._logged.add(logged)
        self._played.add(played)
        if match is _Match.SAME_TURN:
            if self._is_chance(turn, before, following):
                return Verdict(counts=True)
            return Verdict(counts=False, duplicate=in_another_file)
        if id_hash(str(turn.id)) in self._marks:  # it was saved live
            return Verdict(counts=False)
        if _mark_of_version_1(turn) in self._marks and before is None:
            self._previous_match = None  # that mark knew only the length, so it holds only until a turn is new
            return Verdict(counts=False)
        self._note(mark)
        return Verdict(counts=True, mark=mark)

    def _is_chance(self, turn: Turn, before: _Match | None, following: Callable[[], Turn | None]) -> bool:
        """Return whether the turns around a match belong to another log, as when two days open with one greeting."""
        if before is _Match.SAME_TURN:
            return False
        after = None
        if (next_turn := following()) and next_turn.id not in (None, turn.id) and _adjoin(turn, next_turn):
            _, after = self._look_up(next_turn, self._position + 1)
        return _Match.OTHER_TURN in (before, after) and after is not _Match.SAME_TURN

    def _look_up(self, turn: Turn, position: int) -> tuple[bytes, _Match]:
        id = str(turn.id) if self._ids_name_turns else f"{turn.id}, turn {position}"
        place = id_hash(id) + _hash(turn.session if turn.named_session else None, _CONVERSATION_BYTES)
        words = _LONG_NUMBER.sub("#", hiragana(turn.text)) if self._check_bytes == 1 else turn.text
        mark = place + min(len(turn.text), 255).to_bytes(1, "big") + _hash(words, self._check_bytes)
        if mark in self._marks:
            return mark, _Match.SAME_TURN
        return mark, _Match.OTHER_TURN if place in self._places else _Match.NEW_ID

    def _note(self, *marks: bytes) -> None:
        self._marks.update(marks)
        self._places.update(mark[: ID_BYTES + _CONVERSATION_BYTES] for mark in marks)


def _adjoin(first: Turn, second: Turn) -> bool:
    return (first.user, first.session) == (second.user, second.session)


def _hash(value: object, size: int) -> bytes:
    return blake2b(ascii(value).encode(), digest_size=size).digest()


def _mark_of_version_1(turn: Turn) -> bytes:
    return id_hash(_hash((turn.id, turn.session, len(turn.text)), 12).hex())
