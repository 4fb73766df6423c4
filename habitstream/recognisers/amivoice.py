"""AmiVoice: the frames of its websocket, or the JSON of its HTTP interfaces."""

import re
from collections.abc import Iterator
from typing import Any

from habitstream.japanese.letters import KANA
from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import as_text, first, get, identifier, items, number, parse, string
from habitstream.recognisers.results import Final, Interim, Recording, Result, TimedWord

_FRAME = re.compile(r"\s*([A-Za-z])(?:\s|$)")
_DUMMY = re.compile(r"(…|\.\.\.)$")
_FILLER = re.compile(rf"(?<!\d)%([{KANA}]+)%|%([{KANA}]+)%(?![{KANA}]+%)")  # but not the と of 5%と%えー%


class AmiVoice(Decoder):
    name = "amivoice"

    @staticmethod
    def _parse(message: object) -> tuple[str, Any]:
        """Return the frame's letter, if it has one, and its result."""
        text = as_text(message)
        if isinstance(text, str) and (frame := _FRAME.match(text)):
            return frame[1], parse(text[frame.end() :]) if frame[1] in "UA" else None
        return "", parse(text)

    @staticmethod
    def _fits(message: Any) -> bool:
        letter, body = message
        segment = first(body, "segments") or body
        marked = letter or get(first(segment, "results"), "tokens") is not None
        return bool(marked) and get(segment, "text", "results") is not None

    def _read(self, message: Any) -> Iterator[Result]:
        letter, body = message
        if letter not in ("U", "A", "") or _is_a_status(body):
            return
        heard = [_final(segment) for segment in items(body, "segments") or [body]]
        if letter == "U" or (not letter and _DUMMY.search(heard[0].text) and get(body, "code", "segments") is None):
            yield Interim(_DUMMY.sub("", heard[0].text))
        elif letter or get(body, "segments") is None:  # a frame's JSON, saved alone, looks like a synchronous result
            yield from heard
        else:
            yield Recording(heard)


def _is_a_status(body: Any) -> bool:
    has_words = get(body, "text") not in (None, "...") or items(body, "segments") or items(body, "results")
    return not has_words and get(body, "status", "sessionid", "session_id", "code") is not None


def _final(segment: Any) -> Final:
    results = items(segment, "results")
    tokens = [token for result in results for token in items(result, "tokens")]
    if results and get(segment, "text") is None:
        text = "".join(string(result, "text", required=False) for result in results)
        text = text or "".join(string(token, "written") for token in tokens)
    else:
        text = string(segment, "text")
    start, end = (_times(results[0])[0], _times(results[-1])[1]) if results else (None, None)
    words = [TimedWord(_unmark(string(t, "written")), *_times(t), identifier(t, "label")) for t in tokens]
    return Final(_unmark(text), words, start, end)


def _times(source: Any) -> tuple[float | None, float | None]:
    return number(source, "starttime", per=1000), number(source, "endtime", per=1000)


def _unmark(text: str) -> str:
    return _FILLER.sub(r"\1\2", text) if "%" in text else text
