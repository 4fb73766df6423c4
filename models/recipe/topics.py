"""What must not pass for a habit: the nouns that people talk about, and nouns and names written in kana."""

import re
from collections import Counter

from habitstream.habits import roles
from habitstream.habits.asides import FRAME, is_bookish
from habitstream.habits.names import SHORTEST_READING, STARTS_WITH_A_COPULA
from habitstream.habits.ngrams import phrase_key
from habitstream.habits.spelling import spelling_of
from habitstream.japanese.words import Word, tokenise
from models.recipe.dictionary import entries
from models.recipe.speakers import Speakers

LONGEST_READING = 8
FEWEST_USES = 3  # of a noun that sounds like an ending, for it to win over the ending

_NOUN = re.compile(f"[{roles.NOUNS}]+")
_FRAME_WORDS = 3


def topic_keys(*corpora: Speakers) -> set[int]:
    """Return the keys for `Norms.is_topic`."""
    discussed: set[str] = set()  # could open a preface, and are said outside one: 野球, but not 手前味噌
    uses: Counter[str] = Counter()  # by reading
    for text in {turn.text for speakers in corpora for turns in speakers.values() for turn in turns}:
        words = tokenise(text)
        uses.update(word.reading for word in words if word.pos == "名詞" and word.surface != word.reading)
        for run in _NOUN.finditer("".join(map(roles.role_of, words))):
            noun, rest = words[run.start() : run.end()], words[run.end() : run.end() + _FRAME_WORDS]
            if is_bookish(noun) and not FRAME.match(spelling_of(rest)):
                discussed.add(spelling_of(noun))
    return set(map(phrase_key, discussed | _readings(uses)))


def _readings(uses: Counter[str]) -> set[str]:
    """The dictionary lacks most nouns in hiragana, and cuts がくせい into scraps that look like an ending."""
    nouns = [w for w in entries() if w.pos == "名詞" and SHORTEST_READING <= len(w.reading) <= LONGEST_READING]
    telling = {noun.reading for noun in nouns if uses[noun.reading] >= FEWEST_USES or not _sounds_like_an_ending(noun)}
    return telling - {noun.reading for noun in nouns if roles.role_of(noun) == roles.GENERAL}


def _sounds_like_an_ending(noun: Word) -> bool:
    is_short = len(noun.reading) == SHORTEST_READING and noun.detail != "人名"
    return is_short or bool(STARTS_WITH_A_COPULA.match(noun.reading))
