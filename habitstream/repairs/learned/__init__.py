"""The default method: a sieve and a network reject most candidates, and trees weigh the rest."""

import math
import os
from dataclasses import dataclass, field

from habitstream.repairs.learned.candidates import Candidate, natural_placement
from habitstream.repairs.learned.description import BEHIND, style_of
from habitstream.repairs.learned.evidence import gather
from habitstream.repairs.learned.model import bundled_model, load_model
from habitstream.repairs.learned.shortlist import Group, Shortlist, shortlist
from habitstream.repairs.learned.stakes import stakes
from habitstream.repairs.method import Cut
from habitstream.repairs.passage import Passage

_RUN_UP = 4  # letters before a cut's context, so that the tokeniser does not start inside its first word
_Weighed = list[tuple[Candidate, float]]


@dataclass(slots=True)
class Notes:
    """What was found when a window was last read. It saves work, and never changes a result."""

    listed: Shortlist | None = None
    scores: dict[tuple[int, Group], _Weighed] = field(default_factory=dict)  # by the passage's style too


class Learned:
    """`path` is a repair model in place of the bundled one."""

    caution = 0.42  # about the lowest at which every view of real speech loses under 8 fluent characters in 10,000

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.model = load_model(path) if path else bundled_model()

    def cuts(self, text: str, first: int, last: int, caution: float, notes: Notes | None = None) -> list[Cut]:
        notes = notes or Notes()
        skipped = max(0, first - BEHIND - _RUN_UP)
        passage = Passage(text[skipped:], notes.listed.passage if notes.listed else None)
        first, last = passage.index(first - skipped), passage.index(last - skipped)
        cuts = []
        for candidate, log_odds in self.weigh(passage, first, last, notes):
            confidence = 1 / (1 + math.exp(-max(log_odds, -30)))
            if confidence <= caution:
                continue
            if math.exp(min(log_odds, 30)) > caution / (1 - caution) * stakes(passage, candidate):
                start, end = natural_placement(passage, candidate, first)
                cuts.append(Cut(skipped + passage.offsets[start], skipped + passage.offsets[end], confidence))
        return sorted(cuts)

    def weigh(self, passage: Passage, first: int, last: int, notes: Notes) -> _Weighed:
        """Return the plausible candidates that start in `first:last`, each with its log-odds of being a repair."""
        listed = notes.listed = shortlist(self.model.sieve, passage, first, last, notes.listed)
        known, notes.scores = notes.scores, {}
        weighed = []
        for group in listed.groups():
            key = style_of(passage), group
            found = known.get(key) if group.end <= listed.unchanged else None
            notes.scores[key] = self._weigh_group(passage, *key) if found is None else found
            weighed += notes.scores[key]
        return weighed

    def _weigh_group(self, passage: Passage, style: int, group: Group) -> _Weighed:
        if not (gathered := gather(self.model.network, passage, style, group)):
            return []
        candidates, rows = zip(*gathered, strict=True)
        return list(zip(candidates, self.model.trees.log_odds(rows), strict=True))
