"""Refuses what would pass for speech in a file whose format was only guessed."""

import re
from collections.abc import Sequence
from itertools import pairwise

from habitstream.logs.labels import plain
from habitstream.logs.lines import BARE_TIME, BRACKETED_TIME, is_surely_a_speaker, split_label
from habitstream.textfile import BadLine, Place

Texts = Sequence[tuple[Place, str]]

_LOG_LEVEL = r"\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL)\b"
_CONSOLE = re.compile(
    rf"[ -~]{{0,80}}?{_LOG_LEVEL}[\s\]:|]"
    r"|[a-z][a-z\d]*_\w+ ?[:=] "  # a function's name
    r"|(?:[ -~]{0,80}[ (])?[A-Za-z_]{2,}=\S|\[?\{'"  # a value that Python printed
    r"|(?=[ -~]+$)(?:(?=.*[A-Za-z]{2}.* )(?:.*[:=] |.*\.\.\.$)|[-=#*]{3}|\$ )"  # a message in English, or a rule
)
_STAMP = re.compile(rf"{BRACKETED_TIME}|{BARE_TIME}\s?--?>|\bsil[BE]\b|<\|\w+\|>")
# Each is a sign only if this share of the lines has it.
_SIGNS = [
    ("a time", 0.3, re.compile(rf"^{BARE_TIME}(?![^\s,:|])|\s{BARE_TIME}$|^\d\d:\d\d:\d\d")),
    ("a tag", 0.5, re.compile(r"^(?:</?[A-Za-z][^<>]*>|\{\d+\}|\x1b\[|\[['\"(])|</[A-Za-z]+>$")),
    ("a number, an id or a bullet", 0.8, re.compile(r"^(?:\d+\.\d+|\d+[.)]|[A-Za-z_-]+\d[!-~]*|[-*>]+)\s")),
    ("a name", 0.8, re.compile(r"^[^\s、。「]{1,12}「.*」$")),
]
_NAME_AND_SPACE = re.compile(r"([^\s、。]{1,12})\s+\S+")
# Labels of a recogniser's console and of a document's heading.
_NOT_NAMES = re.compile(
    "partial|interim|final|recognizing|recognized|transcript(ion)?|text|result|confidence|(detected)?language"
    "|date|time|duration|title|participants|attendees|info|debug|warn(ing)?|error"
    "|(認識|途中|中間|確定|最終)(中|結果)?|信頼度|日時|日付|場所|件名|議題|タイトル|参加者|出席者"
)
_CONSOLE_PREFIX = re.compile(rf"{_LOG_LEVEL}|^[a-z]+_[a-z]+_|\d\d:\d\d|^\d{{4}}[-/]")


def refuse_console_line(place: Place, line: str) -> None:
    if _CONSOLE.match(line[:1000]):
        raise _refusal(place, line, "a line of a program's console")
    if _STAMP.search(line):
        raise _refusal(place, line, "a time or a recogniser's mark")


def refuse_false_name(place: Place, name: str) -> None:
    if _NOT_NAMES.fullmatch(plain(name)) or _CONSOLE_PREFIX.search(name):
        raise BadLine(place, f"{name!r} is not a speaker. Remove such lines, or use --format dialogue if it is one.")


def refuse_markup(texts: Texts) -> None:
    """Look at a file's first texts together, since a turn here and there may look like anything."""
    for what, share, sign in _SIGNS:
        marked = [(place, text) for place, text in texts if sign.search(text[:1000])]
        if len(marked) >= max(share * len(texts), 2):
            raise _refusal(*marked[0], what)
    labelled = [(place, text) for place, text in texts if split_label(text)[0]]
    names = [split_label(text)[0] or "" for _, text in labelled]
    several = len(names) > 1 or any(_NOT_NAMES.fullmatch(plain(name)) for name in names)
    if (several and len(names) >= 0.3 * len(texts)) or any(map(is_surely_a_speaker, names)):
        raise _refusal(*labelled[0], "a name or a label")
    firsts = [found[1] for _, text in texts if (found := _NAME_AND_SPACE.fullmatch(text))]
    few_names = 1 < len(set(firsts)) < len(firsts) and len(set(firsts)) <= 10
    if firsts and len(firsts) == len(texts) and (few_names or any(map(is_surely_a_speaker, firsts))):
        raise _refusal(*texts[0], "a name with no colon after it")
    refuse_interims(texts, "Keep only the finals")


def refuse_interims(texts: Texts, remedy: str) -> None:
    growing = [place for (place, text), (_, after) in pairwise(texts) if grows(text, after)]
    if len(growing) >= max((len(texts) - 1) / 2, 2):
        raise BadLine(
            growing[0],
            f"each text goes on from the one before, like a recogniser's interims. {remedy}, "
            "or name the --format to read each as a turn.",
        )


def grows(text: str, after: str) -> bool:
    return bool(text) and len(after) > len(text) and after.startswith(text.rstrip("、。"))


def _refusal(place: Place, line: str, what: str) -> BadLine:
    return BadLine(place, f"{line[:40]!r} seems to hold {what}. Remove that, or use --format text if it is all speech.")
