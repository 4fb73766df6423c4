"""What the network is told of each candidate: the letters to look at, and some measures."""

from functools import lru_cache
from typing import NamedTuple

from habitstream.japanese.script import KANJI, is_kanji
from habitstream.japanese.sounds import common_start
from habitstream.japanese.words import parse_cost
from habitstream.repairs.learned.candidates import Candidate
from habitstream.repairs.passage import Passage
from habitstream.repairs.versions import first_version

BEHIND, AHEAD = 10, 20  # letters before the cut, and from the restart on, that are summed up as its context
MEASURE_VALUES = 32


class Anchors(NamedTuple):
    """Letters whose states describe a candidate. One may lie just outside the passage."""

    before: int
    first: int
    last_of_first_version: int
    last: int
    before_restart: int
    restart: int
    where_first_version_parts: int
    where_restart_parts: int


class Measures(NamedTuple):
    """Each is a category below `MEASURE_VALUES`."""

    letters: int
    sounds: int
    same_letters: int
    same_sounds: int
    other_sounds: int
    letters_put_in: int
    pauses_and_style: int
    other_sounds_said_later: int
    same_and_other_sounds: int
    letters_left_and_style: int
    likeness_of_first_words: int
    same_and_other_letters: int
    links_and_fillers: int
    parse_gain: int
    edits_to_restart: int
    kanji_and_sounds_never_said_again: int
    unit_before_cut: int
    unit_after_repeat: int
    other_copies: int
    word_edges: int
    word_that_holds_both: int


def style_of(passage: Passage) -> int:
    """Tell text with kanji from kana, and text with pauses from text without."""
    return 2 * bool(KANJI.search(passage.folded)) + ("、" in passage.folded)


def describe(passage: Passage, candidate: Candidate, style: int) -> tuple[int, ...]:
    """Return the anchors, then the measures. Nothing further than `AHEAD` beyond the repeat is looked at."""
    start, end, restart, same_letters, same_sounds, lead = candidate
    folded, text = passage.folded, passage.text
    cut, same = start - lead, max(same_letters, 1)
    repeat_end, horizon = restart + same, restart + same + AHEAD
    first = first_version(folded, start, end)
    first_end = start + len(first)
    anchors = Anchors(cut - 1, cut, first_end - 1, end - 1, restart - 1, restart, min(start + same, end), repeat_end)

    said, restarted = passage.sound(start, first_end), passage.sound(restart, horizon)
    rest, follows = said[same_sounds:], restarted[same_sounds : len(said) + 6]
    later, later_sound = folded[end:horizon], passage.sound(end, horizon)
    earlier = folded[max(0, cut - BEHIND) : cut]
    pauses = folded.count("、", start, end)
    gain = _parse_gain(text[max(0, cut - 6) : cut], text[cut:end], text[end : restart + 10])
    pairs_said_later = len([index for index in range(len(rest) - 1) if rest[index : index + 2] in follows])
    new_kanji = len([letter for letter in first if letter not in later and is_kanji(letter)])
    new_sounds = len([sound for sound in rest if sound not in later_sound])
    rest_of_unit, pause, _ = folded[repeat_end:horizon].partition("、")
    opening = folded[start : start + min(same, 3)]
    measures = Measures(
        letters=min(end - start, 31),
        sounds=min(len(said), 31),
        same_letters=min(same_letters, 15) + 16 * (restart > end),
        same_sounds=min(same_sounds, 31),
        other_sounds=min(len(rest), 15) + 16 * (same_sounds > 1),
        letters_put_in=restart - end,
        pauses_and_style=min(pauses, 3) * 8 + 4 * (folded[end - 1] == "、") + style,
        other_sounds_said_later=min(len(rest), 5) * 5 + min(pairs_said_later, 4),
        same_and_other_sounds=min(same_sounds, 5) * 5 + min(len(rest), 4),
        letters_left_and_style=min(len(folded) - repeat_end, 7) * 4 + style,
        likeness_of_first_words=_likeness(passage, start, restart),
        same_and_other_letters=min(same_letters, 3) * 8 + min(max(len(first) - same_letters, 0), 7),
        links_and_fillers=min(lead // (end - start), 3) * 8 + min(end - first_end, 7),
        parse_gain=min(max(gain // 1500 + 8, 0), 31),
        edits_to_restart=min(_edits(said, restarted), 7) * 4 + min(len(said) // 3, 3),
        kanji_and_sounds_never_said_again=min(new_kanji, 3) * 8 + min(new_sounds, 7),
        unit_before_cut=len(earlier.rpartition("、")[2]) + 16 * ("、" in earlier),
        unit_after_repeat=min(len(rest_of_unit), 15) + 16 * bool(pause),
        other_copies=min(earlier.count(opening), 2) * 9 + min(later.count(opening), 2) * 3 + min(len(opening) - 1, 2),
        word_edges=_word_edges(passage, first_end, repeat_end),
        word_that_holds_both=_word_that_holds_both(passage, start, restart) * 2 + style // 2,
    )
    return anchors + measures


def _likeness(passage: Passage, start: int, restart: int) -> int:
    one, other = passage.letters[start], passage.letters[restart]
    return (
        (one.word.lemma == other.word.lemma)
        + 2 * (one.word.surface == other.word.surface)
        + 4 * (one.folded == other.folded)
        + 8 * (one.place == 0)
        + 16 * (other.place == 0)
    )


def _word_edges(passage: Passage, first_end: int, repeat_end: int) -> int:
    """Whether the first version ends with a word, and how much of the restart's word is left after the repeat."""
    letter = passage.letters[repeat_end - 1]
    left = len(letter.word.surface) - letter.place - 1
    same_ending = passage.letters[first_end - 1].tag == letter.tag
    return min(left, 7) * 4 + 2 * passage.starts_word(first_end) + same_ending


def _word_that_holds_both(passage: Passage, start: int, restart: int) -> int:
    """Return 0 if a word ends between the starts of the copies, 1 for an unknown word, or else the word's length."""
    letter = passage.letters[restart]
    if letter.place < restart - start:
        return 0
    return min(len(letter.word.surface), 15) if letter.word.lemma else 1


@lru_cache(maxsize=1024)  # each interim asks again
def _parse_gain(before: str, cut: str, after: str) -> int:
    return parse_cost(before + cut + after) - parse_cost(before + after)


def _edits(said: str, restarted: str) -> int:
    """Return the fewest edits that turn `said` into a start of `restarted`: one for なんねい and なんめいさま."""
    same = common_start(said, restarted)
    return _edit_distance(said[same : same + 6], restarted[same : same + 8]) if same < len(said) else 0


@lru_cache(maxsize=1024)
def _edit_distance(said: str, restarted: str) -> int:
    costs = list(range(len(restarted) + 1))
    for sound in said:
        above, costs = costs, [costs[0] + 1]
        for other, diagonal, up in zip(restarted, above, above[1:], strict=False):
            costs.append(min(diagonal + (sound != other), up + 1, costs[-1] + 1))
    return min(costs)
