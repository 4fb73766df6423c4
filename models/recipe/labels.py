"""Turns made of labelled pieces, and which candidate cuts in them are right."""

from collections.abc import Sequence
from typing import NamedTuple

VIEWS = ("text", "bare", "kana")
FLUENT, REPAIR, FILLER, FREE = range(4)
WRONG, RIGHT, EITHER = 0, 1, -1

_KINDS = {"": FLUENT, "repair": REPAIR, "filler": FILLER, "pause": FILLER, "fragment": FREE, "optional": FREE}


class Piece(NamedTuple):
    written: str
    kana: str
    kind: str = ""
    group: int = 0
    tag: int = 0  # of the word that the piece is, where that is known


class Labelled(NamedTuple):
    text: str
    kinds: list[int]
    repairs: list[int]  # for each letter, a number that the letters of one repair share, or 0
    tags: list[int]  # for each letter: 0 unknown, 1 inside a word, or the tag of the word that starts here


def in_view(pieces: Sequence[Piece], view: str) -> Labelled:
    text, kinds, repairs, tags = "", [], [], []
    for written, kana, kind, group, tag in pieces:
        part = kana if view == "kana" else "" if kind == "pause" and view == "bare" else written
        if part:
            kinds += [_KINDS[kind]] * len(part)
            repairs += [(group or -1 - len(text)) if kind == "repair" else 0] * len(part)
            tags += [tag] + [min(tag, 1)] * (len(part) - 1)
            text += part
    return Labelled(text, kinds, repairs, tags)


def judge(turn: Labelled, start: int, end: int) -> int:
    """Judge a cut by the text that it leaves, so a cut that slides along a repeat is the same cut."""
    text = turn.text
    while start and text[start - 1] == text[end - 1]:
        start, end = start - 1, end - 1
    verdict = WRONG
    while True:
        kinds = turn.kinds[start:end]
        if FLUENT not in kinds:
            inside = turn.repairs[start:end]
            touched = set(inside) - {0}
            if touched and all(inside.count(repair) == turn.repairs.count(repair) for repair in touched):
                return RIGHT
            # Without a pause, no listener could tell the filler あ from the first mora of あまり.
            if not touched and (FREE in kinds or (end - start == 1 and text[start] != "、")):
                verdict = EITHER
        if end == len(text) or text[start] != text[end]:
            return verdict
        start, end = start + 1, end + 1
