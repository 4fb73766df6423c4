"""How often people say each phrase."""

from functools import lru_cache
from typing import NamedTuple

from habitstream.habits.ngrams import phrase_key
from habitstream.habits.population import Population
from habitstream.habits.tally import Tally

RAREST = 1e-5  # the rate of a phrase that the population does not know
RARE = 5 * RAREST
BUNDLED_WEIGHT = 3_000  # as exposure, beside a user's own population: it steadies a small one


class Norm(NamedTuple):
    """Uses for each syllable of exposure."""

    polite: float
    casual: float
    formal: float


class Norms:
    """The rates of the bundled population, or of the user's own with the bundled one behind it."""

    def __init__(self, bundled: Population, own: Population | None = None) -> None:
        self._bundled, self._own = bundled, own
        self.of = lru_cache(maxsize=1 << 14)(self._of)

    def is_topic(self, noun: str) -> bool:
        """Whether other people talk about a noun in kanji, or the dictionary has a noun or name that is read so."""
        return self._bundled.has_topic(phrase_key(noun))

    def _of(self, key: int) -> Norm:
        rates = self._bundled.rates(key) or [0.0, 0.0, 0.0]
        if own := self._own:
            share = own.exposure / (own.exposure + BUNDLED_WEIGHT)
            own_rates = own.rates(key) or [min(rate, own.pruned_rate) for rate in rates]
            rates = [share * mine + (1 - share) * rate for mine, rate in zip(own_rates, rates, strict=True)]
        polite, casual, formal = (max(rate, RAREST) for rate in rates)
        return Norm(polite, casual, formal)


def everyday_phrases(turn: Tally, norms: Norms) -> set[int]:
    """Return the phrases of a turn that tell nothing of it: many people say them, and they are all general words."""
    common = (key for key, said in turn.said.items() if said[0][0].is_general and max(norms.of(key)) > RAREST)
    return {key for key in common if all(phrase.is_general for phrase, _ in turn.said[key])}
