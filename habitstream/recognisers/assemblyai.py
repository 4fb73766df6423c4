"""AssemblyAI: the messages of its v3 stream, or a recording's transcript."""

from collections.abc import Iterator
from typing import Any

from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import first, flag, get, identifier, items, need, number, string
from habitstream.recognisers.results import Final, Interim, Recording, Result, TimedWord
from habitstream.recognisers.spacing import spaced, unspace


class AssemblyAI(Decoder):
    name = "assemblyai"
    _ended: object = None  # the latest turn's number

    @staticmethod
    def _fits(message: Any) -> bool:
        if get(message, "type") == "Turn":
            return get(message, "end_of_turn") is not None
        part = first(message, "utterances") or first(message, "words")
        in_milliseconds = isinstance(get(part, "start"), int) and get(part, "text") is not None
        return get(message, "text") is not None and in_milliseconds and get(message, "status", "utterances") is not None

    def _read(self, message: Any) -> Iterator[Result]:
        kind = string(message, "type", required=False)
        if kind == "Turn":
            yield from self._turn(message)
        elif kind == "Begin":
            self._ended = None
        elif not kind and get(message, "text") is not None:
            yield Recording([_final(part, string(part, "text")) for part in items(message, "utterances") or [message]])
        elif not kind:
            need(message, "text", "status", "error")

    def _turn(self, message: Any) -> Iterator[Interim | Final]:
        final, order = _final(message, string(message, "transcript")), get(message, "turn_order")
        if order is not None and order == self._ended:
            return  # with `format_turns`, a turn ends once more, with punctuation
        if flag(message, "end_of_turn"):
            self._ended = order
            yield final._replace(ends_turn=True)
        else:  # the transcript lacks the words that may yet change
            yield Interim(spaced(word.text for word in final.words) or final.text, final.speaker)


def _final(source: Any, text: str) -> Final:
    words = [TimedWord(string(word, "text"), *_times(word), _speaker(word)) for word in items(source, "words")]
    return Final(unspace(text), words, *_times(source), _speaker(source))


def _speaker(source: Any) -> str | None:
    label = identifier(source, "speaker", "speaker_label", "channel")
    return None if label == "UNKNOWN" else label


def _times(source: Any) -> tuple[float | None, float | None]:
    return number(source, "start", per=1000), number(source, "end", per=1000)
