"""Entries of UniDic, read from the text part of its compiled dictionary."""

import re
from functools import cache
from pathlib import Path

import unidic_lite

from habitstream.japanese.script import hiragana
from habitstream.japanese.words import Word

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
