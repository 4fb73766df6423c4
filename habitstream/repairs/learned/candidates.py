"""Places where something is said again. Most are no repair: this step only has to be cheap and miss little."""

import re
from bisect import bisect_left
from typing import NamedTuple

from habitstream.japanese.fillers import FILLER
from habitstream.japanese.script import SMALL_KANA, is_kanji
from habitstream.japanese.sounds import ALIKE, common_start, same_start
from habitstream.repairs.passage import Passage
from habitstream.repairs.versions import REACH

ATTACHED = ("助詞", "助動詞", "接尾辞")

_FRAGMENT_AND_FILLERS = re.compile(f"[^、]{{1,4}}(?:、|{FILLER}){{0,5}}")
_FILLERS = re.compile(f"(?:、|{FILLER}){{1,5}}")
_FILLER_ENDS = "、のうーとおんまあぁえっいかれらけ"


class Candidate(NamedTuple):
    """Cutting `start:end` because it is said again at `restart`, which is `end` unless words were put in between.

    In a chain such as こ、こ、これ that is the last link, and the cut also takes the `lead` letters of the others.
    """

    start: int
    end: int
    restart: int
    same_letters: int
    same_sounds: int
    lead: int = 0


class Comparison(NamedTuple):
    """What came of comparing the text at `place` with an earlier one. No letter from `horizon` on was looked at."""

    place: int
    horizon: int
    candidates: list[Candidate]


def pairs(passage: Passage, first: int, last: int, resume: int = 0) -> list[tuple[int, int]]:
    """Pair each place from `resume` on with the nearest in `first:last` that start with the same sound or kanji."""
    found = []
    folded = passage.folded + "\0"
    seen: dict[str, tuple[int, ...]] = {}  # the last three places of each onset, latest first
    letters, resume = passage.letters, max(first, resume)
    if resume > first:
        wanted = "".join([letter.onsets for letter in letters[resume:]])
        for place in range(max(first, resume - REACH), resume):
            for onset in letters[place].onsets:
                if onset in wanted:
                    seen[onset] = (place, *seen.get(onset, ())[:2])
    for restart, letter in enumerate(letters[resume : last + REACH], resume):
        earlier: tuple[int, ...] = ()
        for onset in letter.onsets:
            if starts := seen.get(onset):
                earlier = tuple(sorted({*earlier, *starts}, reverse=True)) if earlier else starts
                seen[onset] = (restart, *starts[:2])
            else:
                seen[onset] = (restart,)
        for start in earlier:
            span = restart - start
            if span > REACH:
                break
            # Far apart, one kana in common is chance, unless only fillers lie between.
            if start < last and (
                span <= 3
                or folded[start + 1] == folded[restart + 1]
                or is_kanji(max(folded[start], folded[restart]))
                or folded[start + 1] + folded[restart + 1] in ALIKE
                or (
                    (span == 4 or folded[restart - 1] in _FILLER_ENDS)
                    and _FRAGMENT_AND_FILLERS.fullmatch(folded, start, restart)
                )
            ):
                found.append((start, restart))
    return found


def compare(passage: Passage, start: int, restart: int) -> list[Comparison]:
    """A chain is one candidate. Only a bare letter may be a particle too, so each length of its chain is one."""
    folded, letters = passage.folded, passage.letters
    if letters[start].place and folded[start - 1] == folded[restart - 1]:
        back = 1 if letters[start - 1].onsets else 2
        if folded[start - back] == folded[restart - back]:
            return []  # an earlier pair leaves the same text
    link = folded[start:restart]
    one_letter = not link.strip(link[0])
    if not one_letter and _is_part_of_a_chain(folded, start, link):
        return []
    if not folded.startswith(link, restart):
        return _match(passage, start, restart, restart, 0)
    end, span = restart, len(link)
    while folded.startswith(link, end) and _starts_alike(passage, start, end + span):
        end += span
    chain = _match(passage, end - span, end, restart, end - restart)
    return chain if not one_letter or end == restart else chain + _match(passage, start, restart, restart, 0)


def _is_part_of_a_chain(folded: str, start: int, link: str) -> bool:
    """Whether the link is several, or follows one that cannot be the end of another word."""
    if link in (link + link)[1:-1]:
        return True
    return folded.endswith(link, 0, start) and (len(link) > 2 or folded[: start - len(link)][-1:] in ("", "、"))


def _starts_alike(passage: Passage, one: int, other: int) -> bool:
    letters = passage.letters
    return other < len(letters) and any(onset in letters[one].onsets for onset in letters[other].onsets)


def _match(passage: Passage, start: int, restart: int, place: int, lead: int) -> list[Comparison]:
    folded, one, other = passage.folded, passage.letters[start], passage.letters[restart]
    span, kanji = restart - start, is_kanji(one.folded)
    same_kanji = kanji and one.folded == other.folded
    if kanji and not same_kanji and is_kanji(other.folded) and one.sound[:2] != other.sound[:2]:
        return [Comparison(place, restart + 1, [])] if lead else []
    spoken, sound_starts = passage.sounds
    heard = sound_starts[restart]
    said = spoken[sound_starts[start] : heard]
    same_sounds = common_start(said, spoken[heard : heard + len(said)])
    for sound in other.other_sounds:
        if sound[:1] == said[:1]:
            heard = sound_starts[restart + len(other.word.surface)]
            same_sounds = max(same_sounds, common_start(said, sound + spoken[heard : heard + len(said)]))
    same_letters = common_start(folded[start:restart], folded[restart : restart + span])
    horizon = max(bisect_left(sound_starts, heard + same_sounds + 1), restart + same_letters + 1)
    syllables = same_sounds - (same_sounds > 1 and said[1] in SMALL_KANA)
    too_little = not same_kanji and (
        not same_sounds
        or (syllables == 2 and span > 12)
        or (syllables < 2 and (kanji or not _FRAGMENT_AND_FILLERS.fullmatch(folded, start, restart)))
    )
    if too_little:
        return [Comparison(place, horizon, [])]
    ends = [restart]
    if same_letters and (same_kanji or syllables > 2) and not one.place and not lead:
        ends += _ends(passage, start + same_letters, restart)
    return [
        Comparison(place, horizon, [Candidate(start, end, restart, same_letters, same_sounds, lead) for end in ends])
    ]


def _ends(passage: Passage, end: int, restart: int) -> list[int]:
    """Return where a first copy could end if the words up to the restart were put in: 番組、お笑いの番組."""
    ends: list[int] = []
    attached = 0
    while end < restart and attached < 4 and not _FILLERS.fullmatch(passage.folded, end, restart):
        letter = passage.letters[end]
        if letter.folded == "、":
            return [*ends, end + 1]
        if not letter.place or not attached:
            if passage.folded[end - 1] != "、" and letter.folded not in SMALL_KANA:
                ends.append(end)
            if not letter.place and letter.word.pos not in ATTACHED:
                break
            attached += 1
        end += 1
    return ends


def natural_placement(passage: Passage, candidate: Candidate, first: int) -> tuple[int, int]:
    """Return the cut, slid along its repeat, which leaves the same text, to end at a pause or start at a phrase."""
    start, end = candidate.start - candidate.lead, candidate.end
    if end != candidate.restart:
        return start, end
    text = passage.text
    back = same_start(text[first:start][::-1], text[:end][::-1])
    shifts = range(-back, same_start(text[start:end], text[end:-1]) + 1)

    def fitness(shift: int) -> tuple[bool, ...]:
        letter = passage.letters[start + shift]
        ends_at_a_pause = text[end + shift - 1] == "、" and bool(letter.onsets)
        opens_a_phrase = not letter.place and bool(letter.onsets) and letter.word.pos not in ATTACHED
        return ends_at_a_pause, opens_a_phrase, not shift

    shift = max(shifts, key=fitness)
    return start + shift, end + shift
