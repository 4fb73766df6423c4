"""What catchphrases cost, as ratios of CPU time in one run: python -m tests.benchmarks.habits_speed

The comparison with scattertext runs if it is installed: pip install scattertext six
"""

import importlib.util
import statistics
import time
from collections import Counter

import fugashi
import numpy as np

from habitstream.files import bundled
from habitstream.habits import Habits, Profile
from habitstream.habits.population import Population
from habitstream.japanese.script import PAUSE, normalise
from habitstream.japanese.words import tokenise
from tests.shared import scorer, speech_turns

clock = time.thread_time


def count(tracker, text):
    """Return the time to count a turn, rescoring after each unit. The cleaner has tokenised it already."""
    units = list(filter(None, PAUSE.split(text)))
    for unit in units:
        tokenise(normalise(unit)[0])
    start = clock()
    for index, unit in enumerate(units):
        if index:
            tracker.rescore()
        tracker.add_unit(unit)
    tracker.commit(None, None)
    tracker.rescore()
    tracker.catchphrases()
    return clock() - start


def tokenising(tagger, text):
    start = clock()
    [word.feature.kana for word in tagger(text)]
    return clock() - start


def against_tokenising(habits, view):
    """Time each turn for its own speaker, and for a user who has already said them all."""
    turns = [(turn["user"], scorer().view(turn, view)[0]) for turn in speech_turns()]
    tagger, trackers = fugashi.Tagger(), {user: habits.tracker(Profile()) for user, _ in turns}
    cold = [(tokenising(tagger, text), count(trackers[user], text)) for user, text in turns]
    veteran, trackers = habits.tracker(Profile()), {user: habits.tracker(Profile()) for user in trackers}
    for _, text in turns:
        count(veteran, text)
    new, old = [], []
    for index, (user, text) in enumerate(turns):
        pair = [(new, trackers[user]), (old, veteran)]
        for times, tracker in pair if index % 2 else reversed(pair):  # the second finds warm caches
            times.append(count(tracker, text))
    unit, spent = map(sum, zip(*cold, strict=True))
    print(f"  {view}: {spent / unit:.2f} T; with {len(turns):,} turns behind, {sum(old) / sum(new):.2f}x a new user's")


def rescoring(habits):
    """Return the mean time of rescoring after a unit, and how often the speakers said each phrase."""
    profiles, trackers, times = {}, {}, []
    for turn in speech_turns():
        if (user := turn["user"]) not in trackers:
            trackers[user] = habits.tracker(profiles.setdefault(user, Profile()))
        for unit in filter(None, PAUSE.split(scorer().view(turn, "text")[0])):
            trackers[user].add_unit(unit)
            start = clock()
            trackers[user].rescore()
            times.append(clock() - start)
        trackers[user].commit(None, None)
    phrases = Counter()
    for profile in profiles.values():
        phrases.update({key: entry.times for key, entry in profile.entries.items()})
    return statistics.mean(times), list(phrases.values())


def against_scattertext(habits):
    from scattertext import LogOddsRatioInformativeDirichletPrior

    ours, phrases = rescoring(habits)
    grams = Population.load(bundled("models") / "population.hsm").gram_counts
    for name, counts in ("the phrases that the speakers used", phrases), ("the population's n-gram table", grams):
        others = np.array(counts, float)
        own = np.random.default_rng(0).binomial(others.astype(int), 0.01).astype(float)
        log_odds, start = LogOddsRatioInformativeDirichletPrior(others), clock()
        for _ in range(200):
            log_odds.get_scores(own, others)
        ratio = (clock() - start) / 200 / ours
        print(f"  rescoring after a unit is {ratio:.1f}x as fast as scattertext on {name} ({len(others):,})")


if __name__ == "__main__":
    start = clock()
    habits = Habits("default", None)
    print(f"the population loads in {1000 * (clock() - start):.1f} ms")
    for view in "text", "kana":
        against_tokenising(habits, view)
    if importlib.util.find_spec("scattertext"):
        against_scattertext(habits)
