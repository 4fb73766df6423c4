"""The second stage of the repair model: the network on real repairs, and the rows that the trees learn from."""

import copy
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import torch

from habitstream.repairs.guards import forbids
from habitstream.repairs.learned.candidates import natural_placement
from habitstream.repairs.learned.description import style_of
from habitstream.repairs.learned.evidence import EVIDENCE, gather
from habitstream.repairs.learned.network import Network
from habitstream.repairs.learned.shortlist import shortlist
from habitstream.repairs.learned.sieve import Sieve
from habitstream.repairs.passage import Passage
from models.recipe import sources
from models.recipe.corpora import FOLDS
from models.recipe.examples import Array, Examples, joined, pack, verdict_on
from models.recipe.labels import EITHER, RIGHT, Labelled
from models.recipe.network import Batch, Schedule, Scorer
from models.recipe.sieve import fit_sieve, sieve_rows

STEPS = 1_500
_RUNS = 3


class Weights(NamedTuple):
    repair: float = 1
    wrong_cut: float = 1


class Source(NamedTuple):
    turns: Callable[[], sources.Turns]
    stretches_a_step: int
    in_network: Weights = Weights()
    in_trees: Weights = Weights()
    is_open: bool = True
    is_real: bool = True
    teaches_cuts: bool = True  # or else only fillers, from whole turns


_CALLS = Weights(1, 2.5)  # a wrong cut in a call costs most
SOURCES = {
    "speech": Source(sources.speech, 22, Weights(1, 1.1), Weights(2, 2.3), is_open=False),
    "fillers": Source(sources.speech, 12, is_open=False, teaches_cuts=False),
    "recognised": Source(sources.recognised, 8, Weights(1.5, 1.5), Weights(3, 3), is_open=False),
    "podcasts": Source(sources.podcasts, 32, Weights(0.5, 0.5), Weights(0.4, 0.4), is_open=False),
    "calls": Source(sources.calls, 6, _CALLS, _CALLS),
    "tuning calls": Source(partial(sources.written_turns, "calls/tuning"), 12, _CALLS, _CALLS),
    "varied calls": Source(partial(sources.varied_calls, 2, seed=9), 12, _CALLS),
    "fluent": Source(partial(sources.fluent, "tuning"), 8, Weights(1, 2), Weights(1, 3)),
    "encyclopedia": Source(sources.encyclopedia, 4, Weights(1, 3), Weights(1, 10)),
    "slips and idioms": Source(sources.slips_and_idioms, 4, Weights(1, 0.7), Weights(0.3, 0.1)),
    "read aloud": Source(sources.sentences_read_aloud, 2),
    "injected": Source(lambda: sources.injected(sources.typed_lines("tuning")[::2], seed=5), 6, is_real=False),
    "written talk": Source(partial(sources.written_turns, "calls/talk"), 4, Weights(0.3, 1), Weights(0.1, 0.4)),
}


class Tuned(NamedTuple):
    sieve: Array
    network: dict[str, Array]


class Tuner:
    """Tunes the sieve and the network with a fold left out, and gathers that fold's rows for the trees."""

    def __init__(self, sieve: Array, *, open_only: bool) -> None:
        self._pretrained_sieve = sieve
        self._examples: dict[str, Examples] = {}
        self._turns: list[list[tuple[str, Labelled]]] = [[] for _ in range(FOLDS)]  # each after its source
        for name, source in SOURCES.items():
            if source.is_open or not open_only:
                turns = list(source.turns())
                self._examples[name] = pack(turns, Sieve(sieve) if source.teaches_cuts else None)
                for fold, turn in turns:
                    if fold != sources.NO_FOLD and source.teaches_cuts:
                        self._turns[fold].append((name, turn))
        self._sieve_rows = [sieve_rows(turn for _, turn in turns) for turns in self._turns]

    def tune(self, pretrained: Scorer, steps: int, without: int | None) -> Tuned:
        """The weights are the mean of a few runs, which differ by about a point of F."""
        runs = []
        for seed in range(_RUNS):
            torch.manual_seed(seed)
            scorer = copy.deepcopy(pretrained)
            scorer.fit(self._batches(without, seed), Schedule(steps, rate=1.5e-3, table_rate=0.3, dropout=0.1))
            runs.append(scorer.state_dict())
        scorer.load_state_dict({name: torch.stack([run[name] for run in runs]).mean(0) for name in runs[0]})
        rows = [rows for fold, rows in enumerate(self._sieve_rows) if fold != without]
        return Tuned(fit_sieve(rows, self._pretrained_sieve), scorer.arrays())

    def rows(self, tuned: Tuned, fold: int) -> Array:
        """Return the source's number, the verdict and the evidence of each of a fold's cuts that the guards allow."""
        sieve, network, found = Sieve(tuned.sieve), Network(tuned.network), []
        for source, turn in self._turns[fold]:
            passage = Passage(turn.text)
            for group in shortlist(sieve, passage, 0, len(passage.text)).groups():
                for candidate, row in gather(network, passage, style_of(passage), group):
                    verdict = verdict_on(turn, passage, candidate)
                    if verdict != EITHER and not forbids(passage, *natural_placement(passage, candidate, 0)):
                        found.append([list(SOURCES).index(source), verdict, *row])
        return np.array(found, np.float32).reshape(-1, 2 + len(EVIDENCE))

    def _batches(self, without: int | None, seed: int) -> Iterator[Batch]:
        draw, streams = np.random.default_rng(seed), []
        for name, examples in self._examples.items():
            chosen = np.flatnonzero(examples.folds != without)
            streams.append(examples.take(chosen).batches(SOURCES[name].stretches_a_step, draw))
        numbers = [list(SOURCES).index(name) for name in self._examples]
        weights = [source.in_network for source in SOURCES.values()]
        is_real = np.array([source.is_real for source in SOURCES.values()])
        for parts in zip(*streams, strict=True):
            batch, origins = joined(parts), np.repeat(numbers, [len(part.verdicts) for part in parts])
            yield Batch(batch, weigh(weights, origins, batch.verdicts), is_real[origins])


def weigh(weights: list[Weights], origins: Array, verdicts: Array) -> Array:
    """Give each candidate the weight of its verdict in its source, whose number is in `origins`."""
    repair, wrong_cut = np.array(weights)[origins].T
    return np.asarray(np.where(verdicts == RIGHT, repair, wrong_cut))
