"""What the network sees of each letter: a few rows of one embedding table."""

import re
from array import array
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from habitstream.japanese.script import is_kanji
from habitstream.repairs.passage import Letter, Passage

# The table's parts, in order. Letters, tags, words and n-grams are hashed into theirs.
PARTS = {"letter": 4096, "tags": 4096, "place in word": 512, "word": 1 << 15, "mark": 8, "n-grams": 1 << 17}
TABLE_ROWS = sum(PARTS.values())
OWN_ROWS = 5  # of a letter, before its three n-grams

Rows = NDArray[np.uint32]

_FIRST_NGRAM = TABLE_ROWS - PARTS["n-grams"]
_AFTER_A_SPACE = 1
_MARKS = {**dict.fromkeys("。．.｡\n", 2), **dict.fromkeys("？?", 3), **dict.fromkeys("！!", 4)}  # a comma is 0
_MARK_OR_SPACE = re.compile(f"[{''.join(_MARKS)}]|[ 　](?!\\s)")
_NGRAM_WEIGHTS = np.array(  # of the letters at -2, -1, 0 and +1, for a bigram, a trigram and a 4-gram
    [
        [0, 0, 0x2545F491],
        [0, 0x85EBCA6B, 0x27D4EB2F],
        [0x9E3779B1, 0xC2B2AE35, 0x165667B1],
        [0x7FEB352D, 0x846CA68B, 0x5BD1E995],
    ],
    np.uint32,
)


def own_rows(passage: Passage, start: int, end: int) -> Rows:
    """Return a row of each part but the n-grams, for each letter of `start:end`."""
    letters = passage.letters[start:end]
    rows = np.frombuffer(bytearray().join(map(_letter_rows, letters)), np.uint32).reshape(-1, OWN_ROWS)
    original, offsets = passage.original, passage.offsets
    end = start + len(letters)
    for mark in _MARK_OR_SPACE.finditer(original, offsets[start - 1] + 1 if start else 0, offsets[end - 1] + 1):
        index = passage.index(mark.start())
        if mark[0] in _MARKS:
            rows[index - start, -1] += _MARKS[mark[0]]
        elif index and "、" not in passage.folded[index - 1 : index + 1]:
            rows[index - start, -1] += _AFTER_A_SPACE
    return rows


def with_ngrams(own: Rows) -> Rows:
    """Add the rows of the n-grams around each letter."""
    padded = np.zeros(len(own) + 3, np.uint32)
    padded[2:-1] = own[:, 0]
    around: Rows = np.ndarray((len(own), 4), np.uint32, padded, strides=(4, 4))
    return np.concatenate((own, ((around @ _NGRAM_WEIGHTS) >> 15) + _FIRST_NGRAM), 1)


@lru_cache(maxsize=1 << 15)
def _letter_rows(letter: Letter) -> bytes:
    code = ord(letter.folded)
    kana_or_mark = "、" <= letter.folded <= "ー"
    own = code - 0x3000 if kana_or_mark else 256 + code % (PARTS["letter"] - 256)
    rows, base = array("I"), 0
    for value, size in zip((own, letter.tag, _shape(letter), letter.key, 0), PARTS.values(), strict=False):
        rows.append(base + value % size)
        base += size
    return rows.tobytes()


def _shape(letter: Letter) -> int:
    word = letter.word
    place = (min(len(word.surface), 8) - 1) * 8 + min(letter.place, 7)
    katakana = "ァ" <= word.surface[letter.place] <= "ヶ"
    return place * 8 + 4 * katakana + 2 * is_kanji(letter.folded) + bool(word.lemma)
