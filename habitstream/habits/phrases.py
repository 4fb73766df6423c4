"""A candidate for a habit, and its grammatical shape."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from habitstream.habits import roles
from habitstream.habits.manner import is_a_fragment, tells_of_a_topic
from habitstream.habits.ngrams import phrase_key
from habitstream.habits.parts import Part, Parts
from habitstream.habits.sound_keys import fold
from habitstream.japanese.script import SMALL_KANA, is_kanji

MAX_LETTERS = 16

Shape = Literal[
    "filler",  # えーと
    "answer",  # はい
    "reaction",  # なるほどですね
    "adverb",  # やっぱり, 基本的に
    "connective",  # でも
    "pointer",  # それで
    "ending",  # よね, ばい
    "join",  # けども
    "predicate",  # めんどくさい
    "clause",  # 控えめに言って
]
LEANING = ("ending", "join")  # the shapes that lean on the word before


@dataclass(slots=True, eq=False)
class Phrase:
    """One spelling of a phrase, or only its key. Instances are shared: never change one."""

    key: int  # the same for all its spellings
    spelling: str = ""
    sound: str = ""
    shape: Shape = "clause"
    is_general: bool = False  # it has no content word, and is too long for a piece of a name

    def text(self) -> tuple[str, str, Shape]:
        """Return what a store keeps of it."""
        return self.spelling, self.sound, self.shape


Use = tuple[Phrase, int]  # with the code of its neighbours

_FILLER_SOUNDS = {"あの", "その", "えと", "ん", "んと", "ま", "あ", "え", "お", "なんか", "こ"}
_ANSWERS = {"はい", "うん", "ええ", "いいえ"}
_SECOND_HEAD = re.compile(f"[^{roles.INTERJECTION}].*[^{roles.BOUND}]")
_BY_FIRST_ROLE: dict[str, Shape] = {
    roles.INTERJECTION: "reaction",
    roles.CONJUNCTION: "connective",
    roles.PRONOUN: "pointer",
    roles.DETERMINER: "pointer",
    roles.ADVERB: "adverb",
    roles.GENERAL: "adverb",
}


@lru_cache(maxsize=1 << 15)  # with the parts spread, an entry gives the garbage collector one tuple, not two
def phrase_of(leans: bool, *parts: Part) -> Phrase | None:
    """Return the phrase of these words, if it is worth counting. An ending `leans` on the word before it."""
    letters = spelling = reading = ""
    for part in parts:
        letters += part.role
        spelling += part.word.surface
        reading += part.reading
    if len(spelling) > MAX_LETTERS or (len(spelling) == 1 and not _is_whole_in_one_letter(letters, spelling)):
        return None
    has_content = bool(letters.strip(roles.FUNCTION_WORDS))
    if is_a_fragment(parts, letters, spelling) or (has_content and tells_of_a_topic(parts, letters, spelling, leans)):
        return None
    if not (sound := fold(reading)):
        return None
    shape = _shape(parts, letters, sound, leans)
    is_plain = not has_content or (shape == "adverb" and letters.rstrip(roles.BOUND) == roles.STANCE)  # 結局, 確かに
    is_general = shape == "filler" or (len(sound) > 2 and shape != "predicate" and is_plain)
    return Phrase(phrase_key(sound), spelling, sound, shape, is_general)


def _is_whole_in_one_letter(role: str, letter: str) -> bool:
    if role in roles.FINAL + roles.INTERJECTION:
        return letter not in SMALL_KANA
    return role in roles.ADVERB + roles.STANCE and (is_kanji(letter) or letter in _FILLER_SOUNDS)


def _shape(parts: Parts, letters: str, sound: str, leans: bool) -> Shape:
    word, first, joins_on = parts[0].word, letters[0], letters[-1] in roles.CASE + roles.PARTICLE
    if letters == roles.INTERJECTION and word.lemma in _ANSWERS:
        return "answer"
    if (sound in _FILLER_SOUNDS and first != roles.FINAL) or (len(parts) == 1 and word.subpos == "フィラー"):
        return "filler"
    if leans:
        return "join" if joins_on else "ending"
    if first in roles.BOUND:
        return "connective" if joins_on else "reaction"
    if _SECOND_HEAD.match(letters):
        return "clause"
    is_adverbial = parts[-1].word.surface in ("に", "で", "ー")
    if first in roles.STANCE + roles.TALK and word.detail == "副詞可能":
        first = roles.ADVERB
    if (first in roles.ADJECTIVE + roles.STANCE and is_adverbial) or (len(parts) > 1 and parts[1].word.lemma == "的"):
        return "adverb"
    if first in roles.ADVERB + roles.GENERAL and letters[-1] in roles.FINAL + roles.AUXILIARY and not is_adverbial:
        return "reaction"
    return _BY_FIRST_ROLE.get(first, "predicate")
