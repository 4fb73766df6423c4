"""Plain text, a turn a line, perhaps after a time and its speaker's name."""

import re

from habitstream.logs.lines import BARE_TIME, are_speakers, split_line
from habitstream.logs.log import Log, PlacedTurns
from habitstream.logs.markup import refuse_console_line, refuse_false_name, refuse_markup
from habitstream.logs.turn import Turn
from habitstream.recognisers.julius import SILENCE
from habitstream.recognisers.spacing import spaced

JULIUS_CONSOLE = re.compile("STAT: |sentence1:|pass1_best:")


def is_a_dialogue(head: list[str]) -> bool:
    """Whether names or times stand before the words, on the same line or on the line above."""
    lines = [split_line(line) for line in head]
    if lines[0].name and (lines[0].start is not None or are_speakers([line.name for line in lines])):
        return True
    if all(line.start is not None for line in lines):
        return any(line.text for line in lines) and (len(lines) > 1 or not re.match(BARE_TIME, head[0]))
    headings = [not line.text for line in lines]
    return headings[0] and not headings[-1] and sum(headings) >= max(2, 0.2 * len(lines))


def read_text(log: Log) -> PlacedTurns:
    if log.guessed:
        refuse_markup([(number, line.strip()) for number, line in log.head])
    for number, line in log.lines:
        if text := line.strip():
            if log.guessed:
                refuse_console_line(number, text)
            yield number, Turn(text, session=log.name)


def read_dialogue(log: Log) -> PlacedTurns:
    """A line with no name goes to the speaker before."""
    if log.guessed:
        _check_dialogue(log)
    speaker = start = None
    for number, line in log.lines:
        time, name, text = split_line(line)
        speaker, start = name or speaker, start if time is None else time
        if log.guessed and name:
            refuse_false_name(number, name)
        if text and not log.people.is_agent(speaker):
            if log.guessed and not name:
                refuse_console_line(number, text)
            yield number, Turn(text, log.people.user(speaker, log.recording()), log.name, start=start)


def _check_dialogue(log: Log) -> None:
    lines = [(number, split_line(line)) for number, line in log.head]
    for number, line in lines:
        refuse_false_name(number, line.name or "")
    users, speaker = [], None
    for number, line in lines:
        speaker = line.name or speaker
        if line.text and not log.people.is_agent(speaker):
            users.append((number, line.text))
    refuse_markup(users)


def read_julius_console(log: Log) -> PlacedTurns:
    for number, line in log.lines:
        words = line.split()[1:] if line.startswith("sentence1:") else []
        if text := spaced(word for word in words if not SILENCE.fullmatch(word)):
            yield number, Turn(text, session=log.name)
