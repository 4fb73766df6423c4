"""What the spellings of one phrase share."""

import re
from collections.abc import Iterable

from habitstream.japanese.words import Word

_LENGTHENING = re.compile(
    "ー|っ(?!す)|(?<=[あかさたなはまやらわゃ])[あぁ]|(?<=[えけせてねへめれ])[えぇ]|(?<=[おこそとのほもよろょど])[うぅぉ]"
    "|(?<=[つゅ])う"
)
_HESITATION = re.compile("^うー+ん")  # where うん is a yes
_VARIANTS = {
    "やっぱ": "やっぱり",
    "あんまり": "あまり",
    "あんま": "あまり",
    "ゆう": "いう",
    "わたくし": "わたし",  # how the dictionary reads 私
    "かなめ": "よう",  # and 要 in 要は
}


def reading_of(word: Word) -> str:
    return _VARIANTS.get(word.reading, word.reading)


def fold(reading: str) -> str:
    """Return a reading in hiragana without its lengthening. Stored profiles and populations depend on the result.

    >>> fold("えーっと"), fold("えっとー")
    ('えと', 'えと')
    """
    return _LENGTHENING.sub("", _HESITATION.sub("ん", reading)).replace("は", "わ")


def sound_of(words: Iterable[Word]) -> str:
    return fold("".join(map(reading_of, words)))
