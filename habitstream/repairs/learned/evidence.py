"""What the trees see of the few candidates that the network does not reject."""

import re
from collections.abc import Sequence

from habitstream.japanese.script import KANJI, is_kanji
from habitstream.japanese.sounds import common_start
from habitstream.japanese.words import PARTS_OF_SPEECH, parse_cost
from habitstream.repairs.learned.candidates import Candidate, first_version
from habitstream.repairs.learned.features import ANCHORS, describe
from habitstream.repairs.learned.network import SIGHT, Network
from habitstream.repairs.passage import Passage

_PLAUSIBLE = -3.3  # log-odds
_FOREIGN = re.compile("[ぁぃぅぇぉゔ]|[てで][ゃゅょ]")
_POS_NUMBERS = {pos: number for number, pos in enumerate(PARTS_OF_SPEECH)}


def gather(
    network: Network, passage: Passage, candidates: list[Candidate]
) -> tuple[list[Candidate], list[list[float]]]:
    """Return the plausible candidates, and for each a row that starts with the network's log-odds."""
    if not candidates:
        return [], []
    described = describe(passage, candidates)
    start = max(0, min(candidates).start - SIGHT)
    states = network.states(passage, start, max([anchors[ANCHORS - 1] for anchors in described]) + SIGHT)
    opinions = network.log_odds(states, start, described).tolist()
    plausible = [index for index, (_, real) in enumerate(opinions) if real > _PLAUSIBLE]
    if not plausible:
        return [], []
    chances = network.letter_chances(states, start)
    rows = []
    for index in plausible:
        candidate, (injected, real) = candidates[index], opinions[index]
        rivals = (
            i
            for i in plausible
            if i != index and candidates[i].start < candidate.end and candidates[i].end > candidate.start
        )
        rival = max((opinions[i][1] for i in rivals), default=_PLAUSIBLE)
        rows.append([real, injected, rival, real - rival, *_details(passage, candidate, described[index], chances)])
    return [candidates[index] for index in plausible], rows


def _details(
    passage: Passage, candidate: Candidate, described: Sequence[int], chances: list[list[float]]
) -> list[float]:
    start, end, restart, same_letters, same_sounds = candidate
    fluent, repair, filler, inside, phrase = chances
    folded, letters = passage.folded, passage.letters
    first = first_version(passage, candidate)
    first_end = start + len(first)
    first_parts, restart_parts = described[ANCHORS - 2 : ANCHORS]  # where each copy parts from the other
    horizon = restart + end - start + 10
    said, later, later_sound = passage.sound(start, first_end), folded[end:horizon], passage.sound(end, horizon)
    places = (start - 1, start, first_parts, first_end - 1, restart - 1, restart, restart_parts)
    words = [letters[place].word.pos if 0 <= place < len(letters) else "" for place in places]
    before, after = passage.text[max(0, start - 6) : start], passage.text[end : restart + 10]
    gain = parse_cost(before + passage.text[start:end] + after) - parse_cost(before + after)
    return [
        gain,
        gain / (end - start),
        *described[ANCHORS:],
        *[_POS_NUMBERS.get(pos, -1) for pos in words],
        sum(fluent[start:end]),
        sum(fluent[start:end]) / (end - start),
        max(fluent[start:end]),
        repair[start - 1] if start else 0,
        repair[start],
        repair[first_end - 1],
        repair[restart],
        filler[start],
        phrase[start],
        phrase[end],
        phrase[restart],
        phrase[restart_parts],
        sum(phrase[start:end]),
        inside[start],
        inside[restart],
        inside[restart_parts],
        len(said),
        len(said) - same_sounds,
        same_sounds / max(len(said), 1),
        sum(is_kanji(letter) and letter not in later for letter in first),
        sum(sound not in later_sound for sound in said),
        sum(said[i : i + 2] not in later_sound for i in range(len(said) - 1)),
        not start or folded[start - 1] == "、",
        folded[end - 1] == "、",
        first.count("、"),
        end - first_end,
        "、" in folded,
        KANJI.search(folded) is not None,
        (is_kanji(folded[start])) + 2 * (is_kanji(folded[restart])),
        passage.starts_word(start),
        passage.starts_word(first_end),
        passage.starts_word(restart),
        len(letters[restart].word.surface) - letters[restart].place - same_letters,
        min(len(folded) - restart_parts, 10),
        min(start, 10),
        distance := _edit_distance(said, passage.sound(restart, horizon)),
        distance / max(len(said), 1),
        _copies(folded, start, end),
        min(sum(filler[max(0, start - SIGHT) : start]) + sum(filler[restart : restart + SIGHT]), 3),
        sum(not letter.word.lemma for letter in letters[restart : restart + 6] if letter.sound),
        _FOREIGN.search(folded, start, restart + 4) is not None,
    ]


def _edit_distance(said: str, restarted: str) -> int:
    """Return the fewest edits that turn `said` into a start of `restarted`: one for なんねい and なんめいさま."""
    same = common_start(said, restarted)
    said, restarted = said[same : same + 8], restarted[same : same + 10]
    costs = list(range(len(restarted) + 1))
    for sound in said:
        above, costs = costs, [costs[0] + 1]
        for other, diagonal, up in zip(restarted, above, above[1:], strict=False):
            costs.append(min(diagonal + (sound != other), up + 1, costs[-1] + 1))
    return min(costs)


def _copies(folded: str, start: int, end: int) -> int:
    """Count the other links of a chain such as こ、こ、これ."""
    link = folded[start : min(end, start + 1 + len(folded[start:end].partition("、")[0]))]
    return folded.count(link, max(0, start - len(link)), end + len(link)) - 1
