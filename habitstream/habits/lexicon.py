"""What is known of Japanese words beyond the dictionary's tags. The model card says how it was learnt."""

from functools import cache
from typing import NamedTuple

from habitstream.files import bundled
from habitstream.habits.ngrams import phrase_key, row_of
from habitstream.modelfile import read_model

VERSION = 1
TAIL = 4  # letters by which a unit's end is judged ordinary or odd


class Lexicon(NamedTuple):
    stances: frozenset[str]  # lemmas that pass a verdict or set a tone, and so can be a habit alone: 天才, 正直, 困る
    talk_words: frozenset[str]  # lemmas of talk and thought, which can be part of a set phrase: 前提, 気分
    ordinary_tails: frozenset[str]  # the kana with which many people end a unit
    noun_keys: memoryview  # the hashes of nouns in kana, sorted

    def has_noun(self, kana: str) -> bool:
        """Whether a name, or a noun that could be a topic, is written so."""
        return row_of(phrase_key(kana), self.noun_keys) is not None


@cache
def lexicon() -> Lexicon:
    lists, arrays = read_model(bundled("models") / "lexicon.hsm", "lexicon", VERSION)
    return Lexicon(**{name: frozenset(words) for name, words in lists.items()}, noun_keys=arrays["noun_keys"].data)
