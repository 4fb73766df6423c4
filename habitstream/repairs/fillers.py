"""Hesitations such as えー and あのー: a pattern proposes them, and the network judges them in context."""

import math
import re

from habitstream.japanese.fillers import HESITATION, YES_OR_NO
from habitstream.japanese.script import KANJI, SMALL_KANA
from habitstream.repairs.guards.spoken_codes import spoken_codes
from habitstream.repairs.learned.network import Network
from habitstream.repairs.method import Cut
from habitstream.repairs.passage import Passage

_SIGHT = 12  # characters before the first possible filler
_LONGEST = 12
_LEANING_IN_KANA = -1.3  # log-odds. In kana alone, many more words fit the pattern
_ONSET = re.compile("[あいうえそとまん]")
_HESITATIONS = re.compile(HESITATION)
_ANSWER = re.compile(YES_OR_NO)


def find_fillers(network: Network, text: str, first: int, last: int) -> list[Cut]:
    """Return the fillers that start in `first:last`, in order and apart."""
    skipped = max(0, first - _SIGHT)
    passage = Passage(text[skipped:].replace("。", "、"))  # the speech that taught the network has no full stops
    position, last = passage.index(first - skipped), passage.index(last - skipped)
    if not _ONSET.search(passage.folded, position, last):
        return []
    leaning = 0 if KANJI.search(passage.folded) else _LEANING_IN_KANA
    log_odds, cuts = [value + leaning for value in network.hesitation_log_odds(passage)], []
    while position < last:
        end = _likeliest_end(passage.folded, position, log_odds) if log_odds[position] > 0 else None
        if end and not _is_meant(passage, position, end):
            confidence = 1 / (1 + math.exp(-sum(log_odds[position:end]) / (end - position)))
            cuts.append(Cut(skipped + passage.offsets[position], skipped + passage.offsets[end], confidence, "filler"))
            position = end
        else:
            position += 1
    return cuts


def _is_meant(passage: Passage, start: int, end: int) -> bool:
    word = passage.letters[start].word
    half = len(word.surface) // 2
    in_a_doubled_word = half > 1 and bool(word.lemma) and word.surface == word.surface[:half] * 2  # まあまあ
    return in_a_doubled_word or _points_at_a_noun(passage, start, end) or _is_in_a_code(passage, start, end)


def _points_at_a_noun(passage: Passage, start: int, end: int) -> bool:
    """あの店 and その本. In the middle of speech, あの before a longer noun is nearly always a filler."""
    said = passage.folded[start:end]
    if said not in ("あの", "その") or end == len(passage.letters) or not passage.starts_word(end):
        return False
    noun = passage.letters[end].word
    return noun.pos == "名詞" and (said == "その" or not start or len(noun.surface) == 1)


def _is_in_a_code(passage: Passage, start: int, end: int) -> bool:
    """エー is also the letter A. Beside other letters or digits, it is taken for that."""
    in_katakana = passage.text[start] != passage.folded[start]
    return in_katakana and any(spoken_codes(passage, start, end))


def _likeliest_end(folded: str, start: int, log_odds: list[float]) -> int | None:
    ends = [
        end
        for end in range(start + 1, min(start + _LONGEST, len(folded)) + 1)
        if _HESITATIONS.fullmatch(folded, start, end)
        and not _ANSWER.fullmatch(folded, start, end)
        and not folded.startswith(("ー", *SMALL_KANA), end)
    ]
    end = max(ends, key=lambda end: sum(log_odds[start:end]), default=None)
    return end if end and sum(log_odds[start:end]) > 0 else None
