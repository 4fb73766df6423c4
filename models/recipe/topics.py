"""The nouns that people talk about, so that 野球ですが is not taken for a set phrase like 手前味噌ですが."""

import re

from habitstream.habits import roles
from habitstream.habits.asides import FRAME, is_bookish
from habitstream.habits.ngrams import phrase_key
from habitstream.habits.spelling import spelling_of
from habitstream.japanese.words import tokenise
from models.recipe.speakers import Speakers

_NOUN = re.compile(f"[{roles.NOUNS}]+")
_FRAME_WORDS = 3


def topic_keys(*corpora: Speakers) -> set[int]:
    """Return the keys of the nouns that could open a preface, and that somebody says outside one."""
    nouns = set()
    for text in {turn.text for speakers in corpora for turns in speakers.values() for turn in turns}:
        words = tokenise(text)
        for run in _NOUN.finditer("".join(map(roles.role_of, words))):
            noun, rest = words[run.start() : run.end()], words[run.end() : run.end() + _FRAME_WORDS]
            if is_bookish(noun) and not FRAME.match(spelling_of(rest)):
                nouns.add(spelling_of(noun))
    return set(map(phrase_key, nouns))
