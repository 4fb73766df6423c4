"""Julius in module mode. A message is a line, a whole message, or any piece of the socket's text."""

import html
import re
from collections.abc import Iterator
from typing import Any

from habitstream.errors import InputError
from habitstream.japanese.script import PAUSE
from habitstream.recognisers.decoder import Decoder
from habitstream.recognisers.fields import as_text, number
from habitstream.recognisers.spacing import unspace
from habitstream.recognisers.turn import Final, Interim, Word

MAX_RESULT_CHARACTERS = 1_000_000
_FRAMES_A_SECOND = 100

# Not an XML parser, since Julius may leave CLASSID="<s>" unescaped.
_ANY_TAG = re.compile(r"\s*<(RECOGOUT|[SPW]HYPO|STARTPROC|STARTRECOG|INPUT STATUS|INPUTPARAM|RECOGFAIL|REJECTED)\b")
_RESULT_END = re.compile("</RECOGOUT>|<(?:RECOGFAIL|REJECTED)[^<>]*>")
_HYPOTHESIS = re.compile("<([SP])HYPO([^<>]*)>")
_ATTRIBUTE = re.compile(r' ([A-Z]+)="([^"]*)"')
_SILENCE = re.compile(r"[<\[]/?(s|sp|sil)[>\]]|sil[BE]|sp|")


class Julius(Decoder):
    name = "julius"
    _unread = ""

    @staticmethod
    def _parse(message: object) -> str:
        if not isinstance(text := as_text(message), str):
            raise InputError(f"it is {type(text).__name__}, not text")
        return text

    @staticmethod
    def _fits(message: Any) -> bool:
        return bool(_ANY_TAG.match(message))

    def _read(self, message: Any) -> list[Interim | Final]:
        text = self._unread + message
        if text.lstrip(". \r\n")[:1] not in ("", "<"):
            raise InputError("it does not start with a tag")
        *pieces, unread = _RESULT_END.split(text)
        results = [result for piece in pieces for result in _results(piece)]
        # Statuses are dropped: what waits is an open result, or a tag that is broken off.
        unread = unread[unread.find("<RECOGOUT") :] if "<RECOGOUT" in unread else unread.rpartition(">")[2]
        if len(unread) > MAX_RESULT_CHARACTERS:
            self._unread = ""
            raise InputError(f"a result has no end within {MAX_RESULT_CHARACTERS:,} characters")
        self._unread = unread.lstrip(". \r\n")
        return results


def _results(text: str) -> Iterator[Interim | Final]:
    if not (best := _HYPOTHESIS.search(text)):
        yield Interim("")
        return
    words = []
    for tag in text[best.end() :].partition(f"</{best[1]}HYPO>")[0].split("<WHYPO")[1:]:
        fields = dict(_ATTRIBUTE.findall(tag))
        if "WORD" not in fields:
            raise InputError("a WHYPO has no WORD (start Julius with W and w in -outcode)")
        if not _SILENCE.fullmatch(word := html.unescape(fields["WORD"])):
            first, last = (number(fields, name, per=_FRAMES_A_SECOND) for name in ("BEGINFRAME", "ENDFRAME"))
            words.append(Word(word, first, None if last is None else last + 1 / _FRAMES_A_SECOND))
    heard = unspace(" ".join(word.text for word in words))
    heard = "" if PAUSE.fullmatch(heard) else heard
    yield Final(heard, words, own_clock=True) if best[1] == "S" and "RANK=" in best[2] else Interim(heard)
