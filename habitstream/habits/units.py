"""Reads one clean unit for the counters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from habitstream.habits import roles
from habitstream.habits.coinages import ends_oddly, odd_endings, with_words_joined
from habitstream.habits.parts import UNIT_EDGE, part_of
from habitstream.habits.phrases import Phrase, Use
from habitstream.habits.spans import uses_in
from habitstream.japanese.script import hiragana, katakana, normalise
from habitstream.japanese.sign_off import SIGN_OFF_CUE
from habitstream.japanese.words import tokenise

_KATAKANA = re.compile("[ァ-ヶ][ァ-ヶー]{3,}")


@dataclass(slots=True)
class Unit:
    """Instances are shared: never change one."""

    uses: Sequence[Use]
    syllables: int  # kana in the unit's reading: the measure of how much was said
    marks: int  # of its register
    has_topic: bool
    text: str = ""  # normalised


def read_unit(text: str) -> Unit:
    """Return the phrases of a unit, each with its neighbours, and the unit's measures."""
    return _read_short(text) if len(text) <= 8 else _read(text)


def _read(text: str) -> Unit:
    text = said = normalise(text)[0]
    if cue := SIGN_OFF_CUE.search(said):
        said = said[: cue.start()].removesuffix("最後まで")
    words = tokenise(said)
    if _KATAKANA.fullmatch(said) and (len(words) > 1 or not words[0].lemma):
        # A syllable stream in katakana: the dictionary knows particles and endings only in hiragana.
        unit = read_unit(hiragana(said))
        return replace(unit, uses=[(_in_katakana(phrase), code) for phrase, code in unit.uses], text=text)
    parts = (UNIT_EDGE, *map(part_of, words), UNIT_EDGE)
    letters, syllables, marks = "", 0, 0
    for part in parts:
        letters += part.role
        syllables += part.syllables
        marks += part.marks
    parts = with_words_joined(parts, letters, said)
    uses = uses_in(parts)
    if ends_oddly(said, parts[-2]):
        counted = {phrase.key for phrase, _ in uses}
        uses += {use[0].key: use for use in odd_endings(said, parts) if use[0].key not in counted}.values()
    return Unit(uses, syllables, marks, roles.TOPIC in letters or roles.NAME in letters, text)


_read_short = lru_cache(maxsize=4096)(_read)  # everybody says the same short units: はい, えーと


@lru_cache(maxsize=1024)
def _in_katakana(phrase: Phrase) -> Phrase:
    return replace(phrase, spelling=katakana(phrase.spelling))
