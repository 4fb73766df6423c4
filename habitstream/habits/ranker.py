"""The odds that a listener would name a phrase: a logistic model, which the recipe fits to labelled conversations."""

from dataclasses import dataclass, field
from math import exp, log, pow
from typing import NamedTuple

from habitstream.habits.neighbours import Company
from habitstream.habits.norms import RARE
from habitstream.habits.phrases import Phrase

CHANCE = 0.2  # uses that anybody may make of any phrase
# A listener judges one conversation. A longer history is scaled down to this exposure, so the odds do not grow with it.
LONGEST_CONVERSATION = 6_000
SHORTEST_CONVERSATION = 1_500
# The labels hold almost no phrase that nobody else says, so this is set by hand: such a phrase gains up to NOVELTY
# in log-odds, as the share of turns that hold it climbs between these two.
NOVELTY = 3.0
NOVEL_SHARES = (0.1, 0.25)


class Evidence(NamedTuple):
    """The model's inputs, besides the phrase's shape and its own weight."""

    uses: float
    ratio: float
    exposure: float
    length: float
    opens: float
    closes: float
    same_right: float


def counts_as_heard(uses: float, expected: float, exposure: float) -> tuple[float, float, float]:
    """Return the first three fields of `Evidence`."""
    if exposure > LONGEST_CONVERSATION:
        scale = LONGEST_CONVERSATION / exposure
        uses, expected, exposure = uses * scale, expected * scale, LONGEST_CONVERSATION
    return log(uses), log(uses / (expected + CHANCE)), log(max(exposure, SHORTEST_CONVERSATION))


def evidence(phrase: Phrase, uses: float, expected: float, exposure: float, company: Company) -> Evidence:
    heard = counts_as_heard(uses, expected, exposure)
    return Evidence(*heard, log(len(phrase.sound)), company.opens, company.closes, company.same_right)


def novelty(population_rate: float, share_of_turns: float) -> float:
    low, high = NOVEL_SHARES
    if share_of_turns <= low:
        return 0.0
    return NOVELTY * min(1, RARE / population_rate) * min(1, (share_of_turns - low) / (high - low))


@dataclass
class Ranker:
    weights: dict[str, float]  # by the fields of Evidence
    registers: list[float]  # the intercept in each
    shapes: dict[str, float]
    phrases: dict[str, float] = field(default_factory=dict)  # by key, in digits: a prior for common phrases

    def __post_init__(self) -> None:
        self.best_edges = exp(sum(max(0.0, self.weights[name]) for name in ("opens", "closes", "same_right")))
        self._by_key = {int(key): weight for key, weight in self.phrases.items()}

    # The odds are the product of these four factors.

    def surprise(self, uses: float, expected: float, exposure: float, intercept: float) -> float:
        uses, ratio, exposure = counts_as_heard(uses, expected, exposure)
        w = self.weights
        return exp(intercept + w["uses"] * uses + w["ratio"] * ratio + w["exposure"] * exposure)

    def length(self, phrase: Phrase) -> float:
        return pow(len(phrase.sound), self.weights["length"])

    def kind(self, phrase: Phrase) -> float:
        return exp(self.shapes[phrase.shape] + self._by_key.get(phrase.key, 0.0))

    def edges(self, company: Company) -> float:
        w = self.weights
        return exp(w["opens"] * company.opens + w["closes"] * company.closes + w["same_right"] * company.same_right)
