"""Stretches of labelled turns packed into flat arrays, as the network is trained on them."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from habitstream.repairs.learned.candidates import Candidate
from habitstream.repairs.learned.description import describe, style_of
from habitstream.repairs.learned.letter_rows import OWN_ROWS, own_rows
from habitstream.repairs.learned.network import ANCHORS, MEASURES
from habitstream.repairs.learned.shortlist import Group, shortlist
from habitstream.repairs.learned.sieve import Sieve
from habitstream.repairs.passage import Passage
from models.recipe.labels import EITHER, Labelled, judge

GAP = 4  # blank letters between stretches: as many as the widest convolution reaches
BLANK = -1

Array = NDArray[Any]


@dataclass
class Examples:
    rows: Array  # for each letter
    labels: Array  # for each letter: its kind, its tag and whether it is hesitant
    described: Array  # for each candidate, with anchors counted from its stretch's start
    verdicts: Array
    letters: Array  # how many each stretch has, with its gap
    candidates: Array
    folds: Array  # of each stretch

    def __post_init__(self) -> None:
        self.letter_starts = np.cumsum(self.letters) - self.letters
        self.candidate_starts = np.cumsum(self.candidates) - self.candidates

    def __len__(self) -> int:
        return len(self.letters)

    def take(self, stretches: Array) -> "Examples":
        letters = ranges(self.letter_starts[stretches], self.letters[stretches])
        candidates = ranges(self.candidate_starts[stretches], self.candidates[stretches])
        counts = self.letters[stretches], self.candidates[stretches], self.folds[stretches]
        return Examples(
            self.rows[letters], self.labels[letters], self.described[candidates], self.verdicts[candidates], *counts
        )

    def batches(self, size: int, random: np.random.Generator) -> Iterator["Examples"]:
        """Yield shuffled batches of about `size` stretches without end."""
        while True:
            yield from map(self.take, np.array_split(random.permutation(len(self)), max(1, len(self) // size)))


def joined(parts: Sequence[Examples]) -> Examples:
    return Examples(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Examples)))


def verdict_on(turn: Labelled, passage: Passage, candidate: Candidate) -> int:
    return judge(turn, passage.offsets[candidate.start - candidate.lead], passage.offsets[candidate.end])


def pack(turns: Iterable[tuple[int, Labelled]], sieve: Sieve | None) -> Examples:
    """Pack the stretches that the cleaner would show the network, from turns that each come after their fold.

    With no sieve, a stretch is a whole turn and has no candidates, as when fillers are looked for.
    """
    rows, labels, described, verdicts, counts = bytearray(), array("b"), array("h"), array("b"), array("i")
    for fold, turn in turns:
        passage = Passage(turn.text)
        if not (length := len(passage.letters)):
            continue
        style = style_of(passage)
        for start, end, candidates in (
            shortlist(sieve, passage, 0, length).groups() if sieve else [Group(0, length, ())]
        ):
            rows += own_rows(passage, start, end) + bytes(4 * OWN_ROWS * GAP)
            for offset in passage.offsets[start:end]:
                labels.extend((turn.kinds[offset], turn.tags[offset], turn.hesitant[offset]))
            labels.extend((BLANK, 0, EITHER) * GAP)
            for candidate in candidates:
                description = describe(passage, candidate, style, end)
                described.extend([place - start for place in description[:-MEASURES]])
                described.extend(description[-MEASURES:])
                verdicts.append(verdict_on(turn, passage, candidate))
            counts.extend((end - start + GAP, len(candidates), fold))
    return Examples(
        np.frombuffer(rows, np.uint32).reshape(-1, OWN_ROWS),
        np.array(labels).reshape(-1, 3),
        np.array(described, np.int16).reshape(-1, ANCHORS + 1 + MEASURES),
        np.array(verdicts, np.int8),
        *np.array(counts, np.int64).reshape(-1, 3).T,
    )


def ranges(starts: Array, lengths: Array) -> Array:
    """Return the indices of all the stretches, one after another."""
    indices: Array = np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return indices
