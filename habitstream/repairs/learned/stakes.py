"""What a wrong cut would cost."""

from habitstream.japanese.script import KANJI
from habitstream.repairs.passage import Passage
from habitstream.repairs.versions import first_version

_GROWTH = 0.3


def stakes(passage: Passage, start: int, end: int) -> float:
    """Return how many times the caution's odds a cut needs: 1 for one letter, and more the more it could lose."""
    length: float = len(first_version(passage.folded, start, end))
    if not KANJI.search(passage.folded):
        length /= 2  # in kana alone, a word has about twice the letters
    return float(max(length, 1) ** _GROWTH)
