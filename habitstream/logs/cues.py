"""The cues of SRT, WebVTT and SBV, and the timed lines that Whisper prints."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from habitstream.japanese.letters import JAPANESE
from habitstream.logs.times import start_of
from habitstream.textfile import BadLine, Lines

_TIME = r"(\d{1,4}:\d\d?(?::\d\d?)?(?:[.,]\d+)?)"
_ANY_TIME = r"(\d{1,4}:\d\d?(?::\d\d?)?(?:[.,]\d+)?|\d{1,6}(?:\.\d+)?s?)"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(.*)")
_SBV_TIMING = re.compile(r"\s*(\d+:\d\d:\d\d\.\d{3}),(\d+:\d\d:\d\d\.\d{3})(\s*)$")
PRINTED = re.compile(rf"\s*\[\s*{_ANY_TIME}\s*--?>\s*{_ANY_TIME}\](.*)")
_NOT_A_CUE = re.compile(r"\ufeff?(WEBVTT|NOTE|STYLE|REGION)(\s|$)")
_PROGRAMS_LINE = re.compile(r"[ -~]{2,}[:=]\s")  # though a file's name in it may be Japanese


class Cue(NamedTuple):
    number: int
    start: float | None
    end: float | None
    lines: list[str]


def timing_of(line: str) -> re.Match[str] | None:
    return _TIMING.match(line) or _SBV_TIMING.match(line)


def printed_cues(lines: Lines) -> Iterator[Cue]:
    """A cue is one line, and the program's own messages lie between them."""
    for number, line in lines:
        if timing := PRINTED.match(line):
            yield Cue(number, start_of(timing[1]), start_of(timing[2]), [timing[3]])
        elif JAPANESE.search(line) and (not _PROGRAMS_LINE.match(line) or "->" in line):
            _refuse([(number, line)])


def cues_of(lines: Lines) -> Iterator[Cue]:
    cue: Cue | None = None
    loose: list[tuple[int, str]] = []  # since a blank line: a cue's name, if a timing comes next
    within = noted = False
    for number, line in chain(lines, [(0, "")]):
        if timing := timing_of(line):
            _refuse(loose[:-1])
            if cue:
                if within and len(cue.lines) > 1 and cue.lines[-1].strip().isdecimal():
                    cue.lines.pop()  # the blank line before this cue's number is missing
                yield cue
            words = [timing[3]] if JAPANESE.search(timing[3]) else []  # or else the cue's settings
            cue = Cue(number, start_of(timing[1]), start_of(timing[2]), words)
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
