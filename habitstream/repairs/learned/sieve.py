"""A linear model that rejects most candidates in a few table lookups, so that most turns never reach the network."""

from typing import Any

from numpy.typing import NDArray

from habitstream.repairs.learned.candidates import Candidate
from habitstream.repairs.passage import Letter

SIZE = 131_071  # weights; a prime, as features are hashed into them

_MOST = 16  # candidates of one window, which bounds the work on text that is all repeats


def features(letters: list[Letter], candidate: Candidate) -> tuple[int, ...]:
    start, end, restart, same_letters, same_sounds = candidate
    before, head, tail, again = letters[start - 1], letters[start], letters[end - 1], letters[restart]
    span, inserted = end - start, restart > end
    short = (span if span < 4 else 4) + 5 * inserted
    same = same_sounds if same_sounds < 6 else 6
    parted = letters[restart + same_letters] if restart + same_letters < len(letters) else again
    return (
        (((span * 7 + same) * 2 + inserted) * 2 + (tail.folded == "、")) * 2 + (same_letters >= span - 1),
        ((head.tag * 10 + short) * 31 + same + 5_000) % SIZE,
        (tail.tag * 4_099 + again.tag * 7 + inserted) % SIZE,
        ((before.tag if start else 0) * 8_209 + head.tag * 3) % SIZE,
        (parted.tag * 53 + same + 900_000) % SIZE,
        (head.key * 11 + short) % SIZE,
        (again.key * 13 + same) % SIZE,
        (tail.key * 17 + inserted) % SIZE,
        (ord(tail.folded) * 65_537 + ord(again.folded) * 19 + (span < 3)) % SIZE,
        ((ord(before.folded) if start else 0) * 92_821 + ord(head.folded) * 23 + (span < 3)) % SIZE,
        (ord(again.folded) * 524_287 + ord(parted.folded) * 29 + same) % SIZE,
    )


class Sieve:
    def __init__(self, weights: NDArray[Any]) -> None:
        self._weight = weights.data.cast("B").cast("f").__getitem__

    def keep(self, letters: list[Letter], candidates: list[Candidate]) -> list[Candidate]:
        scored = []
        for candidate in candidates:
            score = sum(map(self._weight, features(letters, candidate)))
            # A long repeat across a pause always gets a hearing, whatever its words.
            if score > 0 or (
                candidate.same_sounds > 2 and letters[candidate.restart - 1].folded == "、" and score > -2
            ):
                scored.append((score, candidate))
        return [candidate for _, candidate in sorted(scored)[-_MOST:]]
