"""Boosted trees of depth four, evaluated without a loop."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

NETWORK_SHARE = 0.6  # of the network's log-odds, in the first column, from which the trees start
DEPTH = 4
SLOTS = 1 << DEPTH  # a tree's leaves; its questions are numbered as in a heap, from 1


def leaf_by_answers() -> NDArray[np.uint8]:
    """Return the leaf reached for every way to answer all of a tree's questions, one bit each."""
    answers = np.arange(1 << SLOTS)
    node = np.ones_like(answers)
    for _ in range(DEPTH):
        node = 2 * node + (answers >> node & 1)
    return (node - SLOTS).astype(np.uint8)


class Trees:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._columns, self._thresholds = arrays["columns"], arrays["thresholds"]
        self._leaves, self._leaf_by_answers = arrays["leaves"], arrays["leaf_by_answers"]
        self._roots = np.arange(0, len(self._leaves), SLOTS)

    def log_odds(self, rows: Sequence[Sequence[float]]) -> list[float]:
        table = np.array(rows, np.float32)
        answers = table.take(self._columns, 1) > self._thresholds
        leaves = self._leaf_by_answers.take(np.packbits(answers, 1, "little").view("<u2"))
        log_odds: list[float] = (self._leaves.take(leaves + self._roots).sum(1) + NETWORK_SHARE * table[:, 0]).tolist()
        return log_odds
