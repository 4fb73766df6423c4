"""The sliding window that turns a method's cuts into a stream whose prefix never changes."""

import copy
from collections.abc import Iterator

from habitstream.japanese.script import PAUSE, UNIT_BREAK
from habitstream.repairs.cleaner import Cleaner
from habitstream.repairs.learned import Notes
from habitstream.repairs.method import Cut
from habitstream.update import Removal

WINDOW = 64  # undecided characters at which a checkpoint falls
STEP = 36  # characters that a checkpoint settles, or more to finish a cut


class Window:
    """One turn. Checkpoints fall at places fixed by the text alone, so how it was chunked changes nothing."""

    def __init__(self, cleaner: Cleaner) -> None:
        self._cleaner = cleaner
        self._notes = Notes()
        self.raw = ""
        self.stable = ""
        self.pauses: tuple[int, ...] = ()
        self.settled_units: list[str] = []
        self._removed: tuple[Removal, ...] = ()
        self._settled = 0  # characters of raw
        self._context = ""  # the end of stable, with its fillers and unit breaks
        self._looping = False
        self._carried: list[Cut] = []  # the rest of a filler that the last checkpoint split
        self._open_unit = ""  # clean settled text since the last pause
        self._pending = ""  # the rest of raw, with unit breaks
        self._cuts: list[Cut] | None = []  # in pending; None until they are asked for

    def feed(self, text: str) -> None:
        self.raw += text
        self._extend(text.replace(UNIT_BREAK, " "))

    def end_unit(self) -> None:
        if self.raw and self.pauses[-1:] != (len(self.raw),):
            self.pauses += (len(self.raw),)
        if self._pending and not PAUSE.match(self._pending[-1]):
            cuts, settled = self._pending_cuts(), self._settled
            self._extend(UNIT_BREAK)
            if settled == self._settled:
                self._cuts = cuts  # a pause tells nothing until words follow it

    def finish(self) -> None:
        self._settle(len(self._pending), self._pending_cuts())
        self.settled_units += [self._open_unit] if self._open_unit else []
        self._open_unit, self._cuts = "", []

    def fork(self) -> "Window":
        """Return a copy to try a preview on. It has no units."""
        fork = copy.copy(self)
        fork.settled_units = []
        return fork

    def result(self) -> tuple[str, tuple[Removal, ...]]:
        """Return the best clean text so far, and the spans removed from raw."""
        cuts = self._pending_cuts()
        if self._cleaner.removes_fillers:
            cuts = self._with_fillers(cuts, len(self._pending))
        if not cuts:
            return self.stable + self.raw[self._settled :], self._removed
        raw_cuts = self._in_raw(cuts)
        return self.stable + _without(self.raw, raw_cuts, self._settled, len(self.raw)), self._removed_with(raw_cuts)

    def pending_units(self) -> list[str]:
        """Return the clean units after the settled ones that have ended. A later repair may change them."""
        clean = _without(self._pending, self._pending_cuts(), 0, len(self._pending))
        first, *others = PAUSE.split(clean)
        return [unit for unit in (self._open_unit + first, *others[:-1]) if unit] if others else []

    def _extend(self, text: str) -> None:
        taken = 0
        while taken < len(text):
            room = WINDOW - len(self._pending)
            self._pending += text[taken : taken + room]
            self._cuts = None
            taken += room
            if len(self._pending) == WINDOW:
                cuts = self._decide(STEP)
                self._looping = bool(cuts) and cuts[-1].kind == "loop"
                end = cuts[-1].end if cuts else 0
                self._settle(end if self._looping else max(STEP, end), cuts)

    def _pending_cuts(self) -> list[Cut]:
        if self._cuts is None:
            self._cuts = self._decide(len(self._pending))
        return self._cuts

    def _decide(self, limit: int) -> list[Cut]:
        """Return the repairs and loops that start in the first `limit` pending characters."""
        shift = len(self._context)
        cuts = self._cleaner.cuts(
            self._context + self._pending, shift, shift + limit, self._notes, looping=self._looping
        )
        return [cut.moved(-shift) for cut in cuts] if shift else cuts

    def _with_fillers(self, cuts: list[Cut], limit: int) -> list[Cut]:
        """Add the fillers that start in the first `limit` pending characters, less what the cuts already take."""
        shift = len(self._context)
        first = shift + (self._carried[0].end if self._carried else 0)
        found = self._cleaner.fillers(self._context + self._pending, first, shift + limit)
        fillers = self._carried + [filler.moved(-shift) for filler in found]
        return sorted(cuts + [part for filler in fillers for part in _outside(filler, cuts)])

    def _settle(self, length: int, cuts: list[Cut]) -> None:
        """Fillers move no checkpoint and stay in the units, so repairs and habits are the same with or without them."""
        clean = _without(self._pending, cuts, 0, length)
        if self._cleaner.removes_fillers:
            every = self._with_fillers(cuts, length)
            cuts = [cut._replace(end=min(cut.end, length)) for cut in every if cut.start < length]
            self._carried = [cut._replace(start=length).moved(-length) for cut in every if cut.end > length]
        raw_cuts, raw_end = cuts and self._in_raw(cuts), self._raw_offset(length)
        self.stable += _without(self.raw, raw_cuts, self._settled, raw_end)
        if cuts:
            self._removed = self._removed_with(raw_cuts)
        self._settled, self._pending = raw_end, self._pending[length:]
        self._context = (self._context + clean)[-WINDOW:]
        units = PAUSE.split(clean)
        units[0] = self._open_unit + units[0]
        self._open_unit = units.pop()
        self.settled_units += filter(None, units)

    def _raw_offset(self, index: int) -> int:
        return self._settled + index - self._pending.count(UNIT_BREAK, 0, index)

    def _in_raw(self, cuts: list[Cut]) -> list[Cut]:
        return [Cut(self._raw_offset(cut.start), self._raw_offset(cut.end), cut.confidence, cut.kind) for cut in cuts]

    def _removed_with(self, raw_cuts: list[Cut]) -> tuple[Removal, ...]:
        """A cut that touches one of its kind joins it: a chain or a loop is one span, as sure as its weakest link."""
        removed = list(self._removed[-1:])
        for start, end, confidence, kind in raw_cuts:
            if removed and (removed[-1].end, removed[-1].kind) == (start, kind):
                joined = removed.pop()
                start, confidence = joined.start, min(confidence, joined.confidence)
            if start < end:
                removed.append(Removal(start, end, self.raw[start:end], confidence, kind))
        return self._removed[:-1] + tuple(removed)


def _outside(filler: Cut, cuts: list[Cut]) -> Iterator[Cut]:
    start = filler.start
    for cut in cuts:
        if cut.start < filler.end and cut.end > start:
            if cut.start > start:
                yield filler._replace(start=start, end=cut.start)
            start = cut.end
    if start < filler.end:
        yield filler._replace(start=start)


def _without(text: str, cuts: list[Cut], start: int, end: int) -> str:
    kept = []
    for cut in cuts:
        kept.append(text[start : cut.start])
        start = cut.end
    return "".join(kept) + text[start:end]
