"""Compares the cleaner's cuts with a user's brackets.

Only letters count, since a cut takes its pause mark with it, and a cut may stand wherever it leaves the same text.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from habitstream.batch.player import say
from habitstream.batch.report.brackets import LETTER, Marked, Span
from habitstream.session import Session
from habitstream.update import Removal


class Verdict(NamedTuple):
    """What became of a turn.

    Attributes:
        removed: All the cleaner's cuts.
        wrong: Those that took a letter outside the brackets. A turn with any is harmed.
        missed: The bracketed spans that did not go whole.
    """

    removed: tuple[Removal, ...]
    wrong: tuple[Removal, ...]
    missed: tuple[Span, ...]


class _Run(NamedTuple):
    """Cuts that touch, as offsets in a turn's letters."""

    start: int
    end: int
    cuts: list[Removal]


def judge(marked: Marked, session: Session) -> Verdict:
    say(marked.turn, session)
    return compare(marked.turn.text, marked.repairs, session.end_turn().removed)


def compare(raw: str, repairs: Sequence[Span], removed: tuple[Removal, ...]) -> Verdict:
    if not removed:
        return Verdict((), (), tuple(repairs))
    offsets = [letter.start() for letter in LETTER.finditer(raw)]
    letters = "".join(raw[offset] for offset in offsets)
    bracketed = [(bisect_left(offsets, start), bisect_left(offsets, end)) for start, end in repairs]
    runs = _runs(removed, offsets)
    if _left(letters, bracketed) == _left(letters, [(run.start, run.end) for run in runs]):
        return Verdict(removed, (), ())

    meant_before = [0, *accumulate(_stays(len(letters), bracketed))]
    repair_starts = {start for start, _ in bracketed}
    placed, wrong = list[Span](), list[Removal]()
    for index, run in enumerate(runs):
        floor = placed[-1][1] if placed else 0
        ceiling = runs[index + 1].start if index + 1 < len(runs) else len(letters)
        lost, _, start, end = min(
            (meant_before[end] - meant_before[start], start not in repair_starts, start, end)
            for start, end in _placements(letters, run, floor, ceiling)
        )
        placed.append((start, end))
        wrong += run.cuts if lost else []
    stays = _stays(len(letters), placed)
    missed = [repair for repair, (start, end) in zip(repairs, bracketed, strict=True) if any(stays[start:end])]
    return Verdict(removed, tuple(wrong), tuple(missed))


def _runs(removed: Iterable[Removal], offsets: list[int]) -> list[_Run]:
    runs: list[_Run] = []
    for cut in removed:
        start, end = bisect_left(offsets, cut.start), bisect_left(offsets, cut.end)
        if runs and runs[-1].end == start:
            runs[-1].cuts.append(cut)
            runs[-1] = runs[-1]._replace(end=end)
        elif start < end:
            runs.append(_Run(start, end, [cut]))
    return runs


def _placements(letters: str, run: _Run, floor: int, ceiling: int) -> Iterable[Span]:
    """Yield every span from `floor` to `ceiling` whose removal leaves the same letters as the run's."""
    start, end = run.start, run.end
    while start > floor and letters[start - 1] == letters[end - 1]:
        start, end = start - 1, end - 1
    yield start, end
    while end < ceiling and letters[start] == letters[end]:
        start, end = start + 1, end + 1
        yield start, end


def _stays(length: int, gone: Iterable[Span]) -> list[bool]:
    stays = [True] * length
    for start, end in gone:
        stays[start:end] = [False] * (end - start)
    return stays


def _left(letters: str, gone: Iterable[Span]) -> list[str]:
    return [letter for letter, stays in zip(letters, _stays(len(letters), gone), strict=True) if stays]
