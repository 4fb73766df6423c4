"""Counts and entropies of all the n-grams in a corpus, in memory that follows the corpus and not its n-grams."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from habitstream.habits.ngrams import LONGEST, extended
from habitstream.habits.sample import Sample

Array = NDArray[Any]
Table = tuple[Array, Array, Array]  # hashes, counts and entropies, as a population holds them

_SHARES = 64  # n-grams are counted a share at a time, by their first word


def count_grams(samples: Sequence[Sample], fewest_speakers: int) -> Table:
    """Return the n-grams that enough speakers use. Their entropies are summed before anything is pruned."""
    corpus = _Corpus(samples)
    shares = (corpus.words % _SHARES).astype(np.uint8)[:-1]
    tables = [
        table for share in range(_SHARES) for table in corpus.count(np.flatnonzero(shares == share), fewest_speakers)
    ]
    hashes, counts, entropies = (np.concatenate(column) for column in zip(*tables, strict=True))
    del tables
    order = hashes.argsort()
    return hashes[order], counts[order], entropies[order]


class _Corpus:
    """All the words in one array, with 0 at each unit's edge, and each turn's speaker and topic."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        hashes = np.unique(np.concatenate([sample.vocabulary for sample in samples]))  # the edge's is the lowest
        self.hashes = hashes
        self.words = np.concatenate(
            [*(hashes.searchsorted(s.vocabulary).astype(np.uint32)[s.words] for s in samples), np.zeros(1, np.uint32)]
        )
        self.turn_ends = np.concatenate([sample.turn_lengths for sample in samples]).cumsum(dtype=np.int64)
        firsts = np.cumsum([0, *(len(sample.speakers) for sample in samples[:-1])])
        self.speakers = np.concatenate([first + s.turn_speakers for first, s in zip(firsts, samples, strict=True)])
        self.topic_hashes, self.topics = np.unique(
            np.concatenate([s.turn_topics for s in samples]), return_inverse=True
        )
        named = np.fromiter(set().union(*(sample.named_topics for sample in samples)), np.uint64)
        self.named = np.isin(self.topic_hashes, named)

    def count(self, starts: Array, fewest_speakers: int) -> Iterator[Table]:
        """Count the n-grams at these places, growing only those that enough speakers use."""
        turns = self.turn_ends.searchsorted(starts, side="right")
        grams = np.zeros(len(starts), np.uint64)
        for length in range(1, LONGEST + 2):  # the longest are needed as neighbours
            last = self.words[starts + length - 1]
            grams = extended(grams, self.hashes[last])
            hashes, rows, counts = np.unique(grams, return_inverse=True, return_counts=True)
            speaker_cells = _cells(rows, self.speakers[turns])
            common = np.bincount(speaker_cells[0], minlength=len(hashes)) >= fewest_speakers
            kept = common[rows]
            starts, turns, grams, rows, last = starts[kept], turns[kept], grams[kept], rows[kept], last[kept]

            topic_cells = _cells(rows, self.topics[turns])
            left, right = (_cells(rows, self.words.take(starts + shift, mode="clip")) for shift in (-1, length))
            entropies = np.stack([_entropy(c, counts) for c in (speaker_cells, topic_cells, left, right)], axis=1)
            yield hashes[common], counts[common].astype(np.uint32), entropies[common].astype(np.float32)

            is_candidate = np.zeros(len(hashes), bool)
            is_candidate[rows] = (self.words[starts] != 0) & (last != 0) & (length <= LONGEST)
            yield self._topic_counts(hashes, is_candidate, topic_cells)
            if length > 1:
                inside = last != 0
                starts, turns, grams = starts[inside], turns[inside], grams[inside]

    def _topic_counts(self, hashes: Array, is_candidate: Array, cells: Table) -> Table:
        rows, topics, counts = (column[is_candidate[cells[0]] & self.named[cells[1]]] for column in cells)
        with_topic = extended(hashes[rows], self.topic_hashes[topics])
        return with_topic, counts.astype(np.uint32), np.zeros((len(rows), 4), np.float32)


def _cells(rows: Array, outcomes: Array) -> Table:
    """Return each pair of n-gram and outcome that occurs, and its count."""
    pairs, counts = np.unique(rows.astype(np.int64) << 32 | outcomes, return_counts=True)
    return pairs >> 32, pairs & 0xFFFF_FFFF, counts


def _entropy(cells: Table, totals: Array) -> Array:
    rows, _, counts = cells
    shares = counts / totals[rows]
    return np.bincount(rows, -shares * np.log2(shares), len(totals))
