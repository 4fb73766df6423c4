"""What the network sees: rows of one embedding table, a few for each letter and a few for each candidate."""

from array import array
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from habitstream.japanese.script import KANJI, is_kanji
from habitstream.japanese.words import Word
from habitstream.repairs.learned.candidates import Candidate
from habitstream.repairs.passage import Passage, word_letters

# The table's parts, in order. Words and letter n-grams are hashed into theirs.
_LETTERS, _TAGS, _SHAPES, _WORDS, _NGRAMS = 4096, 4096, 512, 1 << 15, 1 << 17
LETTER_ROWS = _LETTERS + _TAGS + _SHAPES + _WORDS + _NGRAMS
ROWS_PER_WORD_LETTER = 4
ANCHORS = 6  # letters whose states describe a candidate
MEASURES, MEASURE_VALUES = 12, 32

_NGRAM_WEIGHTS = np.array(  # of the letters at -2, -1, 0 and +1, for a bigram, a trigram and a 4-gram
    [
        [0, 0, 0x2545F491],
        [0, 0x85EBCA6B, 0x27D4EB2F],
        [0x9E3779B1, 0xC2B2AE35, 0x165667B1],
        [0x7FEB352D, 0x846CA68B, 0x5BD1E995],
    ],
    np.uint32,
)


def word_rows(passage: Passage) -> NDArray[np.uint32]:
    """Return, for each letter, the rows of the letter, its word's tags, its place in the word and the word."""
    return np.frombuffer(b"".join(map(_word_rows, passage.words)), np.uint32).reshape(-1, ROWS_PER_WORD_LETTER)


def ngram_rows(letter_rows: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Return the rows of the n-grams around each letter, given the letters' own rows."""
    padded = np.zeros(len(letter_rows) + 3, np.uint32)
    padded[2:-1] = letter_rows
    around: NDArray[np.uint32] = np.ndarray((len(letter_rows), 4), np.uint32, padded, strides=(4, 4))
    rows: NDArray[np.uint32] = ((around @ _NGRAM_WEIGHTS) >> 15) + (LETTER_ROWS - _NGRAMS)
    return rows


def describe(passage: Passage, candidates: Sequence[Candidate]) -> list[tuple[int, ...]]:
    """Return each candidate's anchors, then its measures. An anchor may be one past the last letter."""
    folded = passage.folded
    style = 2 * bool(KANJI.search(folded)) + ("、" in folded)
    described: list[tuple[int, ...]] = []
    for start, end, restart, same_letters, same_sounds in candidates:
        said = passage.sound(start, end)
        rest, follows = said[same_sounds:], passage.sound(restart, restart + len(said) + 6)[same_sounds:]
        same = max(same_letters, 1)
        pauses = folded.count("、", start, end)
        described.append(
            (
                start,
                end - 1,
                restart - 1,
                restart,
                min(start + same, end),
                restart + same,
                end - start,
                min(len(said), 31),
                min(same_letters, 15) + 16 * (restart > end),
                min(same_sounds, 31),
                min(len(rest), 15) + 16 * (same_sounds > 1),
                restart - end,
                min(pauses, 3) * 8 + 4 * (folded[end - 1] == "、") + style,
                min(len(rest), 5) * 5 + min(sum(rest[i : i + 2] in follows for i in range(len(rest) - 1)), 4)
                if rest
                else 0,
                min(same_sounds, 5) * 5 + min(len(rest), 4),
                min(len(folded) - restart - same, 7) * 4 + style,
                _likeness(passage, start, restart),
                min(same_letters, 3) * 8 + min(end - start - same_letters - pauses, 7)
                if same_letters <= end - start - pauses
                else 31,
            )
        )
    return described


def _likeness(passage: Passage, start: int, restart: int) -> int:
    one, other = passage.letters[start], passage.letters[restart]
    return (
        (one.word.lemma == other.word.lemma)
        + 2 * (one.word is other.word)
        + 4 * (one.folded == other.folded)
        + 8 * (one.place == 0)
        + 16 * (other.place == 0)
    )


@lru_cache(maxsize=1 << 15)
def _word_rows(word: Word) -> bytes:
    rows = array("I")
    length = len(word.surface)
    for letter in word_letters(word):
        place, folded = letter.place, letter.folded
        katakana = "ァ" <= word.surface[place] <= "ヶ"
        parts = (
            (ord(folded) - 0x3000 if "、" <= folded <= "ー" else 256 + ord(folded) % (_LETTERS - 256), _LETTERS),
            (letter.tag, _TAGS),
            (
                ((min(length, 8) - 1) * 8 + min(place, 7)) * 8
                + 4 * katakana
                + 2 * (is_kanji(folded))
                + bool(word.lemma),
                _SHAPES,
            ),
            (letter.key, _WORDS),
        )
        base = 0
        for value, size in parts:
            rows.append(base + value % size)
            base += size
    return rows.tobytes()
