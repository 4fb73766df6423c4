"""Fits `models/repairs.hsm`: the network on injected repairs, then the network and the trees on real speech."""

import copy
import operator
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import reduce
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import torch

from habitstream.files import bundled
from habitstream.modelfile import write_model
from habitstream.repairs.learned import KIND, VERSION
from habitstream.repairs.learned.candidates import find_candidates, natural_placement
from habitstream.repairs.learned.evidence import gather
from habitstream.repairs.learned.network import Network
from habitstream.repairs.learned.vetoes import forbids
from habitstream.repairs.passage import Passage
from models.recipe.boosting import fit_trees
from models.recipe.corpora import FOLDS, chat_lines, read_aloud, speech
from models.recipe.dictionary import doubled_words
from models.recipe.examples import Examples, pack
from models.recipe.injection import injected
from models.recipe.labels import EITHER, VIEWS, Labelled, Piece, in_view, judge
from models.recipe.sieve import fit_sieve, sieve_rows
from models.recipe.training import Scorer, shuffled

PRETRAINING_STEPS, TUNING_STEPS = 44_000, 400
PASSES = 4  # over the chat, each with other repairs
WEIGHTS = {"speech": 1.0, "chat": 1.5, "read-aloud": 0.5, "injected": 0.05}  # of each source's rows, for the trees


class Turn(NamedTuple):
    source: str
    fold: int
    labelled: Labelled


def pretraining_pass(seed: int) -> Examples:
    return pack(injected(chat_lines("pretraining"), seed))


def pretrain(checkpoint: Path | None) -> Scorer:
    scorer = Scorer()
    if checkpoint and checkpoint.exists():
        scorer.load_state_dict(torch.load(checkpoint))
        return scorer
    with ProcessPoolExecutor(2) as pool:
        examples = reduce(operator.add, pool.map(pretraining_pass, range(PASSES)))
    scorer.fit(shuffled(examples, 48, np.random.default_rng(0)), None, PRETRAINING_STEPS, rate=2.5e-3, dropout=0)
    if checkpoint:
        torch.save(scorer.state_dict(), checkpoint)
    return scorer


def tuning_turns(open_only: bool) -> list[Turn]:
    """Return what pretraining never saw: real speech, fluent text that must stay, and more injected repairs."""
    chat = chat_lines("tuning")
    sources = {
        "chat": [in_view([Piece(line, "")], "text") for line in chat],
        "injected": injected(chat, seed=1),
    }
    turns = [Turn(name, index % FOLDS, one) for name, many in sources.items() for index, one in enumerate(many)]
    for index, sentence in enumerate(read_aloud("tuning")):
        pieces = [Piece(sentence["text"], sentence["kana"])]
        turns += [Turn("read-aloud", index % FOLDS, in_view(pieces, view)) for view in ("text", "kana")]
    if open_only:
        return turns
    return turns + [Turn("speech", turn["fold"], in_view(turn["pieces"], view)) for turn in speech() for view in VIEWS]


class Tuner:
    """Tunes the pretrained network, and gathers the trees' rows, with any folds left out."""

    def __init__(self, pretrained: Scorer, turns: list[Turn], doubled: dict[str, bool]) -> None:
        self._pretrained, self._doubled = pretrained, doubled
        examples = pack(turn.labelled for turn in turns)
        useful = np.flatnonzero(np.diff(examples.candidate_starts))
        self._examples, self._turns = examples.take(useful), [turns[index] for index in useful]

    def tune(self, without: Iterable[int]) -> dict[str, np.ndarray]:
        draw = np.random.default_rng(0)

        def batches(source: str, size: int) -> Iterator[Examples]:
            chosen = [i for i, turn in enumerate(self._turns) if turn.source == source and turn.fold not in without]
            return shuffled(self._examples.take(np.array(chosen)), size, draw)

        real = "speech" if self._turns[-1].source == "speech" else "injected"
        streams = zip(batches(real, 44), batches("chat", 6), batches("read-aloud", 8), strict=True)
        scorer = copy.deepcopy(self._pretrained)
        mixed = (reduce(operator.add, parts) for parts in streams)
        scorer.fit(batches("injected", 8), mixed, TUNING_STEPS, rate=3e-4, dropout=0.1)
        return scorer.arrays()

    def rows(self, weights: dict[str, np.ndarray], fold: int) -> np.ndarray:
        """Return the verdict, the weight and the evidence of each of a fold's cuts that the guards allow."""
        network, found = Network(weights), []
        for source, _, labelled in (turn for turn in self._turns if turn.fold == fold):
            passage = Passage(labelled.text)
            candidates = find_candidates(passage, 0, len(passage.text))
            for candidate, row in zip(*gather(network, passage, candidates), strict=True):
                verdict = judge(labelled, passage.offsets[candidate.start], passage.offsets[candidate.end])
                if verdict != EITHER and not forbids(passage, natural_placement(passage, candidate, 0), self._doubled):
                    found.append([verdict, WEIGHTS[source], *row])
        return np.array(found, np.float32)


@click.command(help=__doc__)
@click.option("--output", type=Path, default=bundled("models") / "repairs.hsm")
@click.option("--folds", type=Path, help="Also write a model without each fold's speakers to this folder.")
@click.option("--checkpoint", type=Path, help="Keep the pretrained network in this file, or take it from there.")
@click.option("--open-only", is_flag=True, help="Leave out the real speech.")
def main(output: Path, folds: Path | None, checkpoint: Path | None, open_only: bool) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    pretrained = pretrain(checkpoint)
    doubled, turns = doubled_words(chat_lines("pretraining")), tuning_turns(open_only)
    tuner = Tuner(pretrained, turns, doubled)
    sifted = [sieve_rows(turn.labelled for turn in turns if turn.fold == fold) for fold in range(FOLDS)]

    def write(path: Path, network: dict[str, np.ndarray], rows: Iterable[np.ndarray], without: int | None) -> None:
        table = np.concatenate(list(rows))
        trees = fit_trees(table[:, 2:], verdicts=table[:, 0], weights=table[:, 1])
        sieve = fit_sieve(np.concatenate([part for fold, part in enumerate(sifted) if fold != without]))
        write_model(path, KIND, VERSION, {"doubled_words": doubled}, {**network, **trees, "sieve": sieve})
        click.echo(f"Wrote {path}")

    # The trees learn from a network's opinions of speakers that it was not tuned on, as they will meet them.
    networks = [tuner.tune(without=[fold]) for fold in range(FOLDS)]
    write(output, tuner.tune(without=[]), map(tuner.rows, networks, range(FOLDS)), without=None)
    if folds:
        rows = {}  # by the fold under test, which no network behind them has seen either, and their own fold
        for one, other in combinations(range(FOLDS), 2):
            network = tuner.tune(without=[one, other])
            rows |= {(one, other): tuner.rows(network, other), (other, one): tuner.rows(network, one)}
        for fold, network in enumerate(networks):
            write(folds / f"repairs-{fold}.hsm", network, (part for key, part in rows.items() if key[0] == fold), fold)


if __name__ == "__main__":
    main()
