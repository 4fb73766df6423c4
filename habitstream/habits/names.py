"""Tells names, nouns and numbers in kana from the adverbs and particles into which the dictionary cuts them."""

import re
from functools import lru_cache
from itertools import accumulate

from habitstream.habits import roles
from habitstream.habits.echoes import CASUAL
from habitstream.japanese.numerals import KANA_DIGIT, PLAIN_DIGIT, SHORT_DIGIT
from habitstream.japanese.script import hiragana, katakana
from habitstream.japanese.words import tokenise

POLITE_FORM = "です|ます|ました|でした|ません"
# What gives one away in running kana.
NAME_OR_NUMBER = re.compile(f"(?:{PLAIN_DIGIT})(?:(?:{SHORT_DIGIT})?(?:{PLAIN_DIGIT}))+|.?.?ともうします")

_KANA = re.compile("[ぁ-ゖー]+")
_WITH_A_TITLE = re.compile("..(?:さん|さま|くん|ちゃん)(?!と)|と(?:も[うー]し|いい)ます")
_NUMBER = re.compile(f"(?:{KANA_DIGIT}){{3}}|(?:{PLAIN_DIGIT}){{2}}")
_BEFORE_A_NAME = re.compile(f"^(?:{POLITE_FORM}|[たねよはがの])")
_AFTER_A_NAME = re.compile("(?:です|だ|なん)[ぁ-ゖー]*$|(?:[はがのとにもを]|って)$")


@lru_cache(maxsize=4096)
def could_be_a_name(spelling: str) -> bool:
    """Whether a phrase holds a name, noun or number in kana, alone or with what usually stands beside one."""
    kana = hiragana(spelling)
    if kana in CASUAL:
        return False
    if _WITH_A_TITLE.search(kana) or _NUMBER.search(kana):
        return True
    words = tokenise(spelling)
    adjectives = [word.surface for word in words if word.pos == "形状詞"]  # しずか
    openings = accumulate(word.surface for word in words) if roles.role_of(words[0]) != roles.GENERAL else ()
    names = [*adjectives, *(opening for opening in openings if len(opening) > 2)]  # こ and はる in こはるって
    pieces = {
        kana,
        kana.removeprefix("お"),
        _BEFORE_A_NAME.sub("", kana),
        _AFTER_A_NAME.sub("", kana),
        *names,
    }.difference(CASUAL)
    return any(_is_noun(piece) for piece in pieces if len(piece) > 1 and _KANA.fullmatch(piece))


def _is_noun(kana: str) -> bool:
    """Ask the dictionary three ways: as an ending, as a subject, and in katakana with a title."""
    as_ending = tokenise(f"です{kana}")[-1]
    is_a_cry = as_ending.pos == "副詞" and kana.endswith("ん")  # にゃん, ぴょん
    if as_ending.surface == kana and (
        is_a_cry or roles.role_of(as_ending) in roles.FINAL + roles.PARTICLE + roles.AUXILIARY
    ):
        return False
    as_subject, as_name = tokenise(f"その{kana}が")[1], tokenise(f"{katakana(kana)}さん")[0]
    return any(
        len(word.surface) == len(kana) and word.lemma and word.pos == "名詞" and roles.role_of(word) != roles.GENERAL
        for word in (as_subject, as_name)
    )
