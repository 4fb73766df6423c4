"""Soniox: the responses of a realtime session, or a recording's transcript."""

from collections.abc import Iterator
from typing import Any

from habitstream.japanese.script import PAUSE
from habitstream.recognisers.decoder import Decoder, Turns
from habitstream.recognisers.events import Event
from habitstream.recognisers.fields import first, flag, get, identifier, items, need, number, string
from habitstream.recognisers.results import Final, Interim, Recording, Result, TimedWord

_ENDPOINTS = ("<end>", "<fin>")


class Soniox(Decoder):
    """Tokens become final a few at a time, even inside a word. They wait for a pause mark or an endpoint."""

    name = "soniox"

    def __init__(self, *, turns: Turns = "recogniser") -> None:
        super().__init__(turns=turns)
        self._waiting: list[TimedWord] = []

    @staticmethod
    def _fits(message: Any) -> bool:
        return get(first(message, "tokens"), "is_final", "start_ms") is not None

    def _read(self, message: Any) -> Iterator[Result]:
        need(message, "tokens", "error_code", "finished")
        spoken = [token for token in items(message, "tokens") if get(token, "translation_status") != "translation"]
        tokens, finished = [(_word(token), flag(token, "is_final")) for token in spoken], flag(message, "finished")
        if get(message, "text") is not None:
            yield Recording([_final([word for word, _ in tokens if word.text not in _ENDPOINTS])])
            return
        for word in (word for word, is_final in tokens if is_final):
            if word.text in _ENDPOINTS:
                yield self._take()._replace(ends_turn=True)
                continue
            after_a_number = self._waiting and self._waiting[-1].text[-1:].isdigit()  # 1,000 and 1.5
            self._waiting.append(word)
            if PAUSE.fullmatch(word.text) and not after_a_number:
                yield self._take()._replace(ends_turn=False)
        if finished:
            yield self._take()._replace(ends_turn=True)
        elif tail := self._waiting + [word for word, final in tokens if not final and word.text not in _ENDPOINTS]:
            yield Interim(_final(tail).text, tail[0].speaker)
        else:
            yield Interim("")

    def end_turn(self) -> list[Event]:
        return self._events([self._take()._replace(ends_turn=False)]) + super().end_turn()

    def _take(self) -> Final:
        words, self._waiting = self._waiting, []
        return _final(words)


def _final(words: list[TimedWord]) -> Final:
    return Final("".join(word.text for word in words), words, clock="recording")  # no token comes twice


def _word(token: Any) -> TimedWord:
    start, end = number(token, "start_ms", per=1000), number(token, "end_ms", per=1000)
    return TimedWord(string(token, "text"), start, end, identifier(token, "speaker"))
