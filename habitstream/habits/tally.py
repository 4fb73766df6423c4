"""The counts of one turn, and how much a turn weighs."""

from habitstream.habits.phrases import Phrase, Unit

TURN_SYLLABLES = 20  # people use some habits by the turn and some by the word, so a turn counts as this much more
LONGEST_TURN = 300  # a turn of more syllables is scaled down to this many
MOST_USES = 3  # in one turn, so that a recogniser's loop is little evidence


class Tally:
    """The phrases of one turn: how often each spelling was said, by key."""

    __slots__ = ("counts", "syllables")

    def __init__(self) -> None:
        self.counts: dict[str, dict[Phrase, int]] = {}
        self.syllables = 0

    def add(self, unit: Unit, step: int = 1) -> None:
        """Count a unit, or with a step of -1 take it back."""
        self.syllables += step * unit.syllables
        for phrase in unit.phrases:
            spellings = self.counts.setdefault(phrase.key, {})
            if count := spellings.get(phrase, 0) + step:
                spellings[phrase] = count
            else:
                del spellings[phrase]
                if not spellings:
                    del self.counts[phrase.key]

    def exposure(self) -> int:
        """Return the chance that the turn gave a phrase to be said, in syllables."""
        return TURN_SYLLABLES + min(self.syllables, LONGEST_TURN) if self.syllables else 0

    def uses(self, count: int) -> float:
        """Return what a count in this turn is worth as evidence."""
        return min(MOST_USES, count if self.syllables <= LONGEST_TURN else count * LONGEST_TURN / self.syllables)
