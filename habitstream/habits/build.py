"""Freezes a population from a log."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from habitstream.batch.parallel import map_speakers
from habitstream.batch.sampling import read_sample
from habitstream.errors import InputError
from habitstream.habits.census import count_grams
from habitstream.habits.ngrams import text_hash
from habitstream.habits.population import Population
from habitstream.habits.sample import Sample
from habitstream.logs import Turn

FEWEST_SPEAKERS = 5  # in a log, and who use an expression for it to be kept
FEWEST_TURNS = 200
BACKGROUND_COUNT = 2


class Summary(NamedTuple):
    speakers: int
    turns: int
    phrases: int


def build_population(turns: Iterable[Turn], output: str | os.PathLike[str], *, scheduler: str | None = None) -> Summary:
    """Clean and count a log, and write its population, for both methods, whole or not at all.

    The work is split by speaker over local processes, or over the Dask cluster at `scheduler`: the file is the same.
    A log too small to serve raises InputError, which says what is needed.
    """
    samples = list(map_speakers(read_sample, turns, scheduler=scheduler))
    speakers, counted = sum(s.speakers for s in samples), sum(len(s.turn_lengths) for s in samples)
    if speakers < FEWEST_SPEAKERS or counted < FEWEST_TURNS:
        raise InputError(
            f"The log is too small for a population: it needs at least {FEWEST_SPEAKERS} speakers and {FEWEST_TURNS} "
            f"turns, and has {speakers:,} and {counted:,}. Speakers are told apart by `user`, or else by `session`. "
            "Add more logs, or use the bundled population."
        )
    population = merge(samples)
    population.save(output)
    return Summary(speakers, counted, len(population.phrase_hashes))


def merge(samples: Sequence[Sample], fewest_speakers: int = FEWEST_SPEAKERS) -> Population:
    """Add up samples, and then prune what fewer speakers use."""
    uses: defaultdict[str, float] = defaultdict(float)
    users: Counter[str] = Counter()
    for sample in samples:
        users.update(sample.users)
        for key, used in sample.uses.items():
            uses[key] += used
    exposure = sum(sample.exposure for sample in samples)
    rates = sorted((text_hash(key), uses[key] / exposure) for key in uses if users[key] >= fewest_speakers)
    # A pruned phrase is taken to be as common as those that only just were.
    barely_pruned = [uses[key] for key in uses if users[key] == fewest_speakers - 1]
    return Population(
        sum(sample.speakers for sample in samples),
        sum(len(sample.turn_lengths) for sample in samples),
        sum(uses.values()) / exposure,
        float(np.mean(barely_pruned or [fewest_speakers - 1])) / exposure,
        BACKGROUND_COUNT if fewest_speakers > 1 else 0,
        np.array([hash for hash, _ in rates], np.uint64),
        np.array([rate for _, rate in rates], np.float32),
        *count_grams(samples, fewest_speakers),
    )
