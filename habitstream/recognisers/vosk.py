"""Vosk: the JSON of `PartialResult`, `Result` and `FinalResult`, or of its server."""

from collections.abc import Iterator
from typing import Any

from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import get, items, number, string
from habitstream.recognisers.results import Final, Interim, TimedWord
from habitstream.recognisers.spacing import spaced


class Vosk(Decoder):
    name = "vosk"

    @staticmethod
    def _fits(message: Any) -> bool:
        best = _best(message)
        if isinstance(get(message, "partial"), str):
            return True
        timed = any(get(word, "word") for word in items(best, "result")[:1])
        return get(best, "text") is not None and (timed or (best is not message and get(message, "text") is None))

    def _read(self, message: Any) -> Iterator[Interim | Final]:
        if get(message, "partial") is not None:
            yield Interim(_tidy(string(message, "partial")))
            return
        best = _best(message)
        words = [TimedWord(string(w, "word"), number(w, "start"), number(w, "end")) for w in items(best, "result")]
        yield Final(_tidy(string(best, "text")), words)


def _best(message: Any) -> Any:
    return next(iter(items(message, "alternatives")), message)


def _tidy(text: str) -> str:
    return spaced(word for word in text.split() if word != "[unk]")
