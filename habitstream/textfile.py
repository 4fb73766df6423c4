"""From a path to lines of text."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from habitstream.errors import InputError
from habitstream.japanese.letters import KANA

MAX_RECORD_BYTES = 1 << 28  # of a line, or of a JSON value

BROKEN_BYTES = re.compile("[\udc80-\udcff]")

_BLOCK_BYTES = 1 << 18
_ENCODINGS = ["utf_16", "utf_8", "euc_jp", "cp932"]  # of those that fit, the first is the likeliest
# What cp932 makes of UTF-8 kana, and of bytes that Windows leaves undefined.
_MOJIBAKE = re.compile("[縺繧繝\uf8f0-\uf8f3]")
_KANA_WORD = re.compile(f"[{KANA}]{{2}}")
_REMEDY = "Name the right --encoding, or save the file as UTF-8."

Place = int | str  # a line's number, perhaps with an item in it
Lines = Iterator[tuple[int, str]]  # numbered, and without their ends


class BadLine(Exception):
    """What is wrong at a line of a log."""

    def __init__(self, place: Place, cause: object) -> None:
        super().__init__(f"line {place}: {cause}")


def shown(path: str) -> str:
    return "standard input" if path == "-" else path


def read_lines(
    path: str, encoding: str | None, *, broken_after: str | None = None, remedy: str = _REMEDY
) -> Iterator[str]:
    """Yield the lines of a file or of standard input (-), gzipped or not, with their ends, as soon as they arrive.

    Bytes that cannot be decoded are an error, but from a line that holds `broken_after` they come as `BROKEN_BYTES`.
    `remedy` tells the user what to do about a wrong or doubtful encoding.
    """
    try:
        with ExitStack() as stack:
            binary: Any = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
            if (start := binary.peek(1)).startswith(b"\x1f\x8b"):
                binary = stack.enter_context(gzip.open(binary))
            if start:  # a terminal tells its end only once
                yield from _lines(binary, encoding, broken_after, remedy)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{shown(path)} is a truncated or damaged gzip file: {error}.") from error
    except OSError as error:
        raise InputError(f"{shown(path)} cannot be read: {error.strerror}.") from error
    except BadLine as error:
        raise InputError(f"{shown(path)}, {error}") from error


def _lines(binary: io.BufferedIOBase, encoding: str | None, broken_after: str | None, remedy: str) -> Iterator[str]:
    decoder = _decoder(encoding) if encoding else None
    strict = True
    number, rest, more = 1, "", True
    while more:
        block = binary.read1(_BLOCK_BYTES)
        more = bool(block)
        if more and not block.endswith(b"\n"):
            block += binary.readline(MAX_RECORD_BYTES)
        if number == 1 and not encoding:
            _check_is_text(block, remedy)
        if decoder is None and not block.isascii():
            decoder = _decoder(encoding := _encoding_of(block, number, remedy))
        try:
            text = rest + (decoder.decode(block, final=not more) if decoder else block.decode())
        except UnicodeError as error:
            raise BadLine(number, f"the text from here on is not {encoding}: {error}.") from error
        lines = io.StringIO(text.removeprefix("\ufeff") if number == 1 else text, newline="").readlines()
        rest = lines.pop() if more and lines and not lines[-1].endswith("\n") else ""
        if len(block) > MAX_RECORD_BYTES or len(rest) > MAX_RECORD_BYTES:
            raise BadLine(number + len(lines), f"a line is limited to {MAX_RECORD_BYTES >> 20} MiB.")
        for line in lines:
            strict = strict and not (broken_after and broken_after in line)
            if strict and BROKEN_BYTES.search(line):
                raise BadLine(number, f"some bytes are not {encoding}. {remedy}")
            yield line
            number += 1


def _check_is_text(start: bytes, remedy: str) -> None:
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadLine(1, "this is an Excel, Word or ZIP file. Save it as CSV or text, or unpack it.")
    marked = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not marked and 2 * start.count(b"\n\0") > start.count(b"\n"):
        raise BadLine(1, f"this is not text, or it is utf-16-le with no byte-order mark. {remedy}")


def encodings_of(sample: bytes) -> list[str]:
    """Return what some whole lines may be in: UTF-8 if it fits, and also if nothing does, so that a line is blamed.

    A few kanji in EUC-JP are also half-width katakana in cp932. Then both come back, with EUC-JP first.
    """
    from charset_normalizer import from_bytes

    if sample.endswith(b"\n"):
        sample = sample[: len(sample) // 2 * 2]  # UTF-16's newline has two bytes
    # A stutter looks like noise, so no amount of noise rules an encoding out.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    texts = {match.encoding: str(match) for match in matches}
    if _MOJIBAKE.search(texts.get("cp932", "")):
        del texts["cp932"]
    fitting = [encoding for encoding in _ENCODINGS if encoding in texts] or ["utf_8"]
    return fitting if fitting == ["euc_jp", "cp932"] and not _KANA_WORD.search(texts["euc_jp"]) else fitting[:1]


def _encoding_of(block: bytes, number: int, remedy: str) -> str:
    encoding, *others = encodings_of(block)
    if others:
        place, line = next(line for line in enumerate(block.splitlines(), number) if not line[1].isascii())
        readings = " or ".join(f"{line.decode(name)[:20]!r} in {name}" for name in (encoding, *others))
        raise BadLine(place, f"the encoding cannot be told: this may be {readings}. {remedy}")
    return encoding


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"{encoding} is not an encoding. Try utf-8, cp932, euc-jp or utf-16.") from None
    name = codecs.lookup(encoding).name
    return codecs.getincrementaldecoder("cp932" if name == "shift_jis" else name)("surrogateescape")  # ① and 髙
