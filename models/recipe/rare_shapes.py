"""Shapes that real speech has too seldom to teach: slips of the tongue, and idioms that say a noun twice."""

import random
from collections.abc import Iterator

from models.recipe.injection import Speaker
from models.recipe.labels import Piece
from models.recipe.phrases import PAUSE, PRONOUNCED, Phrase

# What stands between a noun and itself, and what then follows: 私は私で, 人と人との, 猫には猫の.
_NOUN_IDIOMS = (
    ("は", "で"),
    ("は", "の"),
    ("は", "なりに"),
    ("には", "の"),
    ("と", "との"),
    ("も", "で"),
    ("なら", "で"),
)


def rare_shapes(lines: list[list[Phrase]], seed: int) -> Iterator[list[Piece]]:
    """Yield each line in which a shape fits, with that shape."""
    speaker, draw = Speaker(lines, seed), random.Random(seed)
    for line in lines:
        index = draw.randrange(len(line))
        phrase, pause = line[index], [PAUSE] * (draw.random() < 0.4)
        if _is_a_topic(phrase) and index < len(line) - 1:
            link, ending = (Piece(word, PRONOUNCED.get(word, word)) for word in draw.choice(_NOUN_IDIOMS))
            said = [*phrase.pieces[:-1], link, *phrase.pieces[:-1], ending]
        elif len(phrase.head.reading) > 2 and phrase.head.subpos != "数詞" and draw.random() < 0.25:
            said = [speaker.slip(phrase.pieces)._replace(kind="repair", group=1), *pause, *phrase.pieces]
        else:
            continue
        yield [*_spoken(line[:index]), *said, *_spoken(line[index + 1 :])]


def _is_a_topic(phrase: Phrase) -> bool:
    return phrase.head.pos in ("名詞", "代名詞") and len(phrase.pieces) == 2 and phrase.pieces[-1].written == "は"


def _spoken(phrases: list[Phrase]) -> Iterator[Piece]:
    for phrase in phrases:
        yield from phrase.pieces
        if phrase.mark:
            yield Piece(phrase.mark, "", "pause")
