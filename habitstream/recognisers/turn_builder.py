"""Interims and finals, whoever sent them, as a session's verbs."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from habitstream.errors import InputError
from habitstream.recognisers.events import Event
from habitstream.recognisers.restatement import EarlierFinals
from habitstream.recognisers.spacing import joint

UNIT_GAP = 0.2  # seconds of silence that end a unit
TURN_GAP = 1.0  # and that end a turn in a saved stream
LONG_TURN = 60.0  # seconds after which any pause does
_ROUNDING = 1e-6
_SEARCH = 24  # characters of a transcript in which its next word is looked for

Turns = Literal["recogniser", "pauses", "caller"]


class TimedWord(NamedTuple):
    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None


class Interim(NamedTuple):
    """All that was heard since the last final."""

    text: str
    speaker: str | None = None


class Final(NamedTuple):
    """Text that will not change, or none for a failed recognition. `words` only say where its pauses are.

    `ends_turn` is the recogniser's verdict, and None where it gives none. `own_clock` says that the words' times count
    from this final's start, and so tell nothing of its place in the stream.
    """

    text: str
    words: Sequence[TimedWord] = ()
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    ends_turn: bool | None = None
    id: str | None = None
    own_clock: bool = False


class TurnBuilder:
    """Joins finals into turns."""

    def __init__(self, turns: Turns) -> None:
        if turns not in get_args(Turns):
            raise InputError(f"turns must be one of {', '.join(get_args(Turns))}, not {turns!r}.")
        self._turns = turns
        self._start_turn()

    def hear(self, result: Interim | Final) -> list[Event]:
        return self._interim(result) if isinstance(result, Interim) else self._final(result)

    def end_turn(self, id: str | None = None) -> list[Event]:
        """End the turn, if it has any final words."""
        last = self._last
        events = [Event("end_turn", "", last.end, last.speaker, id)] if last else self._interim(Interim(""))
        self._start_turn()
        return events

    def _start_turn(self) -> None:
        self._earlier = EarlierFinals()
        self._last: TimedWord | None = None  # the latest unit
        self._began: float | None = None
        self._undecided = False  # whether the silence after the latest final says if the turn is over
        self._preview = ""

    def _interim(self, interim: Interim) -> list[Event]:
        text = interim.text.strip()
        text = self._joined(text[self._earlier.restated(text, None) :])
        if text == self._preview:
            return []
        self._preview = text
        return [Event("preview", text, speaker=interim.speaker)]

    def _final(self, final: Final) -> list[Event]:
        text = final.text.strip()
        start, end = final.start, final.end
        if final.words and final.words[0].start is not None and not final.own_clock:
            start, end = final.words[0].start, final.words[-1].end
        units = list(_units(TimedWord(text, start, end, final.speaker), final.words)) if text else []
        if final.own_clock:
            units = [unit._replace(start=None, end=None) for unit in units]
        events, restated = [], self._earlier.restated(text, start)
        # The same words at the same times again may be a recogniser that was started afresh.
        undecided = self._undecided and (not restated or units == [self._last])
        if units and self._breaks_before(units[0], undecided):
            events, restated = self.end_turn(), 0
        skip = restated
        for unit in units:
            fresh, skip = unit.text[skip:], max(0, skip - len(unit.text))
            if not fresh:
                continue
            if self._breaks_before(unit, False):
                events += self.end_turn()
            if not events or events[-1].verb == "end_turn":
                fresh = self._joined(fresh)
            events += [Event("feed", fresh, unit.start, unit.speaker), Event("end_unit", "", unit.end, unit.speaker)]
            self._began = self._began if self._last else unit.start
            self._last, self._preview = unit, ""
        self._earlier.add(text[restated:], start, end)
        if final.ends_turn is None and self._turns == "pauses" and self._last and self._last.end is not None:
            self._undecided = True
        elif final.ends_turn is not False and self._turns != "caller":
            return events + self.end_turn(final.id)
        return events + self._interim(Interim(""))

    def _joined(self, text: str) -> str:
        return joint(self._last.text, text) + text if self._last else text

    def _breaks_before(self, unit: TimedWord, undecided: bool) -> bool:
        if not self._last:
            return False
        if unit.speaker != self._last.speaker and None not in (unit.speaker, self._last.speaker):
            return True
        if self._turns != "pauses" or unit.start is None or self._last.end is None or self._began is None:
            return undecided
        follows = -UNIT_GAP < unit.start - self._last.end < TURN_GAP - _ROUNDING
        return unit.start - self._began >= LONG_TURN or (undecided and not follows)


def _units(whole: TimedWord, words: Sequence[TimedWord]) -> Iterator[TimedWord]:
    """Split a final at its pauses and changes of speaker. Words that it spells otherwise are passed over."""
    text, start, speaker = whole.text, whole.start, (words[0].speaker if words else None) or whole.speaker
    taken = searched = 0
    previous: TimedWord | None = None
    for word in words:
        spelling = word.text.strip()
        found = text.find(spelling, searched, searched + len(spelling) + _SEARCH) if spelling else -1
        if found > taken and previous:
            gap = 0 if word.start is None or previous.end is None else word.start - previous.end
            if gap >= UNIT_GAP - _ROUNDING or word.speaker not in (None, speaker):
                yield TimedWord(text[taken:found], start, previous.end, speaker)
                taken, start, speaker = found, word.start, word.speaker or speaker
        if found >= 0:
            searched = found + len(spelling)
        previous = word if spelling else previous
    yield TimedWord(text[taken:], start, whole.end, speaker)
