"""What is the same sound, whatever its spelling."""

from collections.abc import Iterable
from itertools import takewhile
from operator import eq

from habitstream.japanese.script import KANJI, hiragana

_ONE_SOUND = str.maketrans("をづぢゐゑ", "おずじいえ")
_FOLDED = {code: hiragana(chr(code)).translate(_ONE_SOUND) for code in range(ord("ぁ"), ord("ー") + 1)}
_TWO_SPELLINGS = ("はわ", "へえ", "うお", *(vowel + "ー" for vowel in "あいうえおぁぃぅぇぉ"))
ALIKE = {pair for spellings in _TWO_SPELLINGS for pair in (spellings, spellings[::-1])}


def fold(text: str) -> str:
    """Return the text in hiragana, with one letter for each sound. Its length stays."""
    return text.translate(_FOLDED)


def same_start(first: Iterable[object], second: Iterable[object]) -> int:
    """Count the letters or syllables with which two sequences start exactly alike."""
    return sum(takewhile(bool, map(eq, first, second)))


def common_start(first: str, second: str) -> int:
    """Count the letters with which two folded strings start alike, pronounced (とー, わ) or written (とう, は)."""
    if second.startswith(first):
        return len(first)
    length = 0
    for letter in second[: len(first)]:
        if letter != first[length] and (not length or letter + first[length] not in ALIKE):
            break
        length += 1
    return length


def sounds_by_letter(letters: str, reading: str) -> list[str]:
    """Share a word's reading among its folded letters: お酒 gives お and さけ, 新宿 gives しんじゅく and nothing."""
    if not KANJI.search(letters) or letters == (reading := fold(reading)):
        return list(letters)
    head = common_start(letters, reading)
    tail = common_start(letters[:head:-1], reading[:head:-1])
    middle = [reading[head : len(reading) - tail]] + [""] * (len(letters) - head - tail - 1)
    return [*letters[:head], *middle, *letters[len(letters) - tail :]][: len(letters)]
