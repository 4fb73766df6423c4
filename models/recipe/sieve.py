"""Fits the sieve by logistic regression."""

from collections.abc import Iterable

import numpy as np

from habitstream.repairs.learned.candidates import find_candidates
from habitstream.repairs.learned.sieve import SIZE, features
from habitstream.repairs.passage import Passage
from models.recipe.labels import EITHER, Labelled, judge

LOWEST_LOG_ODDS = -3.5
_STEPS, _RATE, _SHRINKAGE = 150, 0.4, 0.5


def sieve_rows(turns: Iterable[Labelled]) -> np.ndarray:
    """Return the verdict and the features of every candidate."""
    rows = []
    for turn in turns:
        passage = Passage(turn.text)
        for candidate in find_candidates(passage, 0, len(passage.text)):
            verdict = judge(turn, passage.offsets[candidate.start], passage.offsets[candidate.end])
            if verdict != EITHER:
                rows.append((verdict, *features(passage.letters, candidate)))
    return np.array(rows)


def fit_sieve(rows: np.ndarray) -> np.ndarray:
    """Return weights that add up to more than zero for a candidate worth the network's time."""
    verdicts, columns = rows[:, 0], rows[:, 1:]
    weights, moments = np.zeros(SIZE), np.full(SIZE, 1e-6)
    for _ in range(_STEPS):
        errors = 1 / (1 + np.exp(-weights[columns].sum(1))) - verdicts
        gradient = np.bincount(columns.ravel(), errors.repeat(columns.shape[1]), SIZE) + _SHRINKAGE * weights
        moments += gradient**2
        weights -= _RATE * gradient / np.sqrt(moments)
    return (weights - LOWEST_LOG_ODDS / columns.shape[1]).astype(np.float32)
