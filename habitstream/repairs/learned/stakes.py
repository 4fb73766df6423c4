"""What a wrong cut would cost."""

import re

from habitstream.japanese.letters import HIRAGANA
from habitstream.japanese.script import KANJI
from habitstream.repairs.learned.candidates import Candidate
from habitstream.repairs.learned.description import slip_between
from habitstream.repairs.passage import Passage
from habitstream.repairs.versions import first_version

_GROWTH = 0.3
_MAY_LOSE_A_WORD = 1.85
_HIRAGANA = re.compile(f"[{HIRAGANA}]")


def stakes(passage: Passage, candidate: Candidate) -> float:
    """Return how many times the caution's odds a cut needs: 1 for a stutter, and more the more it could lose."""
    start, end, restart, same_letters, same_sounds, _ = candidate
    first_end = start + len(first_version(passage.folded, start, end))
    said = passage.sound(start, first_end)
    said_again = same_letters >= first_end - start or same_sounds >= len(said)
    if said_again:
        is_safe = len(said) < 2 or not _is_a_bare_noun(passage, start, first_end)
    else:
        follows = passage.sound(restart, restart + len(said) + 1)[same_sounds:]
        in_kana = not KANJI.search(passage.folded, start, first_end)
        is_safe = in_kana and same_sounds > 1 and slip_between(said[same_sounds:], follows) > 0
    return float((first_end - start) ** _GROWTH) * (1 if is_safe and restart == end else _MAY_LOSE_A_WORD)


def _is_a_bare_noun(passage: Passage, start: int, end: int) -> bool:
    """It may be an item, a name or a predicate. In hiragana, the dictionary takes many a fragment for one."""
    word = passage.letters[end - 1].word
    is_whole = passage.starts_word(start) and passage.starts_word(end) and bool(word.lemma)
    return is_whole and word.pos in ("名詞", "接尾辞") and not _HIRAGANA.match(passage.text, end - 1)
