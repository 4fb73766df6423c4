"""Notices a sentence that a recogniser gives again and again, turn after turn."""

from collections import deque
from collections.abc import Sequence

from habitstream.habits.units import Unit

MEMORY = 16  # turns
SENTENCE_SYLLABLES = 12


class RecentTurns:
    """Fingerprints of a user's last turns. They stay in memory, and are never stored."""

    def __init__(self) -> None:
        self._prints: deque[int | None] = deque([None] * 4, maxlen=MEMORY)

    def is_loop(self, units: Sequence[Unit]) -> bool:
        """Whether a turn repeats a recent one. People repeat a bare なるほど too, but not turn after turn."""
        prints = self._prints
        if (fingerprint := _fingerprint(units)) not in prints:
            return False
        is_a_sentence = any(unit.has_topic or unit.syllables >= SENTENCE_SYLLABLES for unit in units)
        alternates = prints[-2] == prints[-4] == fingerprint and prints[-1] == prints[-3]
        return is_a_sentence or alternates or prints[-1] == prints[-2] == fingerprint

    def add(self, units: Sequence[Unit]) -> None:
        self._prints.append(_fingerprint(units))


def _fingerprint(units: Sequence[Unit]) -> int:
    return hash(frozenset([unit.text for unit in units]))  # a loop may put any number of copies in a turn
