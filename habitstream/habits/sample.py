"""The clean words and phrase counts of some speakers: one part of a log, on its way into a population."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import groupby
from operator import attrgetter

from habitstream.habits.ngrams import EDGE, text_hash, topic_hash
from habitstream.habits.phrases import read_unit
from habitstream.habits.tally import Tally
from habitstream.japanese.script import normalise
from habitstream.japanese.words import tokenise
from habitstream.logs import Turn
from habitstream.repairs import choose_method
from habitstream.repairs.window import Window

LOUDEST = 5_000  # a speaker with more exposure, about 100 turns, is scaled down to this in the rates

_cleaner = cache(partial(choose_method, "default", caution=None, protect=()))


@dataclass
class Sample:
    """No speaker is in two samples, so samples add up exactly."""

    speakers: int = 0
    exposure: float = 0
    uses: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))  # by phrase key
    users: Counter[str] = field(default_factory=Counter)  # speakers who used each phrase
    vocabulary: "array[int]" = field(default_factory=lambda: array("Q", [EDGE]))  # hashes of words
    words: "array[int]" = field(default_factory=lambda: array("I"))  # places in the vocabulary; 0 starts a unit
    turn_lengths: "array[int]" = field(default_factory=lambda: array("I"))  # in `words`
    turn_speakers: "array[int]" = field(default_factory=lambda: array("I"))
    turn_topics: "array[int]" = field(default_factory=lambda: array("Q"))  # hashes
    named_topics: set[int] = field(default_factory=set)  # the others are conversations, which no user will join


def read_sample(turns: Iterable[Turn]) -> Sample:
    """Clean and count turns that come speaker by speaker."""
    sample = Sample()
    places: defaultdict[str, int] = defaultdict(lambda: len(places) + 1)
    for _, own_turns in groupby(turns, attrgetter("speaker")):
        exposure, uses = 0, defaultdict[str, float](float)
        for turn in own_turns:
            tally, start = Tally(), len(sample.words)
            for unit in clean_units(turn):
                tally.add(read_unit(unit))
                sample.words.extend([0, *[places[word.surface] for word in tokenise(normalise(unit)[0])]])
            if len(sample.words) > start:
                _add_turn(sample, turn, len(sample.words) - start)
            exposure += tally.exposure()
            for key, spellings in tally.counts.items():
                uses[key] += tally.uses(sum(spellings.values()))
        if exposure:
            weight = min(1, LOUDEST / exposure)
            sample.speakers += 1
            sample.exposure += weight * exposure
            sample.users.update(uses.keys())
            for key, used in uses.items():
                sample.uses[key] += weight * used
    sample.vocabulary.extend(map(text_hash, places))
    return sample


def _add_turn(sample: Sample, turn: Turn, length: int) -> None:
    sample.turn_lengths.append(length)
    sample.turn_speakers.append(sample.speakers)
    if turn.topic is None:
        sample.turn_topics.append(text_hash(f"conversation {turn.speaker if turn.session is None else turn.session}"))
    else:
        sample.turn_topics.append(topic_hash(turn.topic))
        sample.named_topics.add(sample.turn_topics[-1])


def clean_units(turn: Turn) -> list[str]:
    """Return the units of a turn as a session with the default cleaner would count them."""
    window = Window(_cleaner())
    first, *others = turn.pieces
    window.feed(first)
    for piece in others:
        window.end_unit()
        window.feed(piece)
    window.finish()
    return window.settled_units
