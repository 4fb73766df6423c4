"""Whether somebody talks politely, casually or formally, told from their grammar."""

from collections.abc import Sequence

from habitstream.japanese.words import Word

REGISTERS = ("polite", "casual", "formal")
FORMAL_MARK = 1 << 24  # a turn's marks are its polite forms, plus this for each formal word

Blend = tuple[float, float, float]  # a weight for each register; they add up to 1

_HUMBLE_VERBS = {"おり", "おる", "いたし", "まいり", "もうし", "もうしあげ", "ぞんじ"}
_OFFICIAL_WORDS = {"於く", "対する", "関する", "及び", "等", "べし", "伺う", "踏まえる", "図る", "行う", "含める"}
# Marks in 100 syllables, between which a register's weight climbs from nothing to the whole.
_FORMAL = (0.2, 0.5)
_CASUAL = (2.4, 1.0)
_BENEFIT_OF_DOUBT = 60  # syllables of ordinary polite talk, with which everybody starts
_POLITE_FORMS = 4.5


def marks_of(word: Word) -> int:
    if word.pos == "助動詞" and word.lemma in ("です", "ます"):
        return 1
    is_humble = word.pos == "動詞" and word.reading in _HUMBLE_VERBS
    return FORMAL_MARK if is_humble or word.lemma in _OFFICIAL_WORDS else 0


def blend(syllables: float, polite_forms: float, formal_words: float) -> Blend:
    """Return the weights of the registers for somebody who has said so much."""
    hundreds = (syllables + _BENEFIT_OF_DOUBT) / 100
    formal = _climb(formal_words / hundreds, _FORMAL)
    casual = (1 - formal) * _climb((polite_forms + _POLITE_FORMS * _BENEFIT_OF_DOUBT / 100) / hundreds, _CASUAL)
    return 1 - formal - casual, casual, formal


def blended(by_register: Sequence[float], weights: Blend) -> float:
    return by_register[0] * weights[0] + by_register[1] * weights[1] + by_register[2] * weights[2]


def _climb(value: float, span: tuple[float, float]) -> float:
    nothing, whole = span
    share = (value - nothing) / (whole - nothing)
    return 0.0 if share < 0 else 1.0 if share > 1 else share
