"""Frozen statistics of how other people speak, and their file."""

import os
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from habitstream.habits.ngrams import text_hash
from habitstream.modelfile import read_model, write_model

VERSION = 1


@dataclass(eq=False)
class Population:
    """Tables for both methods. Each is sorted by hash, so the file holds no text and is used where it lies."""

    speakers: int
    turns: int
    density: float  # uses of all phrases for each syllable of exposure, before pruning
    background_rate: float  # of a phrase that was pruned
    background_count: int  # of an n-gram that was pruned
    phrase_hashes: NDArray[np.uint64]
    phrase_rates: NDArray[np.float32]  # uses for each syllable of exposure
    gram_hashes: NDArray[np.uint64]  # n-grams; also those with a unit's edge, and those with a topic
    gram_counts: NDArray[np.uint32]
    gram_entropies: NDArray[np.float32]  # in bits, over speakers, topics, left and right neighbours

    def __post_init__(self) -> None:
        self.rate = lru_cache(maxsize=1 << 13)(self._rate)
        self.gram = lru_cache(maxsize=1 << 15)(self._gram)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Population":
        numbers, arrays = read_model(path, "population", VERSION)
        values: dict[str, Any] = numbers | arrays
        return cls(**values)

    def save(self, path: str | os.PathLike[str]) -> None:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays = {name: values.pop(name) for name in list(values) if isinstance(values[name], np.ndarray)}
        write_model(path, "population", VERSION, values, arrays)

    def _rate(self, key: str) -> float:
        """Return the rate of the phrase with this key."""
        row = _find(self.phrase_hashes, text_hash(key))
        return self.background_rate if row is None else float(self.phrase_rates[row])

    def _gram(self, gram: int) -> tuple[int, list[float]]:
        """Return an n-gram's count and its four entropies, or 0 and none if it was pruned."""
        row = _find(self.gram_hashes, gram)
        return (0, []) if row is None else (int(self.gram_counts[row]), self.gram_entropies[row].tolist())


def _find(hashes: NDArray[np.uint64], wanted: int) -> int | None:
    row = int(hashes.searchsorted(np.uint64(wanted)))
    return row if row < len(hashes) and int(hashes[row]) == wanted else None
