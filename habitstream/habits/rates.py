"""The rates of phrases among some speakers, in each register."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from habitstream.habits.sample import Speaker

LOUDEST = 8_000  # a speaker with more exposure, about 150 turns, is scaled down to this
POOLED_WEIGHT = 5_000  # as exposure: a register with few speakers takes the rates of them all


class Rates(NamedTuple):
    keys: NDArray[np.uint32]  # sorted
    by_register: NDArray[np.float32]
    exposure: float
    pruned_rate: float


def count_phrases(speakers: Sequence[Speaker], fewest_speakers: int) -> Rates:
    """Return the rates of the phrases that enough speakers use. A speaker counts in each register by their blend."""
    exposures = np.array([speaker.exposure for speaker in speakers])
    weights = np.minimum(1, LOUDEST / exposures)[:, None] * [speaker.blend for speaker in speakers]
    keys, rows, users = np.unique(np.concatenate([s.keys for s in speakers]), return_inverse=True, return_counts=True)
    uses, lengths = np.concatenate([s.uses for s in speakers]), [len(speaker.keys) for speaker in speakers]
    totals = np.stack([np.bincount(rows, uses * weight.repeat(lengths), len(keys)) for weight in weights.T], axis=1)
    exposure = (exposures[:, None] * weights).sum(axis=0)
    pooled = totals.sum(axis=1) / exposure.sum()
    rates = (totals + POOLED_WEIGHT * pooled[:, None]) / (exposure + POOLED_WEIGHT)
    barely_pruned, kept = pooled[users == fewest_speakers - 1], users >= fewest_speakers
    pruned_rate = barely_pruned.max(initial=fewest_speakers / exposure.sum())
    return Rates(
        keys[kept].astype(np.uint32), rates[kept].astype(np.float32), float(exposure.sum()), float(pruned_rate)
    )
