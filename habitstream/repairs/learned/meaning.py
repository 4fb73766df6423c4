"""Two versions that differ in what they mean. Both stay, for the parser to judge."""

import re

from habitstream.japanese.script import is_kanji
from habitstream.japanese.sounds import common_start
from habitstream.japanese.words import tokenise
from habitstream.repairs.learned.candidates import Candidate
from habitstream.repairs.passage import Passage

TITLE = re.compile("さん|さま|様|くん|君|ちゃん|せんせ|先生|ともうし|と申し")

_NEGATION = re.compile(
    "な(?:い|く|かっ|けれ|きゃ)|無[いくか]|ません|[かがさたばまらわきしえけせてべめれ](?:ず|へん)|[不非未]"
)
_DENIAL = re.compile("(?:じゃ|で[はわ]?|わけ[がで]?[はわ]?)(?:な[いくか]|ありません)")
_FINAL_FORMS = ("終止形", "連体形", "命令形", "意志推量形")
_PLACE_SUFFIXES = ("けん", "ふ", "し", "く", "えき", "ちょう", "むら")
# What may stand between a word and itself in one fluent phrase, and what must then follow.
_LINKS = {
    "から": "", "より": "", "や": "", "なら": "", "対": "", "には": "の", "にわ": "の", "か": "[かど、]",
    "と": "[とのがおではわ]", "は": "で(?!す)|の|なり|らし|、|だ[しけか]", "わ": "で(?!す)|の|なり|らし",
    "も": "で(?!す)", "の": "[一-鿿]",
}  # fmt: skip
_STEPS = re.compile("(?:次|前|隣|後|先|[上下左右裏奥親母父]|友達|知り合い|つぎ|まえ|となり|ともだち)の")


def changes_meaning(passage: Passage, candidate: Candidate, first: str) -> bool:
    """`first` is the folded first version."""
    same = common_start(first, passage.folded[candidate.restart :])
    if candidate.restart > candidate.end:
        return _is_fluent_in_between(passage, candidate)
    if same == len(first):  # 好き、好きじゃない; 次の次の駅
        if candidate.end - candidate.start == same:
            return _STEPS.fullmatch(first) is not None
        return same > 1 and _DENIAL.match(passage.folded, candidate.restart + same) is not None
    if len(first) < 2 or candidate.same_sounds >= len(passage.sound(candidate.start, candidate.start + len(first))):
        return False
    return any(test(passage, candidate, first, same) for test in (_changes_polarity, _changes_word, _links_copies))


def _is_fluent_in_between(passage: Passage, candidate: Candidate) -> bool:
    """Words before the restart that negate it, count the first copy or end a clause: 大人二人、大人一人."""
    folded, (_, end, restart, *_) = passage.folded, candidate
    if folded[restart - 1] in "不非未無":
        return True
    word = passage.letters[end].word
    counted = word.subpos == "数詞" or folded.startswith(("ひとり", "ふたり", "一", "二"), end)
    return folded[end - 1] != "、" and (counted or folded[restart - 1] == "、")


def _changes_polarity(passage: Passage, candidate: Candidate, first: str, same: int) -> bool:
    """予約します、予約しません."""
    start, _, restart = candidate[:3]
    second = passage.folded[restart : restart + max(len(first), same + 7)]
    second = second[:same] + second[same:].partition("、")[0]
    negations = len(_NEGATION.findall(first)) - len(_NEGATION.findall(second))
    if negations >= 0:
        return negations > 0
    words = tokenise(passage.text[start : start + len(first)].rpartition("、")[2])
    return any(word.form.startswith(_FINAL_FORMS) for word in words[-2:]) or first.endswith(("ます", "です"))


def _changes_word(passage: Passage, candidate: Candidate, first: str, same: int) -> bool:
    """A name or content word that is not said again: 田中さん、田辺さん; 禁煙の部屋、禁煙の席."""
    start, _, restart = candidate[:3]
    later = passage.folded[restart : restart + len(first) + 12]
    title = TITLE.search(first, 2)
    if title and title.start() > same and first[: title.start()] not in later:
        return True
    if same > 2 and first[same:] in _PLACE_SUFFIXES and later.startswith(_PLACE_SUFFIXES, same):
        return True
    for index in range(start + same, start + len(first)):
        letter = passage.letters[index]
        word = letter.word
        if is_kanji(letter.folded) and letter.folded not in later:
            return True
        if letter.place == len(word.surface) - 1 >= 2 and word.lemma and index - letter.place >= start:
            whole_name = word.subpos == "固有名詞" or (
                word.pos == "名詞" and "ァ" <= word.surface[0] <= "ヶ" and same < 3
            )
            if whole_name and passage.folded[index - letter.place : index + 1] not in later:
                return True
    return False


def _links_copies(passage: Passage, candidate: Candidate, first: str, same: int) -> bool:
    """人と人との, 私は私で, 東京から東京ドーム."""
    start, end, restart = candidate[:3]
    follows = _LINKS.get(passage.folded[start + same : end])
    return (
        follows is not None
        and (same > 1 or is_kanji(first[0]))
        and re.match(follows, passage.folded[restart + same :]) is not None
    )
