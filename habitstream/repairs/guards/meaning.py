"""Two versions that differ in what they mean. Both stay, for the parser to judge."""

import re

from habitstream.japanese.script import is_kanji
from habitstream.japanese.words import tokenise
from habitstream.repairs.passage import Passage
from habitstream.repairs.versions import Versions

_TITLE = re.compile("さん|さま|様|くん|君|ちゃん|せんせ|先生")
_NEGATION = re.compile(
    "な(?:い|く|かっ|けれ|きゃ)|無[いくか]|ません|[かがさたばまらわきしえけせてべめれ](?:ず|へん)|かね[まるて]|[不非未]"
)
_DENIAL = re.compile("(?:じゃ|で[はわ]?|わけ[がで]?[はわ]?)(?:な[いくか]|ありません)")
_NEGATIVE_PREFIXES = "不非未無"
_FINAL_FORMS = ("終止形", "連体形", "命令形", "意志推量形")


def changes_meaning(passage: Passage, versions: Versions) -> bool:
    start, end, first, restart, same = versions
    if restart > end and passage.folded[restart - 1] in _NEGATIVE_PREFIXES:  # 可能、不可能
        return True
    if same == len(first):  # 好き、好きじゃない
        return end - start > same > 1 and _DENIAL.match(passage.folded, restart + same) is not None
    said = passage.sound(start, start + len(first))
    if not same or passage.sound(restart, restart + len(said)).startswith(said):
        return False
    return _changes_polarity(passage, versions) or _drops_a_word(passage, versions)


def _changes_polarity(passage: Passage, versions: Versions) -> bool:
    """予約します、予約しません. A version that broke off before its ending has no polarity yet."""
    start, _, first, restart, same = versions
    second = passage.folded[restart : restart + max(len(first), same + 7)]
    second = second[:same] + second[same:].partition("、")[0]
    negations = len(_NEGATION.findall(first)) - len(_NEGATION.findall(second))
    if negations >= 0:
        return negations > 0
    words = tokenise(passage.text[start : start + len(first)].rpartition("、")[2])
    return any(word.form.startswith(_FINAL_FORMS) for word in words[-2:]) or first.endswith(("ます", "です"))


def _drops_a_word(passage: Passage, versions: Versions) -> bool:
    """A name or a word in kanji that is not said again: 田中さん、田辺さん; 禁煙の部屋、禁煙の席."""
    start, end, first, restart, same = versions
    later = passage.folded[end : restart + len(first) + 12]
    title = _TITLE.search(first, 2)
    if title and title.start() > same and first[: title.start()] not in later:
        return True
    opening = _TITLE.match(first) if passage.folded[start - 1 : start].isalpha() else None
    if opening and opening.end() <= same < len(first) - 1 and first[same:] not in later:
        return True  # the same cut, made from one title to the next
    for index in range(start + same, start + len(first)):
        letter = passage.letters[index]
        word_start = index - letter.place
        if is_kanji(letter.folded) and letter.folded not in later:
            return True
        ends_a_name = letter.word.subpos == "固有名詞" and letter.place == len(letter.word.surface) - 1 >= 2
        if ends_a_name and word_start >= start and passage.folded[word_start : index + 1] not in later:
            return True
    return False
