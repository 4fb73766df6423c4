"""Fits the ranker of catchphrases to labelled conversations."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, get_args

import numpy as np

from habitstream.habits.change import Change, Judgement
from habitstream.habits.neighbours import company
from habitstream.habits.norms import RAREST, Norms
from habitstream.habits.phrases import Phrase, Shape
from habitstream.habits.profile import Profile
from habitstream.habits.ranker import Evidence, Ranker, evidence
from habitstream.habits.salience import Salience
from habitstream.habits.tally import Tally
from habitstream.habits.units import read_unit
from models.recipe.logistic import fit_logistic

SHAPES = get_args(Shape)
PENALTY = 0.3  # on the square of each weight
PHRASE_SCALE = 0.5  # a phrase's own weight is held four times as tightly
FEWEST_EXAMPLES = 3  # of a phrase, for it to have a weight of its own
# Added to the intercept. No labels exist for casual or formal talk: these give its speakers as many habits as others.
LENIENCY = (0.0, 3.1, 2.1)

# For a build without labels: round figures near the fitted ones.
UNFITTED = Ranker(
    dict(zip(Evidence._fields, (2.5, 2.0, -1.0, 1.5, 0.0, 0.0, -1.5), strict=True)),
    [-4.0 + extra for extra in LENIENCY],
    dict.fromkeys(SHAPES, -1.5) | {"filler": 2.0, "adverb": 2.0, "reaction": 1.0, "ending": 0.0},
)


class Example(NamedTuple):
    phrase: Phrase
    evidence: Evidence
    is_common: bool
    named: float  # the share of the label passes that gave it


def examples(turns: Iterable[Sequence[str]], passes: Mapping[str, Sequence[str]], norms: Norms) -> list[Example]:
    """Return the candidates at the end of one conversation of clean units. `norms` must not know its speaker."""
    profile = Profile()
    for texts in turns:
        tally = Tally.of(map(read_unit, texts))
        profile.add(Change.of(tally, None, Judgement(tally.said.keys()), profile.recent.is_loop(tally.units)))
        profile.recent.add(tally.units)
    scorer = Salience(norms, UNFITTED).scorer(profile)
    totals = scorer.totals(Tally())
    found = []
    for key, entry, uses, expected in scorer.standings(profile.entries, Tally(), totals):
        phrase = entry.spellings[0][0]
        named = sum(any(_matches(phrase.spelling, label) for label in given) for given in passes.values())
        given = evidence(phrase, uses, expected, totals.exposure, company(entry.neighbours))
        found.append(Example(phrase, given, norms.of(key).polite > RAREST, named / len(passes)))
    return found


def fit(rows: Sequence[Example]) -> Ranker:
    seen = Counter(row.phrase.key for row in rows if row.is_common)
    keys = sorted(key for key, count in seen.items() if count >= FEWEST_EXAMPLES)
    measures = np.array([row.evidence for row in rows])
    shapes = np.array([[row.phrase.shape == shape for shape in SHAPES] for row in rows])
    phrases = PHRASE_SCALE * np.equal.outer([row.phrase.key for row in rows], keys)
    inputs = np.hstack([np.ones((len(rows), 1)), measures - measures.mean(axis=0), shapes, phrases])
    fitted = fit_logistic(inputs, np.array([row.named for row in rows]), PENALTY)
    intercept, weights, by_shape, by_key = np.split(fitted, np.cumsum([1, len(Evidence._fields), len(SHAPES)]))
    return Ranker(
        dict(zip(Evidence._fields, weights.tolist(), strict=True)),
        [float(intercept[0] - weights @ measures.mean(axis=0)) + extra for extra in LENIENCY],
        dict(zip(SHAPES, by_shape.tolist(), strict=True)),
        dict(zip(map(str, keys), (PHRASE_SCALE * by_key).tolist(), strict=True)),
    )


def _matches(phrase: str, label: str) -> bool:
    """One is more than half of the other, length marks aside."""
    short, long = sorted((phrase.replace("ー", ""), label.replace("ー", "")), key=len)
    return long in (short, *(short + vowel for vowel in "あぁえぇ")) or (short in long and 2 * len(short) > len(long))
