"""Freezes a population from a log."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from habitstream.batch.parallel import map_speakers
from habitstream.batch.sampling import read_sample
from habitstream.errors import InputError
from habitstream.habits.census import count_grams
from habitstream.habits.population import Population
from habitstream.habits.rates import count_phrases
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
    speakers, counted = sum(len(s.speakers) for s in samples), sum(len(s.turn_lengths) for s in samples)
    if speakers < FEWEST_SPEAKERS or counted < FEWEST_TURNS:
        raise InputError(
            f"The log is too small for a population: it needs at least {FEWEST_SPEAKERS} speakers and {FEWEST_TURNS} "
            f"turns, and has {speakers:,} and {counted:,}. Speakers are told apart by `user`, or else by `session`. "
            "Add more logs, or use the bundled population."
        )
    population = merge(samples)
    population.save(output)
    return Summary(speakers, counted, len(population.phrase_keys))


def merge(samples: Sequence[Sample], fewest_speakers: int = FEWEST_SPEAKERS) -> Population:
    """Add up samples, and then prune what fewer speakers use."""
    speakers = [speaker for sample in samples for speaker in sample.speakers]
    rates = count_phrases(speakers, fewest_speakers)
    return Population(
        len(speakers),
        sum(len(sample.turn_lengths) for sample in samples),
        rates.exposure,
        rates.pruned_rate,
        BACKGROUND_COUNT if fewest_speakers > 1 else 0,
        rates.keys,
        rates.by_register,
        *count_grams(samples, fewest_speakers),
    )
