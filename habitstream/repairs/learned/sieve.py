"""Two linear models that reject most repeats in a few table lookups, so that most turns never reach the network."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray

from habitstream.repairs.learned.candidates import Candidate
from habitstream.repairs.passage import HASHES, Letter, Passage

SIZE = 4 * HASHES  # weights in a mesh. A feature is a sum of hashes, which stays below this
PAIR_FEATURES = (
    "first tag and distance",
    "restart's tag and distance",
    "last tag and restart's tag",
    "tag before and first tag",
    "first word",
    "restart's word",
    "last word",
)
FEATURES = (
    "lengths",
    "first tag and lengths",
    "last tag and restart's tag",
    "tag before and first tag",
    "tag where the restart parts",
    "tags where both part",
    "first word",
    "restart's word",
    "last word",
    "last letter and restart's letter",
    "letter before and first letter",
    "restart's letter and the one where it parts",
    "last word and the one before it",
    "letters not said again",
)


def pair_features(passage: Passage, start: int, restart: int) -> tuple[int, ...]:
    letters, folded, span = passage.letters, passage.folded, restart - start
    head, tail, again = letters[start], letters[restart - 1], letters[restart]
    near, two_alike = span < 4, folded.startswith(folded[start : start + 2], restart)
    likeness = 2 * two_alike + (head.folded == again.folded)
    distance = 4 * (span if near else 3 + span // 4) + likeness
    return (
        head.tag + distance,
        again.tag + distance + HASHES,
        tail.tag * 2 + again.tag + HASHES + near,
        (letters[start - 1].tag if start else 0) * 3 + head.tag,
        head.key + likeness * 2 + near + 2 * HASHES,
        again.key * 3 + likeness * 2 + near,
        tail.key * 2 + two_alike + 2 * HASHES,
    )


def features(letters: list[Letter], candidate: Candidate) -> tuple[int, ...]:
    start, end, restart, same_letters, same_sounds, lead = candidate
    before, head, tail, again = letters[start - 1], letters[start], letters[end - 1], letters[restart]
    span, inserted, paused = end - start, restart > end, tail.folded == "、"
    short = (span if span < 4 else 4) + 5 * inserted
    same = same_sounds if same_sounds < 6 else 6
    rest = span - same_letters - paused
    rest = (rest if rest < 5 else 5) + 7 * inserted
    parted = letters[restart + same_letters] if restart + same_letters < len(letters) else again
    dropped = letters[start + same_letters]
    return (
        ((((span * 7 + same) * 2 + inserted) * 2 + paused) * 2 + (same_letters >= span - 1)) * 2 + (lead > 0),
        head.tag + short * 7 + same + 2 * HASHES,
        tail.tag * 3 + again.tag + inserted,
        (before.tag if start else 0) + head.tag * 3,
        parted.tag * 2 + same + HASHES,
        parted.tag * 2 + dropped.tag + rest,
        head.key * 3 + short,
        again.key * 2 + same,
        tail.key * 4 + inserted,
        (ord(tail.folded) * 3_001 + ord(again.folded) * 2 + (span < 3)) % SIZE,
        ((ord(before.folded) if start else 0) * 4_001 + ord(head.folded) * 2 + (span < 3)) % SIZE,
        (ord(again.folded) * 5_003 + ord(parted.folded) * 7 + same) % SIZE,
        tail.key + (letters[end - 2].tag if end > 1 else 0) * 2 + HASHES,
        ((rest * 7 + same) * 27 + restart - end) * 2 + paused + 3 * HASHES,
    )


class Sieve:
    """A coarse mesh for pairs of places, and a fine one for candidates. Weights that add up to more than 0 pass."""

    def __init__(self, meshes: NDArray[Any]) -> None:
        self._coarse, self._fine = (weights.data.cast("B").cast("f").__getitem__ for weights in meshes)

    def admits(self, passage: Passage, start: int, restart: int) -> bool:
        return sum(map(self._coarse, pair_features(passage, start, restart))) > 0

    def keep(self, letters: list[Letter], candidates: Iterable[Candidate]) -> list[tuple[float, Candidate]]:
        """Return the candidates worth the network's time, each after its score."""
        kept = []
        for candidate in candidates:
            if (score := sum(map(self._fine, features(letters, candidate)))) > 0:
                kept.append((score, candidate))
        return kept
