"""Finals that say again what the turn's earlier finals said."""

import re
import unicodedata
from bisect import bisect_right
from typing import NamedTuple

from habitstream.japanese.script import hiragana

_NOT_LETTERS = re.compile(r"[\W_]+")
_CODE = re.compile(
    r"(?:[\da-z〇零一二三四五六七八九十百千万ーのく]|ぜろ|れい|まる|いち|にい?|さん|よん|しち?|ご[おう]?|ろく|なな|はち"
    "|きゅう?|じゅう|ひゃく|せん|まん|はいふん)*"
)


class _Final(NamedTuple):
    letters: str
    middle: float | None


class EarlierFinals:
    """The finals of one turn."""

    def __init__(self) -> None:
        self._finals: list[_Final] = []

    def add(self, text: str, start: float | None, end: float | None) -> None:
        if letters := _letters(text):
            middle = (start + end) / 2 if start is not None and end is not None and end > start else None
            self._finals.append(_Final(letters, middle))

    def restated(self, text: str, start: float | None) -> int:
        """Return how many of the text's first characters only restate earlier finals.

        Timings decide where there are any: a restatement covers audio that was already final. Without them it must
        repeat the whole turn, of two different finals or more. A user may well say one final, or digits, twice.
        """
        if not self._finals:
            return 0
        timed = start is not None and self._finals[-1].middle is not None
        new, covered = _letters(text), []
        for final in reversed(self._finals):
            if start is not None and timed and (final.middle is None or final.middle < start):
                break
            covered.append(final.letters)
            if len(covered) > len(new):
                return 0
        old = "".join(reversed(covered))
        if not old or not new.startswith(old):
            return 0
        several, code = len(set(covered)) > 1, _CODE.fullmatch(old)
        return _length_of(len(old), text) if ((several or not code) if timed else (several and not code)) else 0


def _letters(text: str) -> str:
    return hiragana(_NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text).lower()))


def _length_of(letters: int, text: str) -> int:
    """Return the length of the longest prefix of the text that has this many letters."""
    return bisect_right(range(len(text) + 1), letters, key=lambda length: len(_letters(text[:length]))) - 1
