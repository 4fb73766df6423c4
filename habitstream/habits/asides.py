"""Set phrases that hold a noun which no list knows: 欲を言えば, 僭越ながら, 手前味噌ですが.

The frame tells the first two from a topic, as it can only comment on the talk. ですが also brings up a topic
(透析ですが), so a phrase in that frame is a `Preface`, which is counted only on further evidence.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from habitstream.habits import roles
from habitstream.habits.phrases import MAX_LETTERS, Phrase, phrase_of
from habitstream.habits.spelling import offsets_of, spelling_of
from habitstream.japanese.script import KANJI
from habitstream.japanese.words import Word

_SAYING = "(?:言えば|言うと|言ったら|言いますと|申せば|申しますと|申し上げ(?:れば|ると|ますと))"
_COMMENT = f"ながら|(?:を|から).{{0,6}}?{_SAYING}"
_PREFACE = "(?:です|だ)(?:が|けれども?|けども?)"
FRAME = re.compile(f"(?<![ぁ-ゖ])(?:{_COMMENT}|(?P<preface>{_PREFACE}))")
_STARTS_ANEW = roles.AUXILIARY + roles.FINAL + roles.INTERJECTION + roles.CONJUNCTION
_OPENING_NOUN = re.compile(f"(?:^|(?<=[{_STARTS_ANEW}]))[{roles.NOUNS}]+")


class Aside(NamedTuple):
    phrase: Phrase
    start: int  # in words
    end: int
    noun: str  # if it may yet be a topic, or else empty


def asides_in(words: tuple[Word, ...], letters: str) -> Iterator[Aside]:
    """Yield the phrases in which an unlisted noun opens a sentence and a frame follows."""
    for opening in _OPENING_NOUN.finditer(letters):
        start, after = opening.span()
        noun, rest = words[start:after], words[after : after + MAX_LETTERS]
        frame = FRAME.match(spelling_of(rest))
        if roles.TOPIC not in opening[0] or not frame or (frame["preface"] and not is_bookish(noun)):
            continue
        if frame.end() not in (offsets := offsets_of(rest)):
            continue
        end = after + offsets.index(frame.end())
        has_another_noun = roles.TOPIC in letters[after:end] or roles.NAME in letters[after:end]
        if not has_another_noun and (phrase := phrase_of(words[start:end], False)):
            yield Aside(phrase, start, end, spelling_of(noun) if frame["preface"] else "")


def is_bookish(noun: tuple[Word, ...]) -> bool:
    """Whether a noun is written in kanji, and is no act (流産), state (貧乏), or term with an affix (糖尿病)."""
    is_plain = all(word.pos == "名詞" and word.lemma and KANJI.search(word.surface) for word in noun)
    return is_plain and noun[-1].detail == "一般"
