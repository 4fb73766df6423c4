"""Builds models/population.hsm: python -m models.recipe.population [--open-only] [--corpora FOLDER] [-o FILE]

A phrase's rate in a register is the highest that any source gives it, so that what everybody says in one kind of
talk is nobody's habit. The n-gram table is that of real speech. With the open corpora alone, typed chat takes the place
of speech, hesitations such as えー look like habits, and the ranker is not fitted.
"""

import argparse
import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from habitstream.batch.sampling import clean_units, read_sample
from habitstream.files import bundled
from habitstream.habits.build import FEWEST_SPEAKERS, merge
from habitstream.habits.ngrams import phrase_key
from habitstream.habits.norms import Norms
from habitstream.habits.population import Population
from habitstream.habits.rates import count_phrases
from habitstream.habits.register import Blend
from habitstream.habits.sample import Sample
from habitstream.habits.sound_keys import fold
from models.recipe import ranking
from models.recipe.corpora import CORPORA
from models.recipe.speakers import Speakers, logged, most_casual, plain_form, speech, split_units

LINES = 300  # of each speaker
FOLDS = 10
# No source is talk among friends and family. These least rates for it, in 1,000 syllables, are model-estimated.
CASUAL_FLOORS = {
    8.0: "うん",
    2.5: "さ よ あ そう",
    1.0: "の な でしょ だから もう ふーん へー えー うんうん そうそう わたし んだ",
    0.6: "じゃん もん だって わけ のね よね だよね だね だよ んだよ んだよね んだけど じゃない かな そうだね そうなんだ"
    " そっか あたし ほんと ちょっと すごい なに これ それ あれ てさ からさ けどさ じゃ",
}


@dataclass
class Source:
    samples: dict[str, Sample]  # by speaker
    trust: Blend  # how much of its rates each register takes
    adds_phrases: bool = True  # False where one person may count as many speakers

    @classmethod
    def of(cls, speakers: Speakers, trust: Blend, adds_phrases: bool = True) -> "Source":
        samples = {name: read_sample(turns[:LINES], split_units) for name, turns in speakers.items()}
        return cls(samples, trust, adds_phrases)


def read_sources(corpora: Path, open_only: bool) -> list[Source]:
    """The first source gives the n-gram table."""
    chat = logged(corpora / "open" / "persona-chat.jsonl.gz", corpora / "open" / "party-chat.jsonl.gz")
    bookings = logged(corpora / "open" / "hotel-search.jsonl.gz", corpora / "more" / "travel.jsonl.gz")
    typed = [
        Source.of(chat, (1, 1, 1) if open_only else (0.5, 0.5, 0)),
        Source.of(plain_form(chat), (0, 0.7, 0)),
        Source.of(dict(list(bookings.items())[:2_000]), (0.5, 0, 0.5)),
    ]
    if open_only:
        return typed
    podcasts = most_casual(logged(corpora / "recognised" / "unlabelled.jsonl.gz"))
    return [
        Source({name: read_sample(turns) for name, turns in speech(corpora).items()}, (1, 0.5, 0.5)),
        *typed,
        Source.of(logged(corpora / "more" / "diet.jsonl.gz"), (0, 0, 1)),
        Source.of(podcasts, (0, 1, 0), adds_phrases=False),
    ]


def population_of(sources: Sequence[Source], without: Collection[str] = ()) -> Population:
    """Return the population, with no ranker, as it would be without some speakers."""
    samples = [[sample for name, sample in source.samples.items() if name not in without] for source in sources]
    tables = [count_phrases([who for sample in own for who in sample.speakers], FEWEST_SPEAKERS) for own in samples]
    keys = np.unique(np.concatenate([t.keys for t, source in zip(tables, sources, strict=True) if source.adds_phrases]))
    rates = np.zeros((len(keys), 3), np.float32)
    for table, source in zip(tables, sources, strict=True):
        _, ours, theirs = np.intersect1d(keys, table.keys, return_indices=True)
        rates[ours] = np.maximum(rates[ours], table.by_register[theirs] * source.trust)
    for rate, phrases in CASUAL_FLOORS.items():
        rows = np.isin(keys, [phrase_key(fold(phrase)) for phrase in phrases.split()])
        rates[rows, 1] = np.maximum(rates[rows, 1], rate / 1_000)
    return replace(merge(samples[0]), phrase_keys=keys, phrase_rates=rates)


def labelled_examples(corpora: Path, sources: Sequence[Source]) -> dict[str, list[ranking.Example]]:
    """Return each labelled speaker's candidates, against a population without the speaker's fold."""
    labels = json.loads((corpora / "speech" / "habits.json").read_text(encoding="utf-8"))
    speakers, found = speech(corpora), {}
    for first in range(FOLDS):
        left_out = sorted(speakers)[first::FOLDS]
        norms = Norms(population_of(sources, left_out))
        for name in left_out:
            turns = [turn for turn in speakers[name] if turn.session in labels]
            found[name] = ranking.examples(map(clean_units, turns), labels[turns[0].session], norms)
    return found


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--open-only", action="store_true")
    parser.add_argument("--corpora", type=Path, default=CORPORA)
    parser.add_argument("-o", "--output", default=bundled("models") / "population.hsm")
    arguments = parser.parse_args(argv)
    open_only = arguments.open_only or not (arguments.corpora / "speech").is_dir()
    sources, ranker = read_sources(arguments.corpora, open_only), ranking.UNFITTED
    if not open_only:
        ranker = ranking.fit([row for rows in labelled_examples(arguments.corpora, sources).values() for row in rows])
    population = replace(population_of(sources), ranker=asdict(ranker))
    population.save(arguments.output)
    print(f"{arguments.output}: {len(population.phrase_keys):,} phrases, {len(population.gram_hashes):,} n-gram rows")


if __name__ == "__main__":
    main()
