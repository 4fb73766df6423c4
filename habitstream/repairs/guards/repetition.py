"""Repeats that belong to the words themselves."""

import re

from habitstream.japanese.script import SMALL_KANA
from habitstream.japanese.words import tokenise
from habitstream.repairs.passage import Passage
from habitstream.repairs.versions import Versions

_MORA = f"[ぁ-ゖ][{SMALL_KANA}]?"
_SPELLED = re.compile(f"({_MORA})[、・](?:\\1[、・])*(?!\\1|[あえんま]、){_MORA}(?:[、・]|です|$|と[いも申言書か])")
_OVER_AND_OVER = re.compile("(?:何|なん)[^で、]{1,2}も|.+ずつ")
_LONE_MORA = re.compile(f"{_MORA}(?:[、・]|です|と[いも申言書か]|$)")


def is_doubled_word(text: str) -> bool:
    """Whether the dictionary has the text, said twice, as one word: いろ, もし."""
    first, *others = tokenise(text * 2)
    return not others and bool(first.lemma)


def splits_a_word(passage: Passage, versions: Versions) -> bool:
    """いろいろ and ささき, but not いろいろんな, where a longer word restarts."""
    start, end, first, restart, same = versions
    length = end - start
    if restart != end or not same == len(first) == length:
        return False
    letter = passage.letters[start]
    in_one_word = bool(letter.word.lemma) and len(letter.word.surface) - letter.place >= 2 * length
    if in_one_word and letter.word.subpos == "固有名詞":
        return True
    if length < 2 or not in_one_word:
        return False
    following = tokenise(passage.text[end : end + length + 6].partition("、")[0])[0]
    return len(following.surface) <= length or not following.lemma


def means_again_and_again(versions: Versions) -> bool:
    """Forms that are doubled to mean "again and again": 待っても待っても, 何度も何度も, 少しずつ少しずつ."""
    first = versions.first
    concedes = len(first) > 3 and first.endswith(("ても", "でも", "ども")) and _is_a_verb(first)
    return versions.same == len(first) and (concedes or _OVER_AND_OVER.fullmatch(first) is not None)


def _is_a_verb(phrase: str) -> bool:
    return any(word.pos == "動詞" for word in tokenise(phrase)[-3:])


def is_spelled_out(passage: Passage, versions: Versions) -> bool:
    """やまだ、や、ま、だ and さくらのさ."""
    start, end, first, restart, same = versions
    folded, offsets = passage.folded, passage.offsets
    if _SPELLED.match(folded, end):
        return True
    if same and restart == end and (lone := _LONE_MORA.match(folded, end)):
        return lone[0] != first + "、"
    if len(first) < 2 or not folded.startswith(first, end):
        return False
    # The second copy has spaces between its letters, and the first has none.
    first_width, second_width = (offsets[copy + len(first) - 1] - offsets[copy] for copy in (start, end))
    return second_width - first_width >= len(first) - 1
