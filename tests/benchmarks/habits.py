"""Accuracy of catchphrases, cross-validated over speakers: python -m tests.benchmarks.habits"""

import json
import math
import random
import statistics
from collections import Counter, defaultdict
from functools import cache

from habitstream.batch.sampling import clean_units
from habitstream.habits.build import merge
from habitstream.habits.norms import Norms
from habitstream.habits.ohno import Ohno
from habitstream.habits.salience import Salience
from habitstream.japanese.script import normalise
from habitstream.japanese.words import tokenise
from habitstream.logs import Turn
from models.recipe.population import FOLDS, population_of
from tests.benchmarks.habits_common import converse, ranker_without, sources
from tests.shared import SHARED, scorer, speech_turns


@cache
def labels(view="text"):
    """Return the two passes of labels for each speaker: in the kana view, by their readings."""
    written = json.loads((SHARED / "corpora" / "speech" / "habits.json").read_text(encoding="utf-8"))
    spell = (lambda text: "".join(word.reading for word in tokenise(text))) if view == "kana" else str
    return {user: {name: list(map(spell, found)) for name, found in both.items()} for user, both in written.items()}


@cache
def conversations(view="text"):
    """Return each speaker's labelled conversation, as the clean units of each turn."""
    found = defaultdict(list)
    for turn in speech_turns():
        if turn["session"] in labels():
            found[turn["user"]].append(clean_units(Turn(scorer().view(turn, view)[0])))
    return found


def by_fold(make_method, folds=FOLDS):
    """Return for each speaker the method that is made without the speaker's fold."""
    users, methods = sorted(labels()), {}
    for first in range(folds):
        methods |= dict.fromkeys(users[first::folds], make_method(users[first::folds]))
    return methods


def run(methods, view="text"):
    return {user: converse(methods[user], turns)[0] for user, turns in conversations(view).items()}


def score(found, users=None, view="text"):
    users = list(users or found)
    return scorer().score_habits(dict(enumerate(map(labels(view).get, users))), dict(enumerate(map(found.get, users))))


def report(name, found, view="text"):
    rng, figures = random.Random(0), score(found, view=view)
    resampled = sorted(score(found, rng.choices(list(found), k=len(found)), view)["F"] for _ in range(1000))
    print(f"{name:48} P {figures['P']} R {figures['R']} F {figures['F']} (95%: {resampled[25]} to {resampled[974]})")


def cross_validated(outputs):
    """Return each speaker's phrases from the output that is best on the other four fifths of the speakers."""
    users, found = list(outputs[0]), {}
    for fold in range(5):
        others = [user for user in users if user not in users[fold::5]]
        best = max(outputs, key=lambda output: score(output, others)["F"])
        found |= {user: best[user] for user in users[fold::5]}
    return found


def log_odds():
    """Monroe, Colaresi and Quinn's z-scores with an informative prior, nested phrases dropped, at each threshold."""
    counts = {user: Counter() for user in conversations()}
    for user, turns in conversations().items():
        for unit in (unit for units in turns for unit in units):
            words = [word.surface for word in tokenise(normalise(unit)[0])]
            counts[user].update("".join(words[i : i + n]) for n in range(1, 6) for i in range(len(words) - n + 1))
    everybody = sum(counts.values(), Counter())
    total, ranked = everybody.total(), defaultdict(list)
    for user, own in counts.items():
        size, scores = own.total(), {}
        for gram in (gram for gram, count in own.items() if count > 1):
            prior = 1000 * everybody[gram] / total
            a, b = own[gram] + prior, everybody[gram] - own[gram] + prior
            odds = math.log(a / (size + 1000 - a)) - math.log(b / (total - size + 1000 - b))
            scores[gram] = odds / math.sqrt(1 / a + 1 / b)
        for gram in sorted(scores, key=scores.get, reverse=True)[:100]:
            if not any(gram in better or better in gram for better, _ in ranked[user]):
                ranked[user].append((gram, scores[gram]))
    return [{user: [gram for gram, z in ranked[user] if z >= cut / 4] for user in counts} for cut in range(12, 48)]


def flicker(methods):
    gains = [
        Counter(phrase for gained in converse(methods[user], turns)[1] for phrase in gained)
        for user, turns in conversations().items()
    ]
    total, distinct = sum(map(Counter.total, gains)), sum(map(len, gains))
    print(f"{total} gains in {sum(map(len, conversations().values())):,} turns, {total - distinct} of them regained")


def first_shown(methods):
    turns = []
    for user, said in conversations().items():
        found, gains = converse(methods[user], said)
        turns += [next((n for n, gained in enumerate(gains, 1) if phrase in gained), None) for phrase in found]
    print(f"the speakers' own habits first show at turn {statistics.median(filter(None, turns)):.0f} (median)")


def with_own_population(size, left_out):
    """Return the default method as `build` would make it from the log of some other speakers."""
    speech = sources()[0].samples
    others = random.Random(size).sample([user for user in speech if user not in left_out], size)
    norms = Norms(population_of(sources(), left_out), merge([speech[user] for user in others]))
    return Salience(norms, ranker_without(left_out))


if __name__ == "__main__":
    default = by_fold(lambda out: Salience(Norms(population_of(sources(), out)), ranker_without(out)))
    report("default", run(default))
    report("default, no pause marks", run(default, "bare"))
    report("default, kana only", run(default, "kana"), "kana")
    for size in 5, 20:
        report(f"default, built from {size} speakers", run(by_fold(lambda out, n=size: with_own_population(n, out))))
    report("Ohno and Matsubara", run(by_fold(lambda out: Ohno(population_of(sources()[:1], out)))))
    report("log-odds, threshold cross-validated", cross_validated(log_odds()))
    flicker(default)
    first_shown(default)
