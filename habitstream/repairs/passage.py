"""A window's text, analysed letter by letter."""

import re
import zlib
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from habitstream.japanese.script import hiragana, normalise
from habitstream.japanese.sounds import KANJI, fold, sounds_by_letter
from habitstream.japanese.words import Word, other_readings, tokenise

_HIRAGANA_OR_KANJI = re.compile("[ぁ-ゖ一-鿿]")
_PAUSE = Word("、", "補助記号", "読点")
_NO_ONSET = "、ーっんぁぃぅぇぉゃゅょゎ々"


class Letter(NamedTuple):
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

    __slots__ = ("folded", "letters", "offsets", "original", "sounds", "text", "words")

    def __init__(self, original: str) -> None:
        self.original = original
        text, self.offsets = normalise(original)
        # The dictionary takes a run of katakana for one unknown word, but knows most words in hiragana.
        self.text = text if _HIRAGANA_OR_KANJI.search(text) else hiragana(text)
        self.words: list[Word] = []
        for unit in self.text.split("、"):
            self.words += tokenise(unit)
            self.words.append(_PAUSE)
        self.words.pop()
        self.letters: list[Letter] = []
        for letters in map(word_letters, self.words):
            self.letters += letters
        self.folded = "".join([letter.folded for letter in self.letters])
        self.sounds = [letter.sound for letter in self.letters]

    def index(self, offset: int) -> int:
        """Return the first letter at or after an offset of the original."""
        return bisect_left(self.offsets, offset)

    def sound(self, start: int, end: int) -> str:
        return "".join(self.sounds[start:end])

    def starts_word(self, index: int) -> bool:
        return index >= len(self.letters) or not self.letters[index].place


@lru_cache(maxsize=1 << 15)
def word_letters(word: Word) -> tuple[Letter, ...]:
    letters = []
    sounds = [""] if word is _PAUSE else sounds_by_letter(word)
    for place, (folded, sound) in enumerate(zip(fold(word.surface), sounds, strict=True)):
        others = tuple(map(fold, other_readings(word))) if not place and word.lemma and KANJI.match(folded) else ()
        onsets = dict.fromkeys(spelling[0] for spelling in (folded, sound, *others) if spelling)
        usable = "".join(onset for onset in onsets if onset.isalpha() and onset not in _NO_ONSET)
        edges = 2 * (place == 0) + (place == len(sounds) - 1)
        tag = zlib.crc32(f"{word.pos} {word.subpos} {word.detail} {word.form} {edges}".encode())
        key = zlib.crc32(f"{word.surface} {word.pos} {place}".encode())
        letters.append(Letter(word, place, folded, sound, others, usable, tag, key))
    return tuple(letters)
