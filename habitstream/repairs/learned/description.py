"""What the network is told of each candidate: the letters to look at, and some measures."""

from typing import NamedTuple

from habitstream.japanese.script import KANJI, is_kanji
from habitstream.repairs.learned.candidates import Candidate
from habitstream.repairs.passage import Passage
from habitstream.repairs.versions import first_version

BEHIND, AHEAD = 10, 21  # the most letters before a cut, and after its repeat, that are its context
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
    likeness_of_parting_words: int
    slip: int
    kanji_and_sounds_never_said_again: int
    unit_before_cut: int
    unit_after_repeat: int
    other_copies: int
    word_edges: int
    word_that_holds_both: int


def style_of(passage: Passage) -> int:
    """Tell text with kanji from kana, and text with pauses from text without."""
    return 2 * bool(KANJI.search(passage.folded)) + ("、" in passage.folded)


def describe(passage: Passage, candidate: Candidate, style: int, text_end: int) -> tuple[int, ...]:
    """Return the anchors, the horizon and the measures. No letter from the horizon, or `text_end`, on is looked at."""
    start, end, restart, same_letters, same_sounds, lead = candidate
    folded = passage.folded
    cut, same = start - lead, same_letters or 1
    repeat_end, horizon = restart + same, min(restart + same + AHEAD, text_end)
    first = first_version(folded, start, end)
    first_end = start + len(first)
    anchors = Anchors(cut - 1, cut, first_end - 1, end - 1, restart - 1, restart, min(start + same, end), repeat_end)

    said, restarted = passage.sound(start, first_end), passage.sound(restart, horizon)
    rest, follows = said[same_sounds:], restarted[same_sounds : len(said) + 6]
    later, later_sound = folded[end:horizon], passage.sound(end, horizon)
    earlier = folded[max(0, cut - BEHIND) : cut]
    pauses = folded.count("、", start, end)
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
        letters_left_and_style=min(horizon - repeat_end, 7) * 4 + style,
        likeness_of_first_words=_likeness(passage, start, restart),
        same_and_other_letters=min(same_letters, 3) * 8 + min(max(len(first) - same_letters, 0), 7),
        links_and_fillers=min(lead // (end - start), 3) * 8 + min(end - first_end, 7),
        likeness_of_parting_words=_parting(passage, anchors, horizon),
        slip=slip_between(rest, follows) * 4 + min(same_sounds, 4) % 4,
        kanji_and_sounds_never_said_again=min(new_kanji, 3) * 8 + min(new_sounds, 7),
        unit_before_cut=len(earlier.rpartition("、")[2]) + 16 * ("、" in earlier),
        unit_after_repeat=min(len(rest_of_unit), 15) + 16 * bool(pause),
        other_copies=min(earlier.count(opening), 2) * 9 + min(later.count(opening), 2) * 3 + min(len(opening) - 1, 2),
        word_edges=_word_edges(passage, first_end, repeat_end),
        word_that_holds_both=_word_that_holds_both(passage, start, restart) * 2 + style // 2,
    )
    return (*anchors, horizon, *measures)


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


def _parting(passage: Passage, anchors: Anchors, horizon: int) -> int:
    if anchors.where_restart_parts == horizon:
        return 0
    one, other = passage.letters[anchors.where_first_version_parts], passage.letters[anchors.where_restart_parts]
    same_class = (one.word.pos == other.word.pos) + (one.word.subpos == other.word.subpos)
    return 1 + same_class * 8 + 4 * (one.word.lemma == other.word.lemma) + 2 * (one.place == 0) + (other.place == 0)


def slip_between(rest: str, follows: str) -> int:
    """Number the ways in which versions agree again after one wrong, missing or extra sound. 0 is none."""
    if len(rest) > 1 and follows.startswith(rest[1:], 1):
        return 1 if len(rest) == 2 else 2
    if rest and follows.startswith(rest, 1):
        return 3 if len(rest) == 1 else 4
    if len(rest) > 1 and follows.startswith(rest[1:]):
        return 5 if len(rest) == 2 else 6
    return 7 if len(rest) > 1 and follows.startswith(rest[1::-1]) else 0  # two are swapped
