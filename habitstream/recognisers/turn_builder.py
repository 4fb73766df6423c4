"""Interims and finals, whoever sent them, as a session's verbs."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from habitstream.errors import InputError
from habitstream.recognisers.events import Event
from habitstream.recognisers.restatement import EarlierFinals
from habitstream.recognisers.results import Final as Final
from habitstream.recognisers.results import Interim, TimedWord
from habitstream.recognisers.spacing import joint, unspace

UNIT_GAP = 0.2  # seconds of silence that end a unit
TURN_GAP = 1.0  # that end a turn in a saved stream, if the recogniser marks none
LONG_GAP = 3.0  # and that end one whatever the recogniser says
LONG_TURN = 60.0  # seconds after which any pause ends a saved turn
_ROUNDING = 1e-6
_SEARCH = 24  # characters of a transcript in which its next word is looked for
_WIDEST_SEARCH = 400  # after words that were not found

Turns = Literal["recogniser", "pauses", "caller"]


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
        text = self._joined(text[self._earlier.restated_by_words(text, None) :])
        if text == self._preview:
            return []
        self._preview = text
        return [Event("preview", text, speaker=interim.speaker)]

    def _final(self, final: Final) -> list[Event]:
        unmarked = final.ends_turn is None and self._turns == "pauses"
        events = self._feed(final, unmarked) if final.text.strip() else []
        if unmarked and self._last and self._last.end is not None:
            self._undecided = True
        elif final.ends_turn is not False and self._turns != "caller":
            return events + self.end_turn(final.id)
        return events + self._interim(Interim(""))

    def _feed(self, final: Final, unmarked: bool) -> list[Event]:
        units = list(_units(final))
        start, end = units[0].start, units[-1].end
        skip = self._restated(final, start)
        events = []
        if self._breaks_before(units[0], self._undecided and not skip):
            events, skip = self.end_turn(), 0
        if skip and self._last:
            start = self._last.end
        fed: list[str] = []  # of this final, in the open turn
        for index, unit in enumerate(units):
            fresh, skip = unit.text[skip:], max(0, skip - len(unit.text))
            if not fresh.strip():
                continue
            if index and self._breaks_before(unit, unmarked and unit.start is not None):
                events += self.end_turn()
                fed, start = [], unit.start
            speaker = unit.speaker or (self._last.speaker if self._last else None)
            text = fresh if fed else self._joined(fresh)
            events += [Event("feed", text, unit.start, speaker), Event("end_unit", "", unit.end, speaker)]
            fed.append(fresh)
            self._began = self._began if self._last else unit.start
            self._last, self._preview = unit._replace(speaker=speaker), ""
        if final.clock in ("stream", "unknown"):
            self._earlier.add("".join(fed), start, end)
        return events

    def _restated(self, final: Final, start: float | None) -> int:
        if final.clock in ("recording", "own"):
            return 0
        if final.clock == "stream" and start is not None:
            return self._earlier.restated_by_audio(final.text.strip(), start)
        return self._earlier.restated_by_words(final.text.strip(), start)

    def _joined(self, text: str) -> str:
        return joint(self._last.text, text) + text if self._last else text

    def _breaks_before(self, unit: TimedWord, undecided: bool) -> bool:
        if not self._last:
            return False
        if unit.speaker not in (None, self._last.speaker):
            return True
        if self._turns == "caller" or unit.start is None or self._last.end is None or self._began is None:
            return undecided
        silence = unit.start - self._last.end
        too_long = self._turns == "pauses" and unit.start - self._began >= LONG_TURN
        return too_long or silence >= LONG_GAP or (undecided and not -UNIT_GAP < silence < TURN_GAP - _ROUNDING)


def _units(final: Final) -> Iterator[TimedWord]:
    """Split a final's text at its pauses and changes of speaker."""
    words = [word for word in final.words if word.text.strip() and (word.start is not None or word.speaker)]
    whole = TimedWord(
        final.text.strip(), final.start, final.end, (words[0].speaker if words else None) or final.speaker
    )
    if words and words[0].start is not None:
        whole = whole._replace(start=words[0].start, end=words[-1].end)
    for unit in _split(whole, words):
        yield unit._replace(start=None, end=None) if final.clock == "own" else unit


def _split(whole: TimedWord, words: Sequence[TimedWord]) -> Iterator[TimedWord]:
    """Words that the text spells otherwise are passed over."""
    text, start, _, speaker = whole
    taken = searched = missed = 0
    previous: TimedWord | None = None
    for word in words:
        spelling = unspace(word.text.strip())
        found = text.find(spelling, searched, searched + len(spelling) + min(_SEARCH + missed, _WIDEST_SEARCH))
        if found > taken and previous:
            gap = 0 if word.start is None or previous.end is None else word.start - previous.end
            if gap >= UNIT_GAP - _ROUNDING or word.speaker not in (None, speaker):
                yield TimedWord(text[taken:found], start, previous.end, speaker)
                taken, start, speaker = found, word.start, word.speaker or speaker
        searched, missed = (found + len(spelling), 0) if found >= 0 else (searched, missed + len(spelling))
        previous = word
    yield TimedWord(text[taken:], start, whole.end, speaker)
