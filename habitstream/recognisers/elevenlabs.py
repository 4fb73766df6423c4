"""ElevenLabs Scribe: the messages of a realtime session, or a recording's transcript."""

from collections.abc import Iterator
from typing import Any

from habitstream.recognisers.decoder import Decoder, Turns
from habitstream.recognisers.fields import first, get, identifier, items, number, string
from habitstream.recognisers.results import Final, Interim, Recording, Result, TimedWord
from habitstream.recognisers.spacing import unspace

_FINALS = [f"{kind}_transcript{detail}" for kind in ("final", "committed") for detail in ("", "_with_timestamps")]


class ElevenLabs(Decoder):
    name = "elevenlabs"

    def __init__(self, *, turns: Turns = "recogniser") -> None:
        super().__init__(turns=turns)
        self._latest = ("", "")  # a final's type and text

    @staticmethod
    def _fits(message: Any) -> bool:
        word = first(first(message, "transcripts") or message, "words")
        if (kind := get(message, "message_type")) is not None:
            return kind in ("partial_transcript", *_FINALS)
        return None not in (get(word, "type"), get(word, "text"))

    def _read(self, message: Any) -> Iterator[Result]:
        kind = string(message, "message_type", required=False)
        if not kind:
            yield Recording([_final(channel) for channel in items(message, "transcripts") or [message]])
        elif kind == "partial_transcript":
            yield Interim(unspace(string(message, "text")))
            self._latest = ("", "")
        elif kind in _FINALS:
            final, text = _final(message), string(message, "text").strip()
            # One final may come once as each type, in their order.
            (earlier_kind, earlier_text), self._latest = self._latest, (kind, text)
            if text != earlier_text or earlier_kind not in _FINALS[: _FINALS.index(kind)]:
                yield final


def _final(source: Any) -> Final:
    text, words = string(source, "text"), items(source, "words")
    if any(get(word, "type") == "audio_event" for word in words):  # such as (笑い)
        words = [word for word in words if get(word, "type") != "audio_event"]
        text = "".join(string(word, "text", required=False) for word in words)
    channel = identifier(source, "channel_index")
    timed = [
        TimedWord(string(word, "text"), number(word, "start"), number(word, "end"), identifier(word, "speaker_id"))
        for word in words
        if get(word, "type") != "spacing"
    ]
    return Final(unspace(text), timed, speaker=channel and f"channel {channel}")
