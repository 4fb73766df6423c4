"""What holds whatever the method: loops collapse, protected words stay, and a cut takes its pause."""

import re
from collections.abc import Iterable

from habitstream.errors import InputError
from habitstream.japanese.script import PAUSE_MARKS, UNIT_BREAK
from habitstream.repairs.guards.protected import ProtectedWords
from habitstream.repairs.method import Cut, RepairMethod
from habitstream.repairs.recogniser_loops import LOOP_CONFIDENCE, find_loop

_PAUSE_OR_SPACE = re.compile(f"[{PAUSE_MARKS}{UNIT_BREAK}\\s]*")


class Cleaner:
    def __init__(self, method: RepairMethod, caution: float | None, protect: Iterable[str]) -> None:
        if caution is not None and not (isinstance(caution, int | float) and 0 <= caution <= 1):
            raise InputError(f"caution must be a number from 0 to 1, not {caution!r}.")
        self._method = method
        self._caution = method.caution if caution is None else caution
        self._protected = ProtectedWords(protect)

    def cuts(self, text: str, first: int, last: int, *, looping: bool) -> tuple[list[Cut], bool]:
        """Return the cuts that start in `first:last`, and whether the last of them is a loop's.

        `looping` says that a loop was cut just before `first`.
        """
        loop = find_loop(text, first, ongoing=looping, complete=last == len(text))
        if not loop or loop.start >= last or self._caution >= LOOP_CONFIDENCE:
            return self._repairs(text, first, last), False
        before = self._repairs(text[: loop.start], first, loop.start)
        if last < len(text):
            return [*before, loop], True
        # What follows is read as the next checkpoint would read it: after the one copy that stays.
        rest, _ = self.cuts(
            text[: loop.start] + text[loop.end :], loop.start, last - loop.end + loop.start, looping=False
        )
        shift = loop.end - loop.start
        return [
            *before,
            loop,
            *(Cut(start + shift, end + shift, confidence) for start, end, confidence in rest),
        ], not rest

    def _repairs(self, text: str, first: int, last: int) -> list[Cut]:
        if last <= first:
            return []
        cuts = []
        for start, end, confidence in self._protected.spare(text, self._method.cuts(text, first, last, self._caution)):
            pause = _PAUSE_OR_SPACE.match(text, end)
            cuts.append(Cut(start, pause.end() if pause else end, confidence))
        return cuts
