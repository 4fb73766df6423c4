"""How often people say each phrase."""

from functools import lru_cache
from typing import NamedTuple

from habitstream.habits.disguises import is_a_noun
from habitstream.habits.phrases import Phrase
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


UNKNOWN = Norm(RAREST, RAREST, RAREST)


class Norms:
    """The rates of the bundled population, or of the user's own with the bundled one behind it."""

    def __init__(self, bundled: Population, own: Population | None = None) -> None:
        self._bundled, self._own = bundled, own
        self.of = lru_cache(maxsize=1 << 14)(self._of)
        self._is_everyday = lru_cache(maxsize=1 << 13)(self._tells_nothing)

    def everyday_phrases(self, turn: Tally) -> set[int]:
        """Return the phrases of a turn that tell nothing of it: many people say them, and they hold no content word."""
        is_everyday = self._is_everyday
        everyday = set(turn.said)
        for unit in turn.units:
            for phrase, _ in unit.uses:
                if not (phrase.is_general and is_everyday(phrase)):
                    everyday.discard(phrase.key)
        return everyday

    def _tells_nothing(self, phrase: Phrase) -> bool:
        return self.of(phrase.key) is not UNKNOWN and not is_a_noun(phrase.spelling)

    def _of(self, key: int) -> Norm:
        rates = self._bundled.rates(key)
        if not (rates or self._own):
            return UNKNOWN
        rates = rates or [0.0, 0.0, 0.0]
        if own := self._own:
            share = own.exposure / (own.exposure + BUNDLED_WEIGHT)
            own_rates = own.rates(key) or [min(rate, own.pruned_rate) for rate in rates]
            rates = [share * mine + (1 - share) * rate for mine, rate in zip(own_rates, rates, strict=True)]
        if max(rates) <= RAREST:
            return UNKNOWN
        polite, casual, formal = rates
        return Norm(max(polite, RAREST), max(casual, RAREST), max(formal, RAREST))
