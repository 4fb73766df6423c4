"""Accuracy of catchphrases, with each scored speaker left out of the population: python -m tests.benchmarks.habits"""

import itertools
import json
import math
import random
import statistics
from collections import Counter, defaultdict
from functools import cache

from habitstream.batch.sampling import clean_units, read_sample
from habitstream.habits import Profile, Tracker
from habitstream.habits.build import merge
from habitstream.habits.ohno import Ohno
from habitstream.habits.salience import Salience, Settings
from habitstream.japanese.script import normalise
from habitstream.japanese.words import tokenise
from habitstream.logs import Turn
from models.recipe.population import chat_population, chat_speakers, speech_samples, with_higher_rates
from tests.shared import SHARED, scorer, speech_turns

GRID = [
    Settings(shape, chance, marker, marker * ending, marker * plain)
    for shape, chance, marker, ending, plain in itertools.product(
        (8, 15, 30), (0.1, 0.2, 0.4), (8.5, 10, 11.5, 13, 15), (1.3, 1.75, 2.2), (2.5, 3.5)
    )
]


@cache
def labels(view="text"):
    """Return the two passes of labels for each speaker: in the kana view, by their readings."""
    written = json.loads((SHARED / "corpora" / "speech" / "habits.json").read_text(encoding="utf-8"))
    spell = (lambda text: "".join(word.reading for word in tokenise(text))) if view == "kana" else str
    return {user: {name: list(map(spell, found)) for name, found in both.items()} for user, both in written.items()}


@cache
def conversations(view):
    """Return each speaker's labelled conversation, as clean units and a topic for each turn."""
    found = defaultdict(list)
    for turn in speech_turns():
        if turn["session"] in labels():
            found[turn["user"]].append((clean_units(Turn(scorer().view(turn, view)[0])), turn["topic"]))
    return found


def populations(folds, chat):
    """Return for each speaker the bundled population, as it would be without the speaker's fold."""
    samples, without = speech_samples(), {}
    for fold in range(folds):
        left_out = list(samples)[fold::folds]
        population = merge([sample for user, sample in samples.items() if user not in left_out])
        without |= dict.fromkeys(left_out, with_higher_rates(population, chat) if chat else population)
    return without


def converse(method, turns, profile=None, events=None):
    tracker = Tracker(method, profile or Profile())
    for units, topic in turns:
        for unit in (*units, None):
            tracker.commit(topic, None) if unit is None else tracker.add_unit(unit)
            if events is not None:
                events.append(tracker.rescore())
        tracker.rescore()
    return [found.phrase for found in tracker.catchphrases()]


def run(method, without, view="text", topics=True):
    return {
        user: converse(method(without[user]), [(units, topic if topics else None) for units, topic in turns])
        for user, turns in conversations(view).items()
    }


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


def over_the_grid(without):
    profiles = {user: Profile() for user in without}
    for user, profile in profiles.items():
        converse(Salience(without[user]), conversations("text")[user], profile)
    return [
        {user: converse(Salience(without[user], settings), [], profile) for user, profile in profiles.items()}
        for settings in GRID
    ]


def log_odds():
    """Monroe, Colaresi and Quinn's z-scores with an informative prior, nested phrases dropped, at each threshold."""
    counts = {user: Counter() for user in conversations("text")}
    for user, turns in conversations("text").items():
        for unit in (unit for units, _ in turns for unit in units):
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


def flicker(without):
    gains, units = Counter(), 0
    for user, turns in conversations("text").items():
        converse(Salience(without[user]), turns, events=(events := []))
        gains.update((user, phrase) for gained, _ in events for phrase in gained)
        units += len(events) - len(turns)
    print(f"{gains.total()} gains in {units:,} units, {gains.total() - len(gains)} of them of a phrase lost before")


def persistence(folds=3, lines=300):
    """Return the phrases found for a chat speaker, and the share later said twice as often as others say them."""
    speakers = chat_speakers()
    samples = {user: read_sample(turns[: 2 * lines]) for user, turns in speakers.items()}
    judged, lasting = [user for user, turns in speakers.items() if len(turns) >= 2 * lines], []
    for fold in range(folds):
        left_out = judged[fold::folds]
        method = Salience(merge([sample for user, sample in samples.items() if user not in left_out]))
        others = "\n".join(turn.text for user, turns in speakers.items() if user not in left_out for turn in turns)
        for user in left_out:
            later = "\n".join(turn.text for turn in speakers[user][lines:])
            for phrase in converse(method, [(clean_units(turn), None) for turn in speakers[user][:lines]]):
                lasting.append(later.count(phrase) / len(later) >= 2 * others.count(phrase) / len(others))
    return len(lasting) / len(judged), statistics.mean(lasting)


def small_populations():
    samples = speech_samples()
    for size in 5, 10, 20, 50:
        found = {}
        for fold in range(5):
            left_out = list(samples)[fold::5]
            others = random.Random(fold).sample([user for user in samples if user not in left_out], size)
            method = Salience(merge([samples[user] for user in others]))
            found |= {user: converse(method, conversations("text")[user]) for user in left_out}
        report(f"default, a population of {size} speakers", found)


if __name__ == "__main__":
    without = populations(20, chat_population())
    report("default, settings cross-validated", cross_validated(over_the_grid(without)))
    report("default", run(Salience, without))
    report("default, no topics", run(Salience, without, topics=False))
    report("default, no pause marks", run(Salience, without, "bare"))
    report("default, kana only", run(Salience, without, "kana"), "kana")
    report("Ohno and Matsubara", run(Ohno, without))
    report("Ohno and Matsubara, no topics", run(Ohno, without, topics=False))
    report("log-odds, threshold cross-validated", cross_validated(log_odds()))
    small_populations()
    flicker(without)
    print("in chat, {:.2f} phrases a speaker, of which {:.1%} last".format(*persistence()))
