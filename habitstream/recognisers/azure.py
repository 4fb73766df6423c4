"""Azure Speech: a hypothesis or phrase as JSON, or the SDK's event or result."""

from collections.abc import Iterator
from typing import Any

from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import get, identifier, items, parse, span, string
from habitstream.recognisers.spacing import unspace
from habitstream.recognisers.turn_builder import Final, Interim, TimedWord

_FINAL = ("RecognitionStatus", "DisplayText", "NBest")
_TICKS_A_SECOND = 10_000_000


class Azure(Decoder):
    name = "azure"

    @staticmethod
    def _parse(message: object) -> Any:
        return parse(getattr(getattr(message, "result", message), "json", message))

    @staticmethod
    def _fits(message: Any) -> bool:
        return get(message, *_FINAL) is not None or None not in (get(message, "Text"), get(message, "Offset"))

    def _read(self, message: Any) -> Iterator[Interim | Final]:
        speaker = identifier(message, "SpeakerId")
        speaker = None if speaker == "Unknown" else speaker
        if get(message, *_FINAL) is not None:
            # Only a success has text, so the status, a name or a number, need not be read.
            best = next(iter(items(message, "NBest")), None)
            text = string(message, "DisplayText", required=False) or string(best, "Display", "Lexical", required=False)
            words = [
                TimedWord(string(w, "Word", "DisplayText"), *_times(w)) for w in items(best, "DisplayWords", "Words")
            ]
            yield Final(unspace(text), words, *_times(message), speaker)
        elif get(message, "Text") is not None or get(message, "Offset", "context") is None:
            yield Interim(unspace(string(message, "Text")), speaker)


def _times(source: Any) -> tuple[float | None, float | None]:
    return span(source, "Offset", "Duration", _TICKS_A_SECOND)
