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

MAX_RECORD_BYTES = 1 << 28  # of a line, or of a JSON value

BROKEN_BYTES = re.compile("[\udc80-\udcff]")

_BLOCK_BYTES = 1 << 18
_ENCODINGS = ["utf_8", "cp932", "euc_jp", "utf_16"]
# What cp932 makes of UTF-8 kana, and of bytes that Windows leaves undefined.
_MOJIBAKE = re.compile("[縺繧繝\uf8f0-\uf8f3]")


Place = int | str  # a line's number, perhaps with an item in it
Lines = Iterator[tuple[int, str]]  # numbered, and without their ends


class BadLine(Exception):
    """What is wrong at a line of a log."""

    def __init__(self, place: Place, cause: object) -> None:
        super().__init__(f"line {place}: {cause}")


def shown(path: str) -> str:
    return "standard input" if path == "-" else path


def read_lines(path: str, encoding: str | None, *, broken_after: str | None = None) -> Iterator[str]:
    """Yield the lines of a file or of standard input (-), gzipped or not, with their ends, as soon as they arrive.

    Bytes that cannot be decoded are an error, but from a line that holds `broken_after` they come as `BROKEN_BYTES`.
    """
    try:
        with ExitStack() as stack:
            binary: Any = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
            if (start := binary.peek(1)).startswith(b"\x1f\x8b"):
                binary = stack.enter_context(gzip.open(binary))
            if start:  # a terminal tells its end only once
                yield from _lines(binary, encoding, broken_after)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{shown(path)} is a truncated or damaged gzip file: {error}.") from error
    except OSError as error:
        raise InputError(f"{shown(path)} cannot be read: {error.strerror}.") from error
    except BadLine as error:
        raise InputError(f"{shown(path)}, {error}") from error


def _lines(binary: io.BufferedIOBase, encoding: str | None, broken_after: str | None) -> Iterator[str]:
    decoder = _decoder(encoding) if encoding else None
    strict = True
    number, rest, more = 1, "", True
    while more:
        block = binary.read1(_BLOCK_BYTES)
        more = bool(block)
        if more and not block.endswith(b"\n"):
            block += binary.readline(MAX_RECORD_BYTES)
        if number == 1 and not encoding:
            _check_is_text(block)
        if decoder is None and not block.isascii():
            decoder = _decoder(encoding := encoding_of(block))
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
                raise BadLine(number, f"some bytes are not {encoding}. Mend them, or name the right --encoding.")
            yield line
            number += 1


def _check_is_text(start: bytes) -> None:
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadLine(1, "this is an Excel, Word or ZIP file. Save it as CSV or text, or unpack it.")
    marked = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not marked and 2 * start.count(b"\n\0") > start.count(b"\n"):
        raise BadLine(1, "this is not text, or it is UTF-16 with no BOM, which needs --encoding utf-16-le.")


def encoding_of(sample: bytes) -> str:
    """Return the encoding of some whole lines: UTF-8 if it fits, and also if nothing does, so that a line is blamed."""
    from charset_normalizer import from_bytes

    if sample.endswith(b"\n"):
        sample = sample[: len(sample) // 2 * 2]  # UTF-16's newline has two bytes
    # A stutter looks like noise, so no amount of noise rules an encoding out.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    fitting = [match.encoding for match in matches if match.encoding != "cp932" or not _MOJIBAKE.search(str(match))]
    return fitting[0] if fitting and "utf_8" not in fitting else "utf_8"


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"{encoding} is not an encoding. Try utf-8, cp932, euc-jp or utf-16.") from None
    name = codecs.lookup(encoding).name
    return codecs.getincrementaldecoder("cp932" if name == "shift_jis" else name)("surrogateescape")  # ① and 髙
