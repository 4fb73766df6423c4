"""Written lines as phrases of tagged pieces, and the ways in which recognisers spell and space them."""

import random
import re
from functools import cache
from typing import NamedTuple

from habitstream.japanese.script import normalise
from habitstream.japanese.words import PARTS_OF_SPEECH, Word, tokenise
from models.recipe.labels import Piece

TAGS = 3 + 2 * len(PARTS_OF_SPEECH)
PAUSE = Piece("、", "", "pause")
PRONOUNCED = {"は": "わ", "を": "お", "へ": "え"}

_SPACE = Piece(" ", "", "pause")
_EVERYDAY_READINGS = {"私": "わたし", "明日": "あした", "日本": "にほん"}
_NOT_SPOKEN = re.compile(r"@\S+|[（(][^）)]*[）)]|<[^>]*>|笑+(?![いっうわえ顔])|[wｗ]+$|[^\w、。・？！?!\s]")
_UNIT = re.compile("([^、。？！?!]+)([、。？！?!]?)")
_LONG_VOWEL = re.compile(
    "(?<=[おこそとのほもよろごぞどぼぽょくすつぬふむゆるぐずゅ])う|(?<=[えけせてねへめれげぜでべ])い"
)


class Phrase(NamedTuple):
    """A content word and what hangs on it (文節)."""

    pieces: tuple[Piece, ...]
    head: Word
    mark: str  # that ends its unit, or nothing


def phrases(line: str) -> list[Phrase]:
    found = []
    for unit, mark in _UNIT.findall(_NOT_SPOKEN.sub("", line)):
        found += unit_phrases(normalise(unit)[0].replace("、", ""), mark or "。")
    return found


def unit_phrases(unit: str, mark: str) -> list[Phrase]:
    groups: list[list[Word]] = []
    for word in tokenise(unit):
        if groups and _attaches(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [_phrase(tuple(words), mark if words is groups[-1] else "") for words in groups]


def word_piece(word: Word, first: bool) -> Piece:
    return _word_piece(word.surface, word.reading, word.pos, first)


def tag_of(pos: str, *, first: bool) -> int:
    """Number a part of speech, and whether its word opens a phrase."""
    return 3 + 2 * PARTS_OF_SPEECH.index(pos) + first if pos in PARTS_OF_SPEECH else 2


def respelled(pieces: list[Piece], draw: random.Random) -> list[Piece]:
    """Sometimes give the kana its written particles, or its pronounced long vowels."""
    style = draw.random()
    if style < 0.3:
        return [piece._replace(kana=piece.written) if piece.written in PRONOUNCED else piece for piece in pieces]
    if style < 0.42:
        return [piece._replace(kana=_LONG_VOWEL.sub("ー", piece.kana)) for piece in pieces]
    return pieces


def spaced(pieces: list[Piece], draw: random.Random) -> list[Piece]:
    """Put a space in place of each mark. Some recognisers also put one before each phrase, or each word."""
    style = draw.choices(("marks", "phrases", "words"), (35, 45, 20))[0]
    result: list[Piece] = []
    for piece in pieces:
        previous = result[-1] if result else _SPACE
        opens_a_phrase = (
            (piece.tag > 2 and piece.tag % 2 == 0) or piece.group != previous.group or piece.kind == "filler"
        )
        wanted = piece.kind == "pause" or style == "words" or (style == "phrases" and opens_a_phrase)
        if wanted and previous is not _SPACE:
            result.append(_SPACE)
        if piece.kind != "pause":
            result.append(piece)
    return result


def in_kana(pieces: list[Piece]) -> list[Piece]:
    """Write the words in kana, and keep the marks."""
    return [piece if piece.kind == "pause" else piece._replace(written=piece.kana) for piece in pieces]


def _attaches(previous: Word, word: Word) -> bool:
    if word.pos in ("助詞", "助動詞", "接尾辞") or previous.pos == "接頭辞" or word.subpos == "助動詞語幹":
        return True
    if word.subpos == "非自立可能":
        return previous.subpos == "接続助詞" or previous.pos == "動詞" or previous.detail == "サ変可能"
    return word.pos == previous.pos == "名詞" and previous.detail != "副詞可能"


def _phrase(words: tuple[Word, ...], mark: str) -> Phrase:
    return Phrase(tuple(word_piece(word, not place) for place, word in enumerate(words)), words[0], mark)


@cache
def _word_piece(surface: str, reading: str, pos: str, first: bool) -> Piece:
    kana = _EVERYDAY_READINGS.get(surface, reading)
    return Piece(surface, PRONOUNCED.get(kana, kana) if pos == "助詞" else kana, tag=tag_of(pos, first=first))
