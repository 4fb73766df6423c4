"""A window's text, analysed letter by letter."""

import re
import zlib
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate, chain

from habitstream.japanese.script import KANJI, SMALL_KANA, hiragana, normalise
from habitstream.japanese.sounds import fold, sounds_by_letter
from habitstream.japanese.words import Word, other_readings, tokenise

HASHES = 1 << 16  # values of a letter's tag or key

_HIRAGANA_OR_KANJI = re.compile("[ぁ-ゖ一-鿿]")
_BREAKING_HYPHEN = re.compile("(?<=[ぁ-ー])[-‐–—―](?=[ぁ-ー一-鿿])")  # こ-こ-これ
_PAUSE = Word("、", "補助記号", "読点")
_NO_ONSET = f"、ーっん々{SMALL_KANA}"


@dataclass(slots=True, eq=False)
class Letter:
    word: Word
    place: int  # in the word
    folded: str
    sound: str  # empty for a pause, and for a kanji after a word's first
    other_sounds: tuple[str, ...]  # of the whole word, on its first letter
    onsets: str  # the kana or kanji with which a copy of the text from here could start
    tag: int  # a hash of the word's tags, and of whether it starts or ends here
    key: int  # a hash of the word and the place


class Passage:
    """Normalised text with a `Letter` for each character, and the offsets that lead back to the original."""

    def __init__(self, original: str, previous: "Passage | None" = None) -> None:
        """`previous` saves work on the units with which both start."""
        self.original = original
        text, self.offsets = normalise(original)
        if not isinstance(self.offsets, range):  # ordinary text has no hyphen
            text = _BREAKING_HYPHEN.sub("、", text)
        # The dictionary takes a run of katakana for one unknown word, but knows most words in hiragana.
        self.text = text if _HIRAGANA_OR_KANJI.search(text) else hiragana(text)
        known = previous.text.rfind("、") + 1 if previous else 0
        if previous and self.text.startswith(previous.text[:known]):
            self.letters: list[Letter] = previous.letters[:known]
            folded = previous.folded[:known]
        else:
            self.letters, folded, known = [], "", 0
        for letters, own in map(_unit_and_pause, self.text[known:].split("、")):
            self.letters += letters
            folded += own
        del self.letters[-1]
        self.folded: str = folded[:-1]

    @cached_property
    def sounds(self) -> tuple[str, list[int]]:
        """What was said, and where in that each letter starts. Most passages are never asked."""
        sounds = [letter.sound for letter in self.letters]
        return "".join(sounds), [0, *accumulate(map(len, sounds))]

    def index(self, offset: int) -> int:
        """Return the first letter at or after an offset of the original."""
        return bisect_left(self.offsets, offset)

    def sound(self, start: int, end: int) -> str:
        (said, starts), length = self.sounds, len(self.letters)
        return said[starts[start if start < length else length] : starts[end if end < length else length]]

    def starts_word(self, index: int) -> bool:
        return index >= len(self.letters) or not self.letters[index].place


@lru_cache(maxsize=1024)  # the guards and the filler finder read a window's units again
def _unit_and_pause(unit: str) -> tuple[list[Letter], str]:
    letters = list(chain.from_iterable(map(word_letters, (*tokenise(unit), _PAUSE))))
    return letters, "".join([letter.folded for letter in letters])


@lru_cache(maxsize=1 << 15)
def word_letters(word: Word) -> tuple[Letter, ...]:
    spelling = fold(word.surface)
    sounds = [""] if word is _PAUSE else sounds_by_letter(spelling, word.reading)
    others = tuple(map(fold, other_readings(word))) if word.lemma and KANJI.match(spelling) else ()
    initials = "".join([other[0] for other in others])
    tags, name = (
        _tags(word.pos, word.subpos, word.detail, word.form),
        zlib.crc32(f"{word.surface} {word.pos} ".encode()),
    )
    letters, last = [], len(spelling) - 1
    for place, (folded, sound) in enumerate(zip(spelling, sounds, strict=True)):
        tag, key = tags[2 * (place == 0) + (place == last)], zlib.crc32(b"%d" % place, name) % HASHES
        letters.append(Letter(word, place, folded, sound, others, _onsets(folded + sound[:1] + initials), tag, key))
        others, initials = (), ""
    return tuple(letters)


@cache
def _tags(*names: str) -> list[int]:
    """Return the tag of a letter inside a word, at its end, at its start, and alone."""
    return [zlib.crc32(" ".join((*names, str(edges))).encode()) % HASHES for edges in range(4)]


@lru_cache(maxsize=1 << 12)
def _onsets(initials: str) -> str:
    return "".join(initial for initial in dict.fromkeys(initials) if initial.isalnum() and initial not in _NO_ONSET)
