"""What a repair method is."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from habitstream.update import Kind


class Cut(NamedTuple):
    start: int
    end: int
    confidence: float
    kind: Kind = "repair"

    def moved(self, shift: int) -> "Cut":
        return Cut(self.start + shift, self.end + shift, self.confidence, self.kind)


class RepairMethod(Protocol):
    """Decides cuts in a short stretch of text. It keeps no state, so sessions and threads share one."""

    caution: float  # used unless the user sets another

    def cuts(self, text: str, first: int, last: int, caution: float) -> list[Cut]:
        """Return the cuts that start in `first:last` with a confidence above `caution`, in order.

        Of those that overlap, the most confident one that the guards allow is made.
        """


def most_confident(cuts: Iterable[Cut]) -> list[Cut]:
    """Return the cuts in order, less each one that overlaps a more confident one."""
    chosen: list[Cut] = []
    for cut in sorted(cuts, key=lambda cut: -cut.confidence):
        if cut.start < cut.end and all(cut.end <= other.start or cut.start >= other.end for other in chosen):
            chosen.append(cut)
    return sorted(chosen)
