"""Tells names, nouns and numbers in kana from the adverbs and particles into which the dictionary cuts them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise, takewhile

from habitstream.habits import roles
from habitstream.habits.echoes import CASUAL
from habitstream.habits.roles import role_of
from habitstream.japanese.numerals import KANA_DIGIT, PLAIN_DIGIT, SHORT_DIGIT
from habitstream.japanese.script import KANJI, hiragana, katakana
from habitstream.japanese.words import Word, tokenise

POLITE_FORM = "です|ます|ました|でした|ません"
# What gives one away in running kana.
NAME_OR_NUMBER = re.compile(f"(?:{PLAIN_DIGIT})(?:(?:{SHORT_DIGIT})?(?:{PLAIN_DIGIT}))+|.?.?ともうします")
AFTER_A_NAME = re.compile("(?:です|だ|なん)[ぁ-ゖー]*$|(?:[はがのとにもを]|って)$")

_KANA = re.compile("[ぁ-ゖー]{2,}")
_TITLE_OR_NUMBER = re.compile(f"..(?:さん|さま|くん|ちゃん)(?!と)|と(?:も[うー]し|いい)ます|(?:{KANA_DIGIT}){{3}}")
_BEFORE_A_NAME = re.compile(f"^(?:{POLITE_FORM}|はい)")
_MARKS_A_NOUN = re.compile("[はがをでの]|って|といえば")
_LONGEST_NAME = 5  # letters


@lru_cache(maxsize=4096)
def could_be_a_name(spelling: str) -> bool:
    """Whether a phrase holds a name, noun or number in kana, alone or with what usually stands beside one."""
    kana = hiragana(spelling)
    if kana in CASUAL:
        return False
    pieces = set(_pieces(kana, tokenise(spelling))).difference(CASUAL)
    return bool(_TITLE_OR_NUMBER.search(kana)) or any(map(_is_noun, filter(_KANA.fullmatch, pieces)))


def _pieces(kana: str, words: tuple[Word, ...]) -> Iterator[str]:
    """Yield the parts of a phrase where a name would stand."""
    first = words[0]
    yield from (kana, _BEFORE_A_NAME.sub("", kana), AFTER_A_NAME.sub("", kana))
    if role_of(first) in roles.BOUND or first.pos == "接頭辞":
        yield kana[len(first.surface) :]
    yield from (word.surface for word in words if word.pos == "形状詞")  # しずか
    for word, following in pairwise(words):
        if following.surface in ("が", "を") and role_of(word) not in roles.PRONOUN + roles.GENERAL:
            yield word.surface
    if role_of(first) not in roles.PRONOUN + roles.GENERAL:
        scraps = takewhile(lambda word: len(word.surface) <= 2, words)  # こ, はる and って
        yield from (opening for opening in accumulate(word.surface for word in scraps) if len(opening) > 2)
        ends = range(max(2, len(first.surface)), _LONGEST_NAME + 1)
        yield from (kana[:end] for end in ends if _MARKS_A_NOUN.match(kana, end))


def _is_noun(kana: str) -> bool:
    """Ask the dictionary three ways: as an ending, as a subject, and in katakana with a title."""
    as_ending = tokenise(f"高いです{kana}")[2:]
    as_subject, as_name = _noun(tokenise(f"その{kana}が")[1], kana), _noun(tokenise(f"{katakana(kana)}さん")[0], kana)
    is_name = bool(as_name and as_name.subpos == "固有名詞")
    ending_roles = "".join(map(role_of, as_ending)) if "".join(word.surface for word in as_ending) == kana else ""
    if ending_roles == roles.ADVERB:  # a cry, such as にゃん, unless it is also a word (くすり) or a pet's name (ぽち)
        is_word = as_subject and len(kana) > 2 and KANJI.search(as_subject.lemma)
        return bool(is_word or (as_name and is_name and as_name.detail == "一般" and len(kana) == 2))
    if ending_roles and set(ending_roles) <= set(roles.BOUND):
        has_copula = any(word.lemma in ("だ", "じゃ", "や") for word in as_ending)
        if has_copula or ending_roles in (roles.FINAL, roles.PARTICLE):
            return False
        if ending_roles == roles.AUXILIARY:
            return is_name
    return bool(as_subject or is_name or (as_name and len(kana) > 2))


def _noun(word: Word, kana: str) -> Word | None:
    is_noun = word.pos == "名詞" and word.lemma and role_of(word) != roles.GENERAL
    return word if is_noun and len(word.surface) == len(kana) else None
