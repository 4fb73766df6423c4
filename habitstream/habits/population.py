"""Frozen statistics of how other people speak, and their file."""

import os
from dataclasses import dataclass, field, fields
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from habitstream.habits.ngrams import row_of
from habitstream.habits.register import REGISTERS
from habitstream.modelfile import read_model, write_model

VERSION = 2
_V1_TURN = 50  # the exposure of a usual turn: version 1 did not keep the total


@dataclass(eq=False)
class Population:
    """Tables for both methods. Each is sorted by hash, so the file holds no text and is used where it lies."""

    speakers: int
    turns: int
    exposure: float  # behind the rates
    pruned_rate: float  # the most that a phrase with no row can be said
    background_count: int  # of an n-gram that was pruned
    phrase_keys: NDArray[np.uint32]
    phrase_rates: NDArray[np.float32]  # uses for each syllable of exposure, in each register
    gram_hashes: NDArray[np.uint64]  # n-grams; also those with a unit's edge, and those with a topic
    gram_counts: NDArray[np.uint32]
    gram_entropies: NDArray[np.float32]  # in bits, over speakers, topics, left and right neighbours
    ranker: dict[str, Any] = field(default_factory=dict)  # the fields of a Ranker, in the bundled file alone

    def __post_init__(self) -> None:
        self._rows = dict(zip(self.phrase_keys.tolist(), count()))
        self.gram = lru_cache(maxsize=1 << 15)(self._gram)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Population":
        numbers, arrays = read_model(path, "population", VERSION)
        values: dict[str, Any] = numbers | arrays
        values.pop("topic_keys", None)  # some version 2 files have this array, empty
        return cls(**(_from_v1(**values) if "phrase_hashes" in values else values))

    def save(self, path: str | os.PathLike[str]) -> None:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays = {name: values.pop(name) for name in list(values) if isinstance(values[name], np.ndarray)}
        write_model(path, "population", VERSION, values, arrays)

    def rates(self, key: int) -> list[float] | None:
        """Return a phrase's rate in each register, or None if it was pruned."""
        row = self._rows.get(key)
        return None if row is None else list(self.phrase_rates[row].tolist())

    def _gram(self, gram: int) -> tuple[int, list[float]]:
        """Return an n-gram's count and its four entropies, or 0 and none if it was pruned."""
        row = row_of(gram, self.gram_hashes.data)
        return (0, []) if row is None else (int(self.gram_counts[row]), self.gram_entropies[row].tolist())


def _from_v1(
    phrase_hashes: NDArray[np.uint64],
    phrase_rates: NDArray[np.float32],
    density: float,
    background_rate: float,
    **same: Any,
) -> dict[str, Any]:
    """Version 1 had one register, and counted only a list of phrases: of any other it says nothing."""
    keys = phrase_hashes.astype(np.uint32)
    order = keys.argsort()
    rates = np.tile(phrase_rates[order, None], len(REGISTERS))
    return same | {
        "exposure": _V1_TURN * same["turns"],
        "pruned_rate": 1.0,
        "phrase_keys": keys[order],
        "phrase_rates": rates,
    }
