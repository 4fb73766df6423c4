"""The formats, and how to tell which one a file is in."""

import re
from collections.abc import Callable
from functools import partial
from itertools import chain, islice, pairwise
from typing import Any

from habitstream.logs.cues import PRINTED, timing_of
from habitstream.logs.log import Log, PlacedTurns, suffix_of
from habitstream.logs.markup import grows
from habitstream.logs.recognised import each_message, read_messages, read_recogniser
from habitstream.logs.records import json_values, read_records
from habitstream.logs.subtitles import read_subtitles
from habitstream.logs.tables import has_header, looks_like_a_table, read_table
from habitstream.logs.text import JULIUS_CONSOLE, is_a_dialogue, read_dialogue, read_julius_console, read_text
from habitstream.recognisers import DECODERS, recognise
from habitstream.textfile import BadLine

_JSON_START = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*([{\[]|\]\s*$|$))')
_JSON_INSIDE = re.compile(r'\{\s*"[^"]{1,80}"\s*:')
_AMIVOICE_FRAME = re.compile(r"[UA] \{")
_VOSK_LAYOUT = re.compile(r'\s*"text" : "')  # all that marks its results when they have no words
_HEAD_MESSAGES = 100


def _read_json(log: Log) -> PlacedTurns:
    """Read JSON as a recogniser's messages if any of the first have its shape, and else as turns."""
    values = json_values(log.lines)
    head = list(islice(values, _HEAD_MESSAGES))
    messages = [message for _, message in islice(each_message(head), _HEAD_MESSAGES) if isinstance(message, dict)]
    name = next(filter(None, map(recognise, messages)), None)
    if any(_VOSK_LAYOUT.match(line) for _, line in log.head) and all(len(message) == 1 for message in messages):
        name = "vosk"
    if _are_sherpas(messages):
        name = "sherpa-onnx"
    if name is None or "text" in log.columns.chosen or any(_is_a_turn(log, message) for message in messages):
        return read_records(log, chain(head, values))
    return read_messages(name, log, chain(head, values))


def _is_a_turn(log: Log, message: dict[str, Any]) -> bool:
    """A log may keep a recogniser's fields beside its own, which no decoder would read."""
    found = log.columns.find(tuple(message))
    return isinstance(message.get("text"), str) and ("user" in found or "role" in found)


def _are_sherpas(messages: list[dict[str, Any]]) -> bool:
    """Its example server sends only a text and a segment, as a log might. But its texts grow within a segment."""
    if not all(message.keys() == {"text", "segment"} and isinstance(message["text"], str) for message in messages):
        return False
    pairs = [(one["text"], after["text"]) for one, after in pairwise(messages) if one["segment"] == after["segment"]]
    changes = [(text, after) for text, after in pairs if text and text != after]
    return 2 * sum(grows(*change) for change in changes) > len(changes)


def _read_json_turns(log: Log) -> PlacedTurns:
    return read_records(log, json_values(log.lines))


def _read_julius(log: Log) -> PlacedTurns:
    console = any(JULIUS_CONSOLE.match(line) for _, line in log.head)
    return read_julius_console(log) if console else read_recogniser("julius", log)


READERS: dict[str, Callable[[Log], PlacedTurns]] = {
    "json": _read_json,
    "jsonl": _read_json_turns,
    "chat": _read_json_turns,
    "csv": read_table,
    "tsv": read_table,
    "srt": read_subtitles,
    "vtt": read_subtitles,
    "text": read_text,
    "dialogue": read_dialogue,
    **{name: partial(read_recogniser, name) for name in DECODERS},
    "julius": _read_julius,
}


def recognise_format(path: str, log: Log) -> str:
    """Go by what the file holds, and by its name where that settles nothing."""
    lines = [line for _, line in log.head]
    suffix = suffix_of(path)
    if not lines:
        return "text"
    if re.match(r"\s*<(\?xml|!doctype|html|tt\b|sami\b)", lines[0], re.IGNORECASE):
        raise BadLine(log.head[0][0], "this is a web page or XML, not a log.")
    if lines[0].startswith("[Script Info]"):
        raise BadLine(log.head[0][0], "these are ASS subtitles, which are not read. Save them as SRT or WebVTT.")
    if _JSON_START.match(lines[0]):
        return "json"
    if lines[0].startswith("WEBVTT") or any(map(timing_of, lines[:5])) or any(map(PRINTED.match, lines)):
        return "vtt"
    if any(JULIUS_CONSOLE.match(line) or DECODERS["julius"].recognises(line) for line in lines[:20]):
        return "julius"
    if any(map(_AMIVOICE_FRAME.match, lines)):
        return "amivoice"
    if suffix in (".csv", ".tsv") or has_header(log, one_column=suffix != ".txt"):
        return "csv"
    if suffix in (".json", ".jsonl", ".ndjson") or any(map(_JSON_INSIDE.search, lines)):
        return "json"
    if suffix in (".srt", ".vtt", ".sbv"):
        return "vtt"
    if "text" in log.columns.chosen or looks_like_a_table(log, "\t" if suffix == ".txt" else ",\t"):
        return "csv"  # whose reader says what the header lacks
    return "dialogue" if is_a_dialogue(lines) else "text"
