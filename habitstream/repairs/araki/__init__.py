"""The method of Araki, Ikehara and Mishina, "N-gramを用いた対話文の言い直し表現の検出法"."""

import math
import os
from collections.abc import Iterator
from typing import Literal

from habitstream.errors import InputError
from habitstream.files import bundled
from habitstream.japanese.sounds import same_start
from habitstream.modelfile import read_model
from habitstream.repairs.araki.syllables import ORDER, SyllableModels, syllables
from habitstream.repairs.method import Cut, most_confident
from habitstream.repairs.passage import Passage

KIND, VERSION = "syllable model", 1

_LONGEST_SPAN = 20  # syllables
_NEAR = ORDER - 1


class Araki:
    """Cuts from one syllable string to an equal one where the 4-gram probabilities dip, and the cut restores them.

    Args:
        extraction: `"all"` pairs (the paper's method 1), or `"maximal"` ones that cover half of the span (method 2).
        evaluation: Judge the probabilities by their `"mean"` or their `"minimum"`.
        path: A syllable model in place of the bundled one.
    """

    caution = 0.5

    def __init__(
        self,
        extraction: Literal["all", "maximal"] = "maximal",
        evaluation: Literal["mean", "minimum"] = "mean",
        path: str | os.PathLike[str] | None = None,
    ) -> None:
        if extraction not in ("all", "maximal") or evaluation not in ("mean", "minimum"):
            raise InputError(
                f"Araki takes 'all' or 'maximal', then 'mean' or 'minimum', not {extraction!r}, {evaluation!r}."
            )
        fields, arrays = read_model(path or bundled("models") / "syllables.hsm", KIND, VERSION)
        self._models = SyllableModels(fields, arrays)
        self._maximal, self._mean = extraction == "maximal", evaluation == "mean"
        self._dip, self._rise = fields["thresholds"][f"{extraction} {evaluation}"]

    def cuts(self, text: str, first: int, last: int, caution: float) -> list[Cut]:
        cuts = []
        for start, end, before, after in self.measure(text, first, last):
            margin = min(self._dip - before, after - before - self._rise)
            if (confidence := 1 / (1 + math.exp(-margin))) > caution:
                cuts.append(Cut(start, end, confidence))
        return most_confident(cuts)

    def measure(self, text: str, first: int, last: int) -> Iterator[tuple[int, int, float, float]]:
        """Yield each candidate's start and end, and the log probability around it before and after the cut."""
        passage = Passage(text)
        said, letters = syllables(passage)
        offsets = [passage.offsets[letter] if letter >= 0 else -1 for letter in letters]
        pairs = [(i, k) for i, k in self._pairs(said, offsets) if first <= offsets[i] < last]
        if not pairs:
            return
        chances = self._models.log_chances(said)
        for i, k in pairs:
            left = said[max(0, i - 2 * _NEAR) : i]
            joined = self._models.log_chances(left + said[k : k + 2 * _NEAR])
            yield offsets[i], offsets[k], self._evaluate(chances, i, k), self._evaluate(joined, len(left), len(left))

    def _pairs(self, said: list[str], offsets: list[int]) -> Iterator[tuple[int, int]]:
        for i in range(len(said)):
            for k in range(i + 1, min(i + _LONGEST_SPAN + 1, len(said))):
                if said[i] == said[k] and min(offsets[i], offsets[k]) >= 0:
                    same = same_start(said[i:k], said[k:])
                    extends_left = i and said[i - 1] == said[k - 1] and min(offsets[i - 1], offsets[k - 1]) >= 0
                    if not self._maximal or (2 * same >= k - i and not extends_left):
                        yield i, k

    def _evaluate(self, chances: tuple[list[float], list[float]], start: int, end: int) -> float:
        """Judge the syllables whose probability the span affects: its own, and three more in each model's direction."""
        forward, backward = chances
        near = forward[start : end + _NEAR] + backward[max(0, start - _NEAR) : end]
        return sum(near) / len(near) if self._mean else min(near)
