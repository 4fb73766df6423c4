"""Fits the sieve's meshes by logistic regression."""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from habitstream.repairs.learned.candidates import compare, pairs
from habitstream.repairs.learned.sieve import FEATURES, PAIR_FEATURES, SIZE, features, pair_features
from habitstream.repairs.passage import Passage
from models.recipe.examples import Array, verdict_on
from models.recipe.labels import EITHER, RIGHT, Labelled

_LOWEST_LOG_ODDS = (-5.3, -4.0)  # that pass each mesh
_SHRINKAGE = 2.0


class SieveRows(NamedTuple):
    """For each mesh, rows of a verdict and the features."""

    pairs: Array
    candidates: Array


def sieve_rows(turns: Iterable[Labelled]) -> SieveRows:
    of_pairs, of_candidates = array("i"), array("i")
    for turn in turns:
        passage = Passage(turn.text)
        for pair in pairs(passage, 0, len(passage.text)):
            verdicts = set()
            for comparison in compare(passage, *pair):
                for candidate in comparison.candidates:
                    verdicts.add(verdict := verdict_on(turn, passage, candidate))
                    if verdict != EITHER:
                        of_candidates.extend((verdict, *features(passage.letters, candidate)))
            if RIGHT in verdicts or EITHER not in verdicts:
                of_pairs.extend((RIGHT in verdicts, *pair_features(passage, *pair)))
    return SieveRows(
        np.array(of_pairs).reshape(-1, 1 + len(PAIR_FEATURES)), np.array(of_candidates).reshape(-1, 1 + len(FEATURES))
    )


def fit_sieve(parts: Sequence[SieveRows], prior: Array | None = None) -> Array:
    """Return both meshes. With a `prior`, correct that sieve on these rows."""
    meshes = []
    for mesh, (rows, lowest) in enumerate(zip(zip(*parts, strict=True), _LOWEST_LOG_ODDS, strict=True)):
        table = np.concatenate(rows)
        if prior is None:
            weights = _fit(table, np.zeros(len(table)), steps=120, rate=0.4) - lowest / (table.shape[1] - 1)
        else:
            scores = prior[mesh][table[:, 1:]].sum(1)
            near = scores > -1  # the rest would only cost time
            weights = prior[mesh] + _fit(table[near], scores[near] + lowest, steps=60, rate=0.3)
        meshes.append(weights)
    return np.array(meshes, np.float32)


def _fit(rows: Array, prior_log_odds: Array, steps: int, rate: float) -> Array:
    verdicts, columns = rows[:, 0], rows[:, 1:].astype(np.intp)
    weights, moments = np.zeros(SIZE), np.full(SIZE, 1e-6)
    for _ in range(steps):
        errors = 1 / (1 + np.exp(-weights[columns].sum(1) - prior_log_odds)) - verdicts
        gradient = np.bincount(columns.ravel(), errors.repeat(columns.shape[1]), SIZE) + _SHRINKAGE * weights
        moments += gradient**2
        weights -= rate * gradient / np.sqrt(moments)
    return weights
