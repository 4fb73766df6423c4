"""Mends what the dictionary lacks and so cuts into scraps: compounds, slang, dialect and made-up endings."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from habitstream.habits import neighbours, roles
from habitstream.habits.disguises import is_a_noun
from habitstream.habits.echoes import DIALECT_ENDINGS, DIALECT_WORDS
from habitstream.habits.lexicon import TAIL, lexicon
from habitstream.habits.ngrams import phrase_key
from habitstream.habits.parts import Part, Parts, part_as
from habitstream.habits.phrases import Phrase, Use
from habitstream.habits.sound_keys import fold
from habitstream.japanese.script import SMALL_KANA, hiragana
from habitstream.japanese.words import Word

LONGEST_ENDING = 5  # letters
KANA_TAIL = re.compile("[ぁ-ゖァ-ヺー]{2,}$")

_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
_LOANWORD = re.compile("(?:(?![ャュョッ])[ァ-ヺ][ャュョー]*){3}")
_COMPOUND = re.compile(f"[{roles.NOUNS}{roles.NOUN_SUFFIX}]{{2,}}")
_SLANG = re.compile("[ァ-ヶ](?<![ァ-ー].)[ァ-ヶ][いる]")  # エモい, バズる
_DIALECT_OPENERS = tuple(sorted((word for word in DIALECT_WORDS if len(word) > 2), key=len, reverse=True))
_DIALECT = frozenset(DIALECT_ENDINGS)
_SENTENCE_ENDS = ("です", "ます", "ました", "でした", "ません")
_SCRAP_ROLES = roles.BOUND + roles.ADVERB + roles.LIGHT_VERB + roles.VERB


def with_words_joined(parts: Parts, letters: str, unit: str) -> Parts:
    """Return a unit's parts, with one for each word that the dictionary cut up: 手前味噌, ばってん, エモい."""
    if _COMPOUND.search(letters):
        joined = list(parts)
        for run in reversed([*_COMPOUND.finditer(letters)]):
            if whole := _compound(parts[run.start() : run.end()]):
                joined[run.start() : run.end()] = [whole]
        parts = tuple(joined)
    if unit.startswith(_DIALECT_OPENERS):
        parts = _with_one_word(parts, next(filter(unit.startswith, _DIALECT_OPENERS)), 0, roles.ADVERB)
    if slang := _SLANG.search(unit):
        parts = _with_one_word(parts, slang[0], slang.start(), roles.ADJECTIVE)
    return parts


def _compound(parts: Parts) -> Part | None:
    spelling, known = "".join([part.word.surface for part in parts]), lexicon()
    if spelling not in known.stances and spelling not in known.talk_words:
        return None
    role = roles.STANCE if spelling in known.stances else roles.TALK
    return _coined(spelling, "".join([part.word.reading for part in parts]), role)


def _with_one_word(parts: Parts, spelling: str, start: int, role: str) -> Parts:
    ends, end = list(accumulate(len(part.word.surface) for part in parts)), start + len(spelling)
    if start not in ends or end not in ends:
        return parts
    return (*parts[: ends.index(start) + 1], _coined(spelling, hiragana(spelling), role), *parts[ends.index(end) + 1 :])


@lru_cache(maxsize=1024)  # the same instance each time, as the cache of phrases expects
def _coined(spelling: str, reading: str, role: str) -> Part:
    return part_as(Word(spelling, "", "", lemma=spelling, reading=reading), role)


def ends_oddly(unit: str, last: Part) -> bool:
    """Whether a unit ends in kana with which few people end one, and not just in a word like any other."""
    ordinary, word = lexicon().ordinary_tails, last.word
    if last.role in roles.PRIVATE and word.surface in _DIALECT:  # the dictionary takes ばい for 倍
        return True
    is_a_plain_word = word.pos == "代名詞" or word.surface in ("は", "を")
    if unit[-TAIL:] in ordinary or is_a_plain_word or (last.role not in _SCRAP_ROLES and _is_whole(word)):
        return False
    tail = KANA_TAIL.search(unit[-TAIL:])
    return bool(tail and tail[0] not in ordinary)


def _is_whole(word: Word) -> bool:
    """Whether a word is too long to be a scrap, and is more than a cry that the dictionary lists as a noun (ぽっぽ)."""
    is_a_cry = word.subpos == "普通名詞" and word.lemma == word.reading and not is_a_noun(word.surface)
    return len(word.surface) > 2 and not is_a_cry


def odd_endings(unit: str, parts: Parts) -> Iterator[Use]:
    """Yield each run of kana with which a unit ends, wherever the dictionary cut it: ですぽよ is で, すぽ and よ.

    Their neighbours later tell which is the whole ending, as any shorter one always follows the same letter.
    """
    rest = ""
    for index in range(len(parts) - 2, 0, -1):
        part, surface = parts[index], parts[index].word.surface
        may_be_content = part.role in roles.PRIVATE + roles.QUALITY and surface not in _DIALECT
        if not _KANA.fullmatch(surface) or (may_be_content and _is_whole(part.word)):
            return
        for offset in reversed(range(len(surface))):
            ending = surface[offset:] + rest
            if len(ending) > LONGEST_ENDING or (not offset and may_be_content and is_a_noun(surface)):
                return
            follows_a_sentence = unit.endswith(_SENTENCE_ENDS, 0, len(unit) - len(ending))
            if phrase := _odd_phrase(ending, index == 1 and not offset):
                left = neighbours.codes_of_letters(surface[offset - 1])[0] if offset else parts[index - 1].as_left
                yield phrase, neighbours.AFTER_A_SENTENCE if follows_a_sentence else left
            if follows_a_sentence:
                return
        rest = surface + rest


@lru_cache(maxsize=1 << 12)
def _odd_phrase(spelling: str, is_whole_unit: bool) -> Phrase | None:
    kana = hiragana(spelling)
    if len(kana) < 2 + is_whole_unit or kana[0] in SMALL_KANA + "ー" or _LOANWORD.search(spelling):
        return None
    if is_a_noun(spelling) or not (sound := fold(kana)):
        return None
    return Phrase(phrase_key(sound), spelling, sound, "predicate" if is_whole_unit else "ending")
