"""Turns made of labelled pieces, and which candidate cuts in them are right."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from habitstream.japanese.fillers import HESITATION, PLAIN_HESITATION, YES_OR_NO
from habitstream.japanese.script import hiragana

VIEWS = ("text", "bare", "kana")
FLUENT, REPAIR, FILLER, FREE = range(4)
WRONG, RIGHT, EITHER = 0, 1, -1

# Whether a source marks its fillers. If not, speech may hide one anywhere, and typed text only a plain one.
Fillers = Literal["marked", "spoken", "typed"]

_KINDS = {"": FLUENT, "repair": REPAIR, "filler": FILLER, "pause": FILLER, "fragment": FREE, "optional": FREE}
_ANSWER = re.compile(YES_OR_NO)
_HESITATION = re.compile(f"(?:{HESITATION})+")
_STUTTER = re.compile("(.)(?:、?\\1){2,}")
_REACTION = re.compile("うんうん|あっ|えっ$|おー")
_UNMARKED = {
    "spoken": re.compile(f"{PLAIN_HESITATION}|[あそ]の[うお]?|まあ|(?<![ぁ-ゖ])[あえまん](?![ぁ-ゖ])"),
    "typed": re.compile(f"{PLAIN_HESITATION}|(?<!まあ)まあ(?!まあ)|(?<!\\w)(?:{HESITATION})(?!\\w)"),
}


class Piece(NamedTuple):
    written: str
    kana: str
    kind: str = ""
    group: int = 0
    tag: int = 0  # of the word that the piece is, where that is known


class Labelled(NamedTuple):
    """A turn's text, and a label of each sort for each of its letters."""

    text: str
    kinds: list[int]
    repairs: list[int]  # a number that the letters of one repair share, or 0
    tags: list[int]  # 0 unknown, 1 inside a word, or the tag of the word that starts here
    hesitant: list[int]  # RIGHT in a hesitation, EITHER where that is unknown or does not matter


def in_view(pieces: Sequence[Piece], view: str, fillers: Fillers = "marked") -> Labelled:
    """Join the pieces as ordinary `text`, as `bare` text without pause marks, or in `kana` without them."""
    turn, text = Labelled("", [], [], [], []), ""
    for written, kana, kind, group, tag in pieces:
        part = kana if view == "kana" else "" if kind == "pause" and view == "bare" else written
        if part:
            turn.kinds.extend([_KINDS[kind]] * len(part))
            turn.repairs.extend([(group or -1 - len(text)) if kind == "repair" else 0] * len(part))
            turn.tags.extend([tag] + [min(tag, 1)] * (len(part) - 1))
            turn.hesitant.extend([_hesitant(part, kind) if kind else WRONG] * len(part))
            text += part
    if fillers != "marked":
        for match in _UNMARKED[fillers].finditer(text):
            for index in range(*match.span()):
                turn.hesitant[index] = turn.hesitant[index] or EITHER
    return turn._replace(text=text)


def _hesitant(part: str, kind: str) -> int:
    if kind != "filler" or _REACTION.match(part):
        return WRONG if kind == "pause" else EITHER
    return WRONG if _ANSWER.fullmatch(part) else RIGHT if _HESITATION.fullmatch(hiragana(part)) else EITHER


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
            # No listener could tell the filler あ from a stutter in ああまり, or in あ、あ、あまり.
            lone_letter = end - start == 1 and text[start] != "、"
            stutter = _STUTTER.fullmatch(text, start, end + 1) and turn.kinds[end : end + 1] == [FLUENT]
            if not touched and (FREE in kinds or lone_letter or stutter):
                verdict = EITHER
        if end == len(text) or text[start] != text[end]:
            return verdict
        start, end = start + 1, end + 1
