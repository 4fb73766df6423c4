"""What a repair method is."""

from typing import NamedTuple, Protocol


class Cut(NamedTuple):
    start: int
    end: int
    confidence: float


class RepairMethod(Protocol):
    """Decides cuts in a short stretch of text. It keeps no state, so sessions and threads share one."""

    def cuts(self, text: str, first: int, last: int) -> list[Cut]:
        """Return cuts that start at `first` or later, in order and apart. Those from `last` on may be left out."""
