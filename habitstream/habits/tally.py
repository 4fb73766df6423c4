"""The counts of one turn, and how much a turn weighs."""

from collections.abc import Iterable

from habitstream.habits.phrases import Use
from habitstream.habits.units import Unit

TURN_SYLLABLES = 20  # people use some habits by the turn and some by the word, so a turn counts as this much more
LONGEST_TURN = 300  # a turn of more syllables is scaled down to this many
MOST_USES = 4  # in one turn, so that a recogniser's loop is little evidence


class Tally:
    """The phrases of one turn: the uses of each, in order, by key. Its units are never stored."""

    __slots__ = ("marks", "said", "syllables", "units")

    def __init__(self) -> None:
        self.said: dict[int, list[Use]] = {}
        self.units: list[Unit] = []
        self.syllables = 0
        self.marks = 0

    @classmethod
    def of(cls, units: Iterable[Unit]) -> "Tally":
        tally = cls()
        for unit in units:
            tally.add(unit)
        return tally

    def add(self, unit: Unit) -> None:
        self.units.append(unit)
        self.syllables += unit.syllables
        self.marks += unit.marks
        said = self.said
        for use in unit.uses:
            if (key := use[0].key) in said:
                said[key].append(use)
            else:
                said[key] = [use]

    def revoke(self) -> Unit:
        """Take back the last unit added, and return it."""
        unit = self.units.pop()
        self.syllables -= unit.syllables
        self.marks -= unit.marks
        for phrase, _ in unit.uses:
            self.said[phrase.key].pop()
            if not self.said[phrase.key]:
                del self.said[phrase.key]
        return unit

    def exposure(self) -> int:
        """Return the chance that the turn gave a phrase to be said, in syllables."""
        return TURN_SYLLABLES + min(self.syllables, LONGEST_TURN) if self.syllables else 0

    def worth(self, count: int) -> float:
        """Return what a count in this turn is worth as evidence."""
        scaled = count if self.syllables <= LONGEST_TURN else count * LONGEST_TURN / self.syllables
        return scaled if scaled < MOST_USES else MOST_USES
