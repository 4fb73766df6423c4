"""Checked reading of a message, be it parsed JSON or an SDK's object."""

import json
import math
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from habitstream.errors import InputError


def as_text(message: object) -> Any:
    """Return a binary frame as text, and anything else as it is."""
    try:
        return message.decode() if isinstance(message, bytes | bytearray) else message
    except UnicodeDecodeError as error:
        raise InputError(f"it is not UTF-8 ({error.reason} at byte {error.start})") from None


def parse(message: object) -> Any:
    """Return a text or binary frame as parsed JSON, and anything else as it is."""
    frame = as_text(message)
    try:
        return json.loads(frame) if isinstance(frame, str) else frame
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not JSON ({error})") from None


def get(source: Any, *names: str) -> Any:
    """Return the first of these keys or attributes that is there and not null, else None."""
    is_dict = isinstance(source, dict)
    if not is_dict and isinstance(source, (str, int, float, list)):
        raise InputError(f"{type(source).__name__} stands where an object with {names[0]!r} should")
    for name in names:
        value = source.get(name) if is_dict else getattr(source, name, None)
        if value is not None:
            return value
    return None


def need(source: object, *names: str) -> Any:
    if (value := get(source, *names)) is None:
        raise InputError(f"it has no {' or '.join(map(repr, names))}")
    return value


def string(source: object, *names: str, required: bool = True) -> str:
    if isinstance(value := get(source, *names), str):
        return value
    if value is None and not required:
        return ""
    raise InputError(f"{names[0]!r} is {type(need(source, *names)).__name__}, not text")


def flag(source: object, *names: str) -> bool:
    value = get(source, *names)
    if value not in (None, True, False):
        raise InputError(f"{names[0]!r} is {type(value).__name__}, not true or false")
    return bool(value)


def items(source: object, *names: str) -> list[Any]:
    """Return a list, which is empty if the field is absent."""
    value = get(source, *names)
    if value is not None and (isinstance(value, str | dict) or not isinstance(value, Iterable)):
        raise InputError(f"{names[0]!r} is {type(value).__name__}, not a list")
    return [] if value is None else list(value)


def first(source: object, *names: str) -> Any:
    """Return the first item of a list, or None."""
    return next(iter(items(source, *names)), None)


def identifier(source: object, *names: str) -> str | None:
    value = get(source, *names)
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return None if value in (None, "") else str(value)


def number(source: object, *names: str, per: float = 1) -> float | None:
    """Return a number divided by `per`. A protobuf duration, in any of its forms, counts in seconds."""
    if (value := get(source, *names)) is None:
        return None
    try:
        result = (value if isinstance(value, (float, int)) else _seconds(value)) / per
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{names[0]!r} is not a number") from None
    return result if math.isfinite(result) else None


def _seconds(value: Any) -> float:
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, dict):
        return float(value.get("seconds", 0)) + float(value.get("nanos", 0)) / 1e9
    return float(value.removesuffix("s") if isinstance(value, str) else value)


def span(source: object, start: str, duration: str, per: float = 1) -> tuple[float | None, float | None]:
    """Return the start and end of something that is timed by its start and duration."""
    begins, lasts = number(source, start, per=per), number(source, duration, per=per)
    return begins, None if begins is None or lasts is None else begins + lasts
