"""Entries of UniDic, read from the text part of its compiled dictionary."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import unidic_lite

from habitstream.japanese.script import hiragana, normalise
from habitstream.japanese.sounds import fold
from habitstream.japanese.words import Word, tokenise

_DOUBLED = re.compile("(\\w{2,6})\\1|.々")
_FIELD = "([^,\0]*),"
_ENTRY = re.compile(f"\0(名詞|副詞|形状詞|感動詞|代名詞),{_FIELD * 17}".encode())


@cache
def entries() -> list[Word]:
    """Return the words that do not inflect."""
    words = []
    for match in _ENTRY.finditer(Path(unidic_lite.DICDIR, "sys.dic").read_bytes()):
        fields = [field.decode() for field in match.groups()]
        words.append(Word(fields[8], fields[0], fields[1], fields[2], "", fields[7], hiragana(fields[17])))
    return [word for word in words if re.fullmatch("[ぁ-ゖー]+", word.reading) and not word.surface.isascii()]


def doubled_words(lines: Iterable[str]) -> dict[str, bool]:
    """Return the words that are one string twice, and whether each is common in `lines`: いろいろ, 一人一人."""
    typed: Counter[str] = Counter()
    for line in lines:
        if _DOUBLED.search(line):
            words = tokenise(normalise(line)[0])
            for start in range(len(words)):
                for run in (words[start : start + length] for length in (1, 2, 4, 6) if start + length <= len(words)):
                    surface, reading = ("".join(getattr(word, name) for word in run) for name in ("surface", "reading"))
                    if _DOUBLED.fullmatch(surface) or "々" in surface:
                        typed.update({fold(surface), fold(reading)})
    common = {word: True for word, count in typed.items() if count >= 4}
    known = {fold(word.reading): False for word in entries()} | common
    return {word: is_common for word, is_common in sorted(known.items()) if re.fullmatch("(\\w{2,})\\1", word)}
