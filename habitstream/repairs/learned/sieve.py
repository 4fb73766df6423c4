"""A linear model that rejects most candidates in a few table lookups, so that most turns never reach the network."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray

from habitstream.repairs.learned.candidates import Candidate
from habitstream.repairs.passage import Letter

SIZE = 262_139  # weights; a prime, as features are hashed into them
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
        ((head.tag * 10 + short) * 31 + same + 5_000) % SIZE,
        (tail.tag * 4_099 + again.tag * 7 + inserted) % SIZE,
        ((before.tag if start else 0) * 8_209 + head.tag * 3) % SIZE,
        (parted.tag * 53 + same + 900_000) % SIZE,
        (parted.tag * 6_151 + dropped.tag * 37 + rest) % SIZE,
        (head.key * 11 + short) % SIZE,
        (again.key * 13 + same) % SIZE,
        (tail.key * 17 + inserted) % SIZE,
        (ord(tail.folded) * 65_537 + ord(again.folded) * 19 + (span < 3)) % SIZE,
        ((ord(before.folded) if start else 0) * 92_821 + ord(head.folded) * 23 + (span < 3)) % SIZE,
        (ord(again.folded) * 524_287 + ord(parted.folded) * 29 + same) % SIZE,
        (tail.key * 41 + (letters[end - 2].tag if end > 1 else 0) * 3) % SIZE,
        ((rest * 7 + same) * 27 + restart - end) * 2 + paused + 100_000,
    )


class Sieve:
    """Each row of weights is a mesh that a candidate must pass. The first is coarse, and the last gives its score."""

    def __init__(self, meshes: NDArray[Any]) -> None:
        self._meshes = [weights.data.cast("B").cast("f").__getitem__ for weights in meshes]

    def keep(self, letters: list[Letter], candidates: Iterable[Candidate]) -> list[tuple[float, Candidate]]:
        """Return the candidates worth the network's time, each after its score."""
        kept = []
        for candidate in candidates:
            columns = features(letters, candidate)
            for weight in self._meshes:
                if (score := sum(map(weight, columns))) <= 0:
                    break
            else:
                kept.append((score, candidate))
        return kept
