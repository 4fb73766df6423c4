"""A small convolutional network that reads a stretch of text once, and scores its candidates or its fillers."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from habitstream.repairs.learned.description import AHEAD, BEHIND, MEASURE_VALUES, Anchors, Measures
from habitstream.repairs.learned.letter_rows import own_rows, with_ngrams
from habitstream.repairs.passage import Passage

WIDTH = 64
DILATIONS = (1, 2, 4, 1)
CONTEXT_LAYERS = 2  # the context is summed up from the states after these layers
ANCHORS, MEASURES = len(Anchors._fields), len(Measures._fields)
VIEWS = ANCHORS + 5  # the anchors, the cut, the context on each side, and two products of anchors
LETTER_OPINIONS = ("repair", "filler", "inside a word", "start of a phrase")

# Letters before a cut, and after its repeat, that can change its score. N-grams reach two back and one ahead.
SIGHT_BEHIND = BEHIND + sum(DILATIONS[:CONTEXT_LAYERS]) + 2
SIGHT_AHEAD = AHEAD + sum(DILATIONS[:CONTEXT_LAYERS]) + 1

Floats = NDArray[np.float32]

_MARGIN = max(DILATIONS)
_LAST_LAYERS_SIGHT = sum(DILATIONS[CONTEXT_LAYERS + 1 :])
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
        layers = list(zip(DILATIONS, arrays["convolutions"], arrays["convolution_biases"], strict=True))
        self._context_layers, self._last_layers = layers[:CONTEXT_LAYERS], layers[CONTEXT_LAYERS:]

    def opinions(self, passage: Passage, start: int, end: int, described: Sequence[Sequence[int]]) -> Opinions:
        """Judge candidates, all of whose sight lies in `start:end`."""
        arrays, table = self._arrays, np.array(described)
        anchors = [Anchors._make(description[:ANCHORS]) for description in described]
        padded = self._embed(passage, start, end)
        _convolve(padded, self._context_layers, 0, len(padded) - 2 * _MARGIN)
        context = padded[_MARGIN:-_MARGIN].copy()
        # The last layers matter only from the first anchor to the last.
        first = min([own.before for own in anchors]) - start - _LAST_LAYERS_SIGHT
        last = max([own.where_restart_parts for own in anchors]) - start + _LAST_LAYERS_SIGHT
        _convolve(padded, self._last_layers, max(first, 0), min(last + 1, len(context)))
        seen = np.empty((len(described), VIEWS, WIDTH), np.float32)
        seen[:, :ANCHORS] = padded.take(table[:, :ANCHORS] + (_MARGIN - start), 0)
        for row, own in zip(seen, anchors, strict=True):
            first, last, parts = own.first - start, own.last - start, own.where_restart_parts - start
            np.maximum.reduce(padded[first + _MARGIN : last + _MARGIN + 1], out=row[ANCHORS], initial=0)
            np.maximum.reduce(context[max(0, first - BEHIND) : first], out=row[ANCHORS + 1], initial=0)
            np.maximum.reduce(context[parts : parts + AHEAD], out=row[ANCHORS + 2], initial=0)
        np.multiply(seen[:, 1:7:5], seen[:, 5:8:2], out=seen[:, -2:])  # the two starts, and the two partings
        hidden = np.add.reduce(seen.transpose(1, 0, 2) @ self._views)  # a product a view, as in `_convolve`
        hidden += np.add.reduce(arrays["measures"].take((table[:, ANCHORS:] + _MEASURE_BASES).T, 0))
        mixed = np.maximum(hidden, _ZERO, out=hidden) @ arrays["mix"]
        mixed += arrays["mix_bias"]
        verdicts = np.maximum(mixed, _ZERO, out=mixed) @ arrays["verdict"] + arrays["verdict_bias"]
        return Opinions(verdicts.tolist(), padded @ arrays["letter_opinions"], start - _MARGIN)

    def hesitation_log_odds(self, passage: Passage) -> list[float]:
        """Score each letter as part of a hesitation."""
        padded = self._embed(passage, 0, len(passage.letters))
        _convolve(padded, self._context_layers + self._last_layers, 0, len(passage.letters))
        states = padded[_MARGIN:-_MARGIN]
        log_odds: list[float] = (states @ self._arrays["hesitation"] + self._arrays["hesitation_bias"]).tolist()
        return log_odds

    def _embed(self, passage: Passage, start: int, end: int) -> Floats:
        """Return each letter's first state, between blank margins."""
        rows = with_ngrams(own_rows(passage, start, end))
        padded = np.zeros((len(rows) + 2 * _MARGIN, WIDTH), np.float32)
        states = padded[_MARGIN:-_MARGIN]
        states[:] = np.add.reduce(self._arrays["table"].take(rows.T, 0).astype(np.int16), 0, np.int16)
        states *= self._table_step
        return padded


def _convolve(padded: Floats, layers: list[tuple[int, Floats, Floats]], first: int, last: int) -> None:
    """Add each layer's changes to the states of the letters `first:last`."""
    states = padded[_MARGIN + first : _MARGIN + last]
    for dilation, weights, bias in layers:
        # Three small products, as one large one would wake BLAS's threads.
        offset, strides = (_MARGIN + first - dilation) * _ROW_BYTES, (dilation * _ROW_BYTES, _ROW_BYTES, 4)
        change = np.add.reduce(np.ndarray((3, len(states), WIDTH), np.float32, padded, offset, strides) @ weights)
        change += bias
        states += np.maximum(change, _ZERO, out=change)
