"""The candidates that the sieve keeps, found anew only where the text has changed."""

from dataclasses import dataclass
from typing import NamedTuple

from habitstream.japanese.sounds import same_start
from habitstream.repairs.learned.candidates import Candidate, compare, pairs
from habitstream.repairs.learned.description import AHEAD, BEHIND
from habitstream.repairs.learned.sieve import Sieve
from habitstream.repairs.passage import Passage

_LETTERS_FOR_EACH = 4  # with _SPARE, bounds the network's work on text that is all repeats
_SPARE = 8
_STEPS_AHEAD = (AHEAD, 13, 7)
_UNSETTLED = 2  # letters at the end, whose word the next letter often changes


class Group(NamedTuple):
    """Candidates that lie close together, and the stretch of letters that the network reads for them."""

    start: int
    end: int
    candidates: tuple[Candidate, ...]


@dataclass(slots=True)
class Shortlist:
    passage: Passage
    first: int
    last: int
    unchanged: int  # letters at the start that the previous passage had too
    comparisons: list[tuple[int, int, list[tuple[float, Candidate]]]]  # place, horizon and what the sieve kept

    def candidates(self) -> list[Candidate]:
        scored = [pair for _, _, kept in self.comparisons for pair in kept]
        most = _SPARE + (self.last - self.first) // _LETTERS_FOR_EACH
        return sorted({candidate for _, candidate in (scored if len(scored) <= most else sorted(scored)[-most:])})

    def groups(self) -> list[Group]:
        if not self.comparisons:
            return []
        groups: list[Group] = []
        for candidate in self.candidates():
            start = max(0, candidate.start - candidate.lead - BEHIND)
            group = Group(start, _context_end(candidate, len(self.passage.letters)), (candidate,))
            if groups and start < groups[-1].end:
                near = groups.pop()
                group = Group(min(near.start, start), max(near.end, group.end), (*near.candidates, candidate))
            groups.append(group)
        return groups


def shortlist(sieve: Sieve, passage: Passage, first: int, last: int, previous: Shortlist | None = None) -> Shortlist:
    """Sift the candidates that start in `first:last`. `previous` saves work, and never changes the result."""
    comparisons, unchanged, resume = [], 0, 0
    if previous and previous.first == first:
        unchanged = _unchanged_letters(previous.passage, passage)
        resume = min(unchanged - 1, previous.last, last)  # a place is first judged by its next letter
        for place, horizon, _ in previous.comparisons:
            if horizon > unchanged and place < resume:
                resume = place
        comparisons = [comparison for comparison in previous.comparisons if comparison[0] < resume]
    for start, restart in pairs(passage, first, last, resume):
        if sieve.admits(passage, start, restart):
            for place, horizon, candidates in compare(passage, start, restart):
                comparisons.append((place, horizon, sieve.keep(passage.letters, candidates) if candidates else []))
    return Shortlist(passage, first, last, unchanged, comparisons)


def _context_end(candidate: Candidate, length: int) -> int:
    """The context after a repeat grows in steps, so that most interims cannot change its score."""
    repeat_end = candidate.restart + (candidate.same_letters or 1)
    for step in _STEPS_AHEAD:
        if repeat_end + step + _UNSETTLED <= length:
            return repeat_end + step
    return min(repeat_end + _STEPS_AHEAD[-1], length)


def _unchanged_letters(old: Passage, new: Passage) -> int:
    same = same_start(old.letters, new.letters)
    if new.original.startswith(old.original):
        return same
    return min(same, new.index(same_start(old.original, new.original)))
