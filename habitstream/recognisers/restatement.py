"""Finals that say again what the turn's earlier finals said."""

import re
import unicodedata
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from habitstream.japanese.numerals import KANA_DIGIT, KANJI_NUMERALS
from habitstream.japanese.script import PAUSE, hiragana

_NOT_LETTERS = re.compile(r"[\W_]+")
_CODE = re.compile(rf"[\da-z{KANJI_NUMERALS}ーの]|はいふん|{KANA_DIGIT}")
_SAME_INSTANT = 0.05  # seconds


class _Final(NamedTuple):
    letters: str
    start: float | None
    middle: float | None


class EarlierFinals:
    """The finals of one turn. Each method returns how many of a text's first characters only restate them."""

    def __init__(self) -> None:
        self._finals: list[_Final] = []

    def add(self, text: str, start: float | None, end: float | None) -> None:
        if letters := _letters(text):
            middle = (start + end) / 2 if start is not None and end is not None and end > start else None
            self._finals.append(_Final(letters, start, middle))

    def restated_by_audio(self, text: str, start: float) -> int:
        """On a clock that runs through the stream, a restatement starts at the instant that an earlier final did."""
        for count, final in enumerate(reversed(self._finals[-len(text) :]), 1):
            if final.start is not None and abs(final.start - start) < _SAME_INSTANT:
                covered = self._finals[-count:]
                lone_number = _are_alike(covered) and _is_code(covered)
                return 0 if lone_number else _length_of(covered, text)
        return 0

    def restated_by_words(self, text: str, start: float | None) -> int:
        """Without such a clock it must repeat the whole turn, of two different finals or more, and then pause or end.

        A user may well say one final, or digits, twice. Times prove nothing here, but they can rule it out.
        """
        finals = self._finals
        if len(finals) > len(text) or _are_alike(finals) or not (length := _length_of(finals, text)):
            return 0
        if length < len(text) and not PAUSE.search(text[:length].rstrip()[-1:]):
            return 0
        starts_later = _is_before(finals[0].middle, start)
        clock_restarted = any(_is_before(later.start, earlier.middle) for earlier, later in pairwise(finals))
        return 0 if starts_later or clock_restarted or _is_code(finals) else length


def _is_before(one: float | None, other: float | None) -> bool:
    return one is not None and other is not None and one < other


def _are_alike(finals: list[_Final]) -> bool:
    return len({final.letters for final in finals}) < 2


def _is_code(finals: list[_Final]) -> bool:
    return not any(_CODE.sub("", final.letters) for final in finals)


def _letters(text: str) -> str:
    return hiragana(_NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text).lower()))


def _length_of(finals: list[_Final], text: str) -> int:
    """Return the length of the longest prefix of the text that has just the finals' letters, or 0."""
    old = "".join(final.letters for final in finals)
    if not _letters(text).startswith(old):
        return 0
    return bisect_right(range(len(text) + 1), len(old), key=lambda length: len(_letters(text[:length]))) - 1
