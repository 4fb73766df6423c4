"""A candidate for a habit, and its grammatical shape."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from habitstream.habits import roles
from habitstream.habits.ngrams import phrase_key
from habitstream.habits.sound_keys import sound_of
from habitstream.habits.spelling import spelling_of
from habitstream.japanese.words import Word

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
    is_general: bool = False  # it has no verb or adjective of its own, and is too long for a piece of a name

    def text(self) -> tuple[str, str, Shape]:
        """Return what a store keeps of it."""
        return self.spelling, self.sound, self.shape


Use = tuple[Phrase, int]  # with the code of its neighbours

# An ending of these alone says only tense, wish or denial: したいです, していません.
_PLAIN_GRAMMAR = re.compile("で[すし]|ま[すしせ]|だっ?|[たな](?:い|く|かっ)|た|ん|てる?|いる?|ら?れる?")
_FILLER_SOUNDS = {"あの", "その", "えと", "ん", "んと", "ま", "あ", "え", "お", "なんか", "こ"}
_ANSWERS = {"はい", "うん", "ええ", "いいえ"}
_WHOLE_IN_ONE_LETTER = (roles.FINAL, roles.INTERJECTION, roles.ADVERB)
_NOUN_ALONE = re.compile(f"{roles.GENERAL}[{roles.BOUND}]*")
_NAMES_A_THING = re.compile("|で|です|だ|って")
_STANCE_NOUNS = "基本 本当 了解 極論 究極 正味 実質 原則 結論 最強 余裕 是非 少々 抑 オーケー-okay とどの詰まり"
_STANCES = frozenset(_STANCE_NOUNS.split())
_HAS_CONTENT = re.compile(f"[{roles.ADJECTIVE}{roles.QUALITY}{roles.VERB}{roles.TOPIC}]")
_SECOND_HEAD = re.compile(f"[^{roles.INTERJECTION}].*[^{roles.BOUND}]")
_BY_FIRST_ROLE: dict[str, Shape] = {
    roles.INTERJECTION: "reaction",
    roles.CONJUNCTION: "connective",
    roles.PRONOUN: "pointer",
    roles.DETERMINER: "pointer",
    roles.ADVERB: "adverb",
    roles.GENERAL: "adverb",
}


@lru_cache(maxsize=1 << 14)
def phrase_of(words: tuple[Word, ...], leans: bool) -> Phrase | None:
    """Return the phrase of these words, if it is worth counting. An ending `leans` on the word before it."""
    spelling, sound = spelling_of(words), sound_of(words)
    letters = "".join(map(roles.role_of, words))
    if not sound or len(spelling) > MAX_LETTERS:
        return None
    if all(map(_is_plain_grammar, words)):
        return None
    if len(spelling) == 1 and letters not in _WHOLE_IN_ONE_LETTER and not roles.is_verdict(words[0]):
        return None
    if not leans and _NOUN_ALONE.fullmatch(letters) and not _stands_alone(words):
        return None
    if not leans and roles.VERB in letters and _tells_of_an_act(words, letters):
        return None
    shape = _shape(words, letters, sound, leans)
    is_general = shape == "filler" or (len(sound) > 2 and shape != "predicate" and not _HAS_CONTENT.search(letters))
    return Phrase(phrase_key(sound), spelling, sound, shape, is_general)


def _stands_alone(words: tuple[Word, ...]) -> bool:
    """A general noun is an adverb or a verdict in 実際, 最悪です and 要は, but a topic in 物理 and 経験です."""
    noun, rest = words[0], spelling_of(words[1:])
    return (
        noun.detail.endswith(("副詞可能", "形状詞可能")) or noun.lemma in _STANCES or not _NAMES_A_THING.fullmatch(rest)
    )


def _tells_of_an_act(words: tuple[Word, ...], letters: str) -> bool:
    """走る and 辞めたい say what somebody does. わかる only reacts, and 強いて言えば leads into something else."""
    verb, last = letters.rindex(roles.VERB), words[-1]
    if last.pos == "動詞" and last.form.startswith("未然形"):
        return False  # no verb ends so: the dictionary has misread なのら
    is_an_aside = last.surface in ("ば", "に") or (verb > 0 and last.form == "意志推量形")  # 要するに, 何を隠そう
    leads_on = last.subpos == "接続助詞" or letters[-1] in roles.CASE + roles.GENERAL
    stands_bare = verb == 0 and not letters[1:].strip(roles.BOUND)
    return not (roles.is_reaction(words[verb]) or is_an_aside or (leads_on and not stands_bare))


def _is_plain_grammar(word: Word) -> bool:
    is_grammar = word.pos in ("助動詞", "動詞") or word.subpos == "接続助詞"
    return is_grammar and bool(_PLAIN_GRAMMAR.fullmatch(word.surface))


def _shape(words: tuple[Word, ...], letters: str, sound: str, leans: bool) -> Shape:
    first, joins_on = letters[0], letters[-1] in roles.CASE + roles.PARTICLE
    if letters == roles.INTERJECTION and words[0].lemma in _ANSWERS:
        return "answer"
    if (sound in _FILLER_SOUNDS and first != roles.FINAL) or (len(words) == 1 and words[0].subpos == "フィラー"):
        return "filler"
    if leans:
        return "join" if joins_on else "ending"
    if first in roles.BOUND:
        return "connective" if joins_on else "reaction"
    if _SECOND_HEAD.match(letters):
        return "clause"
    is_adverbial = words[-1].surface in ("に", "で", "ー")
    if (first in roles.ADJECTIVE + roles.QUALITY and is_adverbial) or (len(words) > 1 and words[1].lemma == "的"):
        return "adverb"
    if first in roles.ADVERB + roles.GENERAL and letters[-1] in roles.FINAL + roles.AUXILIARY and not is_adverbial:
        return "reaction"
    return _BY_FIRST_ROLE.get(first, "predicate")
