"""Whisper: a result of openai-whisper, its API, transformers or whisper.cpp, or one segment of faster-whisper."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from habitstream.japanese.sign_off import SIGN_OFF
from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import first, get, identifier, items, number, string
from habitstream.recognisers.results import Final, Recording, Result, TimedWord, are_single_words

_SEGMENTS = ("segments", "chunks", "transcription")
_SENTENCE_END = re.compile(r"[すたねよかんい][。？！?!]\s*$")
_SILENT = 0.6  # Whisper's own default for no_speech_prob


class Whisper(Decoder):
    name = "whisper"
    _elapsed = 0.0  # every result's clock starts at zero

    @staticmethod
    def _fits(message: Any) -> bool:
        if get(message, *_SEGMENTS) is None:
            timed = None not in (get(first(message, "words"), "word"), get(first(message, "words"), "start"))
            scored = get(message, "avg_logprob", "no_speech_prob") is not None
            return get(message, "text") is not None and (
                scored or (timed and get(message, "duration", "language") is not None)
            )
        segments = items(message, *_SEGMENTS)
        if not segments:
            return bool(get(message, "text") == "")
        return None not in (get(segments[0], "text"), get(segments[0], "start", "timestamp", "offsets"))

    def _read(self, message: Any) -> Iterator[Result]:
        if not (segments := items(message, *_SEGMENTS)):
            yield _final(message, 0) if get(message, *_SEGMENTS) is None else Final(string(message, "text"))
            return
        finals = [_final(segment, self._elapsed) for segment in segments]
        self._elapsed = finals[-1].end or finals[-1].start or self._elapsed
        if get(message, "segments") is None and are_single_words([final.text for final in finals]):
            words = [TimedWord(final.text, final.start, final.end, final.speaker) for final in finals]
            finals = [Final("".join(word.text for word in words), words)]
        yield Recording([self._marked(final, following) for final, following in pairwise([*finals, Final("")])])

    def _marked(self, final: Final, following: Final) -> Final:
        if self._turns != "pauses":
            return final._replace(ends_turn=False)
        # Segments often swallow the silence between them. A loop stays in one turn, where it is no habit.
        complete = _SENTENCE_END.search(final.text) and final.text.strip() != following.text.strip()
        return final._replace(ends_turn=True) if complete else final


def _final(segment: Any, elapsed: float) -> Final:
    def seconds(source: Any, name: str, per: float = 1) -> float | None:
        time = number(source, name, per=per)
        return None if time is None else elapsed + time

    if offsets := get(segment, "offsets"):
        start, end = seconds(offsets, "from", 1000), seconds(offsets, "to", 1000)
    else:
        times = dict(zip(("start", "end"), items(segment, "timestamp"), strict=False)) or segment
        start, end = seconds(times, "start"), seconds(times, "end")
    text = string(segment, "text")
    invented = SIGN_OFF.fullmatch(text) and (number(segment, "no_speech_prob") or 0) > _SILENT
    if invented or text.strip() == "[BLANK_AUDIO]":
        text = ""
    words = [
        TimedWord(string(w, "word", "text"), seconds(w, "start"), seconds(w, "end")) for w in items(segment, "words")
    ]
    return Final(text, words, start, end, identifier(segment, "role", "speaker"), clock="recording")
