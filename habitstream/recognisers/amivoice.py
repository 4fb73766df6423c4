"""AmiVoice: the frames of its websocket, or the JSON of its HTTP interfaces."""

import re
from collections.abc import Iterator
from typing import Any

from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import as_text, get, identifier, items, number, parse, string
from habitstream.recognisers.turn_builder import Final, Interim, TimedWord

_FRAME = re.compile(r"\s*([UASECGspe])(?:\s|$)")
_DUMMY = re.compile(r"(…|\.\.\.)$")
_FILLER = re.compile(r"(?<!\d)%([ぁ-ヿ]+)%|%([ぁ-ヿ]+)%(?![ぁ-ヿ]+%)")  # but not the と of 5%と%えー%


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
        first = next(iter(items(body, "segments")), body)
        marked = letter or any(get(result, "tokens") is not None for result in items(first, "results")[:1])
        return bool(marked) and get(first, "text", "results") is not None

    def _read(self, message: Any) -> Iterator[Interim | Final]:
        letter, body = message
        if letter not in ("U", "A", ""):
            return
        for segment in items(body, "segments") or [body]:
            results = items(segment, "results")
            tokens = [token for result in results for token in items(result, "tokens")]
            if results and get(segment, "text") is None:
                text = "".join(string(result, "text", required=False) for result in results)
                text = text or "".join(string(token, "written") for token in tokens)
            else:
                text = string(segment, "text")
            if letter == "U" or (not letter and _DUMMY.search(text) and get(body, "code") is None):
                yield Interim(_unmark(_DUMMY.sub("", text)))
            else:
                start, end = _times(results[0])[0] if results else None, _times(results[-1])[1] if results else None
                words = [TimedWord(_unmark(string(t, "written")), *_times(t), identifier(t, "label")) for t in tokens]
                yield Final(_unmark(text), words, start, end)


def _times(source: Any) -> tuple[float | None, float | None]:
    return number(source, "starttime", per=1000), number(source, "endtime", per=1000)


def _unmark(text: str) -> str:
    return _FILLER.sub(r"\1\2", text) if "%" in text else text
