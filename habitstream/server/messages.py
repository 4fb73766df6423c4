"""The protocol's messages, as JSON in text frames or msgpack in binary ones."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgpack

from habitstream.errors import InputError
from habitstream.session import Session, checked_label
from habitstream.update import Update

MAX_MESSAGE_BYTES = 128 * 1024  # holds the longest turn, even with every character escaped
MAX_PROTECTED_WORDS = 5_000
TYPES = ("preview", "feed", "end_unit", "end_turn", "configure")
_SETTINGS = ("caution", "protect", "remove_fillers")
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode

Fields = dict[str, Any]


class Message(NamedTuple):
    type: str
    text: str
    topic: str | None = None
    id: str | None = None
    settings: Mapping[str, Any] = {}


def parse(data: bytes, is_json: bool) -> Message:
    """Return the message in a frame, checked whole so that a bad one changes nothing."""
    if len(data) > MAX_MESSAGE_BYTES:
        raise InputError(f"A message is limited to {MAX_MESSAGE_BYTES // 1024} KiB.")
    try:
        fields = json.loads(data.decode()) if is_json else msgpack.unpackb(data)
    except (ValueError, TypeError, RecursionError):
        raise InputError("A text frame must hold JSON." if is_json else "A binary frame must hold msgpack.") from None
    if not isinstance(fields, dict):
        raise InputError('A message must be an object, such as {"type": "feed", "text": "はい"}.')
    kind, text = fields.get("type"), fields.get("text")
    if kind not in TYPES:
        raise InputError(f'"type" must be one of {", ".join(TYPES)}.')
    if kind == "configure":
        return Message(kind, "", settings=_settings(fields))
    if text is None and kind in ("end_unit", "end_turn"):
        text = ""
    if not isinstance(text, str):
        raise InputError(f'The "text" of {kind} must be a string.')
    if kind != "end_turn":
        return Message(kind, text)
    return Message(kind, text, checked_label(fields.get("topic"), "topic"), checked_label(fields.get("id"), "turn id"))


def _settings(fields: Fields) -> Fields:
    """Return the arguments of `configure`. A misspelt one is refused, since ignoring it could cost a word."""
    settings = {name: value for name, value in fields.items() if value is not None or name == "caution"}
    del settings["type"]
    if not settings.keys() <= set(_SETTINGS):
        raise InputError(f"configure takes only {', '.join(_SETTINGS)}.")
    words = settings.get("protect", [])
    if not isinstance(words, list) or len(words) > MAX_PROTECTED_WORDS:
        raise InputError(f'"protect" must be a list of words, {MAX_PROTECTED_WORDS:,} at most.')
    return settings


def habit_fields(session: Session) -> Fields:
    return {"catchphrases": list(map(vars, session.catchphrases())), "hint": session.style_hint()}


def turn_fields(update: Update) -> Fields:
    return {
        "type": "update",
        "raw": update.raw,
        "text": update.text,
        "stable": update.stable,
        "removed": [
            {"start": span.start, "end": span.end, "text": span.text, "confidence": span.confidence, "kind": span.kind}
            for span in update.removed
        ],
        "pauses": update.pauses,
        "gained": update.gained,
        "lost": update.lost,
    }


def encode(reply: Fields, is_json: bool) -> bytes:
    # A lone surrogate, as JavaScript makes by slicing an emoji, goes back as a JSON escape. msgpack has no form for it.
    if is_json:
        return _to_json(reply).encode(errors="backslashreplace")
    packed: bytes = msgpack.packb(reply, unicode_errors="replace")
    return packed
