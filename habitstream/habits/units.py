"""Reads one clean unit for the counters."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from habitstream.habits import neighbours, roles
from habitstream.habits.asides import FRAME, asides_in
from habitstream.habits.coinages import odd_endings, words_of
from habitstream.habits.names import STARTS_WITH_A_COPULA
from habitstream.habits.phrases import Phrase, Use
from habitstream.habits.register import marks_of
from habitstream.habits.spans import NOUN_SUFFIX, UNIT_EDGE, spans_in
from habitstream.japanese.script import hiragana, katakana, normalise
from habitstream.japanese.sign_off import SIGN_OFF_CUE
from habitstream.japanese.words import Word

_KATAKANA = re.compile("[ァ-ヶ][ァ-ヶー]{3,}")
_LOOSE = roles.ADVERB + roles.INTERJECTION + roles.CONJUNCTION + roles.PRONOUN + roles.VERB
_ODD_END = re.compile(f"[^{roles.NAME}{roles.TOPIC}][{_LOOSE}][{roles.BOUND}]{{0,2}}$")  # most units fail it
_EDGE = (neighbours.EDGE, neighbours.EDGE, 0, 0)  # the facts of a unit's start and end
_RUN = re.compile(f"[^{roles.NAME}{roles.TOPIC}]+")


class Unit(NamedTuple):
    uses: tuple[Use, ...]
    syllables: int  # kana in the unit's reading: the measure of how much was said
    marks: int  # of its register
    has_topic: bool
    prefaces: tuple[tuple[str, Use], ...] = ()  # each with its noun; they are not among the uses


def read_unit(text: str) -> Unit:
    """Return the phrases of a unit, each with its neighbours, and the unit's measures."""
    return _read_short(text) if len(text) <= 8 else _read(text)


def _read(text: str) -> Unit:
    standard = normalise(text)[0]
    if cue := SIGN_OFF_CUE.search(standard):
        standard = standard[: cue.start()].removesuffix("最後まで")
    words, letters = words_of(standard)
    if _KATAKANA.fullmatch(standard) and (len(words) > 1 or not words[0].lemma):
        # A syllable stream in katakana: the dictionary knows particles and endings only in hiragana.
        unit = read_unit(hiragana(standard))
        return unit._replace(uses=tuple([(_in_katakana(phrase), code) for phrase, code in unit.uses]))
    lefts, rights, lengths, marks = zip(_EDGE, *map(_facts, words), _EDGE, strict=True)
    spans = list(_spans(standard, words, letters))
    asides = list(asides_in(words, letters)) if FRAME.search(standard) else []
    spans += [(phrase, start, end) for phrase, start, end, noun in asides if not noun]
    uses = [(phrase, neighbours.code(lefts[start], rights[end + 1])) for phrase, start, end in spans]
    prefaces = [(a.noun, (a.phrase, neighbours.code(lefts[a.start], rights[a.end + 1]))) for a in asides if a.noun]
    has_topic = roles.TOPIC in letters or roles.NAME in letters
    return Unit(tuple(uses), sum(lengths), sum(marks), has_topic, tuple(prefaces))


def _spans(unit: str, words: tuple[Word, ...], letters: str) -> Iterator[tuple[Phrase, int, int]]:
    """Yield the phrases between a unit's topics and names, each with its start and end in words."""
    for run in _RUN.finditer(letters):
        if run[0] != roles.CASE:
            first, last = run.span()
            after = UNIT_EDGE if last == len(words) else NOUN_SUFFIX if words[last].pos == "接尾辞" else roles.TOPIC
            for phrase, start, end in spans_in(words[first:last], run[0], roles.TOPIC if first else UNIT_EDGE, after):
                yield phrase, first + start, first + end
    if _ODD_END.search(letters[-4:]) or STARTS_WITH_A_COPULA.search(unit[-4:]):
        for phrase, length in odd_endings(words[-5:], letters[-5:]):
            yield phrase, len(words) - length, len(words)


_read_short = lru_cache(maxsize=4096)(_read)  # everybody says the same short units: はい, えーと


@lru_cache(maxsize=1 << 15)
def _facts(word: Word) -> tuple[int, int, int, int]:
    return *neighbours.classes_of(word), len(word.reading), marks_of(word)


@lru_cache(maxsize=1024)
def _in_katakana(phrase: Phrase) -> Phrase:
    return replace(phrase, spelling=katakana(phrase.spelling))
