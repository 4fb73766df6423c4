"""A user's committed counts, and the changes that add to them.

For a store: append each turn's `Change.to_bytes()`. A profile is the last `Profile.to_bytes()`, or an empty one, with
the later changes added in order. The same changes in the same order give the same bytes in any process, and
another order gives the same counts with slightly other fading. Neither depends on the population or the method.

The bytes hold only what `phrases.read_unit` finds: no content word, name, number, Latin letter or topic. A turn's
phrases are sorted, and its id is hashed.
"""

import hashlib
import threading
import zlib
from array import array
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgpack

from habitstream.errors import StoreError
from habitstream.habits.phrases import Phrase
from habitstream.habits.tally import TURN_SYLLABLES, Tally

VERSION = 1
HALF_LIFE = 300  # of the user's own turns
FADE = 0.5 ** (1 / HALF_LIFE)
MAX_PHRASES = 800  # the one unsaid for longest makes room
MAX_SPELLINGS = 4  # of one phrase
MAX_IDS = 1_000
PEAKS = 10


class Entry(NamedTuple):
    """One phrase in a profile."""

    times: int  # said, without fading
    turns: int  # that held it
    last_turn: int
    spellings: tuple[tuple[Phrase, int], ...]  # most common first
    peaks: "array[float]"  # faded uses and exposure, in pairs, after its last turns: the latest first


@dataclass(frozen=True)
class Change:
    """What one committed turn adds to a profile. `id` is the hash of the turn's id, or None."""

    tally: Tally
    id: bytes | None

    @classmethod
    def of(cls, tally: Tally, id: str | None) -> "Change":
        if id is None:
            return cls(tally, None)
        return cls(tally, hashlib.blake2b(str(id).encode(errors="surrogatepass"), digest_size=8).digest())

    def to_bytes(self) -> bytes:
        counts = sorted((*phrase, n) for spellings in self.tally.counts.values() for phrase, n in spellings.items())
        return _pack("change", [self.id, self.tally.syllables, counts])

    @classmethod
    def from_bytes(cls, data: bytes) -> "Change":
        """Read `to_bytes` of this or an earlier release. Raise StoreError for damaged or newer data."""
        with _unpacked("change", data) as (id, syllables, counts):
            tally = Tally()
            tally.syllables = syllables
            for key, spelling, kind, count in counts:
                tally.counts.setdefault(key, {})[Phrase(key, spelling, kind)] = count
            return cls(tally, id)


class Profile:
    """One user's committed counts, shared by that user's sessions and threads. It stays under 2 MB.

    Trackers see changes that others add. `turns` counts the turns added, and `lock` is re-entrant.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.turns = 0
        self.exposure = 0.0  # faded
        self.entries: OrderedDict[str, Entry] = OrderedDict()  # by key, the last said last
        self._ids: OrderedDict[bytes, None] = OrderedDict()

    def add(self, change: Change) -> bool:
        """Fold in a turn, in time that does not grow with the profile.

        Return False, and add nothing, if its id is among the last 1,000. A turn without words is not counted.
        """
        with self.lock:
            if change.id is not None:
                if change.id in self._ids:
                    return False
                self._ids[change.id] = None
                if len(self._ids) > MAX_IDS:
                    self._ids.popitem(last=False)
            if (tally := change.tally).syllables:
                for key in sorted(tally.counts):
                    self.entries[key] = self.entry_after(key, tally)
                    self.entries.move_to_end(key)
                while len(self.entries) > MAX_PHRASES:
                    self.entries.popitem(last=False)
                self.turns, self.exposure = self.totals_after(tally)
            return True

    def totals_after(self, tally: Tally) -> tuple[int, float]:
        """Return what `turns` and `exposure` would be with one more turn."""
        if not tally.syllables:
            return self.turns, self.exposure
        return self.turns + 1, self.exposure * FADE + tally.exposure()

    def entry_after(self, key: str, tally: Tally) -> Entry:
        """Return what a phrase's entry would be with one more turn, which holds the phrase."""
        times, turns, last_turn, spellings, peaks = self.entries.get(key, _UNSAID)
        said = tally.counts[key]
        count, turn = sum(said.values()), self.turns + 1
        uses = peaks[0] * FADE ** (turn - last_turn) + tally.uses(count)
        # The peak leaves out this turn's length, so that it does not sink as the turn goes on.
        peaks = array("d", (uses, self.exposure * FADE + TURN_SYLLABLES)) + peaks[: 2 * min(turns, PEAKS - 1)]
        return Entry(times + count, turns + 1, turn, _respelled(spellings, said), peaks)

    def said_since(self, turn: int) -> Iterator[str]:
        """Yield the keys of the phrases said after so many turns. Hold the lock."""
        for key in reversed(self.entries):
            if self.entries[key].last_turn <= turn:
                return
            yield key

    def export(self) -> dict[str, Any]:
        """Return all that is known of the user as JSON-ready data, the most said phrase first."""
        with self.lock:
            phrases = [
                {
                    "phrase": entry.spellings[0][0].spelling,
                    "count": entry.times,
                    "faded_count": round(entry.peaks[0] * FADE ** (self.turns - entry.last_turn), 3),
                    "turns": entry.turns,
                    "last_turn": entry.last_turn,
                    "spellings": [{"spelling": p.spelling, "kind": p.kind, "count": n} for p, n in entry.spellings],
                }
                for entry in sorted(self.entries.values(), key=lambda entry: -entry.times)
            ]
            hashes = [id.hex() for id in self._ids]
            return {"version": VERSION, "turns": self.turns, "phrases": phrases, "turn_id_hashes": hashes}

    def to_bytes(self) -> bytes:
        """Return a snapshot. It takes a few milliseconds for a full profile, so do not make one at each turn."""
        with self.lock:
            return _pack("profile", [self.turns, self.exposure, list(self._ids), list(self.entries.values())])

    @classmethod
    def from_bytes(cls, data: bytes) -> "Profile":
        """Read `to_bytes` of this or an earlier release. Raise StoreError for damaged or newer data."""
        profile = cls()
        with _unpacked("profile", data) as (profile.turns, profile.exposure, ids, entries):
            profile._ids = OrderedDict.fromkeys(ids)
            for times, turns, last_turn, spelled, peaks in entries:
                spellings = tuple([(Phrase(*phrase), count) for phrase, count in spelled])
                profile.entries[spellings[0][0].key] = Entry(times, turns, last_turn, spellings, array("d", peaks))
        return profile


_UNSAID = Entry(0, 0, 0, (), array("d", (0, 0)))


def _respelled(spellings: tuple[tuple[Phrase, int], ...], said: dict[Phrase, int]) -> tuple[tuple[Phrase, int], ...]:
    if len(said) == 1 and spellings and (usual := spellings[0][0]) in said:
        return ((usual, spellings[0][1] + said[usual]), *spellings[1:])
    counts = dict(spellings)
    for phrase in sorted(said):
        if phrase not in counts and len(counts) == MAX_SPELLINGS:
            del counts[min(counts, key=counts.__getitem__)]
        counts[phrase] = counts.get(phrase, 0) + said[phrase]
    return tuple(sorted(counts.items(), key=lambda item: -item[1]))


def _pack(kind: str, fields: list[Any]) -> bytes:
    body: bytes = msgpack.packb([kind, VERSION, fields], default=array.tolist)
    return body + zlib.crc32(body).to_bytes(4, "little")


@contextmanager
def _unpacked(kind: str, data: bytes) -> Iterator[Any]:
    try:
        if zlib.crc32(data[:-4]).to_bytes(4, "little") != data[-4:]:
            raise ValueError("its checksum does not match")
        found, version, fields = msgpack.unpackb(data[:-4], use_list=False)
        if found != kind:
            raise ValueError("it is another kind of record")
        if version > VERSION:
            raise StoreError(
                f"A stored {kind} has format version {version}, newer than the {VERSION} that this habitstream reads. "
                "Upgrade habitstream."
            )
        yield fields
    except (ValueError, TypeError, IndexError) as error:
        raise StoreError(f"A stored {kind} is damaged: {error}.") from error
