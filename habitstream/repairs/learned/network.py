"""A small convolutional network that reads a stretch of text once, and scores its candidates or its fillers."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from habitstream.repairs.learned.description import BEHIND, MEASURE_VALUES, Anchors, Measures
from habitstream.repairs.learned.letter_rows import own_rows, with_ngrams
from habitstream.repairs.passage import Passage

WIDTH = 64
DILATIONS = (1, 2, 4, 1)
ANCHORS, MEASURES = len(Anchors._fields), len(Measures._fields)
VIEWS = ANCHORS + 5  # the anchors, the cut, the context on each side, and two products of anchors
LETTER_OPINIONS = ("repair", "filler", "inside a word", "start of a phrase")

Floats = NDArray[np.float32]

_MARGIN = max(DILATIONS)
_ZERO = np.zeros((), np.float32)  # quicker than a Python number
_ROW_BYTES = 4 * WIDTH
_MEASURE_BASES = np.arange(MEASURES) * MEASURE_VALUES


class Opinions(NamedTuple):
    verdicts: list[list[float]]  # for each candidate, the log-odds of a real repair and of an injected one
    by_letter: Floats  # `LETTER_OPINIONS` for each letter from `start` on
    start: int


class Network:
    """The numpy twin of `models/recipe/network.py`."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = arrays
        self._views = arrays["views"].reshape(VIEWS, WIDTH, -1)
        self._table_step = arrays["table_step"][0]
        self._layers = list(zip(DILATIONS, arrays["convolutions"], arrays["convolution_biases"], strict=True))

    def opinions(self, passage: Passage, start: int, end: int, described: Sequence[Sequence[int]]) -> Opinions:
        """Judge candidates from the letters `start:end`."""
        arrays, table = self._arrays, np.array(described)
        padded, shift = self._read(passage, start, end), _MARGIN - start
        seen = np.empty((len(described), VIEWS, WIDTH), np.float32)
        seen[:, :ANCHORS] = padded.take(table[:, :ANCHORS] + shift, 0)
        for row, description in zip(seen, described, strict=True):
            own, horizon = Anchors._make(description[:ANCHORS]), description[ANCHORS]
            behind = max(start, own.first - BEHIND)
            stretches = (own.first, own.last + 1), (behind, own.first), (own.where_restart_parts, horizon)
            for view, (left, right) in enumerate(stretches, ANCHORS):
                np.maximum.reduce(padded[left + shift : right + shift], out=row[view], initial=0)
        np.multiply(seen[:, 1:7:5], seen[:, 5:8:2], out=seen[:, -2:])  # the two starts, and the two partings
        hidden = np.add.reduce(seen.transpose(1, 0, 2) @ self._views)  # a product a view, as in `_read`
        hidden += np.add.reduce(arrays["measures"].take((table[:, -MEASURES:] + _MEASURE_BASES).T, 0))
        mixed = np.maximum(hidden, _ZERO, out=hidden) @ arrays["mix"]
        mixed += arrays["mix_bias"]
        verdicts = np.maximum(mixed, _ZERO, out=mixed) @ arrays["verdict"] + arrays["verdict_bias"]
        return Opinions(verdicts.tolist(), padded @ arrays["letter_opinions"], start - _MARGIN)

    def hesitation_log_odds(self, passage: Passage) -> list[float]:
        """Score each letter as part of a hesitation."""
        states = self._read(passage, 0, len(passage.letters))[_MARGIN:-_MARGIN]
        log_odds: list[float] = (states @ self._arrays["hesitation"] + self._arrays["hesitation_bias"]).tolist()
        return log_odds

    def _read(self, passage: Passage, start: int, end: int) -> Floats:
        """Return each letter's last state, between blank margins."""
        rows = with_ngrams(own_rows(passage, start, end))
        length = rows.shape[1]
        padded = np.zeros((length + 2 * _MARGIN, WIDTH), np.float32)
        states = padded[_MARGIN:-_MARGIN]
        np.add.reduce(self._arrays["table"].take(rows, 0).astype(np.float32), out=states)
        states *= self._table_step
        for dilation, weights, bias in self._layers:
            # Three small products, as one large one would wake BLAS's threads.
            offset, strides = (_MARGIN - dilation) * _ROW_BYTES, (dilation * _ROW_BYTES, _ROW_BYTES, 4)
            change = np.add.reduce(np.ndarray((3, length, WIDTH), np.float32, padded, offset, strides) @ weights)
            change += bias
            states += np.maximum(change, _ZERO, out=change)
        return padded
