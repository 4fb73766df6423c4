"""Plain text, a turn a line, perhaps after its speaker's name."""

import re

from habitstream.logs.log import Log, PlacedTurns
from habitstream.logs.times import clock
from habitstream.logs.turn import Turn
from habitstream.recognisers.spacing import unspace

_TIME = re.compile(r"\s*(?:\[(\d+:[\d:.,]+)\]|(\d+:[\d:.,]+)\s(?=.{1,40}[:：]))")
_LABEL = re.compile(r"(?:\[([^\[\]]{1,40})\][:：]|([^:：、。？！<>\[\]]{1,40})(?:(?<!\d)[:：]|[:：](?!\d))(?!//))\s*")
JULIUS_CONSOLE = re.compile("STAT: |sentence1:|pass1_best:")


def split_label(line: str) -> tuple[str | None, str]:
    """Split `佐藤: はい` or `[SPEAKER_00]: はい`, but not `10:30に`."""
    line = line.lstrip()
    label = _LABEL.match(line)
    return (label[1] or label[2], line[label.end() :]) if label else (None, line)


def _split_time(line: str) -> tuple[float | None, str]:
    time = _TIME.match(line)
    return (clock(time[1] or time[2]), line[time.end() :]) if time else (None, line)


def are_labelled(lines: list[str]) -> bool:
    """Whether nearly every line starts with a name. One line alone may just hold a colon."""
    names = [name for name, _ in (split_label(_split_time(line)[1]) for line in lines) if name]
    return len(names) >= max(0.8 * len(lines), 2) and (len(names) < 6 or len(set(names)) < len(names))


def read_text(log: Log) -> PlacedTurns:
    return ((number, Turn(line.strip(), session=log.name)) for number, line in log.lines if line.strip())


def read_dialogue(log: Log) -> PlacedTurns:
    """A line with no name goes to the speaker before."""
    user = None
    for number, line in log.lines:
        start, rest = _split_time(line)
        name, text = split_label(rest)
        user = log.user(name) or user
        if text.strip():
            yield number, Turn(text.strip(), user, log.name, start=start)


def read_julius_console(log: Log) -> PlacedTurns:
    for number, line in log.lines:
        if line.startswith("sentence1:") and (words := [w for w in line.split()[1:] if w not in ("<s>", "</s>")]):
            yield number, Turn(unspace(" ".join(words)), session=log.name)
