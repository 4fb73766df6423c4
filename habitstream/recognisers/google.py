"""Google Cloud Speech-to-Text, v2 and v1: a response as the SDK's object, or as JSON in either spelling."""

from collections.abc import Iterator
from typing import Any

from habitstream.recognisers.decoder import Decoder, Turns
from habitstream.recognisers.fields import first, flag, get, identifier, items, need, number, parse, string
from habitstream.recognisers.results import Final, Interim, Recording, Result, TimedWord
from habitstream.recognisers.spacing import spaced, unspace

_EVENT = ("speech_event_type", "speechEventType")
_IS_FINAL = ("is_final", "isFinal", "final")
_BILLED = ("total_billed_time", "totalBilledTime", "total_billed_duration", "totalBilledDuration")


class Google(Decoder):
    """JSON leaves out what is false or zero, so a recording's results look like a stream's bare interims."""

    name = "google"

    def __init__(self, *, turns: Turns = "recogniser") -> None:
        super().__init__(turns=turns)
        self._is_a_stream = False
        self._unsure: list[Result] = []  # of a saved log, until it proves to be a stream or ends

    @staticmethod
    def _parse(message: object) -> Any:
        parsed = parse(message)
        return parsed.get("response", parsed) if isinstance(parsed, dict) else parsed  # a long operation's

    @staticmethod
    def _fits(message: Any) -> bool:
        bests = (first(result, "alternatives") for result in items(message, "results"))
        return get(message, *_EVENT) is not None or any(get(best, "transcript") is not None for best in bests)

    def _read(self, message: Any) -> Iterator[Result]:
        if message != {}:
            need(message, "results", "metadata", "error", *_EVENT, *_BILLED)
        results = items(message, "results")
        heard = _with_their_own_words([_final(result) for result in results])
        marked = any(get(result, *_IS_FINAL, "stability") is not None for result in results)
        if marked or (self._is_a_stream and not _is_surely_recorded(message)):
            are_final = [flag(result, *_IS_FINAL) for result in results]
            self._is_a_stream, self._unsure = True, []
            yield from (final for final, is_final in zip(heard, are_final, strict=True) if is_final)
            if interims := [final.text for final, is_final in zip(heard, are_final, strict=True) if not is_final]:
                yield Interim(spaced(interims))
        elif heard:
            sure = self._turns != "pauses" or _is_surely_recorded(message)
            self._unsure.append(Recording(heard))
            yield from self._held() if sure else ()

    def _held(self) -> list[Result]:
        held, self._unsure = self._unsure, []
        return held


def _is_surely_recorded(message: Any) -> bool:
    billed = get(message, *_BILLED) or get(get(message, "metadata"), *_BILLED)
    return bool(billed) or any(get(first(result, "alternatives"), "confidence") for result in items(message, "results"))


def _final(result: Any) -> Final:
    best, channel = first(result, "alternatives"), identifier(result, "channel_tag", "channelTag")
    text, words = string(best, "transcript", required=False), [_word(word) for word in items(best, "words")]
    return Final(unspace(text), words, speaker=None if channel in (None, "0") else f"channel {channel}")


def _with_their_own_words(finals: list[Final]) -> list[Final]:
    """With diarisation, the last result lists all words since the audio's start, and only that list has speakers."""
    pool: list[TimedWord] = []
    mended = []
    for final in reversed(finals):
        if any(word.speaker for word in final.words):
            pool = list(final.words)
        own, lacking = [], _count_letters(final.text)
        while pool and lacking > 0:
            own.append(pool.pop())
            lacking -= _count_letters(own[-1].text)
        mended.append(final._replace(words=own[::-1]) if own else final)
    return mended[::-1]


def _count_letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _word(word: Any) -> TimedWord:
    start = number(word, "start_offset", "startOffset", "start_time", "startTime")
    end = number(word, "end_offset", "endOffset", "end_time", "endTime")
    tag = identifier(word, "speaker_tag", "speakerTag")
    speaker = identifier(word, "speaker_label", "speakerLabel") or (None if tag == "0" else tag)
    spelling = string(word, "word", required=False).partition("|")[0].strip("▁")  # Japanese words come as 予約|ヨヤク
    return TimedWord(spelling, 0.0 if start is None and end is not None else start, end, speaker)
