"""SRT, WebVTT, and the timed lines that Whisper prints."""

import html
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from habitstream.logs.log import Log, PlacedTurns
from habitstream.logs.recognised import turns_of
from habitstream.logs.text import are_labelled, split_label
from habitstream.logs.times import clock
from habitstream.recognisers import Event
from habitstream.recognisers.spacing import joint
from habitstream.recognisers.turn_builder import Final, TurnBuilder
from habitstream.textfile import BadLine, Lines, Place

_TIME = r"(\d{1,4}:\d\d?(?::\d\d?)?(?:[.,]\d+)?)"
TIMING = re.compile(rf"\s*(\[)?{_TIME}\s*-->\s*{_TIME}\]?(.*)")
_NOT_A_CUE = re.compile(r"\ufeff?(WEBVTT|NOTE|STYLE|REGION)(\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_WORD_TIME = re.compile(r"<\d+:[\d:.]+>")
_MARKUP = re.compile(r"<rt>[^<>]*|</?(?:[bciuv]|font|lang|ruby|rt)(?:[\s.][^<>]*)?>|<\d+:[\d:.]+>|\{\\[^{}]*\}", re.I)
_LABELLED_CUES = 50  # by which it is decided whether cues start with a speaker's name


class _Cue(NamedTuple):
    number: int
    start: float | None
    end: float | None
    lines: list[str]


def read_subtitles(log: Log) -> PlacedTurns:
    return turns_of(log, _events(_unrolled(_cues(log.lines))))


def _events(cues: Iterator[_Cue]) -> Iterator[tuple[Place, list[Event]]]:
    first = list(islice(cues, _LABELLED_CUES))
    labelled = are_labelled([cue.lines[0] for cue in first if cue.lines])
    finals = (
        (number, Final(text, (), end if index else start, end, speaker))
        for number, start, end, lines in chain(first, cues)
        for index, (speaker, text) in enumerate(_voices(lines, labelled))
    )
    builder, number = TurnBuilder("pauses"), 1
    for (number, final), (_, following) in pairwise(chain(finals, [(0, Final(""))])):
        # A recogniser's loop stays in one turn, where it is no habit.
        complete = final.text.rstrip("」』").endswith(tuple("。．｡？！?!")) and final.text != following.text
        yield number, builder.hear(final._replace(ends_turn=True) if complete else final)
    yield number, builder.end_turn()


def _voices(lines: list[str], labelled: bool) -> list[tuple[str | None, str]]:
    """Return what each speaker of a cue says, without markup and line breaks."""
    voices: list[tuple[str | None, list[str]]] = [(None, [])]
    for index, line in enumerate(lines):
        name, line = split_label(line) if labelled and not index else (None, line)
        pieces = _VOICE.split(line)
        for speaker, marked in zip([name, *pieces[1::2]], pieces[::2], strict=True):
            if speaker:
                voices.append((html.unescape(speaker).strip(), []))
            said = voices[-1][1]
            if text := html.unescape(_MARKUP.sub("", marked)).strip():
                said.append(joint(said[-1], text) + text if said else text)
    return [(speaker, "".join(said)) for speaker, said in voices if said]


def _cues(lines: Lines) -> Iterator[_Cue]:
    cue: _Cue | None = None
    loose: list[tuple[int, str]] = []  # since a blank line: a cue's name, if a timing comes next
    within = noted = False
    for number, line in chain(lines, [(0, "")]):
        if timing := TIMING.match(line):
            _refuse(loose[:-1])
            if cue:
                if within and len(cue.lines) > 1 and cue.lines[-1].strip().isdecimal():
                    cue.lines.pop()  # the blank line before this cue's number is missing
                yield cue
            cue = _Cue(number, clock(timing[2]), clock(timing[3]), [timing[4]] if timing[1] else [])
            loose, within, noted = [], True, False
        elif not line.strip():
            _refuse(loose)
            within, noted = within and bool(line) and not (cue and cue.lines), False
        elif noted or (not within and not loose and _NOT_A_CUE.match(line)):
            noted = True
        elif within and cue and "-->" not in line:
            cue.lines.append(line)
        else:
            loose.append((number, line))
    if cue:
        yield cue


def _refuse(loose: list[tuple[int, str]]) -> None:
    if loose:
        number, line = next((line for line in loose if "->" in line[1]), loose[0])
        raise BadLine(number, f"{line[:40]!r} is in no cue. A cue starts like 00:00:01,000 --> 00:00:02,500.")


def _unrolled(cues: Iterator[_Cue]) -> Iterator[_Cue]:
    """Drop the line that a video site's rolling captions, known by their word times, show again in the next cue."""
    rolling, shown = False, ""
    for cue in cues:
        rolling = rolling or any(map(_WORD_TIME.search, cue.lines))
        again = rolling and cue.lines[:1] == [shown]
        shown = _MARKUP.sub("", cue.lines[-1]) if cue.lines else shown
        yield cue._replace(lines=cue.lines[1:]) if again else cue
