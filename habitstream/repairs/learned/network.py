"""A small convolutional network that reads a passage once and scores all its candidates."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from habitstream.repairs.learned.features import ANCHORS, MEASURE_VALUES, MEASURES, ngram_rows, word_rows
from habitstream.repairs.passage import Passage

WIDTH = 64
DILATIONS = (1, 2, 4, 1)
SIGHT = sum(DILATIONS)  # letters on each side that shape a state
KINDS = 3  # fluent, repair, filler

Floats = NDArray[np.float32]

_MARGIN = max(DILATIONS)
_ROW_BYTES = 4 * WIDTH
_MEASURE_BASES = np.arange(MEASURES) * MEASURE_VALUES


class Network:
    """The numpy twin of `models/recipe/training.py`."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = arrays
        self._layers = list(zip(DILATIONS, arrays["convolutions"], arrays["convolution_biases"], strict=True))

    def states(self, passage: Passage, start: int, end: int) -> Floats:
        """Return a state for each letter of `start:end`, then blank ones."""
        rows = word_rows(passage)[start:end]
        rows = np.concatenate((rows.T, ngram_rows(rows[:, 0]).T))
        length = rows.shape[1]
        padded = np.zeros((length + 2 * _MARGIN, WIDTH), np.float32)
        states = padded[_MARGIN:-_MARGIN]
        np.multiply(np.add.reduce(self._arrays["table"].take(rows, 0), 0, np.int16), self._arrays["table_step"], states)
        for dilation, weights, bias in self._layers:
            # Three small products, as one large one would wake BLAS's threads.
            offset, strides = (_MARGIN - dilation) * _ROW_BYTES, (dilation * _ROW_BYTES, _ROW_BYTES, 4)
            left, change, right = np.ndarray((3, length, WIDTH), np.float32, padded, offset, strides) @ weights
            change += left
            change += right
            change += bias
            states += np.maximum(change, 0, out=change)
        return padded[_MARGIN:]

    def log_odds(self, states: Floats, start: int, described: Sequence[Sequence[int]]) -> Floats:
        """Return two opinions of each candidate: one learnt from injected repairs, one from real ones."""
        arrays, table = self._arrays, np.array(described)
        inside = np.zeros((1, len(described), len(states)), np.float32)
        for index, (first, last, *_) in enumerate(described):
            inside[0, index, first - start : last - start + 1] = 1 / (last - first + 1)
        seen = np.concatenate((states.take(table[:, :ANCHORS].T - start, 0), inside @ states))
        hidden = np.add.reduce(seen @ arrays["anchors"])
        hidden += np.add.reduce(arrays["measures"].take((table[:, ANCHORS:] + _MEASURE_BASES).T, 0))
        mixed = np.maximum(hidden, 0, out=hidden) @ arrays["mix"]
        mixed += arrays["mix_bias"]
        log_odds: Floats = np.maximum(mixed, 0, out=mixed) @ arrays["verdict"] + arrays["verdict_bias"]
        return log_odds

    def letter_chances(self, states: Floats, start: int) -> list[list[float]]:
        """Return, for each letter, the chances of: fluent, repair, filler, inside a word, starting a phrase."""
        odds = np.exp(states @ self._arrays["side"] + self._arrays["side_bias"])
        kinds, tags = odds[:, :KINDS], odds[:, KINDS:]
        kinds /= kinds.sum(1, keepdims=True)
        tags /= tags.sum(1, keepdims=True)
        chances = [*kinds.T.tolist(), tags[:, 1].tolist(), tags[:, 4::2].sum(1).tolist()]
        return [[0.0] * start + by_letter for by_letter in chances]
