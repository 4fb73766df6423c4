"""What the trees see of the few candidates that the network does not reject."""

import re
from functools import lru_cache
from typing import NamedTuple

from habitstream.japanese.fillers import PLAIN_HESITATION
from habitstream.japanese.words import PARTS_OF_SPEECH, parse_cost
from habitstream.repairs.learned.candidates import Candidate
from habitstream.repairs.learned.description import BEHIND, Anchors, Measures, describe
from habitstream.repairs.learned.network import ANCHORS, LETTER_OPINIONS, MEASURES, Network
from habitstream.repairs.learned.shortlist import Group
from habitstream.repairs.passage import Passage

_PLAUSIBLE = -3.0  # log-odds
_HESITATION = re.compile(PLAIN_HESITATION)
_FINER = ("固有名詞", "数詞", "格助詞", "係助詞", "副助詞", "接続助詞", "終助詞", "非自立可能", "副詞可能")
_parse_cost = lru_cache(maxsize=256)(parse_cost)  # each interim asks again
_CLASS_NUMBERS = {name: number for number, name in enumerate((*PARTS_OF_SPEECH[::-1], *_FINER), 1)}


class Overview(NamedTuple):
    real_log_odds: float
    injected_log_odds: float
    lead_over_rival: float
    parse_gain: int
    has_kanji: bool
    has_pauses: bool
    ends_at_a_pause: bool
    letters_not_said_again: int
    share_said_again: float
    starts_a_word: bool
    restarts_a_word: bool
    starts_the_text: bool
    least_disfluency: float  # of the cut's letters
    mean_disfluency: float
    hesitations_near: int
    pauses_near: int
    sentence_ends_near: int
    letters_near: int


EVIDENCE = [
    *Overview._fields,
    *Measures._fields,
    *(f"word class at {anchor}" for anchor in Anchors._fields),
    *(f"{opinion} at {anchor}" for anchor in Anchors._fields for opinion in LETTER_OPINIONS),
]


def gather(network: Network, passage: Passage, style: int, group: Group) -> list[tuple[Candidate, list[float]]]:
    """Return the plausible candidates, each with its `EVIDENCE`."""
    candidates = group.candidates
    described = [describe(passage, candidate, style, group.end) for candidate in candidates]
    opinions = network.opinions(passage, group.start, group.end, described)
    log_odds = [real for real, _ in opinions.verdicts]
    plausible = [index for index, real in enumerate(log_odds) if real > _PLAUSIBLE]
    if not plausible:
        return []
    by_letter, gathered = opinions.by_letter.tolist(), []
    for index in plausible:
        candidate, description = candidates[index], described[index]
        anchors, horizon = Anchors(*description[:ANCHORS]), description[ANCHORS]
        real, injected = opinions.verdicts[index]
        at_anchors = [opinion for anchor in anchors for opinion in by_letter[anchor - opinions.start]]
        cut = by_letter[anchors.first - opinions.start : anchors.last + 1 - opinions.start]
        disfluency = [max(repair, filler) for repair, filler, *_ in cut]
        near = max(0, anchors.first - BEHIND), horizon
        written_near = passage.original[passage.offsets[near[0]] : passage.offsets[near[1] - 1] + 1]
        rivals = [log_odds[other] for other in plausible if other != index and _overlap(candidate, candidates[other])]
        length = anchors.last_of_first_version + 1 - candidate.start
        overview = Overview(
            real_log_odds=real,
            injected_log_odds=injected,
            lead_over_rival=real - max(rivals, default=_PLAUSIBLE),
            parse_gain=_parse_gain(passage, candidate, horizon),
            has_kanji=style > 1,
            has_pauses=style % 2 == 1,
            ends_at_a_pause=passage.folded[anchors.last] == "、",
            letters_not_said_again=length - candidate.same_letters,
            share_said_again=candidate.same_letters / max(length, 1),
            starts_a_word=passage.starts_word(anchors.first),
            restarts_a_word=passage.starts_word(anchors.restart),
            starts_the_text=not anchors.first,
            least_disfluency=min(disfluency),
            mean_disfluency=sum(disfluency) / len(cut),
            hesitations_near=len(_HESITATION.findall(passage.folded, *near)),
            pauses_near=passage.folded.count("、", *near),
            sentence_ends_near=written_near.count("。"),
            letters_near=near[1] - near[0],
        )
        classes = [_word_class(passage, anchor) if 0 <= anchor < horizon else -1 for anchor in anchors]
        gathered.append((candidate, [*overview, *description[-MEASURES:], *classes, *at_anchors]))
    return gathered


def _parse_gain(passage: Passage, candidate: Candidate, horizon: int) -> int:
    """Return how much likelier the dictionary finds the text without the cut."""
    text, cut = passage.text, candidate.start - candidate.lead
    left, right = max(0, cut - 6), min(candidate.restart + 8, horizon)
    return _parse_cost(text[left:right]) - _parse_cost(text[left:cut] + text[candidate.end : right])


def _overlap(one: Candidate, other: Candidate) -> bool:
    return one.start - one.lead < other.end and other.start - other.lead < one.end


def _word_class(passage: Passage, index: int) -> int:
    word = passage.letters[index].word
    return _CLASS_NUMBERS.get(word.detail) or _CLASS_NUMBERS.get(word.subpos) or _CLASS_NUMBERS.get(word.pos, 0)
