"""Decides whether a noun with ですが is a way to begin (手前味噌ですが), or a topic (透析ですが)."""

from collections import Counter
from collections.abc import Sequence

from habitstream.habits.norms import Norms
from habitstream.habits.profile import Profile
from habitstream.habits.units import Unit

TRIAL_TURNS = 3  # that hold a preface in one conversation before it is counted
MOST_NOUNS = 64  # on trial in one conversation


class Prefaces:
    """One conversation's nouns on trial. They stay in memory: not even a hash is stored before the trial is over.

    A noun fails if other people talk about it, or if this user says it outside the frame.
    """

    def __init__(self, norms: Norms, profile: Profile) -> None:
        self._norms, self._profile = norms, profile
        self._turns: Counter[str] = Counter()
        self._topics: set[str] = set()

    def counted_in(self, unit: Unit) -> Unit:
        """Return the unit with the prefaces that have passed, now or in an earlier conversation, among its uses."""
        passed = [
            use
            for noun, use in unit.prefaces
            if noun not in self._topics and (self._turns[noun] >= TRIAL_TURNS or use[0].key in self._profile.entries)
        ]
        return unit._replace(uses=(*unit.uses, *passed)) if passed else unit

    def add_turn(self, units: Sequence[tuple[str, Unit]]) -> None:
        for noun in {noun: None for _, unit in units for noun, _ in unit.prefaces}:
            has_room = noun in self._turns or len(self._turns) < MOST_NOUNS
            if has_room and not self._norms.is_topic(noun):
                self._turns[noun] += 1
        for noun in self._turns:
            if any(text.count(noun) > sum(noun == own for own, _ in unit.prefaces) for text, unit in units):
                self._topics.add(noun)
