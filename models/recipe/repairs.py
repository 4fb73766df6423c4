"""Fits `models/repairs.hsm`: a sieve and a network on injected repairs, then the network and trees on real ones."""

from collections.abc import Iterable
from pathlib import Path

import click
import numpy as np
import torch

from habitstream.files import bundled
from habitstream.modelfile import write_model
from habitstream.repairs.learned.model import FEATURE_NAMES, KIND, VERSION
from models.recipe import pretraining, tuning
from models.recipe.boosting import fit_trees
from models.recipe.corpora import FOLDS
from models.recipe.examples import Array
from models.recipe.network import Scorer


def pretrain(checkpoint: Path | None, steps: int, *, open_only: bool) -> tuple[Array, Scorer]:
    if checkpoint and checkpoint.exists():
        saved, scorer = torch.load(checkpoint), Scorer()
        scorer.load_state_dict(saved["network"])
        return saved["sieve"].numpy(), scorer
    sieve = pretraining.pretrain_sieve(open_only=open_only)
    scorer = pretraining.pretrain_network(sieve, steps, open_only=open_only)
    if checkpoint:
        torch.save({"sieve": torch.from_numpy(sieve), "network": scorer.state_dict()}, checkpoint)
    return sieve, scorer


def write(path: Path, tuned: tuning.Tuned, rows: Iterable[Array]) -> None:
    table = np.concatenate(list(rows))
    origins, verdicts, evidence = table[:, 0].astype(int), table[:, 1], table[:, 2:]
    weights = tuning.weigh([source.in_trees for source in tuning.SOURCES.values()], origins, verdicts)
    trees = fit_trees(evidence, verdicts, weights)
    write_model(path, KIND, VERSION, {"features": FEATURE_NAMES}, {**tuned.network, **trees, "sieve": tuned.sieve})
    click.echo(f"Wrote {path}")


@click.command(help=__doc__)
@click.option("--output", type=Path, default=bundled("models") / "repairs.hsm")
@click.option("--folds", type=Path, help="Also write a model without each fold's speakers to this folder.")
@click.option("--checkpoint", type=Path, help="Keep the pretrained stage in this file, or take it from there.")
@click.option("--open-only", is_flag=True, help="Leave out the corpora that have no open licence.")
@click.option("--effort", default=1.0, help="The share of the training steps to take.")
def main(output: Path, folds: Path | None, checkpoint: Path | None, open_only: bool, effort: float) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    sieve, pretrained = pretrain(checkpoint, round(effort * pretraining.STEPS), open_only=open_only)
    tuner = tuning.Tuner(sieve, open_only=open_only)

    def tune(without: int | None) -> tuning.Tuned:
        return tuner.tune(pretrained, max(1, round(effort * tuning.STEPS)), without)

    # The trees learn from a network's opinions of speakers that it was not tuned on, as they will meet them.
    stages = [tune(fold) for fold in range(FOLDS)]
    rows = list(map(tuner.rows, stages, range(FOLDS)))
    write(output, tune(None), rows)
    for fold, stage in enumerate(stages):
        if folds:
            write(folds / f"repairs-{fold}.hsm", stage, rows[:fold] + rows[fold + 1 :])


if __name__ == "__main__":
    main()
