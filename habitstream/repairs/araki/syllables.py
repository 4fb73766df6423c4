"""Forward and backward syllable 4-gram models, from one table of counts."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from habitstream.japanese.script import MORA
from habitstream.repairs.passage import Passage

ORDER = 4
EDGE, UNKNOWN = 1, 2  # syllable numbers; the listed syllables follow, up to 255

_SYLLABLE = re.compile(MORA)
_SMOOTHING = 10.0  # observations that the next shorter context is worth


def syllables(passage: Passage) -> tuple[list[str], list[int]]:
    """Return the passage's syllables, and for each the letter that it starts, or -1 inside a kanji's reading."""
    letters = [
        place
        for index, letter in enumerate(passage.letters)
        if letter.sound
        for place in (index, *[-1] * (len(letter.sound) - 1))
    ]
    found = list(_SYLLABLE.finditer(passage.sounds[0]))
    return [match[0] for match in found], [letters[match.start()] for match in found]


def ngram_keys(numbers: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Return keys[n - 1, i] for the n-gram that ends at i: its syllable numbers, a byte each."""
    keys = np.tile(numbers, (ORDER, 1))
    for order in range(1, ORDER):
        keys[order] |= np.roll(keys[order - 1], 1) << 8
    return keys


class SyllableModels:
    def __init__(self, fields: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
        self._numbers = {syllable: number for number, syllable in enumerate(fields["syllables"], UNKNOWN + 1)}
        self._total: int = fields["total"]
        self._keys, self._counts = arrays["keys"], arrays["counts"]

    def log_chances(self, said: Sequence[str]) -> tuple[list[float], list[float]]:
        """Return each syllable's log probability given those before it, and given those after it."""
        edge = [EDGE] * (ORDER - 1)
        keys = ngram_keys(np.array([*edge, *[self._numbers.get(s, UNKNOWN) for s in said], *edge], np.uint32))
        places = self._keys[:-1].searchsorted(keys)
        ending = self._counts[places] * (self._keys[places] == keys)
        starting = np.array([np.roll(counts, -order) for order, counts in enumerate(ending)])
        return self._interpolate(ending, 1), self._interpolate(starting, -1)

    def _interpolate(self, counts: NDArray[Any], direction: int) -> list[float]:
        chances = (counts[0] + 1) / self._total
        for longer, contexts in zip(counts[1:], np.roll(counts, direction, 1), strict=False):
            chances = (longer + _SMOOTHING * chances) / (contexts + _SMOOTHING)
        logs: list[float] = np.log(chances[ORDER - 1 : 1 - ORDER]).tolist()
        return logs
