"""A window's text, analysed letter by letter."""

import re
import zlib
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain

from habitstream.japanese.script import KANJI, SMALL_KANA, hiragana, normalise
from habitstream.japanese.sounds import fold, sounds_by_letter
from habitstream.japanese.words import Word, other_readings, tokenise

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

    __slots__ = ("folded", "letters", "offsets", "original", "said", "sound_starts", "text")

    def __init__(self, original: str) -> None:
        self.original = original
        text, self.offsets = normalise(original)
        if not isinstance(self.offsets, range):  # ordinary text has no hyphen
            text = _BREAKING_HYPHEN.sub("、", text)
        # The dictionary takes a run of katakana for one unknown word, but knows most words in hiragana.
        self.text = text if _HIRAGANA_OR_KANJI.search(text) else hiragana(text)
        self.letters: list[Letter] = []
        self.folded, sounds = "", list[str]()
        for unit in self.text.split("、"):
            letters, folded, own_sounds = _unit_and_pause(unit)
            self.letters += letters
            self.folded += folded
            sounds += own_sounds
        del self.letters[-1], sounds[-1]
        self.folded, self.said = self.folded[:-1], "".join(sounds)
        self.sound_starts = [0, *accumulate(map(len, sounds))]  # where in `said` each letter starts

    def index(self, offset: int) -> int:
        """Return the first letter at or after an offset of the original."""
        return bisect_left(self.offsets, offset)

    def sound(self, start: int, end: int) -> str:
        starts, length = self.sound_starts, len(self.letters)
        return self.said[starts[start if start < length else length] : starts[end if end < length else length]]

    def starts_word(self, index: int) -> bool:
        return index >= len(self.letters) or not self.letters[index].place


@lru_cache(maxsize=1024)  # an open turn's units are read again at every call
def _unit_and_pause(unit: str) -> tuple[list[Letter], str, list[str]]:
    letters = list(chain.from_iterable(map(word_letters, (*tokenise(unit), _PAUSE))))
    return letters, "".join([letter.folded for letter in letters]), [letter.sound for letter in letters]


@lru_cache(maxsize=1 << 15)
def word_letters(word: Word) -> tuple[Letter, ...]:
    spelling = fold(word.surface)
    sounds = [""] if word is _PAUSE else sounds_by_letter(word)
    others = tuple(map(fold, other_readings(word))) if word.lemma and KANJI.match(spelling) else ()
    tags = zlib.crc32(f"{word.pos} {word.subpos} {word.detail} {word.form} ".encode())
    name = zlib.crc32(f"{word.surface} {word.pos} ".encode())
    letters = []
    for place, (folded, sound) in enumerate(zip(spelling, sounds, strict=True)):
        onsets = _onsets(folded + sound[:1] + "".join([other[0] for other in others]))
        edges = 2 * (place == 0) + (place == len(sounds) - 1)
        tag, key = zlib.crc32(b"%d" % edges, tags), zlib.crc32(b"%d" % place, name)
        letters.append(Letter(word, place, folded, sound, others, onsets, tag, key))
        others = ()
    return tuple(letters)


@lru_cache(maxsize=1 << 12)
def _onsets(initials: str) -> str:
    return "".join(initial for initial in dict.fromkeys(initials) if initial.isalnum() and initial not in _NO_ONSET)
