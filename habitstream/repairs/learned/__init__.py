"""The default method: a sieve and a network reject most candidates, and trees weigh the rest."""

import math
import os

from habitstream.repairs.guards import guarded
from habitstream.repairs.learned.candidates import Candidate, natural_placement
from habitstream.repairs.learned.description import style_of
from habitstream.repairs.learned.evidence import gather
from habitstream.repairs.learned.model import bundled_model, load_model
from habitstream.repairs.learned.network import SIGHT_BEHIND
from habitstream.repairs.learned.shortlist import Group, Shortlist, shortlist
from habitstream.repairs.learned.stakes import stakes
from habitstream.repairs.method import Cut, Notes, most_confident
from habitstream.repairs.passage import Passage

_Weighed = list[tuple[Candidate, float]]
_Scores = dict[tuple[int, Group], _Weighed]  # by the passage's style too


class Learned:
    """`path` is a repair model in place of the bundled one."""

    caution = 0.57  # about the lowest at which every view of real speech loses under 8 fluent characters in 10,000

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.model = load_model(path) if path else bundled_model()

    def cuts(self, text: str, first: int, last: int, caution: float, notes: Notes | None = None) -> list[Cut]:
        skipped = max(0, first - SIGHT_BEHIND)
        passage = Passage(text[skipped:])
        first, last = passage.index(first - skipped), passage.index(last - skipped)
        cuts = []
        for candidate, log_odds in self.weigh(passage, first, last, notes or Notes()):
            confidence = 1 / (1 + math.exp(-max(log_odds, -30)))
            if confidence <= caution:
                continue
            start, end = natural_placement(passage, candidate, first)
            odds_needed = caution / (1 - caution) * stakes(passage, start, end)
            if math.exp(min(log_odds, 30)) > odds_needed:
                cuts.append(Cut(skipped + passage.offsets[start], skipped + passage.offsets[end], confidence))
        if len(cuts) < 2:
            return cuts
        return most_confident(guarded(text, sorted(cuts)))  # a cut that will be vetoed must not hide its rivals

    def weigh(self, passage: Passage, first: int, last: int, notes: Notes) -> _Weighed:
        """Return the plausible candidates that start in `first:last`, each with its log-odds of being a repair."""
        last_time: tuple[Shortlist | None, _Scores] = notes.last or (None, {})
        previous, known = last_time
        listed = shortlist(self.model.sieve, passage, first, last, previous)
        scores: _Scores = {}
        notes.last = listed, scores
        weighed = []
        for group in listed.groups():
            key = style_of(passage), group
            found = known.get(key) if group.end <= listed.unchanged else None
            scores[key] = self._weigh_group(passage, *key) if found is None else found
            weighed += scores[key]
        return weighed

    def _weigh_group(self, passage: Passage, style: int, group: Group) -> _Weighed:
        if not (gathered := gather(self.model.network, passage, style, group)):
            return []
        candidates, rows = zip(*gathered, strict=True)
        return list(zip(candidates, self.model.trees.log_odds(rows), strict=True))
