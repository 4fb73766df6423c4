"""All that the counters need to know of a word, worked out once: its role, and where a phrase may start and end."""

from dataclasses import dataclass
from functools import lru_cache

from habitstream.habits import neighbours
from habitstream.habits.register import marks_of
from habitstream.habits.roles import (
    ADJECTIVE,
    ADVERB,
    AUXILIARY,
    BOUND,
    CASE,
    DETERMINER,
    EDGE,
    FINAL,
    GENERAL,
    INTERJECTION,
    LIGHT_VERB,
    NOUN_SUFFIX,
    NOUNS,
    PARTICLE,
    POLITE_ENDS,
    PRIVATE,
    QUALITY,
    REACTION,
    ROLES,
    STANCE,
    SUFFIX,
    TALK,
    VERB,
    role_of,
)
from habitstream.habits.sound_keys import reading_of
from habitstream.japanese.words import Word

# What a word is to the next one, where its role does not say enough.
POLITE_END = "e"
MODIFIER = "m"  # の, な, この

ADVERBIAL = ("で", "に", "じゃ")
_CONTEXTS = frozenset(ROLES + POLITE_END + MODIFIER)
_ANY_WORD = "".join(sorted(_CONTEXTS - {EDGE}))
_NOWHERE: frozenset[str] = frozenset()
_AT_THE_START = frozenset(EDGE)
_VERBS = LIGHT_VERB + REACTION + VERB
_STEMS = ("未然形", "連用形", "語幹", "仮定形")
_INFLECTIONS = {"て", "た", "てる", "れる", "られる", "せる", "させる", "たい", "ない", "ず"}  # of the word before
_LEAD_INTO_A_VERB = ("と", "って", "て", "も", "ん")


@dataclass(slots=True, eq=False)
class Part:
    """A word as a part of phrases. Instances are shared: never change one."""

    word: Word
    role: str
    context: str  # its role, or POLITE_END or MODIFIER
    heads_after: frozenset[str] = _NOWHERE  # the contexts in which it starts a phrase that stands alone
    leans_after: frozenset[str] = _NOWHERE  # and an ending
    binds: str = ""  # the roles before which no phrase can end with it
    can_stand_bare: bool = False  # なるほど is a phrase in なるほどですね too
    trails_a_head: bool = False  # as です does there
    reading: str = ""
    syllables: int = 0
    marks: int = 0  # of its register
    as_left: int = 0  # what it adds to the code of a phrase's neighbours
    as_right: int = 0


Parts = tuple[Part, ...]

UNIT_EDGE = Part(Word("", "", ""), EDGE, EDGE)


@lru_cache(maxsize=1 << 15)
def part_of(word: Word) -> Part:
    return part_as(word, role_of(word))


def part_as(word: Word, role: str) -> Part:
    surface = word.surface
    is_modifier = role == DETERMINER or (role in BOUND and surface in ("の", "な") and role != FINAL)
    part = Part(word, role, POLITE_END if surface in POLITE_ENDS else MODIFIER if is_modifier else role)
    part.reading, part.syllables, part.marks = reading_of(word), len(word.reading), marks_of(word)
    part.as_left, part.as_right = neighbours.codes_of(word, role)
    if role not in PRIVATE:
        part.leans_after = _leans_after(word, role)
        part.heads_after = _heads_after(role, EDGE in part.leans_after)
        part.binds = BOUND + NOUN_SUFFIX + _also_binds(word, role)
        part.can_stand_bare = role in ADVERB + INTERJECTION + ADJECTIVE + STANCE or word.subpos == "形容詞的"
        part.trails_a_head = role in AUXILIARY + FINAL and surface not in ("に", "な", "ー")
    return part


@lru_cache
def _anywhere_but(contexts: str) -> frozenset[str]:
    return _CONTEXTS.difference(contexts)


def _heads_after(role: str, can_open: bool) -> frozenset[str]:
    """A word that can stand alone starts a phrase, unless it is at work for the words before it."""
    if role in BOUND:
        return _AT_THE_START if can_open else _NOWHERE  # とは言え has nothing to lean on
    if role in _VERBS:
        return _anywhere_but(CASE + PRIVATE + MODIFIER + (PARTICLE + AUXILIARY if role == LIGHT_VERB else ""))
    if role in GENERAL + QUALITY + TALK:
        return _anywhere_but(MODIFIER + TALK)
    return _anywhere_but(MODIFIER if role == STANCE else "")


def _leans_after(word: Word, role: str) -> frozenset[str]:
    if role == LIGHT_VERB and word.lemma in ("思う", "御座る"):
        return frozenset(PARTICLE + AUXILIARY)
    if role not in BOUND or word.surface in ("は", "ー", "っ", "っと") or word.lemma in _INFLECTIONS:
        return _NOWHERE
    if word.surface == "わ":  # a syllable stream writes は so
        return frozenset(POLITE_END + AUXILIARY + ADJECTIVE + FINAL + _VERBS)
    if word.subpos == "係助詞" or (role == AUXILIARY and word.surface == "に"):
        return _anywhere_but(PRIVATE + QUALITY + SUFFIX)
    can_start = word.lemma == "的" if role == SUFFIX else role != CASE or word.surface == "で"
    return _CONTEXTS if can_start else _NOWHERE


def _also_binds(word: Word, role: str) -> str:
    """No phrase ends at ところで in ところでございます, nor at あの in あの店."""
    surface = word.surface
    if role == QUALITY or (role == SUFFIX and not word.form):
        return _ANY_WORD
    if role == DETERMINER or surface in ("あの", "その"):
        return NOUNS
    is_stem = role in _VERBS + AUXILIARY and word.form.startswith(_STEMS)
    if role == CASE or is_stem:
        return LIGHT_VERB if surface in ADVERBIAL else _ANY_WORD
    if role in _VERBS + AUXILIARY and word.form.startswith("連体形"):
        return "" if surface in POLITE_ENDS else NOUNS
    return LIGHT_VERB if surface in _LEAD_INTO_A_VERB else ""
