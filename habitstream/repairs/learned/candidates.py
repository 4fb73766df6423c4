"""Places where something is said again. Most are no repair: this step only has to be cheap and miss little."""

import re
from typing import NamedTuple

from habitstream.japanese.script import SMALL_KANA, is_kanji
from habitstream.japanese.sounds import ALIKE, FILLER, common_start, same_start
from habitstream.repairs.passage import Passage

REACH = 26  # letters from the start of a copy to the start of the next

_FRAGMENT_AND_FILLERS = re.compile(f"[^、]{{1,4}}(?:、|{FILLER}){{0,5}}")
_FILLERS = re.compile(f"(?:、|{FILLER}){{1,5}}")
_TRAILING_FILLERS = re.compile(f"(?:、(?:{FILLER}){{0,3}})+$")
_FILLER_ENDS = "、のうーとおんまあぁえっいか"
_ATTACHED = ("助詞", "助動詞", "接尾辞")


class Candidate(NamedTuple):
    """Cutting `start:end` because it is said again at `restart`, which is `end` unless words were put in between."""

    start: int
    end: int
    restart: int
    same_letters: int
    same_sounds: int


def find_candidates(passage: Passage, first: int, last: int) -> list[Candidate]:
    """Return the candidates that start in `first:last`."""
    found: list[Candidate] = []
    folded = passage.folded + "\0"
    seen: dict[str, tuple[int, ...]] = {}  # the last three places of each onset, latest first
    for restart, letter in enumerate(passage.letters[first : last + REACH], first):
        earlier: tuple[int, ...] = ()
        for onset in letter.onsets:
            if starts := seen.get(onset):
                earlier = tuple(sorted({*earlier, *starts}, reverse=True)) if earlier else starts
            if restart < last:
                seen[onset] = (restart, *starts[:2]) if starts else (restart,)
        for start in earlier:
            span = restart - start
            if span > REACH:
                break
            # Far apart, one kana in common is chance, unless only fillers lie between.
            if (
                span <= 3
                or is_kanji(folded[start])
                or is_kanji(folded[restart])
                or folded[start + 1] == folded[restart + 1]
                or folded[start + 1] + folded[restart + 1] in ALIKE
                or (
                    (span == 4 or folded[restart - 1] in _FILLER_ENDS)
                    and _FRAGMENT_AND_FILLERS.fullmatch(folded, start, restart)
                )
            ):
                _pair(passage, start, restart, found)
    return found


def _pair(passage: Passage, start: int, restart: int, found: list[Candidate]) -> None:
    folded, one, other = passage.folded, passage.letters[start], passage.letters[restart]
    if one.place and folded[start - 1] == folded[restart - 1]:
        back = 1 if passage.letters[start - 1].onsets else 2
        if folded[start - back] == folded[restart - back]:
            return  # an earlier pair leaves the same text
    span, kanji = restart - start, is_kanji(one.folded)
    same_kanji = kanji and one.folded == other.folded
    if kanji and not same_kanji and is_kanji(other.folded) and one.sound[:2] != other.sound[:2]:
        return
    said = passage.sound(start, restart)
    same_sounds = common_start(said, passage.sound(restart, restart + len(said) + 1))
    for sound in other.other_sounds:
        if sound[:1] == said[:1]:
            after = restart + len(other.word.surface)
            same_sounds = max(same_sounds, common_start(said, sound + passage.sound(after, after + len(said))))
    syllables = same_sounds - (same_sounds > 1 and said[1] in SMALL_KANA)
    if not same_kanji:
        if not same_sounds or (syllables == 2 and span > 12):
            return
        if syllables < 2 and (kanji or not _FRAGMENT_AND_FILLERS.fullmatch(folded, start, restart)):
            return
    same_letters = common_start(folded[start:restart], folded[restart : restart + span])
    found.append(Candidate(start, restart, restart, same_letters, same_sounds))
    if same_letters and (same_kanji or syllables > 2) and not one.place:
        ends = _ends(passage, start + same_letters, restart)
        found += [Candidate(start, end, restart, same_letters, same_sounds) for end in ends]


def _ends(passage: Passage, end: int, restart: int) -> list[int]:
    """Return where a first copy could end if the words up to the restart were put in: 番組、お笑いの番組."""
    ends: list[int] = []
    attached = 0
    while end < restart and attached < 3 and not _FILLERS.fullmatch(passage.folded, end, restart):
        letter = passage.letters[end]
        if letter.folded == "、":
            return [*ends, end + 1]
        if not letter.place or not attached:
            if passage.folded[end - 1] != "、" and letter.folded not in SMALL_KANA:
                ends.append(end)
            if not letter.place and letter.word.pos not in _ATTACHED:
                break
            attached += 1
        end += 1
    return ends


def first_version(passage: Passage, candidate: Candidate) -> str:
    """Return the folded letters of the cut, less the pauses and fillers that end it."""
    return _TRAILING_FILLERS.sub("", passage.folded[candidate.start : candidate.end], count=1)


def natural_placement(passage: Passage, candidate: Candidate, first: int) -> Candidate:
    """Slide a cut along its repeat, which leaves the same text, until it ends at a pause or starts at a phrase."""
    start, end, restart, same_letters, same_sounds = candidate
    if end != restart:
        return candidate
    text = passage.text
    back = same_start(text[first:start][::-1], text[:end][::-1])
    shifts = range(-back, same_start(text[start:end], text[end:-1]) + 1)

    def fitness(shift: int) -> tuple[bool, ...]:
        letter = passage.letters[start + shift]
        opens_word = not letter.place and bool(letter.onsets)
        return (
            text[end + shift - 1] == "、" and bool(letter.onsets),
            opens_word and letter.word.pos not in _ATTACHED,
            not shift,
        )

    shift = max(shifts, key=fitness)
    return Candidate(start + shift, end + shift, end + shift, same_letters - shift, same_sounds - shift)
