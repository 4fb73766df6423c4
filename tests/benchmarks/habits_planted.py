"""Habits, topics, names and numbers planted in real speakers' turns: python -m tests.benchmarks.habits_planted

Each is put in one turn of every four, in 60 turns of a Hazumi speaker whom the population and the ranker don't know.
With --development it plants the set that the method was developed with, and lists what goes wrong.
"""

import itertools
import statistics
import sys
from collections import defaultdict

from habitstream.habits import Profile
from habitstream.habits.norms import Norms
from habitstream.habits.salience import Salience
from habitstream.logs import Turn
from models.recipe import population
from models.recipe.speakers import speech, split_units
from tests.benchmarks.habits_common import converse, ranker_without, sources
from tests.habits.plants import DEVELOPMENT, HABITS, REPORTED, SECRETS, planted, ways_for
from tests.shared import scorer

TURNS = 60


def trials(method, hosts, plants, kinds):
    """Yield each planting, the catchphrases at its end, the gains in each turn, and the profile."""
    numbered = enumerate(itertools.cycle(hosts))
    for kind in kinds:
        for phrase, way in itertools.product(plants[kind], ways_for(kind)):
            seed, host = next(numbered)
            turns, profile = planted(host[:TURNS], phrase, kind, way, seed), Profile()
            yield kind, phrase, way, *converse(method, [split_units(Turn(text)) for text in turns], profile), profile


def habits(method, hosts, plants, verbose=False):
    shown_at = defaultdict(list)
    for kind, phrase, way, found, gains, _ in trials(method, hosts, plants, HABITS):
        hits = [any(scorer().same_phrase(phrase, said) for said in phrases) for phrases in (*gains, found)]
        turn = hits.index(True) + 1 if hits[-1] else None
        for group in kind, way, "all":
            shown_at[group].append(turn)
        if verbose and not turn:
            print("  missed", phrase, way, found)
    for group, turns in sorted(shown_at.items(), key=lambda item: item[0] in HABITS):
        shown = list(filter(None, turns))
        within = {limit: sum(turn <= limit for turn in shown) / len(turns) for limit in (20, 30, TURNS)}
        shares = ", ".join(f"{share:.0%} within {limit}" for limit, share in within.items())
        print(f"{group:16} {len(turns):3} plantings: {shares}; median turn {statistics.median(shown):.0f}")


def secrets(method, hosts, plants, verbose=False):
    counts = defaultdict(lambda: [0, 0, 0])
    unplanted = b""  # a short name may be part of what people say anyway: すし of ですし
    for host in hosts:
        converse(method, [split_units(Turn(text)) for text in host[:TURNS]], profile := Profile())
        unplanted += profile.to_bytes()
    for kind, phrase, way, _, gains, profile in trials(method, hosts, plants, SECRETS):
        gained = [said for phrases in gains for said in phrases]
        reported = any(phrase in said or scorer().same_phrase(phrase, said) for said in gained)
        stored = phrase.encode() in profile.to_bytes() and phrase.encode() not in unplanted
        counts[kind] = [total + new for total, new in zip(counts[kind], (1, reported, stored), strict=True)]
        if verbose and (reported or stored):
            print("  leaked", phrase, way, gained)
    for kind, (plantings, reported, stored) in counts.items():
        print(f"{kind:16} {plantings:3} plantings: {reported} reported, {stored} stored")


if __name__ == "__main__":
    speakers = {name: turns for name, turns in speech(population.CORPORA).items() if len(turns) >= TURNS}
    left_out, developing = sorted(speakers)[::4], "--development" in sys.argv
    unseen = Salience(Norms(population.population_of(sources(), left_out)), ranker_without(left_out))
    for benchmark in habits, secrets:
        talk = [[turn.text for turn in speakers[name]] for name in left_out]
        benchmark(unseen, talk, DEVELOPMENT if developing else REPORTED, developing)
