"""Numbers and codes in digits, kanji, Latin letters or kana. No cut may take a piece of one."""

import re
from collections.abc import Iterator

from habitstream.japanese.numerals import KANA_QUANTITY, KANJI_NUMERALS, SIGN
from habitstream.japanese.words import Word
from habitstream.repairs.guards.spoken_codes import spoken_codes
from habitstream.repairs.passage import Passage
from habitstream.repairs.versions import Versions

Span = tuple[int, int]

_NEAR = 12  # letters before a cut at which a number that reaches into it may start
_WRITTEN = re.compile(f"[\\dA-Za-z{KANJI_NUMERALS}]+")
_NOT_QUANTITIES = re.compile("一[緒応般生体旦方部瞬家流致]|万[博能全]|参[加考照りっら]|[十充]分[にな]")
_QUANTITY = re.compile(KANA_QUANTITY)
_SIGN = re.compile(SIGN)
_ADDRESS = re.compile(f"[@\\d_/:]|{SIGN}")
_JOINERS = "、・-のとやか"


def takes_from_a_number(passage: Passage, versions: Versions) -> bool:
    """A number may go only with a phrase that is said again, number and all: 7時に、7時に."""
    start, _, first_version, restart, same = versions
    numbers = list(numbers_in(passage, start, start + len(first_version)))
    if not numbers:
        return False
    if any(first < start or last > start + same for first, last in numbers):
        return True
    if any(first < restart or last > restart + same for first, last in numbers_in(passage, restart, restart + same)):
        return True  # the second number is another: 3時に、13時に
    return not _is_a_phrase(passage, versions, numbers)


def is_only_a_number(phrase: str) -> bool:
    """Whether a phrase that is said over and over holds little but a number or code."""
    passage = Passage(phrase * 8)
    length = len(passage.folded) // 8
    numbers = list(numbers_in(passage, 2 * length, 3 * length))
    return bool(numbers) and len(_besides(passage, 2 * length, 3 * length, numbers).strip(_JOINERS)) < 2


def numbers_in(passage: Passage, start: int, end: int) -> Iterator[Span]:
    """Yield the numbers and codes that overlap `start:end`."""
    near, folded = max(0, start - _NEAR), passage.folded
    spans = [*_written(passage, near, end), *_quantities(passage, near, end), *spoken_codes(passage, start, end)]
    for sign in _SIGN.finditer(folded, near, end + _NEAR):  # what is beside it spells an address
        spans.append((folded.rfind("、", 0, max(0, sign.start() - 1)) + 1, sign.end() + _NEAR))
    return ((first, last) for first, last in spans if first < end and last > start)


def _is_a_phrase(passage: Passage, versions: Versions, numbers: list[Span]) -> bool:
    start, repeat_end = versions.start, versions.restart + versions.same
    words = _besides(passage, start, start + versions.same, numbers)
    if words.strip(_JOINERS):
        return True
    if words == "の":  # it also stands between the groups of a telephone number
        return not any(numbers_in(passage, repeat_end, repeat_end + 2))
    name = passage.text[start : start + versions.same]
    is_a_latin_word = name.isascii() and name.isalpha() and len(name) > 3 and name[0].isupper() and not name.isupper()
    return is_a_latin_word and passage.folded[versions.end - 1] == "、" and not _ADDRESS.search(passage.folded)


def _besides(passage: Passage, start: int, end: int, numbers: list[Span]) -> str:
    return "".join(passage.folded[at] for at in range(start, end) if not any(a <= at < b for a, b in numbers))


def _written(passage: Passage, near: int, end: int) -> Iterator[Span]:
    """Yield each run of numerals or Latin letters, with its counter."""
    letters = passage.letters
    for run in _WRITTEN.finditer(passage.text, near):
        first, last = run.span()
        if first >= end:
            return
        if run[0][0] in KANJI_NUMERALS and len(run[0]) == 1 and not _counts(passage, first):
            continue
        while not passage.starts_word(last):
            last += 1
        if last < len(letters) and not run[0][-1].encode().isalpha() and _is_a_counter(letters[last].word):
            last += len(letters[last].word.surface)
        yield first, last


def _counts(passage: Passage, index: int) -> bool:
    """Whether a kanji numeral is one, and not a letter of a name or of a word such as 唯一 or 一緒."""
    letter = passage.letters[index]
    inside_a_word = letter.place and letter.word.lemma and letter.word.subpos != "数詞"
    return not (inside_a_word or letter.word.subpos == "固有名詞" or _NOT_QUANTITIES.match(passage.text, index))


def _is_a_counter(word: Word) -> bool:
    return word.pos == "接尾辞" or word.detail.startswith("助数詞") or (word.pos == "名詞" and len(word.surface) == 1)


def _quantities(passage: Passage, near: int, end: int) -> Iterator[Span]:
    for first in range(near, end):
        if quantity := _QUANTITY.match(passage.folded, first):
            after_a_particle = len(quantity[0]) == 2 and passage.letters[first].word.pos == "助詞"  # …にこ、これ
            if not after_a_particle:
                yield quantity.span()
