"""The default method: a sieve and a network reject most candidates, trees weigh the rest, and guards may veto."""

import math
import os

from habitstream.files import bundled
from habitstream.modelfile import read_model
from habitstream.repairs.learned.candidates import find_candidates, natural_placement
from habitstream.repairs.learned.evidence import gather
from habitstream.repairs.learned.network import Network
from habitstream.repairs.learned.shapes import least_confidence
from habitstream.repairs.learned.sieve import Sieve
from habitstream.repairs.learned.trees import Trees
from habitstream.repairs.learned.vetoes import forbids, spare_answer
from habitstream.repairs.method import Cut, most_confident
from habitstream.repairs.passage import Passage

KIND, VERSION = "repair model", 1
NETWORK_SHARE = 0.5  # of the network's log-odds, from which the trees start

_UNPAUSED = 0.7  # raises the caution where the text marks no pauses, and more cuts are near the line
_CONTEXT = 12  # letters before the first possible cut


class Learned:
    caution = 0.57  # about the lowest at which every view of real speech loses under 8 fluent characters in 10,000

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        fields, arrays = read_model(path or bundled("models") / "repairs.hsm", KIND, VERSION)
        self._doubled_words = fields["doubled_words"]
        self._sieve, self._network, self._trees = Sieve(arrays["sieve"]), Network(arrays), Trees(arrays)

    def cuts(self, text: str, first: int, last: int, caution: float) -> list[Cut]:
        skipped = max(0, first - _CONTEXT)
        passage = Passage(text[skipped:])
        first, last = passage.index(first - skipped), passage.index(last - skipped)
        candidates = self._sieve.keep(passage.letters, find_candidates(passage, first, last))
        candidates, rows = gather(self._network, passage, candidates)
        if not rows:
            return []
        if "、" not in passage.text:
            caution **= _UNPAUSED
        cuts = []
        for found, row, correction in zip(candidates, rows, self._trees.sums(rows), strict=True):
            real, injected = row[:2]
            confidence = 1 / (1 + math.exp(-NETWORK_SHARE * real - correction))
            confidence = max(confidence, least_confidence(passage, found, injected))
            if confidence > caution:
                candidate = natural_placement(passage, found, first)
                if not forbids(passage, candidate, self._doubled_words):
                    start, end = passage.offsets[candidate.start], passage.offsets[spare_answer(passage, candidate)]
                    cuts.append(Cut(skipped + start, skipped + end, confidence))
        return most_confident(cuts)
