"""What one turn adds to a profile."""

import hashlib
from collections.abc import Set
from dataclasses import dataclass

from habitstream.habits.migration import change_from_v1
from habitstream.habits.phrases import Phrase
from habitstream.habits.records import pack, unpacked
from habitstream.habits.tally import Tally


@dataclass(slots=True, eq=False)
class Judgement:
    """What a method made of a turn, by the phrases' keys.

    It tells what changed, and not all the habits, so a process that has not read the store takes none away.
    """

    spelled: Set[int] = frozenset()  # the phrases whose text may be kept
    gained: Set[int] | None = None  # None if the method does not judge habits as the default does
    lost: Set[int] | None = None  # None if every phrase was judged: all but `gained` are then no habit

    def applied_to(self, habits: frozenset[int] | None) -> frozenset[int] | None:
        if self.gained is None:
            return None
        if self.lost is None:
            return frozenset(self.gained)
        has_moved = self.gained or self.lost
        return habits.difference(self.lost).union(self.gained) if habits is not None and has_moved else habits


UNJUDGED = Judgement()


@dataclass(slots=True)
class Change:
    """One committed turn. Its bytes hold no text but that of `judgement.spelled`, and not the order of its phrases.

    Attributes:
        id: The hash of the turn's id, or None.
        is_looped: The turn repeats a recent one, so it is counted but is no evidence.
        has_marks: False for a turn stored before registers were counted.
    """

    tally: Tally
    id: bytes | None
    judgement: Judgement = UNJUDGED
    is_looped: bool = False
    has_marks: bool = True

    @classmethod
    def of(cls, tally: Tally, id: str | None, judgement: Judgement = UNJUDGED, is_looped: bool = False) -> "Change":
        digest = None if id is None else hashlib.blake2b(str(id).encode(errors="surrogatepass"), digest_size=8).digest()
        return cls(tally, digest, judgement, is_looped)

    def to_bytes(self) -> bytes:
        spelled, moves = self.judgement.spelled, (self.judgement.gained, self.judgement.lost)
        rows = [
            (key, bytes([code for _, code in uses]), [phrase.text() for phrase, _ in uses] if key in spelled else None)
            for key, uses in sorted(self.tally.said.items())
        ]
        marks = self.tally.marks if self.has_marks else None
        gained, lost = [None if keys is None else sorted(keys) for keys in moves]
        return pack("change", [self.id, self.tally.syllables, marks, self.is_looped, gained, lost, rows])

    @classmethod
    def from_bytes(cls, data: bytes) -> "Change":
        """Read `to_bytes` of this or an earlier release. Raise StoreError for damaged or newer data."""
        with unpacked("change", data) as (version, fields):
            id, syllables, marks, is_looped, *moves, rows = change_from_v1(*fields) if version == 1 else fields
            tally = Tally()
            tally.syllables, tally.marks = syllables, marks or 0
            for key, codes, texts in rows:
                phrases = [Phrase(key, *text) for text in texts] if texts else [Phrase(key)] * len(codes)
                tally.said[key] = list(zip(phrases, codes, strict=True))
            spelled = {key for key, _, texts in rows if texts}
            judgement = Judgement(spelled, *[None if keys is None else frozenset(keys) for keys in moves])
            return cls(tally, id, judgement, is_looped, marks is not None)
