"""What only habitstream's own lines hold: those of its recorder, and of `replay --json`."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from habitstream.logs.turn import Turn
from habitstream.textfile import BadLine, Place

KEYS = frozenset(["text", "user", "session", "topic", "id", "time", "pauses", "settings"])


def is_own(record: Mapping[str, Any]) -> bool:
    """Such a line is a user's turn, whatever the user is called."""
    return _is_replayed(record) or ("pauses" in record and record.keys() <= KEYS)


def as_it_went_live(place: Place, record: Mapping[str, Any], turn: Turn, chosen_text: str | None) -> Turn:
    if _is_replayed(record):
        if chosen_text not in (None, "raw"):
            return turn  # the pauses are offsets in `raw`
        turn = turn._replace(text=record["raw"])
    if isinstance(record.get("settings"), dict):
        turn = turn._replace(settings=_settings(place, record["settings"]))
    if record.get("pauses") is not None:
        turn = turn._replace(breaks=_pauses(place, record["pauses"], len(turn.text)))
    return turn


def _is_replayed(record: Mapping[str, Any]) -> bool:
    return "removed" in record and isinstance(record.get("raw"), str)


def _pauses(place: Place, pauses: object, length: int) -> tuple[int, ...]:
    if not isinstance(pauses, list) or any(type(offset) is not int for offset in pauses):
        raise BadLine(place, '"pauses" must be a list of whole numbers: offsets in the text, such as [3, 8].')
    if any(earlier > later for earlier, later in pairwise((0, *pauses, length))):
        raise BadLine(place, f'"pauses" must be in order, and from 0 to the text\'s length, which is {length}.')
    return tuple(pauses)


def _settings(place: Place, settings: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
    caution, protect = settings.get("caution"), settings.get("protect", [])
    if caution is not None and not (type(caution) in (int, float) and 0 <= caution <= 1):
        raise BadLine(place, '"caution" must be a number from 0 to 1, or null.')
    if not isinstance(protect, list) or not all(isinstance(phrase, str) for phrase in protect):
        raise BadLine(place, '"protect" must be a list of strings.')
    if not isinstance(settings.get("remove_fillers", False), bool):
        raise BadLine(place, '"remove_fillers" must be true or false.')
    values = {"caution": caution, "protect": tuple(protect), "remove_fillers": settings.get("remove_fillers")}
    return tuple((name, value) for name, value in values.items() if name in settings)
