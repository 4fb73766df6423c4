"""Google Cloud Speech-to-Text, v2 and v1: a response as the SDK's object, or as JSON in either spelling."""

from collections.abc import Iterator
from typing import Any

from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import flag, get, identifier, items, need, number, string
from habitstream.recognisers.spacing import unspace
from habitstream.recognisers.turn_builder import Final, Interim, TimedWord

_EVENT = ("speech_event_type", "speechEventType")
_IS_FINAL = ("is_final", "isFinal")
_BILLED = ("total_billed_time", "totalBilledTime", "total_billed_duration", "totalBilledDuration")


class Google(Decoder):
    name = "google"

    @staticmethod
    def _fits(message: Any) -> bool:
        results = items(message, "results")
        return get(message, *_EVENT) is not None or any(get(r, "alternatives") is not None for r in results[:1])

    def _read(self, message: Any) -> Iterator[Interim | Final]:
        if message != {}:  # JSON leaves out what is empty
            need(message, "results", "metadata", "error", *_EVENT, *_BILLED)
        billed = get(message, *_BILLED) or get(get(message, "metadata"), *_BILLED)
        interims = []
        for result in items(message, "results"):
            best = next(iter(items(result, "alternatives")), None)
            text = string(best, "transcript", required=False)
            # A recording's results are not marked as final, but they have no stability either.
            recorded = get(result, *_IS_FINAL, "stability") is None and (billed or get(best, "confidence"))
            if recorded or flag(result, *_IS_FINAL):
                channel = identifier(result, "channel_tag", "channelTag")
                speaker = None if channel in (None, "0") else f"channel {channel}"
                yield Final(unspace(text), [_word(word) for word in items(best, "words")], speaker=speaker)
            else:
                interims.append(text)
        if interims:
            yield Interim(unspace("".join(interims)))


def _word(word: Any) -> TimedWord:
    start = number(word, "start_offset", "startOffset", "start_time", "startTime")
    end = number(word, "end_offset", "endOffset", "end_time", "endTime")
    tag = get(word, "speaker_tag", "speakerTag")
    speaker = identifier(word, "speaker_label", "speakerLabel") or (str(tag) if tag else None)
    spelling = string(word, "word", required=False).partition("|")[0]  # Japanese words come as 予約|ヨヤク
    return TimedWord(spelling, 0.0 if start is None and end is not None else start, end, speaker)
