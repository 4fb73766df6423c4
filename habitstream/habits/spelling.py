"""The letters of a run of words."""

from collections.abc import Iterable
from itertools import accumulate

from habitstream.japanese.words import Word


def spelling_of(words: Iterable[Word]) -> str:
    return "".join([word.surface for word in words])


def offsets_of(words: Iterable[Word]) -> list[int]:
    """Return where each word starts, and where the last one ends."""
    return [0, *accumulate([len(word.surface) for word in words])]
