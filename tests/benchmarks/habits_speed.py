"""What catchphrases cost, as ratios of CPU time in one run: python -m tests.benchmarks.habits_speed"""

import time

import fugashi

from habitstream.habits import Habits, Profile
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


if __name__ == "__main__":
    start = clock()
    habits = Habits("default", None)
    print(f"the population loads in {1000 * (clock() - start):.1f} ms")
    for view in "text", "kana":
        against_tokenising(habits, view)
