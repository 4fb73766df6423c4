r"""Turns with what should go in brackets, as `replay` writes them and `evaluate` reads them.

    はい、[かしこ|]かしこまりました

A bar is a pause. A backslash makes the next bracket, bar or backslash plain text, and \u000a is any character.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from habitstream.batch.player import Played
from habitstream.batch.report.marks import PAUSE_SIGN, printable, spans
from habitstream.errors import InputError
from habitstream.japanese.script import PAUSE_MARKS
from habitstream.logs.turn import Turn

Span = tuple[int, int]

LETTER = re.compile(rf"[^{PAUSE_MARKS}\s]")

_OPENING, _CLOSING, _PAUSES = "[［", "]］", f"{PAUSE_SIGN}｜"  # a Japanese keyboard types the wide ones
_SIGNS = re.escape(_OPENING + _CLOSING + _PAUSES)
_TO_ESCAPE = re.compile(rf"[\\{_SIGNS}]")
# What a reader would trim, or take for a table, for JSON or for a transcript's [-cut-].
_MISREAD = re.compile(r"\A[\s{`]|\s\Z|[\t\ufeff]|(?<=\[)-")
_TOKEN = re.compile(rf"\\u(?P<code>[0-9a-f]{{4}})|\\(?P<plain>[\\{_SIGNS}])|(?P<sign>[{_SIGNS}])|\\|[^\\{_SIGNS}]+")


class Marked(NamedTuple):
    """A turn, and the spans of its text that were in brackets."""

    turn: Turn
    repairs: list[Span]


class _Opening(NamedTuple):
    in_line: int
    in_text: int
    in_pieces: int


def bracketed(replay: Iterable[Played]) -> Iterator[tuple[Turn, str]]:
    """Yield each turn that has words, once, with its cuts in brackets."""
    for played in replay:
        if played.turn.text.strip() and not played.duplicate:
            yield played.turn, _line(played)


def as_brackets(replay: Iterable[Played]) -> Iterator[str]:
    return (f"{line}\n" for _, line in bracketed(replay))


def _line(played: Played) -> str:
    parts = []
    for pieces, cut in spans(played.turn.text, played.removed, played.turn.breaks):
        text = PAUSE_SIGN.join(_TO_ESCAPE.sub(r"\\\g<0>", piece) for piece in pieces)
        parts.append(f"[{text}]" if cut and LETTER.search(cut.text) else text)
    return _MISREAD.sub(lambda found: f"\\u{ord(found[0]):04x}", printable("".join(parts)))


def parse(line: str) -> Marked:
    """Read one turn, or raise `InputError` for a bad bracket."""
    pieces, length = list[str](), 0
    repairs, pauses = list[Span](), set[int]()
    opening: _Opening | None = None
    for token in _TOKEN.finditer(line):
        sign = token["sign"]
        if not sign:
            pieces.append(chr(int(token["code"], 16)) if token["code"] else token["plain"] or token[0])
            length += len(pieces[-1])
        elif sign in _PAUSES:
            pauses.add(length)
        elif sign in _OPENING:
            if opening:
                raise _bad(line, token.start(), "opens inside another bracket")
            opening = _Opening(token.start(), length, len(pieces))
        elif not opening:
            raise _bad(line, token.start(), "closes no bracket")
        else:
            if not any(map(LETTER.search, pieces[opening.in_pieces :])):
                raise _bad(line, opening.in_line, "holds no word")
            if line[opening.in_line + 1] == line[token.start() - 1] == "-":
                raise InputError("[-this-] is how a transcript shows a cut. Write the file with replay --brackets.")
            repairs.append((opening.in_text, length))
            opening = None
    if opening:
        raise _bad(line, opening.in_line, "is not closed")
    return Marked(Turn("".join(pieces), breaks=tuple(sorted(pauses - {0}))), repairs)


def _bad(line: str, index: int, fault: str) -> InputError:
    sign, near = line[index], line[max(0, index - 10) : index + 11]
    return InputError(f"the {sign} at character {index + 1} {fault}: {near}. For a plain {sign}, write \\{sign}.")
