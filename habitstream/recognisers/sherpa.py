"""sherpa-onnx: the JSON of a streaming recogniser's result, or of its websocket server."""

from collections.abc import Iterator
from typing import Any

from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import flag, get, items, number, parse, string
from habitstream.recognisers.results import Final, Interim, Recording, Result, TimedWord
from habitstream.recognisers.spacing import unspace

_LETTER = 0.3  # seconds that a character may take: tokens have a start but no end


class SherpaOnnx(Decoder):
    name = "sherpa-onnx"
    _segment: object = None
    _open: Final | None = None
    _closed: Final | None = None

    @staticmethod
    def _parse(message: object) -> Any:
        return {"text": "", "is_final": True} if message in ("Done!", b"Done!") else parse(message)

    @staticmethod
    def _fits(message: Any) -> bool:
        streamed = isinstance(get(message, "segment"), int) and get(message, "is_final") is not None
        timed = None not in (get(message, "tokens"), get(message, "timestamps"))
        return get(message, "text") is not None and (streamed or timed)

    def _read(self, message: Any) -> Iterator[Result]:
        heard = Final(unspace(string(message, "text")), _words(message))
        segment = get(message, "segment")
        if get(message, "segment", "is_final") is None:  # an offline result
            yield Recording([*self._held(), heard])
            return
        is_final = flag(message, "is_final")
        if segment != self._segment:
            yield from self._held()
        elif segment is not None and heard == self._closed:
            return
        self._segment = segment
        self._open, self._closed = (None, heard) if is_final else (heard, None)
        yield heard if is_final else Interim(heard.text)

    def _held(self) -> list[Final]:
        held, self._open = self._open, None
        return [held] if held else []


def _words(message: Any) -> list[TimedWord]:
    words, offset = [], number(message, "start_time") or 0.0
    for token, time in zip(items(message, "tokens"), items(message, "timestamps"), strict=False):
        fields = {"tokens": token, "timestamps": time}
        text, start = string(fields, "tokens").strip("▁ "), offset + (number(fields, "timestamps") or 0)
        words.append(TimedWord(text, start, start + _LETTER * len(text)))
    return words
