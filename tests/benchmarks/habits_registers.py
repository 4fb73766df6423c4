"""Whether a register passes for a habit: python -m tests.benchmarks.habits_registers

Each speaker says 150 turns, against a population without the speaker's half of their corpus.
"""

import statistics
from collections import Counter

from habitstream.habits.norms import Norms
from habitstream.habits.salience import Salience
from models.recipe import population
from models.recipe.speakers import logged, most_casual, plain_form, split_units
from tests.benchmarks.habits_common import converse, ranker_without, sources

TURNS = 150


def groups():
    """Return the speakers who say enough, by the kind of talk."""
    corpora = population.CORPORA
    chat = logged(corpora / "open" / "party-chat.jsonl.gz")
    everybody = {
        "formal: the Diet": logged(corpora / "more" / "diet.jsonl.gz"),
        "casual: podcasts": most_casual(logged(corpora / "recognised" / "unlabelled.jsonl.gz")),
        "casual: plain-form chat": plain_form(chat),
        "polite: chat": chat,
    }
    return {
        name: {speaker: turns[:TURNS] for speaker, turns in speakers.items() if len(turns) >= TURNS}
        for name, speakers in everybody.items()
    }


def report(name, found):
    phrase, sharers = (Counter(phrase for phrases in found for phrase in phrases).most_common(1) or [("", 0)])[0]
    mean = statistics.mean(map(len, found))
    print(f"{name:44} {len(found):3} speakers, {mean:.1f} phrases each; {sharers / len(found):.0%} share {phrase}")


def phrases_of(speakers, method):
    return [converse(method, map(split_units, turns))[0] for turns in speakers]


if __name__ == "__main__":
    ranker, talk = ranker_without(()), groups()
    for name, speakers in talk.items():
        found = []
        for half in list(speakers)[::2], list(speakers)[1::2]:
            method = Salience(Norms(population.population_of(sources(), half)), ranker)
            found += phrases_of(map(speakers.get, half), method)
        report(name, found)
    no_podcasts = population.population_of([source for source in sources() if source.adds_phrases])
    found = phrases_of(talk["casual: podcasts"].values(), Salience(Norms(no_podcasts), ranker))
    report("casual: podcasts, with none in the population", found)
