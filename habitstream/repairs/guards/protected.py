"""Words that the user has put out of every cut's reach."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from habitstream.errors import InputError
from habitstream.japanese.script import normalise
from habitstream.japanese.sounds import fold
from habitstream.japanese.words import tokenise
from habitstream.repairs.method import Cut

LONGEST_WORD = 32  # so that a window always shows the whole of it


class ProtectedWords:
    """Finds each word in any script, width or spacing, across pauses, and by its reading."""

    def __init__(self, words: Iterable[str]) -> None:
        if isinstance(words, str):
            raise InputError(f"protect takes a list of words, not one string: write protect=[{words!r:.80}].")
        if not isinstance(words, Iterable):
            raise InputError(f"protect takes a list of words, not {type(words).__name__}.")
        self._spellings: set[str] = set()
        for word in words:
            if not isinstance(word, str):
                raise _unusable(word)
            self._spellings.update(_spellings(word))
        self._lengths = defaultdict[str, set[int]](set)  # by a spelling's first two letters
        for spelling in self._spellings:
            self._lengths[spelling[:2]].add(len(spelling))

    def spare(self, text: str, cuts: list[Cut]) -> list[Cut]:
        """Return the cuts that touch no protected word."""
        if not (cuts and self._spellings):
            return cuts
        normal, offsets = normalise(text)
        places = [offset for letter, offset in zip(normal, offsets, strict=False) if letter != "、"]
        key = _key(normal.replace("、", ""))
        spans = [
            (places[start], places[start + length - 1])
            for start in range(len(key))
            for length in (1, *self._lengths.get(key[start : start + 2], ()))
            if start + length <= len(key) and key[start : start + length] in self._spellings
        ]
        return [cut for cut in cuts if not any(cut.start <= last and first < cut.end for first, last in spans)]


@lru_cache(maxsize=1 << 14)  # sessions and workers often ask for one long list
def _spellings(word: str) -> tuple[str, ...]:
    if len(text := normalise(word)[0].replace("、", "")) > LONGEST_WORD:
        raise _unusable(word)
    return tuple({_key(text), _key("".join(part.reading for part in tokenise(text)))} - {""})


def _unusable(word: object) -> InputError:
    return InputError(f"A protected word must be a str of at most {LONGEST_WORD} characters, not {word!r:.80}.")


def _key(text: str) -> str:
    return "".join(letter.lower()[0] for letter in fold(text))
