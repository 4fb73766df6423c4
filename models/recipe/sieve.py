"""Fits the sieve's meshes by logistic regression."""

from array import array
from collections.abc import Iterable

import numpy as np

from habitstream.repairs.learned.candidates import compare_repeats
from habitstream.repairs.learned.sieve import FEATURES, SIZE, features
from habitstream.repairs.passage import Passage
from models.recipe.examples import Array, verdict_on
from models.recipe.labels import EITHER, Labelled

_LOWEST_LOG_ODDS = -3.9
_SHRINKAGE = 2.0


def sieve_rows(turns: Iterable[Labelled]) -> Array:
    """Return the verdict and the features of every candidate."""
    rows = array("i")
    for turn in turns:
        passage = Passage(turn.text)
        for comparison in compare_repeats(passage, 0, len(passage.text)):
            for candidate in comparison.candidates:
                if (verdict := verdict_on(turn, passage, candidate)) != EITHER:
                    rows.extend((verdict, *features(passage.letters, candidate)))
    return np.array(rows).reshape(-1, 1 + len(FEATURES))


def fit_coarse_mesh(rows: Array) -> Array:
    """Return a sieve of one mesh, whose weights add up to more than zero for a candidate that may be a repair."""
    weights = _fit(rows, np.zeros(len(rows)), steps=120, rate=0.4) - _LOWEST_LOG_ODDS / len(FEATURES)
    return weights[None].astype(np.float32)


def add_fine_mesh(coarse: Array, rows: Array) -> Array:
    """Add a mesh that corrects the coarse one on the rows that pass it."""
    scores = coarse[0][rows[:, 1:]].sum(1)
    correction = _fit(rows[scores > 0], scores[scores > 0] + _LOWEST_LOG_ODDS, steps=60, rate=0.3)
    return np.concatenate([coarse, coarse + correction]).astype(np.float32)


def _fit(rows: Array, prior_log_odds: Array, steps: int, rate: float) -> Array:
    verdicts, columns = rows[:, 0], rows[:, 1:].astype(np.intp)
    weights, moments = np.zeros(SIZE), np.full(SIZE, 1e-6)
    for _ in range(steps):
        errors = 1 / (1 + np.exp(-weights[columns].sum(1) - prior_log_odds)) - verdicts
        gradient = np.bincount(columns.ravel(), errors.repeat(len(FEATURES)), SIZE) + _SHRINKAGE * weights
        moments += gradient**2
        weights -= rate * gradient / np.sqrt(moments)
    return weights
