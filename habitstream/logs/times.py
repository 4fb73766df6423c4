"""Logged times. Only the gaps between turns matter, so dates are passed over."""

import re
import unicodedata

from habitstream.textfile import BadLine, Place

_NUMBER = re.compile(r"\d{1,18}(\.\d+)?")
_CLOCK = re.compile(r"(\d{1,4})[:時](\d\d?)(?:[:分](\d\d?))?(?:[.,](\d+))?")
_EPOCH_MILLISECONDS = 1e11  # in seconds, this would be the year 5138


def clock(text: str) -> float | None:
    """Return the seconds of h:mm:ss.fff, of mm:ss.fff alone, or of hh:mm after a date."""
    if not (found := _CLOCK.search(text)):
        return None
    first, second, third, fraction = found.groups()
    if third is None and not found.start() and "時" not in text:
        first, second, third = "0", first, second
    return int(first) * 3600 + int(second) * 60 + float(f"{third or 0}.{fraction or 0}")


def start_of(stamp: str) -> float | None:
    """Return the seconds at which a stamp such as [00:12], (1.5s -> 2.0s) or 2026/10/01 9:30 starts."""
    text = unicodedata.normalize("NFKC", stamp).lstrip("[(【< ")
    number = None if ":" in text.rstrip(": ") else _NUMBER.match(text)
    return float(number[0]) if number else clock(text)


def seconds(place: Place, column: str, value: object) -> float | None:
    text = "" if value is None else unicodedata.normalize("NFKC", str(value)).strip()
    if _NUMBER.fullmatch(text):
        milliseconds = float(text) > _EPOCH_MILLISECONDS or column.lower().rstrip(") ").endswith("ms")
        return float(text) / (1000 if milliseconds else 1)
    if (time := clock(text)) is None and text:
        raise BadLine(place, f"{text[:40]!r} is not a time. Name another column with --time-column.")
    return time
