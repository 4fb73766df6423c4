"""The clean words and phrase counts of some speakers: one part of a log, on its way into a population."""

from array import array
from dataclasses import dataclass, field

from habitstream.habits.ngrams import EDGE
from habitstream.habits.register import Blend


@dataclass
class Speaker:
    exposure: float
    blend: Blend
    keys: "array[int]"  # of the phrases said
    uses: "array[float]"


@dataclass
class Sample:
    """No speaker is in two samples, so samples add up exactly."""

    speakers: list[Speaker] = field(default_factory=list)
    vocabulary: "array[int]" = field(default_factory=lambda: array("Q", [EDGE]))  # hashes of words
    words: "array[int]" = field(default_factory=lambda: array("I"))  # places in the vocabulary; 0 starts a unit
    turn_lengths: "array[int]" = field(default_factory=lambda: array("I"))  # in `words`
    turn_speakers: "array[int]" = field(default_factory=lambda: array("I"))
    turn_topics: "array[int]" = field(default_factory=lambda: array("Q"))  # hashes
    named_topics: set[int] = field(default_factory=set)  # the others are conversations, which no user will join
