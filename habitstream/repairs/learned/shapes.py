"""Shapes that are nearly always repairs, but too rare in real speech for the trees to learn that."""

from habitstream.japanese.script import is_kanji
from habitstream.japanese.words import tokenise
from habitstream.repairs.learned.candidates import Candidate, first_version
from habitstream.repairs.passage import Passage

_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "副詞")


def least_confidence(passage: Passage, candidate: Candidate, injected_log_odds: float) -> float:
    """Return a little less than how often a cut of this shape is right in real speech, or 0 for any other shape."""
    start, end, restart, _, same_sounds = candidate
    if end != restart or injected_log_odds < -2:
        return 0
    first = first_version(passage, candidate)
    if "、" in first:
        return 0
    said = passage.sound(start, start + len(first))
    if same_sounds < len(said):
        return (
            0.75 if not is_kanji(first[:1]) and _is_slip(passage, candidate, first, likely=injected_log_odds > 0) else 0
        )
    stands_alone = len(first) < end - start and (not start or passage.folded[start - 1] == "、")
    breaks_a_word = 3 <= len(said) < len(passage.letters[restart].word.reading) and not is_kanji(first[:1])
    plain = injected_log_odds > 0 or breaks_a_word or _is_in_a_chain(passage, candidate, first)
    return 0.9 if stands_alone and plain else 0


def _is_in_a_chain(passage: Passage, candidate: Candidate, first: str) -> bool:
    """One mora, twice or more, and then a word that starts with it: あ、あ、ありがとう."""
    end = candidate.end
    link, folded = first + "、", passage.folded
    while folded.startswith(link, end):
        end += len(link)
    chained = folded.endswith(link * 2, 0, end) and len(first) == 1
    return (
        chained
        and end < len(folded)
        and len(passage.letters[end].word.reading) > 1
        and first in passage.letters[end].onsets
    )


def _is_slip(passage: Passage, candidate: Candidate, first: str, *, likely: bool) -> bool:
    """One mora is off and makes no other word (なんねい、なんめい), or one word is said two ways (わたし、わたくし)."""
    start, _, restart, _, same = candidate
    if same < 2:
        return False
    one, other = passage.letters[start].word, passage.letters[restart].word
    if len(one.surface) == len(first) > 2 and passage.starts_word(start) and passage.starts_word(restart):
        return not one.form and bool(one.lemma) and one.lemma.partition("-")[0] == other.lemma.partition("-")[0]
    rest, restarted = first[same:], passage.sound(restart, restart + len(first) + 2)[same:]
    one_off = restarted.startswith(rest[1:], 1) or restarted.startswith(rest, 1) or restarted.startswith(rest[1:])
    if len(first) < 4 or len(rest) < 2 or not one_off:
        return False
    words = [word for word in tokenise(passage.text[start : start + len(first)]) for _ in word.surface]
    return likely or words[same].pos not in _CONTENT or len(words[same].surface) == 1
