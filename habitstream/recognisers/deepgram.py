"""Deepgram: the messages of a live stream, or the response for a recording."""

from collections.abc import Iterator
from typing import Any

from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import flag, get, identifier, items, need, number, span, string
from habitstream.recognisers.spacing import unspace
from habitstream.recognisers.turn_builder import Final, Interim, TimedWord


class Deepgram(Decoder):
    name = "deepgram"

    @staticmethod
    def _fits(message: Any) -> bool:
        if get(message, "type") in ("SpeechStarted", "UtteranceEnd"):
            return True
        return get(get(message, "channel", "results"), "alternatives", "channels") is not None

    def _read(self, message: Any) -> Iterator[Interim | Final]:
        kind = string(message, "type", required=False)
        if kind == "UtteranceEnd":
            yield Final("", ends_turn=True)
        elif not kind and (recording := get(message, "results")) is not None:
            yield from _recording(recording)
        elif kind in ("Results", ""):
            channel = items(message, "channel_index")
            speaker = f"channel {channel[0]}" if channel[1:] not in ([], [1]) else None
            final = _final(_best(need(message, "channel")), speaker)
            over = flag(message, "speech_final")
            if over or flag(message, "is_final"):
                start, end = span(message, "start", "duration")
                yield final._replace(start=start, end=end, ends_turn=over)
            else:
                yield Interim(final.text, speaker)


def _recording(results: Any) -> Iterator[Final]:
    need(results, "channels")
    channels = items(results, "channels")
    parts = [(get(utterance, "channel"), utterance) for utterance in items(results, "utterances")]
    for channel, part in parts or enumerate(map(_best, channels)):
        yield _final(part, f"channel {channel}" if len(channels) > 1 else None)
    yield Final("", ends_turn=True)


def _best(channel: Any) -> Any:
    need(channel, "alternatives")
    return next(iter(items(channel, "alternatives")), {"transcript": ""})


def _final(alternative: Any, channel: str | None) -> Final:
    words = [
        TimedWord(
            string(w, "punctuated_word", "word"),
            number(w, "start"),
            number(w, "end"),
            channel or identifier(w, "speaker"),
        )
        for w in items(alternative, "words")
    ]
    return Final(unspace(string(alternative, "transcript")), words, speaker=channel)
