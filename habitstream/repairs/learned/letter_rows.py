"""What the network sees of each letter: a few rows of one embedding table."""

import re
from array import array
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from habitstream.japanese.script import is_kanji
from habitstream.repairs.passage import Letter, Passage

# The table's parts, in order. N-grams, letters, tags and words are hashed into theirs.
PARTS = {"n-grams": 1 << 17, "letter": 4096, "tags": 4096, "place in word": 512, "word": 1 << 15, "mark": 8}
TABLE_ROWS = sum(PARTS.values())
OWN_ROWS = 5  # of a letter, before its three n-grams

Rows = NDArray[np.uint32]

_AFTER_A_SPACE = 1
_MARKS = {**dict.fromkeys("。．.｡\n", 2), **dict.fromkeys("？?", 3), **dict.fromkeys("！!", 4)}  # a comma is 0
_MARK_OR_SPACE = re.compile(f"[{''.join(_MARKS)}]|[ 　](?!\\s)")
_NGRAM_WEIGHTS = (  # of the letters at -2, -1, 0 and +1
    (0, 0, 0x9E3779B1, 0x7FEB352D),
    (0, 0x85EBCA6B, 0xC2B2AE35, 0x846CA68B),
    (0x2545F491, 0x27D4EB2F, 0x165667B1, 0x5BD1E995),
)
# One product with the own rows of those four letters copies the letter's, and hashes its n-grams.
_MIXER = np.zeros((OWN_ROWS + len(_NGRAM_WEIGHTS), 4 * OWN_ROWS), np.uint32)
_MIXER[:OWN_ROWS, 2 * OWN_ROWS : 3 * OWN_ROWS] = np.eye(OWN_ROWS)
_MIXER[OWN_ROWS:, ::OWN_ROWS] = _NGRAM_WEIGHTS
_SHIFTS = np.array([[0]] * OWN_ROWS + [[15]] * len(_NGRAM_WEIGHTS), np.uint32)
_BLANK = bytes(4 * OWN_ROWS)


def own_rows(passage: Passage, start: int, end: int) -> bytes:
    """Return a row of each part but the n-grams, in 32 bits, for each letter of `start:end`."""
    rows = array("I", b"".join(map(_letter_rows, passage.letters[start:end])))
    original, offsets = passage.original, passage.offsets
    for mark in _MARK_OR_SPACE.finditer(original, offsets[start - 1] + 1 if start else 0, offsets[end - 1] + 1):
        index = passage.index(mark.start())
        mark_row = (index - start + 1) * OWN_ROWS - 1
        if mark[0] in _MARKS:
            rows[mark_row] += _MARKS[mark[0]]
        elif index and "、" not in passage.folded[index - 1 : index + 1]:
            rows[mark_row] += _AFTER_A_SPACE
    return rows.tobytes()


def with_ngrams(own: bytes) -> Rows:
    """Return a column for each letter: its own rows, and those of the n-grams around it."""
    shape, strides = (4 * OWN_ROWS, len(own) // len(_BLANK)), (4, len(_BLANK))
    rows: Rows = (_MIXER @ np.ndarray(shape, np.uint32, _BLANK * 2 + own + _BLANK, 0, strides)) >> _SHIFTS
    return rows


@lru_cache(maxsize=1 << 15)
def _letter_rows(letter: Letter) -> bytes:
    code = ord(letter.folded)
    kana_or_mark = "、" <= letter.folded <= "ー"
    own = code - 0x3000 if kana_or_mark else 256 + code % (PARTS["letter"] - 256)
    base, *sizes = PARTS.values()
    rows = array("I")
    for value, size in zip((own, letter.tag, _shape(letter), letter.key, 0), sizes, strict=True):
        rows.append(base + value % size)
        base += size
    return rows.tobytes()


def _shape(letter: Letter) -> int:
    word = letter.word
    place = (min(len(word.surface), 8) - 1) * 8 + min(letter.place, 7)
    katakana = "ァ" <= word.surface[letter.place] <= "ヶ"
    return place * 8 + 4 * katakana + 2 * is_kanji(letter.folded) + bool(word.lemma)
