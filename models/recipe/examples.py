"""Labelled turns packed into flat arrays, as the network is trained on them."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from habitstream.repairs.learned.candidates import find_candidates
from habitstream.repairs.learned.features import ANCHORS, MEASURES, ROWS_PER_WORD_LETTER, describe, word_rows
from habitstream.repairs.passage import Passage
from models.recipe.labels import Labelled, judge

GAP = 4  # blank letters between turns: as many as the widest convolution reaches
BLANK = -1


@dataclass
class Examples:
    rows: np.ndarray  # for each letter
    kinds: np.ndarray
    tags: np.ndarray
    described: np.ndarray  # for each candidate, with anchors counted from its turn's start
    verdicts: np.ndarray
    letter_starts: np.ndarray  # for each turn, and one more
    candidate_starts: np.ndarray

    def __len__(self) -> int:
        return len(self.letter_starts) - 1

    def take(self, turns: np.ndarray) -> "Examples":
        letters, letter_starts = _ranges(self.letter_starts, turns)
        candidates, candidate_starts = _ranges(self.candidate_starts, turns)
        by_letter = (self.rows[letters], self.kinds[letters], self.tags[letters])
        return Examples(
            *by_letter, self.described[candidates], self.verdicts[candidates], letter_starts, candidate_starts
        )

    def __add__(self, other: "Examples") -> "Examples":
        joined = {}
        for name, mine in vars(self).items():
            theirs = getattr(other, name)
            joined[name] = np.concatenate([mine, theirs[1:] + mine[-1] if name.endswith("starts") else theirs])
        return Examples(**joined)


def _ranges(starts: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    lengths = starts[turns + 1] - starts[turns]
    new_starts = np.concatenate([[0], np.cumsum(lengths)])
    return np.arange(new_starts[-1]) + np.repeat(starts[turns] - new_starts[:-1], lengths), new_starts


def pack(turns: Iterable[Labelled]) -> Examples:
    rows, kinds, tags, described, verdicts = bytearray(), array("b"), array("b"), array("h"), array("b")
    letter_starts, candidate_starts = [0], [0]
    for turn in turns:
        passage = Passage(turn.text)
        offsets = passage.offsets
        candidates = find_candidates(passage, 0, len(passage.text))
        rows += word_rows(passage).tobytes() + bytes(4 * ROWS_PER_WORD_LETTER * GAP)
        kinds.extend([turn.kinds[offset] for offset in offsets[:-1]] + [BLANK] * GAP)
        tags.extend([turn.tags[offset] for offset in offsets[:-1]] + [0] * GAP)
        for description in describe(passage, candidates):
            described.extend(description)
        verdicts.extend(judge(turn, offsets[candidate.start], offsets[candidate.end]) for candidate in candidates)
        letter_starts.append(len(kinds))
        candidate_starts.append(len(verdicts))
    return Examples(
        np.frombuffer(rows, np.uint32).reshape(-1, ROWS_PER_WORD_LETTER),
        *map(np.array, (kinds, tags)),
        np.array(described).reshape(-1, ANCHORS + MEASURES),
        *map(np.array, (verdicts, letter_starts, candidate_starts)),
    )
