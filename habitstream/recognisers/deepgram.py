"""Deepgram: the messages of a live stream, Flux included, or the response for a recording."""

from collections.abc import Iterator
from typing import Any

from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import flag, get, identifier, items, need, number, span, string
from habitstream.recognisers.results import Final, Interim, Recording, Result, TimedWord
from habitstream.recognisers.spacing import unspace


class Deepgram(Decoder):
    name = "deepgram"

    @staticmethod
    def _fits(message: Any) -> bool:
        if get(message, "type") in ("TurnInfo", "UtteranceEnd"):
            return True
        return get(get(message, "channel", "results"), "alternatives", "channels") is not None

    def _read(self, message: Any) -> Iterator[Result]:
        kind = string(message, "type", required=False)
        if kind == "UtteranceEnd":
            yield Final("", ends_turn=True)
        elif kind == "TurnInfo":  # Flux
            final = _final(message, None)
            yield final._replace(ends_turn=True) if get(message, "event") == "EndOfTurn" else Interim(final.text)
        elif not kind and (recording := get(message, "results")) is not None:
            yield Recording(list(_recording(recording)))
        elif kind == "Results" or not (kind or _is_a_status(message)):
            channel = items(message, "channel_index")
            speaker = f"channel {channel[0]}" if channel[1:] not in ([], [1]) else None
            final = _final(_best(need(message, "channel")), speaker)
            over = flag(message, "speech_final")
            if over or flag(message, "is_final"):
                start, end = span(message, "start", "duration")
                yield final._replace(start=start, end=end, ends_turn=over, clock="stream")
            else:
                yield Interim(final.text, speaker)


def _is_a_status(message: Any) -> bool:
    return get(message, "channel") is None and get(message, "err_code", "err_msg", "error", "request_id") is not None


def _recording(results: Any) -> Iterator[Final]:
    need(results, "channels")
    channels = items(results, "channels")
    parts = [(get(utterance, "channel"), utterance) for utterance in items(results, "utterances")]
    for channel, part in parts or enumerate(map(_best, channels)):
        yield _final(part, f"channel {channel}" if len(channels) > 1 else None)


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
