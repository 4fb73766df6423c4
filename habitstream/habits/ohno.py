"""Ohno and Matsubara's catchphrase score, kept up to date unit by unit.

An entropy is log N - (Σ c log c) / N, so a user's count moves it by one term of the sum.
"""

import math
import os
from bisect import bisect_left, insort
from collections import Counter, OrderedDict
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from habitstream.habits.change import Judgement
from habitstream.habits.method import Catchphrase
from habitstream.habits.ngrams import EDGE, LONGEST, extended, text_hash, topic_hash
from habitstream.habits.norms import Norms
from habitstream.habits.population import Population
from habitstream.habits.profile import Profile
from habitstream.habits.tally import Tally
from habitstream.habits.units import Unit
from habitstream.japanese.words import tokenise

THRESHOLD = 7.0  # for the bundled population: the paper's 2.5 was for its own corpus
MOST_CATCHPHRASES = 30  # scores grow with a user's history, and in the end thousands pass any threshold
MAX_GRAMS = 20_000  # of one user; the one unsaid for longest makes room
MAX_CELLS = 60_000
SPEAKER, TOPIC, LEFT, RIGHT = range(4)

_word_hash = lru_cache(maxsize=1 << 14)(text_hash)

Cell = tuple[int, int]  # a distribution of an n-gram, and the hash under which the population counts one outcome
Counts = dict[int, tuple[str, Counter[Cell]]]  # by n-gram, with its text


class _Gram(NamedTuple):
    text: str
    counts: tuple[int, ...] = (0, 0, 0, 0)  # what the user adds to N in each distribution
    sums: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)  # and to Σ c log c


class _User:
    """A user's n-grams. They hold content words, so they stay in memory and are never stored."""

    def __init__(self) -> None:
        self.grams: OrderedDict[int, _Gram] = OrderedDict()
        self.cells: OrderedDict[Cell, int] = OrderedDict()
        self.hashed: dict[int, int] = {}  # counts that a stored profile holds without their text
        self.found: dict[int, Catchphrase] = {}
        self.ranking: list[tuple[float, int]] = []  # of `found`, best first

    def rank(self, gram: int, found: Catchphrase | None) -> None:
        if old := self.found.pop(gram, None):
            del self.ranking[bisect_left(self.ranking, (-old.score, gram))]
        if found:
            self.found[gram] = found
            insort(self.ranking, (-found.score, gram))


class Ohno:
    """FP1 × FP2 × FP3 × FP4 of every n-gram that the user said twice, over the population with the user added."""

    def __init__(self, population: Population, threshold: float = THRESHOLD, most: int = MOST_CATCHPHRASES) -> None:
        self.norms = Norms(population)
        self.population = population
        self.threshold = threshold
        self.most = most
        self._users: WeakKeyDictionary[Profile, _User] = WeakKeyDictionary()

    def scorer(self, profile: Profile) -> "_Scorer":
        if profile in self._users:
            return _Scorer(self, profile, self._users[profile])
        scorer = _Scorer(self, profile, self._users.setdefault(profile, _User()))
        scorer.recall()
        return scorer


class _Scorer:
    def __init__(self, method: Ohno, profile: Profile, user: _User) -> None:
        self._method, self._profile, self._user = method, profile, user
        self._conversation = os.urandom(8).hex()
        self._start_turn()

    def _start_turn(self) -> None:
        self._open: Counts = {}
        self._open_found: dict[int, Catchphrase] = {}
        self._moved: set[int] = set()
        self._scored_at = self._profile.turns

    def recall(self) -> None:
        """Start from the profile's counters. A hashed phrase joins in when it is next said."""
        for key, entry in self._profile.entries.items():
            if entry.spellings:
                self._recall(entry.spellings[0][0].spelling, entry.times)
            else:
                self._user.hashed[key] = entry.times

    def _recall(self, spelling: str, count: int) -> None:
        gram = 0
        for word in tokenise(spelling):
            gram = extended(gram, text_hash(word.surface))
        self._commit({gram: (spelling, Counter({(SPEAKER, gram): count}))})

    def moved(self, unit: Unit, step: int) -> None:
        for phrase, _ in unit.uses:
            if count := self._user.hashed.pop(phrase.key, 0):
                self._recall(phrase.spelling, count)
        for gram, spelling, left, right in _occurrences(unit.text):
            cells = self._open.setdefault(gram, (spelling, Counter()))[1]
            for cell in (SPEAKER, gram), (LEFT, left), (RIGHT, right):
                cells[cell] += step
            self._moved.add(gram)

    def end_turn(self, topic: str | None, counted: bool) -> None:
        if counted:
            outcome = topic_hash(self._conversation if topic is None else topic)
            for gram, (_, cells) in self._open.items():
                cells[TOPIC, extended(gram, outcome)] = cells[SPEAKER, gram]
            self._commit(self._open)
        self._start_turn()

    def judge(self, turn: Tally, is_looped: bool) -> tuple[Judgement, None]:
        """This method reports names and topics too, so its catchphrases are never a reason to keep a text."""
        return Judgement(self._method.norms.everyday_phrases(turn)), None

    def committed(self) -> dict[int, Catchphrase]:
        return self._best({}, self._profile.turns)

    def catchphrases(self, turn: Tally) -> dict[int, Catchphrase]:
        if self._scored_at != self._profile.turns:  # another conversation has added to the counts
            self._moved, self._scored_at = set(self._open), self._profile.turns
        for gram in self._moved:
            if found := self._score(gram, self._added(gram, *self._open[gram])):
                self._open_found[gram] = found
            else:
                self._open_found.pop(gram, None)
        self._moved.clear()
        return self._best(self._open_found, self._profile.turns + bool(turn.syllables), self._open)

    def _best(
        self, open_found: dict[int, Catchphrase], turns: int, moved: Container[int] = ()
    ) -> dict[int, Catchphrase]:
        unmoved = (gram for _, gram in self._user.ranking if gram not in moved)
        found = open_found | {gram: self._user.found[gram] for gram in islice(unmoved, self._method.most)}
        best = sorted(found.items(), key=lambda item: (-item[1].score, item[1].phrase))[: self._method.most]
        per_100_turns = 100 / max(turns, 1)
        return {
            gram: Catchphrase(c.phrase, c.score, c.count, c.count * per_100_turns, c.population_rate, dict(c.factors))
            for gram, c in best
        }

    def _commit(self, counts: Counts) -> None:
        user = self._user
        for gram, (spelling, cells) in counts.items():
            if cells[SPEAKER, gram]:
                user.grams[gram] = self._added(gram, spelling, cells)
                user.grams.move_to_end(gram)
                user.rank(gram, self._score(gram, user.grams[gram]))
                for cell, count in cells.items():
                    user.cells[cell] = user.cells.pop(cell, 0) + count
        while len(user.grams) > MAX_GRAMS:
            user.rank(user.grams.popitem(last=False)[0], None)
        while len(user.cells) > MAX_CELLS:
            user.cells.popitem(last=False)

    def _added(self, gram: int, spelling: str, cells: Counter[Cell]) -> _Gram:
        known = self._user.grams.get(gram) or _Gram(spelling)
        counts, sums = list(known.counts), list(known.sums)
        for (side, outcome), added in cells.items():
            if side == SPEAKER:
                before = counts[side]
            else:
                before = self._user.cells.get((side, outcome), 0) + self._method.population.gram(outcome)[0]
            counts[side] += added
            sums[side] += _c_log_c(before + added) - _c_log_c(before)
        return _Gram(spelling, tuple(counts), tuple(sums))

    def _score(self, gram: int, said: _Gram) -> Catchphrase | None:
        if (count := said.counts[SPEAKER]) < 2:
            return None
        population = self._method.population
        others, entropies = population.gram(gram)
        sums = [_c_log_c(others) - others * entropy for entropy in entropies]
        if not others:  # pruned: as if said a few times, each by another speaker and in another setting
            others, sums = population.background_count, [0.0] * 4
        speakers, topics, left, right = (
            _entropy(others + n, frozen + own) for n, frozen, own in zip(said.counts, sums, said.sums, strict=True)
        )
        factors = {
            "fp1": count**2 / (others + count),
            "fp2": 1 / (speakers + 1),
            "fp3": topics + 1,
            "fp4": math.sqrt(left * right),
        }
        if (score := math.prod(factors.values())) < self._method.threshold:
            return None
        return Catchphrase(said.text, score, count, 0.0, 100 * others / population.turns, factors)


def _occurrences(unit: str) -> Iterator[tuple[int, str, int, int]]:
    """Yield each n-gram's hash and text, and the hashes of the longer n-grams that hold its two neighbours."""
    words = [word.surface for word in tokenise(unit)]
    hashes = [EDGE, *map(_word_hash, words), EDGE]
    for start in range(len(words)):
        gram, left, text = 0, extended(0, hashes[start]), ""
        for end in range(start, min(start + LONGEST, len(words))):
            gram, left, text = extended(gram, hashes[end + 1]), extended(left, hashes[end + 1]), text + words[end]
            yield gram, text, left, extended(gram, hashes[end + 2])


def _c_log_c(count: int) -> float:
    return count * math.log2(count) if count else 0.0


def _entropy(total: int, c_log_c: float) -> float:
    return max(0.0, (_c_log_c(total) - c_log_c) / total) if total else 0.0
