"""Fits `models/syllables.hsm`, the syllable models and thresholds of Araki et al.'s method."""

import random
from collections import Counter
from itertools import product
from pathlib import Path
from typing import Any, Literal

import click
import numpy as np

from habitstream.files import bundled
from habitstream.modelfile import write_model
from habitstream.repairs.araki import KIND, VERSION, Araki
from habitstream.repairs.araki.syllables import EDGE, ORDER, UNKNOWN, ngram_keys, syllables
from habitstream.repairs.passage import Passage
from models.recipe.corpora import FOLDS, chat_lines, speech
from models.recipe.examples import Array
from models.recipe.injection import Speaker
from models.recipe.labels import RIGHT, WRONG, Labelled, in_view, judge
from models.recipe.phrases import phrases, respelled
from models.recipe.sources import NO_FOLD, injected

VARIANTS: list[tuple[Literal["all", "maximal"], Literal["mean", "minimum"]]] = [
    ("all", "mean"),
    ("all", "minimum"),
    ("maximal", "mean"),
    ("maximal", "minimum"),
]


def count() -> tuple[dict[str, Any], dict[str, Array]]:
    lines = [line for line in map(phrases, chat_lines("pretraining")) if line]
    speaker, draw = Speaker(lines, seed=0), random.Random(0)
    spoken = (respelled(speaker.say(line), draw) for line in lines)
    fluent = ("".join(piece.kana for piece in pieces if piece.kind in ("", "filler")) for pieces in spoken)
    said = [syllables(Passage(kana))[0] for kana in fluent]
    frequent = Counter(syllable for line in said for syllable in line if "ぁ" <= syllable[0] <= "ー")
    listed = [syllable for syllable, _ in frequent.most_common(255 - UNKNOWN)]
    numbers = {syllable: number for number, syllable in enumerate(listed, UNKNOWN + 1)}
    stream = [
        n for line in said for n in (*[numbers.get(syllable, UNKNOWN) for syllable in line], *[EDGE] * (ORDER - 1))
    ]
    keys, counts = np.unique(ngram_keys(np.array(stream, np.uint32)), return_counts=True)
    kept = counts >= 3
    return {"syllables": listed, "total": len(stream)}, {"keys": keys[kept], "counts": counts[kept].astype(np.uint32)}


def best_thresholds(rows: Array, repairs: int) -> tuple[float, float]:
    _, before, after, verdicts = rows.T

    def f_measure(thresholds: tuple[float, float]) -> float:
        cut = verdicts[(before < thresholds[0]) & (after - before > thresholds[1])]
        right = np.sum(cut == RIGHT)
        return float(2 * right / (right + np.sum(cut == WRONG) + repairs))

    return max(product(np.arange(-14, -1, 0.2).tolist(), np.arange(0, 10, 0.1).tolist()), key=f_measure)


def measure(method: Araki, turns: list[tuple[int, Labelled]]) -> tuple[Array, Counter[int]]:
    """Return a row of fold, before, after and verdict for each candidate, and each fold's repairs."""
    rows, repairs = [], Counter[int]()
    for fold, labelled in turns:
        repairs[fold] += len(set(labelled.repairs) - {0})
        for start, end, before, after in method.measure(labelled.text, 0, len(labelled.text)):
            if after > before:
                rows.append((fold, before, after, judge(labelled, start, end)))
    return np.array(rows), repairs


@click.command(help=__doc__)
@click.option("--output", type=Path, default=bundled("models") / "syllables.hsm")
@click.option("--folds", type=Path, help="Also write a model without each fold's speakers to this folder.")
@click.option("--open-only", is_flag=True, help="Choose the thresholds on injected repairs, not on the real speech.")
def main(output: Path, folds: Path | None, open_only: bool) -> None:
    fields, arrays = count()
    write_model(output, KIND, VERSION, {**fields, "thresholds": {" ".join(v): (0, 0) for v in VARIANTS}}, arrays)
    if open_only:
        turns = [(0, turn) for _, turn in injected(chat_lines("tuning"), seed=1)]
    else:
        turns = [(turn["fold"], in_view(turn["pieces"], "kana")) for turn in speech()]
    measured = {" ".join(variant): measure(Araki(*variant, output), turns) for variant in VARIANTS}
    for fold in [*range(FOLDS if folds else 0), NO_FOLD]:
        thresholds = {
            name: best_thresholds(rows[rows[:, 0] != fold], repairs.total() - repairs.get(fold, 0))
            for name, (rows, repairs) in measured.items()
        }
        path = output if not folds or fold == NO_FOLD else folds / f"syllables-{fold}.hsm"
        write_model(path, KIND, VERSION, {**fields, "thresholds": thresholds}, arrays)


if __name__ == "__main__":
    main()
