"""Cleans and counts one part of a log, on its way into a population."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import groupby
from operator import attrgetter

from habitstream.batch.player import say
from habitstream.habits.loops import RecentTurns
from habitstream.habits.ngrams import text_hash, topic_hash
from habitstream.habits.register import FORMAL_MARK, blend
from habitstream.habits.sample import Sample, Speaker
from habitstream.habits.tally import Tally
from habitstream.habits.units import read_unit
from habitstream.japanese.words import tokenise
from habitstream.logs import Turn
from habitstream.repairs import make_cleaner
from habitstream.repairs.window import Window

_cleaner = cache(partial(make_cleaner, "default"))


def clean_units(turn: Turn) -> list[str]:
    """Return the units of a turn as a session with the default cleaner would count them."""
    window = Window(_cleaner())
    say(turn, window)
    window.finish()
    return window.settled_units


def read_sample(turns: Iterable[Turn], units_of: Callable[[Turn], list[str]] = clean_units) -> Sample:
    """Clean and count turns that come speaker by speaker."""
    sample = Sample()
    places: defaultdict[str, int] = defaultdict(lambda: len(places) + 1)
    for _, own_turns in groupby(turns, attrgetter("speaker")):
        exposure = syllables = marks = 0
        uses, recent = defaultdict[int, float](float), RecentTurns()
        for turn in own_turns:
            tally, start = Tally.of(map(read_unit, units_of(turn))), len(sample.words)
            for unit in tally.units:
                sample.words.extend([0, *[places[word.surface] for word in tokenise(unit.text)]])
            if len(sample.words) > start:
                _add_turn(sample, turn, len(sample.words) - start)
            if not recent.is_loop(tally.units):
                exposure += tally.exposure()
                syllables += tally.syllables
                marks += tally.marks
                for key, said in tally.said.items():
                    uses[key] += tally.worth(len(said))
            recent.add(tally.units)
        if exposure:
            formal_words, polite_forms = divmod(marks, FORMAL_MARK)
            register = blend(syllables, polite_forms, formal_words)
            sample.speakers.append(Speaker(exposure, register, array("I", uses), array("f", uses.values())))
    sample.vocabulary.extend(map(text_hash, places))
    return sample


def _add_turn(sample: Sample, turn: Turn, length: int) -> None:
    sample.turn_lengths.append(length)
    sample.turn_speakers.append(len(sample.speakers))
    if turn.topic is None:
        sample.turn_topics.append(text_hash(f"conversation {turn.speaker if turn.session is None else turn.session}"))
    else:
        sample.turn_topics.append(topic_hash(turn.topic))
        sample.named_topics.add(sample.turn_topics[-1])
