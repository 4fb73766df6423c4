"""Turns the fields of version 1 records into those of version 2. Every count and spelling is kept."""

from typing import Any

from habitstream.habits import neighbours
from habitstream.habits.ngrams import phrase_key
from habitstream.habits.phrases import Shape
from habitstream.habits.units import read_unit


def change_from_v1(id: bytes | None, syllables: int, counts: Any) -> list[Any]:
    said: dict[int, list[Any]] = {}
    for sound, spelling, kind, count in counts:
        said.setdefault(phrase_key(sound), []).extend([_spelled(sound, spelling, kind)] * count)
    rows = [(key, bytes([neighbours.UNKNOWN] * len(spelled)), spelled) for key, spelled in said.items()]
    return [id, syllables, None, False, None, None, rows]


def profile_from_v1(turns: int, exposure: float, ids: Any, entries: Any) -> list[Any]:
    rows = []
    for times, turns_held, last_turn, spellings, (uses, *_) in entries:
        spelled = [(_spelled(*phrase), count) for phrase, count in spellings]
        rows.append((phrase_key(spellings[0][0][0]), times, turns_held, last_turn, uses, turns_held, b"", spelled))
    return [turns, turns, exposure, (0.0, 0.0, 0.0), None, ids, rows]


def _spelled(sound: str, spelling: str, kind: str) -> tuple[str, str, Shape]:
    """Version 1 took a phrase's kind from a list. Its shape is found by reading it where it would stand."""
    is_ending = kind == "ending" or spelling.startswith(("です", "ます", "んです", "けど"))
    for host in ("高い", "行き", "駅") if is_ending else ("",):
        for phrase, _ in read_unit(host + spelling).uses:
            if phrase.spelling == spelling:
                return spelling, sound, phrase.shape
    return spelling, sound, "join"
