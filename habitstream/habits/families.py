"""Chooses one phrase among its pieces and extensions: ね, ですね or そうですね."""

from collections.abc import Set
from typing import NamedTuple

from habitstream.habits.method import Catchphrase
from habitstream.habits.phrases import LEANING, Phrase

WHOLE = 0.8  # an extension with this share of a phrase's uses takes its place
ADVANTAGE = 4.0  # in the score of the phrase already reported, so that a near tie does not flicker
_HOSTS = ("です", "ます", "ました", "でした", "ません", "た", "ですね", "ね")


class Candidate(NamedTuple):
    phrase: Phrase
    uses: float
    is_rare: bool  # in the population
    found: Catchphrase


def is_piece(piece: Phrase, whole: Phrase) -> bool:
    if len(piece.sound) >= len(whole.sound) or (piece.shape == "filler" and len(piece.sound) == 1):
        return False
    at_an_edge = whole.sound.endswith(piece.sound) or whole.sound.startswith(piece.sound)
    return piece.spelling in whole.spelling or (at_an_edge and len(piece.sound) > 1)


def one_of_each_family(held: dict[int, Candidate], reported: Set[int]) -> list[int]:
    """Keep the best of each family, or its extension if that is what is mostly said. Return the keys, best first."""
    nested = [(piece, whole) for piece in held for whole in held if is_piece(held[piece].phrase, held[whole].phrase)]
    dropped = {whole for piece, whole in nested if _only_carries(held[whole], held[piece])}
    for piece, whole in nested:
        needed = WHOLE * (1.15 if piece in reported else 0.85 if whole in reported else 1)
        copies = held[whole].phrase.sound.count(held[piece].phrase.sound) or 1  # やれやれ holds やれ twice
        if whole not in dropped and copies * held[whole].uses >= needed * held[piece].uses:
            dropped.add(piece)
    for key in sorted(held, key=lambda key: (-held[key].found.score * (ADVANTAGE if key in reported else 1), key)):
        if key not in dropped:
            dropped.update(other for pair in nested if key in pair for other in pair if other != key)
    return sorted(held.keys() - dropped, key=lambda key: (-held[key].found.score, key))


def _only_carries(whole: Candidate, piece: Candidate) -> bool:
    """Whether an extension adds only what any ending follows: the です of ですばい, or the 高い of 高いっすね."""
    host = whole.phrase.spelling.removesuffix(piece.phrase.spelling)
    if host == whole.phrase.spelling or not (piece.phrase.shape in LEANING or whole.phrase.shape in LEANING):
        return False
    is_adjective = whole.phrase.shape == "predicate" and host.endswith("い") and len(piece.phrase.sound) > 2
    return is_adjective or (piece.is_rare and len(piece.phrase.spelling) > 1 and host.endswith(_HOSTS))
