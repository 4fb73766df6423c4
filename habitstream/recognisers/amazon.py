"""Amazon Transcribe: a stream's transcript events, as JSON or the SDK's objects, or a job's file."""

from collections.abc import Iterator
from typing import Any

from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import first, flag, get, identifier, items, need, number, string
from habitstream.recognisers.results import Final, Interim, Recording, Result, TimedWord
from habitstream.recognisers.spacing import spaced, unspace


class AmazonTranscribe(Decoder):
    name = "amazon"

    @staticmethod
    def _fits(message: Any) -> bool:
        return get(_transcript(message), "Results", "results") is not None or bool(_job_transcripts(message))

    def _read(self, message: Any) -> Iterator[Result]:
        if _job_transcripts(message):
            yield Recording(list(_job(get(message, "results"))))
            return
        if (transcript := _transcript(message)) is None:
            need(message, "Transcript", "Message")  # an exception has only a message
        for result in items(transcript, "Results", "results"):
            best = first(result, "Alternatives", "alternatives")
            text = unspace(string(best, "Transcript", "transcript", required=False))
            channel = identifier(result, "ChannelId", "channel_id")
            if flag(result, "IsPartial", "is_partial"):
                yield Interim(text, channel)
            else:
                words = [
                    TimedWord(string(item, "Content", "content"), *_times(item), identifier(item, "Speaker", "speaker"))
                    for item in items(best, "Items", "items")
                    if get(item, "Type", "item_type") != "punctuation"
                ]
                yield Final(text, words, *_times(result), channel)


def _transcript(message: Any) -> Any:
    return get(get(message, "TranscriptEvent") or message, "Transcript", "transcript")


def _job_transcripts(message: Any) -> list[Any]:
    return items(get(message, "results"), "transcripts")


def _job(results: Any) -> Iterator[Final]:
    channels = items(get(results, "channel_labels"), "channels")
    for channel in channels:
        words = [_job_word(item, {}) for item in items(channel, "items")]
        text = spaced(word.text for word in words)
        yield Final(text, [word._replace(speaker=None) for word in words], speaker=identifier(channel, "channel_label"))
    if not channels:
        speakers = {  # older jobs tell the speaker only here
            number(item, "start_time"): identifier(item, "speaker_label")
            for segment in items(get(results, "speaker_labels"), "segments")
            for item in items(segment, "items")
        }
        text = unspace(string(first(results, "transcripts"), "transcript"))
        yield Final(text, [_job_word(item, speakers) for item in items(results, "items")])


def _job_word(item: Any, speakers: dict[float | None, str | None]) -> TimedWord:
    start, end = _times(item)
    speaker = None if start is None else identifier(item, "speaker_label") or speakers.get(start)
    return TimedWord(string(first(item, "alternatives"), "content"), start, end, speaker)


def _times(source: Any) -> tuple[float | None, float | None]:
    return number(source, "StartTime", "start_time"), number(source, "EndTime", "end_time")
