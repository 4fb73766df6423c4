"""Hands out turns at the pace at which they were said."""

import time
from collections.abc import Iterable, Iterator

from habitstream.logs.turn import Turn

_LONGEST_WAIT = 30.0  # logged seconds: nobody wants to sit through the night between two calls
_CHARACTERS_A_SECOND = 7.0  # of ordinary speech, for turns that have no time


def paced(turns: Iterable[Turn], speed: float) -> Iterator[Turn]:
    previous, due = None, 0.0
    for turn in turns:
        if previous is None:
            due = time.monotonic()
        else:
            due += _gap(previous, turn) / speed
            time.sleep(max(0, due - time.monotonic()))
        yield turn
        previous = turn


def _gap(previous: Turn, turn: Turn) -> float:
    if previous.start is None or turn.start is None:
        return min(len(previous.text) / _CHARACTERS_A_SECOND, _LONGEST_WAIT)
    return min(max(turn.start - previous.start, 0), _LONGEST_WAIT)
