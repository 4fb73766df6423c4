"""A recogniser's loop: one phrase over and over."""

import re

from habitstream.japanese.fillers import YES_OR_NO
from habitstream.repairs.guards.numbers import is_only_a_number
from habitstream.repairs.guards.repetition import is_doubled_word
from habitstream.repairs.method import Cut

_REPEATED = 24  # characters after the first copy that make a loop, beyond what people do for emphasis
LOOP_CONFIDENCE = 0.99
_LONGEST_HALF = 5
_ANSWER = re.compile(YES_OR_NO)
_LETTER = re.compile("[^\\W_]")


def find_loop(text: str, first: int, *, ongoing: bool, complete: bool) -> Cut | None:
    """Return a cut, from `first` on, of every copy but the first. Marks and spaces between copies may vary.

    `ongoing` says that a loop was cut just before `first`. Unless the text is `complete`, marks may follow its end.
    """
    if not ongoing and not _may_loop(text, first):
        return None
    places = [match.start() for match in _LETTER.finditer(text)]
    letters = "".join([text[place] for place in places])
    fresh = sum(place < first for place in places)
    usable = len(letters) - (not complete)
    places.append(len(text))
    loops = [
        (start, period, end) for period in range(1, usable - fresh + 1) for start, end in _stretches(letters, period)
    ]
    number_end = 0
    for stretch_start, period, stretch_end in sorted(loops):
        phrase = letters[stretch_start - period : stretch_start]
        half_a_word = period < _LONGEST_HALF and is_doubled_word(phrase) and not _ANSWER.fullmatch(phrase)  # もしもし
        start = max(stretch_start + period * half_a_word, fresh)
        end = start + (min(stretch_end, usable) - start) // period * period
        long_enough = places[stretch_end] - places[stretch_start] >= _REPEATED or (ongoing and start == fresh)
        if end > max(start, number_end) and long_enough:
            if not is_only_a_number(letters[start : start + period]):
                return Cut(places[start], places[end], LOOP_CONFIDENCE, "loop")
            number_end = stretch_end
    return None


def _may_loop(text: str, first: int) -> bool:
    """A quick test that nearly all speech fails."""
    if len(text) <= _REPEATED:
        return False
    probes = 0
    for index in range(first, len(text) - 3, 4):
        probes = probes + 1 if text.find(text[index : index + 3], 0, index + 2) >= 0 else max(probes - 1, 0)
        if probes > 3:
            return True
    return False


def _stretches(letters: str, period: int) -> list[tuple[int, int]]:
    """Return the stretches that repeat, at least once in full, what came `period` letters before."""
    same = bytes(map(str.__eq__, letters[period:], letters))
    return [(match.start() + period, match.end() + period) for match in re.finditer(b"\1{%d,}" % period, same)]
