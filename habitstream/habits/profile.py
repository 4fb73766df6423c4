"""A user's committed counts.

For a store: append each turn's `Change.to_bytes()`. A profile is the last `Profile.to_bytes()`, or an empty one, with
the later changes added in order. The same changes in the same order give the same bytes in any process, and
another order gives the same counts with slightly other fading.
"""

import heapq
import math
import threading
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any

from habitstream.habits import neighbours
from habitstream.habits.change import Change
from habitstream.habits.loops import RecentTurns
from habitstream.habits.migration import profile_from_v1
from habitstream.habits.phrases import Phrase, Use
from habitstream.habits.records import VERSION, pack, unpacked
from habitstream.habits.register import FORMAL_MARK
from habitstream.habits.tally import MOST_USES, Tally

HALF_LIFE = 300  # of the user's own turns
FADE = 0.5 ** (1 / HALF_LIFE)
MAX_PHRASES = 1_000  # then the quarter with the least evidence makes room
MAX_SPELLINGS = 3  # of one phrase
MAX_IDS = 1_000
OCCASION = 3  # turns after which saying a phrase again is a new occasion

Spellings = tuple[tuple[Phrase, int], ...]  # most common first
Grammar = tuple[float, float, float]  # faded syllables, polite forms and formal words


@dataclass(slots=True)
class Entry:
    """One phrase in a profile. Without spellings it is known only by its hash."""

    times: int = 0  # said, without fading
    turns: int = 0  # that held it
    last_turn: int = -OCCASION  # by the profile's clock
    uses: float = 0.0  # evidence, faded up to `last_turn`
    occasions: float = 0.0
    neighbours: int = 0
    spellings: Spellings = ()


class Profile:
    """One user's committed counts, shared by that user's sessions and threads. It stays under 2 MB.

    Trackers see changes that others add, and `lock` is re-entrant.

    Attributes:
        turns: How many were added.
        clock: How many of them were evidence, and not a recogniser's loop.
        habits: The keys of the habits after the last turn, or None if no method has judged it.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.turns = 0
        self.clock = 0
        self.exposure = 0.0  # faded
        self.grammar: Grammar = (0.0, 0.0, 0.0)
        self.entries: dict[int, Entry] = {}
        self.habits: frozenset[int] | None = frozenset()
        self.recent = RecentTurns()
        self._ids: OrderedDict[bytes, None] = OrderedDict()

    def add(self, change: Change) -> bool:
        """Fold in a turn, in time that does not grow with the history.

        Return False, and add nothing, if its id is among the last 1,000. A turn without words is not counted.
        """
        with self.lock:
            if change.id is not None:
                if change.id in self._ids:
                    return False
                self._ids[change.id] = None
                if len(self._ids) > MAX_IDS:
                    self._ids.popitem(last=False)
            if change.tally.syllables:
                self._count(change)
                if len(self.entries) > MAX_PHRASES:
                    self._make_room()
            return True

    def totals_after(self, tally: Tally) -> tuple[int, float, Grammar]:
        """Return what `clock`, `exposure` and `grammar` would be with one more turn."""
        if not tally.syllables:
            return self.clock, self.exposure, self.grammar
        syllables, polite_forms, formal_words = self.grammar
        formal, polite = divmod(tally.marks, FORMAL_MARK)
        grammar = syllables * FADE + tally.syllables, polite_forms * FADE + polite, formal_words * FADE + formal
        return self.clock + 1, self.exposure * FADE + tally.exposure(), grammar

    def _count(self, change: Change) -> None:
        tally, spelled, entries = change.tally, change.judgement.spelled, self.entries
        self.habits = change.judgement.applied_to(self.habits)
        self.turns += 1
        if not change.is_looped:
            self.clock, self.exposure, grammar = self.totals_after(tally)
            if change.has_marks:
                self.grammar = grammar
        clock, is_evidence = self.clock, not change.is_looped
        for key, said in tally.said.items():
            entry = entries.get(key) or entries.setdefault(key, Entry())
            entry.times += len(said)
            if key in spelled:
                entry.spellings = respelled(entry.spellings, said)
            if is_evidence:
                gap = clock - entry.last_turn
                entry.turns += 1
                entry.last_turn = clock
                entry.uses = entry.uses * FADE**gap + tally.worth(len(said))
                entry.occasions += gap / OCCASION if gap < OCCASION else 1
                entry.neighbours = neighbours.counted(entry.neighbours, said[:MOST_USES])

    def _make_room(self) -> None:
        ranked = [(self._faded(entry), key) for key, entry in self.entries.items() if key not in (self.habits or ())]
        for _, key in heapq.nsmallest(len(self.entries) - MAX_PHRASES * 3 // 4, ranked):
            del self.entries[key]

    def _faded(self, entry: Entry) -> float:
        return entry.uses * math.pow(FADE, self.clock - entry.last_turn)

    def export(self) -> dict[str, Any]:
        """Return all that is known of the user as JSON-ready data, the most said phrase first."""
        with self.lock:
            phrases, hashed = [], []
            for key, entry in sorted(self.entries.items(), key=lambda item: (-item[1].times, item[0])):
                counts = {
                    "count": entry.times,
                    "faded_count": round(self._faded(entry), 3),
                    "turns": entry.turns,
                    "last_turn": max(entry.last_turn, 0),
                    "neighbours": neighbours.listed(entry.neighbours),
                }
                if spelled := [{"spelling": p.spelling, "kind": p.shape, "count": n} for p, n in entry.spellings]:
                    phrases.append({"phrase": spelled[0]["spelling"], **counts, "spellings": spelled})
                else:
                    hashed.append({"hash": f"{key:08x}", **counts})
            return {
                "version": VERSION,
                "turns": self.turns,
                "phrases": phrases,
                "hashed_phrases": hashed,
                "turn_id_hashes": [id.hex() for id in self._ids],
            }

    def to_bytes(self) -> bytes:
        """Return a snapshot. It takes a few milliseconds for a full profile, so do not make one at each turn."""
        with self.lock:
            rows = [
                (key, e.times, e.turns, e.last_turn, e.uses, e.occasions, neighbours.to_bytes(e.neighbours),
                 [(phrase.text(), count) for phrase, count in e.spellings])
                for key, e in sorted(self.entries.items())
            ]  # fmt: skip
            habits = None if self.habits is None else sorted(self.habits)
            return pack("profile", [self.turns, self.clock, self.exposure, self.grammar, habits, list(self._ids), rows])

    @classmethod
    def from_bytes(cls, data: bytes) -> "Profile":
        """Read `to_bytes` of this or an earlier release. Raise StoreError for damaged or newer data."""
        profile = cls()
        with unpacked("profile", data) as (version, fields):
            profile.turns, profile.clock, profile.exposure, profile.grammar, habits, ids, rows = (
                profile_from_v1(*fields) if version == 1 else fields
            )
            profile.habits = None if habits is None else frozenset(habits)
            profile._ids = OrderedDict.fromkeys(ids)
            for key, times, turns, last_turn, uses, occasions, counters, spelled in rows:
                spellings = tuple([(Phrase(key, *text), count) for text, count in spelled])
                company = neighbours.from_bytes(counters)
                profile.entries[key] = Entry(times, turns, last_turn, uses, occasions, company, spellings)
        return profile


def respelled(spellings: Spellings, said: list[Use]) -> Spellings:
    """Return a phrase's spellings after these uses. Past the limit, a new one replaces the rarest."""
    usual, count = spellings[0] if spellings else (said[0][0], 0)
    for phrase, _ in said:
        if phrase.spelling != usual.spelling:
            return _recounted(spellings, said)
    return ((usual, count + len(said)), *spellings[1:])


def _recounted(spellings: Spellings, said: list[Use]) -> Spellings:
    counts = {phrase.spelling: (phrase, count) for phrase, count in spellings}
    for phrase, _ in said:
        if phrase.spelling not in counts and len(counts) >= MAX_SPELLINGS:
            del counts[min(counts, key=lambda spelling: counts[spelling][1])]
        first, count = counts.get(phrase.spelling, (phrase, 0))
        counts[phrase.spelling] = first, count + 1
    return tuple(sorted(counts.values(), key=lambda counted: -counted[1]))
