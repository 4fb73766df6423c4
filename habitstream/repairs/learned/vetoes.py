"""What the default cleaner leaves alone, however sure its model is."""

import re
from collections.abc import Mapping

from habitstream.japanese.script import KANJI, is_kanji
from habitstream.japanese.words import tokenise
from habitstream.repairs.guards.numbers import touches_number
from habitstream.repairs.learned.candidates import Candidate, first_version
from habitstream.repairs.learned.meaning import TITLE, changes_meaning
from habitstream.repairs.passage import Passage

_ANSWER = re.compile("(?:(?:はい|いいえ|いえ|いや|う?うん|ええ|ふん)、?)+")
_ANSWER_INSIDE = re.compile("(?<=、)(?:はい|いいえ|いえ|ううん)、")
_PLAIN_TEXT = re.compile("[\\w、・-]*")
_MORA = "[ぁ-ゖ][ぁぃぅぇぉゃゅょ]?"
_SPELLED = re.compile(f"({_MORA})[、・](?:\\1[、・])*(?!\\1|[あえんま]、){_MORA}(?:[、・]|です|$|と[いも申言書か])")
_LONE_MORA = re.compile(f"{_MORA}(?:[、・]|です|と[いも申言書か]|$)")
_AFTER_A_WORD = re.compile(
    "$|[、一-鿿]|(?<![ァ-ヶー])[ァ-ヶ]|[とのにはわがもを]|っ[とて]|し[てたまなち]|する|さ[せん]|です|だ(?!い)|な(?![いく])"
)
_EACH_OTHER = re.compile("(?:[一-鿿]+|ひと|どこ|だれ|なに|どれ)と")
_DOUBLED_MORAE = (
    "いい",
    "ここ",
    "ちち",
    "はは",
    "まま",
    "みみ",
    "もも",
    "やや",
)  # in kana alone, these are mostly stutters
_EXCLAIMED = re.compile("[？！?!]")
_EVER_MORE = re.compile("(?:[てで]も|ども|ずつ|度も|[てで]は)、?$")


def forbids(passage: Passage, candidate: Candidate, doubled_words: Mapping[str, bool]) -> bool:
    """`doubled_words` tells of each reduplicated word whether it is a common one."""
    start, end, restart = candidate[:3]
    first = first_version(passage, candidate)
    return bool(
        not _PLAIN_TEXT.fullmatch(passage.folded, start, end)
        or _ANSWER.fullmatch(first)
        or touches_number(passage, start, end)
        or _is_doubled_word(passage, candidate, first, doubled_words)
        or (len(set(first)) == 1 and _is_tongue_twister(passage.folded, start))
        or _is_spelled_out(passage, start, restart, first)
        or _is_exclaimed(passage, candidate, first)
        or changes_meaning(passage, candidate, first)
    )


def spare_answer(passage: Passage, candidate: Candidate) -> int:
    """Return where the cut must end to leave a yes or no that stands between the copies."""
    answer = _ANSWER_INSIDE.search(passage.folded, candidate.start, candidate.end)
    return answer.start() if answer else candidate.end


def _is_doubled_word(passage: Passage, candidate: Candidate, first: str, doubled_words: Mapping[str, bool]) -> bool:
    """いろいろ, ささき, 食べても食べても."""
    start, end, restart = candidate[:3]
    folded, length = passage.folded, end - start
    if end != restart or not folded.startswith(first, end):
        return False
    if (_EVER_MORE.search(first) and len(first) > 3) or (_EACH_OTHER.fullmatch(first) and len(first) == length):
        return True
    if len(first) < length:
        return False
    letter = passage.letters[start]
    in_one_word = bool(letter.word.lemma) and len(letter.word.surface) - letter.place >= 2 * length
    if length == 1:
        common = letter.word.surface in _DOUBLED_MORAE and KANJI.search(folded) is not None
        return (in_one_word and (common or letter.word.subpos == "固有名詞")) or TITLE.match(
            folded, end + 2
        ) is not None
    if not doubled_words.get(first * 2):
        rare = in_one_word or first * 2 in doubled_words
        return rare and _AFTER_A_WORD.match(passage.text, end + length) is not None
    following = tokenise(passage.text[end : end + length + 6].partition("、")[0])[0]
    return len(following.surface) <= length or not following.lemma  # else a longer word restarts: いろいろんな


def _is_tongue_twister(folded: str, start: int) -> bool:
    """Four of one mora with no pause are words, unless they open a unit as a stutter does: すもももももも."""
    mora = folded[start]
    before = folded[:start].rstrip(mora)
    opens_unit = before[-1:] in ("", "、")
    return folded.startswith(mora * 4, len(before)) and (not opens_unit or mora in "はも")


def _is_exclaimed(passage: Passage, candidate: Candidate, first: str) -> bool:
    """Whole words said as a question or an exclamation: カレー？カレーは好きです."""
    start, end, restart = candidate[:3]
    if not _EXCLAIMED.search(passage.original, passage.offsets[start], passage.offsets[end]):
        return False
    broken_off = (
        candidate.same_sounds >= len(first)
        and first[0] < "一"
        and not passage.starts_word(restart + candidate.same_letters)
    )
    return not (broken_off or (is_kanji(passage.folded[restart]) and not is_kanji(first[0])))


def _is_spelled_out(passage: Passage, start: int, restart: int, first: str) -> bool:
    """やまだ、や、ま、だ and さくらのさ."""
    folded, offsets = passage.folded, passage.offsets
    if _SPELLED.match(folded, restart):
        return True
    if lone := _LONE_MORA.match(folded, restart):
        return lone[0] != first + "、"
    length = len(first)
    if length < 2 or not folded.startswith(first, restart):
        return False
    # The second copy has spaces between its letters, and the first has none.
    widths = [offsets[copy + length - 1] - offsets[copy] for copy in (start, restart)]
    return widths[1] - widths[0] >= length - 1
