"""Julius in module mode. A message is a line, a whole message, or any piece of the socket's text."""

import html
import io
import re
from collections.abc import Iterator
from typing import Any

from habitstream.errors import InputError
from habitstream.japanese.script import PAUSE
from habitstream.recognisers.decoder import Decoder, Turns
from habitstream.recognisers.fields import number
from habitstream.recognisers.results import Final, Interim, TimedWord
from habitstream.recognisers.spacing import spaced
from habitstream.textfile import BROKEN_BYTES, encodings_of

MAX_RESULT_CHARACTERS = 1_000_000
_MAX_TAG_CHARACTERS = 2_000
_FRAMES_A_SECOND = 100

# Not an XML parser, since Julius may leave CLASSID="<s>" unescaped.
_ANY_TAG = re.compile(
    r"\s*<(RECOGOUT|[SPW]HYPO|STARTPROC|STARTRECOG|INPUT STATUS|INPUTPARAM|RECOGFAIL|REJECTED|GRAMINFO)\b"
)
_RESULT_END = re.compile("</RECOGOUT>|</GRAMINFO>|<(?:RECOGFAIL|REJECTED)[^<>]*>")
_HYPOTHESIS = re.compile("<([SP])HYPO([^<>]*)>")
_ATTRIBUTE = re.compile(r' ([A-Z]+)="([^"]*)"')
SILENCE = re.compile(r"[<\[]/?(s|sp|sil)[>\]]|sil[BE]|sp|")


class Julius(Decoder):
    name = "julius"

    def __init__(self, *, turns: Turns = "recogniser") -> None:
        super().__init__(turns=turns)
        self._result = io.StringIO()  # an open RECOGOUT or GRAMINFO
        self._tag = ""  # a tag that the last piece broke off in
        self._encoding: str | None = None

    @staticmethod
    def _parse(message: object) -> str:
        if isinstance(message, bytes | bytearray):  # a read may end inside a character, so only results are decoded
            return message.decode("ascii", "surrogateescape")
        if not isinstance(message, str):
            raise InputError(f"it is {type(message).__name__}, not text")
        return message

    @staticmethod
    def _fits(message: Any) -> bool:
        return bool(_ANY_TAG.match(message))

    def _read(self, message: Any) -> Iterator[Interim | Final]:
        text = self._tag + message
        if not self._result.tell() and text.lstrip(". \r\n")[:1] not in ("", "<"):
            raise InputError("it does not start with a tag")
        if self._result.tell() + len(text) > MAX_RESULT_CHARACTERS and not _RESULT_END.search(text):
            self._result, self._tag = io.StringIO(), ""
            raise InputError(f"a result has no end within {MAX_RESULT_CHARACTERS:,} characters")
        *pieces, rest = _RESULT_END.split(text)
        whole, opening, tag = rest.rpartition("<")
        whole, self._tag = (rest, "") if ">" in tag or not opening else (whole, opening + tag)
        if len(self._tag) > _MAX_TAG_CHARACTERS:
            self._tag = ""
            raise InputError(f"a tag has no end within {_MAX_TAG_CHARACTERS:,} characters")
        for piece in pieces:
            yield from _results(self._decoded(self._take() + piece))
        if self._result.tell() or "<RECOGOUT" in whole or "<GRAMINFO" in whole:
            self._result.write(whole)

    def _held(self) -> list[Final]:
        """Return the words of a final that the stream broke off in."""
        try:
            return [result for result in _results(self._decoded(self._take())) if isinstance(result, Final)]
        except InputError:
            return []

    def _decoded(self, text: str) -> str:
        if not BROKEN_BYTES.search(text):
            return text
        try:
            data = text.encode("ascii", "surrogateescape")
            self._encoding = self._encoding or encodings_of(data)[0]  # Julius writes no half-width katakana
            return data.decode(self._encoding)
        except UnicodeError:
            self._encoding = None
            raise InputError("its words are not UTF-8, Shift_JIS or EUC-JP") from None

    def _take(self) -> str:
        text, self._result = self._result.getvalue(), io.StringIO()
        return text


def _results(text: str) -> Iterator[Interim | Final]:
    text = text.rpartition("<RECOGOUT")[2]
    if not (best := _HYPOTHESIS.search(text)):
        yield Interim("")
        return
    words = []
    for tag in text[best.end() :].partition(f"</{best[1]}HYPO>")[0].split("<WHYPO")[1:]:
        fields = dict(_ATTRIBUTE.findall(tag))
        if "WORD" not in fields:
            raise InputError("a WHYPO has no WORD (start Julius with W and w in -outcode)")
        if not SILENCE.fullmatch(word := html.unescape(fields["WORD"])):
            first, last = (number(fields, name, per=_FRAMES_A_SECOND) for name in ("BEGINFRAME", "ENDFRAME"))
            words.append(TimedWord(word, first, None if last is None else last + 1 / _FRAMES_A_SECOND))
    heard = spaced(word.text for word in words)
    heard = "" if PAUSE.fullmatch(heard) else heard
    yield Final(heard, words, clock="own") if best[1] == "S" and "RANK=" in best[2] else Interim(heard)
