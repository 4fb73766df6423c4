"""Azure Speech: a hypothesis or phrase as JSON, the SDK's event or result, or a batch transcription's file."""

import re
from collections.abc import Iterator
from typing import Any

from habitstream.japanese.numerals import KANA_DIGIT, KANJI_NUMERALS
from habitstream.japanese.script import hiragana
from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import first, get, identifier, items, parse, span, string
from habitstream.recognisers.results import Final, Interim, Recording, Result, TimedWord
from habitstream.recognisers.spacing import unspace

_FINAL = ("RecognitionStatus", "DisplayText", "NBest")
_TICKS_A_SECOND = 10_000_000
_NUMERAL = re.compile(rf"[\d{KANJI_NUMERALS}]|{KANA_DIGIT}")


class Azure(Decoder):
    name = "azure"

    @staticmethod
    def _parse(message: object) -> Any:
        return parse(getattr(getattr(message, "result", message), "json", message))

    @staticmethod
    def _fits(message: Any) -> bool:
        is_hypothesis = None not in (get(message, "Text"), get(message, "Offset"))
        return is_hypothesis or get(message, *_FINAL, "recognizedPhrases") is not None

    def _read(self, message: Any) -> Iterator[Result]:
        speaker = identifier(message, "SpeakerId")
        speaker = None if speaker == "Unknown" else speaker
        if get(message, "recognizedPhrases") is not None:
            yield Recording(_batch(items(message, "recognizedPhrases")))
        elif get(message, *_FINAL) is not None:
            # Only a success has text, so the status, a name or a number, need not be read.
            best = first(message, "NBest")
            display = string(message, "DisplayText", required=False) or string(best, "Display", required=False)
            text = _fuller(display, string(best, "Lexical", required=False))
            timed = items(best, "DisplayWords", "Words") if text == display else items(best, "Words")
            words = [TimedWord(string(word, "Word", "DisplayText"), *_times(word)) for word in timed]
            yield Final(unspace(text), words, *_times(message), speaker)
        elif get(message, "Text") is not None or get(message, "Offset", "context") is None:
            yield Interim(unspace(string(message, "Text")), speaker)


def _batch(phrases: list[Any]) -> list[Final]:
    stereo = len({identifier(phrase, "channel") for phrase in phrases}) > 1
    finals = []
    for phrase in phrases:
        best = first(phrase, "nBest")
        text = _fuller(string(best, "display", required=False), string(best, "lexical", required=False))
        speaker = f"channel {get(phrase, 'channel')}" if stereo else identifier(phrase, "speaker")
        start, end = span(phrase, "offsetInTicks", "durationInTicks", _TICKS_A_SECOND)
        finals.append(Final(unspace(text), (), start, end, speaker))
    return finals


def _fuller(display: str, lexical: str) -> str:
    """The display text may lack stutters and fillers. A number is longer in the lexical one, but says no more."""
    has_digits = any(map(str.isdigit, display))
    shown, heard = (_NUMERAL.sub("", hiragana(text)) if has_digits else text for text in (display, lexical))
    return lexical if sum(map(str.isalnum, heard)) > sum(map(str.isalnum, shown)) else display


def _times(source: Any) -> tuple[float | None, float | None]:
    return span(source, "Offset", "Duration", _TICKS_A_SECOND)
