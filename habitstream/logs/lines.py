"""The time and the speaker's name that may stand before a line's words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from habitstream.japanese.letters import HIRAGANA
from habitstream.logs.labels import is_numbered, side
from habitstream.logs.times import start_of

_DATE = r"(?:\d{4}[-/年])?\d\d?[-/月]\d\d?日?(?:\s?[(（].[)）])?"
_CLOCK = rf"(?:{_DATE}[\sT]{{0,2}})?\d{{1,4}}[:：]\d\d(?:[:：]\d\d)?(?:[.,]\d{{1,9}})?(?:Z|[+-]\d\d:?\d\d|\s?[AP]M)?"
_SECONDS = r"\d{1,10}(?:\.\d{1,17}\s?[s秒]?|s)"
_UNTIL = r"\s{0,3}(?:-{1,2}>|[-–~〜～→])\s{0,3}"
_RANGE = rf"(?:{_CLOCK}|{_SECONDS}){_UNTIL}(?:{_CLOCK}|{_SECONDS})"
BRACKETED_TIME = rf"[\[(（【<]\s{{0,6}}(?:{_RANGE}|{_CLOCK}|{_SECONDS})\s?[\])）】>]"
BARE_TIME = rf"(?:{_RANGE}|{_CLOCK})"
_TIME = re.compile(rf"(?:{BRACKETED_TIME}|{BARE_TIME}(?=[:：]?\s|$))(?:[:：]|\s[-|](?=\s))?\s*")

_NAME = r"[^:：、。？！<>\[\]]{1,40}?"
_BRACKETED_NAME = r"[\[【(（<]([^\[\]【】()（）<>、。]{1,40})[\]】)）>]"
_LABEL = re.compile(rf"(?:{_BRACKETED_NAME}[:：]?|({_NAME})(?:(?<!\d)[:：]|[:：](?!\d))(?!//))\s*")
_NAME_THEN_TIME = re.compile(
    rf"(?:{_BRACKETED_NAME}\s{{0,9}}|({_NAME})(?:\s{{2,9}}|\t|\s?(?={BRACKETED_TIME})))"
    rf"({BRACKETED_TIME}|{BARE_TIME})(?:[:：]\s*|$)"
)
_SOUNDS = "音楽|拍手|笑い?声?|歓声|咳|ため息|無音|沈黙|雑音|BGM|music|applause|laughter|laughs|silence|noise|inaudible"
_ASIDE = re.compile(rf"[(（](?:[A-Z] )?[{HIRAGANA}ー]+[)）]")  # a filler, as transcribers mark it
SOUND = re.compile(rf"[\[【(（]\s?(?:{_SOUNDS}|BLANK_AUDIO|SPEAKER_TURN)\s?[\]】)）]", re.IGNORECASE)


class Line(NamedTuple):
    start: float | None
    name: str | None
    text: str


def split_label(line: str) -> tuple[str | None, str]:
    """Split `佐藤: はい`, `【佐藤】はい` or `(speaker 0)はい`, but not `10:30に`, `(笑)はい` or `(えー)はい`."""
    line = line.lstrip()
    label = None if SOUND.match(line) or _ASIDE.match(line) else _LABEL.match(line)
    return ((label[1] or label[2]).strip(), line[label.end() :]) if label else (None, line)


def split_line(line: str) -> Line:
    """Split off a time and a name, in either order."""
    line = line.strip()
    if time := _TIME.match(line):
        return Line(start_of(time[0]), *split_label(line[time.end() :]))
    if both := _NAME_THEN_TIME.match(line):
        return Line(start_of(both[3]), (both[1] or both[2]).strip(), line[both.end() :])
    name, text = split_label(line)
    if name and (time := re.match(BRACKETED_TIME, text)):
        return Line(start_of(time[0]), name, text[time.end() :].lstrip())
    return Line(None, name, text)


def is_surely_a_speaker(name: str | None) -> bool:
    return name is not None and bool(side(name) or is_numbered(name))


def are_speakers(names: Sequence[str | None]) -> bool:
    """Whether the labels of some lines, None where they have none, are names. One line alone may just hold a colon."""
    given = [name for name in names if name]
    recurring = len(set(given)) < len(given)
    opens_with_one = bool(names and names[0])
    enough = len(given) >= max((0.3 if opens_with_one else 0.8) * len(names), 2)
    too_few_to_recur = len(given) < 6
    likely = (enough or opens_with_one) if recurring else (enough and too_few_to_recur)
    return likely or any(map(is_surely_a_speaker, given))
