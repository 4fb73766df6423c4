"""Counters of the words to the left and right of a phrase.

A neighbour is kept only as one of eight classes: enough to see that a phrase always has the same one, and too little
to tell which. A phrase's sixteen counters are the bytes of one integer, so a use costs one addition.
"""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from habitstream.habits import roles
from habitstream.japanese.words import Word

CLASSES = 8
EDGE = 0  # a unit's start or end
_NAME = 1  # every name and number
_FINISHED = 2  # every word that can end a sentence, on the left of a phrase
AFTER_A_SENTENCE = _FINISHED * CLASSES  # the code of that neighbour
UNKNOWN = CLASSES * CLASSES  # the code of a use that was stored without its neighbours

# What a use adds, by its code: the left neighbour's class, and then the right one's.
_STEPS = [*((1 << 8 * left) + (1 << 8 * (CLASSES + right)) for left in range(CLASSES) for right in range(CLASSES)), 0]
_TOP_BITS = int.from_bytes(b"\x80" * 2 * CLASSES, "little")


class Company(NamedTuple):
    """Shares of a phrase's uses."""

    opens: float  # a unit
    closes: float
    same_left: float  # beside the commonest class of word. Any phrase may always follow a finished sentence.
    same_right: float


def codes_of(word: Word, role: str) -> tuple[int, int]:
    """Return a word's code as a left neighbour, and as a right one. A use's code is the sum of its neighbours'."""
    if role == roles.NAME:
        return _NAME * CLASSES, _NAME
    is_finished = word.form.startswith("終止形") or role == roles.FINAL or word.surface in roles.POLITE_ENDS
    left, right = codes_of_letters(word.surface)
    return AFTER_A_SENTENCE if is_finished else left, right


def codes_of_letters(letters: str) -> tuple[int, int]:
    hashed = zlib.crc32(letters.encode(errors="surrogatepass"))
    return (3 + hashed % (CLASSES - 3)) * CLASSES, 2 + hashed % (CLASSES - 2)


def counted(counters: int, uses: Iterable[tuple[object, int]]) -> int:
    """Add a few uses. All the counters are halved when one reaches 128, so old neighbours fade."""
    for _, code in uses:
        counters += _STEPS[code]
    return counters >> 1 & ~_TOP_BITS if counters & _TOP_BITS else counters


def company(counters: int) -> Company:
    counts = to_bytes(counters)
    left, right = counts[:CLASSES], counts[CLASSES:]
    lefts, rights = sum(left) or 1, sum(right) or 1
    same_left = max(left[_NAME], *left[_FINISHED + 1 :]) / lefts
    return Company(left[EDGE] / lefts, right[EDGE] / rights, same_left, max(right[1:]) / rights)


def listed(counters: int) -> dict[str, list[int]]:
    counts = list(to_bytes(counters))
    return {"left": counts[:CLASSES], "right": counts[CLASSES:]}


def to_bytes(counters: int) -> bytes:
    return counters.to_bytes(2 * CLASSES, "little")


def from_bytes(data: bytes) -> int:
    return int.from_bytes(data, "little")
