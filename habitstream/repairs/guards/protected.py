"""Words that the user has put out of every cut's reach."""

from collections.abc import Iterable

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
            raise InputError(f"protect takes a list of words, not one string: write protect=[{words!r}].")
        if not isinstance(words, Iterable):
            raise InputError(f"protect takes a list of words, not {type(words).__name__}.")
        self._spellings: set[str] = set()
        for word in words:
            if not isinstance(word, str) or len(text := normalise(word)[0].replace("、", "")) > LONGEST_WORD:
                raise InputError(
                    f"A protected word must be a str of at most {LONGEST_WORD} characters, not {word!r:.80}."
                )
            self._spellings |= {_key(text), _key("".join(part.reading for part in tokenise(text)))} - {""}
        self._lengths = sorted(set(map(len, self._spellings)))

    def spare(self, text: str, cuts: list[Cut]) -> list[Cut]:
        """Return the cuts that touch no protected word."""
        if not (cuts and self._spellings):
            return cuts
        normal, offsets = normalise(text)
        places = [offset for letter, offset in zip(normal, offsets, strict=False) if letter != "、"]
        key = _key(normal.replace("、", ""))
        spans = [
            (places[start], places[start + length - 1])
            for length in self._lengths
            for start in range(len(key) - length + 1)
            if key[start : start + length] in self._spellings
        ]
        return [cut for cut in cuts if not any(cut.start <= last and first < cut.end for first, last in spans)]


def _key(text: str) -> str:
    return "".join(letter.lower()[0] for letter in fold(text))
