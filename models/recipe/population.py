"""Builds models/population.hsm: python -m models.recipe.population [--open-only] [-o FILE]

The n-gram table is that of real speech. A phrase's rate is the higher of its rates in speech and in chat, so that
what everybody says in either is nobody's habit. Without the speech corpus, chat takes its place, and
hesitations such as えー then look like habits.
"""

import argparse
from collections import defaultdict
from dataclasses import replace

import numpy as np

from habitstream.batch.sampling import read_sample
from habitstream.files import bundled
from habitstream.habits.build import merge
from habitstream.habits.population import Population
from habitstream.habits.sample import Sample
from habitstream.logs import Turn
from models.recipe.corpora import CORPORA, open_corpus, speech

LINES = 300  # of each chat speaker


def by_user(turns: list[Turn]) -> dict[str, list[Turn]]:
    grouped = defaultdict(list)
    for turn in turns:
        grouped[turn.user].append(turn)
    return grouped


def chat_speakers() -> dict[str, list[Turn]]:
    lines = (line for name in ("persona-chat", "party-chat") for line in open_corpus(name))
    return by_user([Turn(line["text"], line["user"], line["session"]) for line in lines])


def chat_population() -> Population:
    return merge([read_sample(turns[:LINES]) for turns in chat_speakers().values()])


def speech_samples() -> dict[str, Sample]:
    turns = [Turn("".join(piece[0] for piece in t["pieces"]), t["user"], t["session"], t["topic"]) for t in speech()]
    return {user: read_sample(own) for user, own in by_user(turns).items()}


def with_higher_rates(base: Population, other: Population) -> Population:
    hashes = np.union1d(base.phrase_hashes, other.phrase_hashes)
    rates = np.full(len(hashes), base.background_rate, np.float32)
    rates[hashes.searchsorted(base.phrase_hashes)] = base.phrase_rates
    np.maximum.at(rates, hashes.searchsorted(other.phrase_hashes), other.phrase_rates)
    return replace(base, phrase_hashes=hashes, phrase_rates=rates)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--open-only", action="store_true", default=not (CORPORA / "speech").is_dir())
    parser.add_argument("-o", "--output", default=bundled("models") / "population.hsm")
    arguments = parser.parse_args()
    population = chat_population()
    if not arguments.open_only:
        population = with_higher_rates(merge(list(speech_samples().values())), population)
    population.save(arguments.output)
    print(f"{arguments.output}: {len(population.phrase_hashes):,} phrases, {len(population.gram_hashes):,} n-gram rows")


if __name__ == "__main__":
    main()
