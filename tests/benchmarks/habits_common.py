"""What the benchmarks of catchphrases share."""

from functools import cache

from habitstream.habits import Profile, Tracker
from models.recipe import population, ranking


@cache
def sources():
    return population.read_sources(population.CORPORA, open_only=False)


@cache
def examples():
    return population.labelled_examples(population.CORPORA, sources())


def ranker_without(speakers):
    return ranking.fit([row for name, rows in examples().items() if name not in speakers for row in rows])


def converse(method, turns, profile=None):
    """Say turns of clean units. Return the catchphrases at the end, and the phrases gained in each turn."""
    tracker, gains = Tracker(method, profile or Profile()), []
    for units in turns:
        for unit in units:
            tracker.add_unit(unit)
        tracker.commit(None, None)
        gains.append(tracker.rescore()[0])
    return [found.phrase for found in tracker.catchphrases()], gains
