"""What holds whatever the method: loops collapse, guarded and protected words stay, and a cut takes its pause."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from types import EllipsisType

from habitstream.errors import InputError
from habitstream.japanese.script import PAUSE_MARKS, UNIT_BREAK
from habitstream.repairs.fillers import find_fillers
from habitstream.repairs.guards import guarded
from habitstream.repairs.guards.protected import ProtectedWords
from habitstream.repairs.learned import Learned, Notes
from habitstream.repairs.learned.model import bundled_model
from habitstream.repairs.method import Cut, RepairMethod, most_confident
from habitstream.repairs.recogniser_loops import LOOP_CONFIDENCE, find_loop

_PAUSE_OR_SPACE = re.compile(f"[{PAUSE_MARKS}{UNIT_BREAK}\\s]*")
_COMMAS = f"、，,､…‥ 　{UNIT_BREAK}"
_SENTENCE_END = re.compile(f"[{_COMMAS}]*(?=[。？！?!．.｡\\n]|$)")


@dataclass(frozen=True)
class Cleaner:
    """A method and its settings. It never changes, so sessions and threads share one."""

    method: RepairMethod
    caution: float
    protected: ProtectedWords = field(default_factory=lambda: ProtectedWords(()))
    removes_fillers: bool = False

    def configured(
        self,
        caution: float | EllipsisType | None,
        protect: Iterable[str] | EllipsisType,
        remove_fillers: bool | EllipsisType,
    ) -> "Cleaner":
        """Return a cleaner with these settings. `...` keeps one as it is, and a caution of None is the method's."""
        if caution is None:
            caution = self.method.caution
        elif caution is ...:
            caution = self.caution
        elif isinstance(caution, bool) or not isinstance(caution, int | float) or not 0 <= caution <= 1:
            raise InputError(f"caution must be a number from 0 to 1, not {caution!r:.80}.")
        if not isinstance(remove_fillers, bool | EllipsisType):
            raise InputError(f"remove_fillers must be true or false, not {remove_fillers!r:.80}.")
        return replace(
            self,
            caution=caution,
            protected=self.protected if protect is ... else ProtectedWords(protect),
            removes_fillers=self.removes_fillers if remove_fillers is ... else remove_fillers,
        )

    def cuts(self, text: str, first: int, last: int, notes: Notes, *, looping: bool) -> list[Cut]:
        """Return the repairs and loops that start in `first:last`. `looping` says that a loop was cut just before."""
        loop = find_loop(text, first, ongoing=looping, complete=last == len(text))
        if not loop or loop.start >= last or self.caution >= LOOP_CONFIDENCE or not self.protected.spare(text, [loop]):
            return self._repairs(text, first, last, notes)
        before = self._repairs(text[: loop.start], first, loop.start, notes)
        if last < len(text):
            return [*before, loop]
        # What follows is read as the next checkpoint would read it: after the one copy that stays.
        length = loop.end - loop.start
        rest = self.cuts(text[: loop.start] + text[loop.end :], loop.start, last - length, notes, looping=False)
        return [*before, loop, *(cut.moved(length) for cut in rest)]

    def fillers(self, text: str, first: int, last: int) -> list[Cut]:
        """Return the fillers that start in `first:last`."""
        model = self.method.model if isinstance(self.method, Learned) else bundled_model()
        found = [cut for cut in find_fillers(model.network, text, first, last) if cut.confidence > self.caution]
        runs: list[Cut] = []
        for cut in self.protected.spare(text, found):
            if runs and _with_its_pause(text, runs[-1]).end >= cut.start:
                previous = runs.pop()
                cut = cut._replace(start=previous.start, confidence=min(previous.confidence, cut.confidence))
            runs.append(cut)
        return [_without_stray_marks(text, run, first) for run in runs]

    def _repairs(self, text: str, first: int, last: int, notes: Notes) -> list[Cut]:
        if last <= first or self.caution == 1:
            return []
        if isinstance(self.method, Learned):
            cuts = self.method.cuts(text, first, last, self.caution, notes)
        else:
            cuts = self.method.cuts(text, first, last, self.caution)
        if not cuts:
            return []
        chosen = most_confident(guarded(text, cuts))
        return [_with_its_pause(text, cut) for cut in self.protected.spare(text, chosen)]


def _with_its_pause(text: str, cut: Cut) -> Cut:
    pause = _PAUSE_OR_SPACE.match(text, cut.end)
    return cut._replace(end=pause.end()) if pause else cut


def _without_stray_marks(text: str, filler: Cut, first: int) -> Cut:
    """A filler that closes a sentence takes the comma before it, and leaves the full stop."""
    words_end = len(text[: filler.start].rstrip(_COMMAS))
    closes_a_sentence = words_end and text[words_end - 1] not in PAUSE_MARKS and _SENTENCE_END.match(text, filler.end)
    if closes_a_sentence and words_end >= first:
        return filler._replace(start=words_end, end=closes_a_sentence.end())
    return _with_its_pause(text, filler)
