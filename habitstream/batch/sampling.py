"""Cleans and counts one part of a log, on its way into a population."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from itertools import groupby
from operator import attrgetter

from habitstream.batch.player import say
from habitstream.habits.ngrams import text_hash, topic_hash
from habitstream.habits.phrases import read_unit
from habitstream.habits.sample import Sample
from habitstream.habits.tally import Tally
from habitstream.japanese.script import normalise
from habitstream.japanese.words import tokenise
from habitstream.logs import Turn
from habitstream.repairs import make_cleaner
from habitstream.repairs.window import Window

LOUDEST = 5_000  # a speaker with more exposure, about 100 turns, is scaled down to this in the rates

_cleaner = cache(partial(make_cleaner, "default"))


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
    say(turn, window)
    window.finish()
    return window.settled_units
