"""What a recogniser says, in no vendor's shape."""

from collections.abc import Sequence
from statistics import median
from typing import Literal, NamedTuple

_WORD_CHARACTERS = 3  # most Japanese words have no more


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
    """Text that will not change, or none for a failed recognition.

    Attributes:
        words: They only say where its pauses and changes of speaker are.
        ends_turn: The recogniser's verdict, and None where it gives none.
        clock: What its times count from.
            `"stream"`: the stream's start, so they can prove that it restates earlier finals.
            `"recording"`: the start of audio that is transcribed once, so it restates nothing.
            `"own"`: its own start, so it restates nothing, and they tell nothing of its place in the stream.
            `"unknown"`: any of these, as where a caller may start the recogniser afresh for each utterance.
    """

    text: str
    words: Sequence[TimedWord] = ()
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    ends_turn: bool | None = None
    id: str | None = None
    clock: Literal["stream", "recording", "own", "unknown"] = "unknown"


class Recording(NamedTuple):
    """All the finals of one piece of audio. Its end is a turn's end, and its speakers' labels hold only within it."""

    finals: Sequence[Final]


Result = Interim | Final | Recording


def are_single_words(texts: Sequence[str]) -> bool:
    """Whether a recogniser was set to time each word apart, so that a segment's end is no pause."""
    return len(texts) > 2 and median(len(text.strip()) for text in texts) <= _WORD_CHARACTERS
