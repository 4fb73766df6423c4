"""Words of a text. This is the one module that touches fugashi."""

import re
import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import fugashi
import unidic_lite

from habitstream.japanese.script import hiragana

PARTS_OF_SPEECH = (
    "名詞", "代名詞", "動詞", "形容詞", "形状詞", "副詞", "連体詞",
    "接続詞", "感動詞", "接頭辞", "接尾辞", "助詞", "助動詞",
)  # fmt: skip

_LONGEST_PARSE = 256  # MeCab is quadratic in a run of one script, and crashes on megabytes
_UNPARSABLE = re.compile("[\\s\x00-\x1f\ud800-\udfff]")  # MeCab drops, stops at or raises on these
_STAND_IN = "□"
# Formatted output is a copy, unlike nodes, whose features change at the tagger's next call. It is faster too.
_WORDS = r'-F "%m|%f[0]|%f[1]|%f[2]|%f[5]|%f[7]|%f[17]\n" -U "%m|%f[0]|%f[1]|%f[2]|||\n" -E ""'
_COST = '-F " " -U " " -E "%pc"'
_lock = threading.Lock()


@dataclass(slots=True, eq=False)
class Word:
    """A morpheme with UniDic's tags. Instances are shared: never change one. A tag that does not apply is empty."""

    surface: str
    pos: str  # 名詞, 動詞, 助詞 ...
    subpos: str  # 固有名詞, 数詞, 格助詞 ...
    detail: str = ""  # 人名, 副詞可能, 助数詞可能 ...
    form: str = ""  # 連用形-一般 ...
    lemma: str = ""  # empty for a word that the dictionary lacks
    reading: str = ""  # in hiragana, as written: きょう, は. A word that has none keeps its own letters.


def tokenise(text: str) -> tuple[Word, ...]:
    """Split any text into words, from any thread.

    The surfaces add up to the length of `text`: a space, control character or lone surrogate comes back as □.
    """
    if len(text) <= _LONGEST_PARSE:
        return _parse(text)
    words: list[Word] = []
    start = 0
    while start < len(text):
        piece = _parse(text[start : start + _LONGEST_PARSE])
        if start + _LONGEST_PARSE < len(text):
            piece = piece[:-2] or piece  # the piece's edge may have split a word
        words += piece
        start += sum(len(word.surface) for word in piece)
    return tuple(words)


def parse_cost(text: str) -> int:
    """Return how unlikely the dictionary finds a short text."""
    return int(_run(_COST, text[:_LONGEST_PARSE]))


def other_readings(word: Word) -> list[str]:
    """Return the dictionary's likeliest other readings of a word: わたし for 私, which is tagged わたくし."""
    with _lock:
        lines = _tagger(_WORDS).nbest(word.surface, 6).split("\n")
    found = (line.rsplit("|", 1)[1] for line in lines if line.startswith(word.surface + "|"))
    return [reading for reading in dict.fromkeys(map(hiragana, found)) if reading and reading != word.reading]


@lru_cache(maxsize=1024)  # an open turn's units are asked for again at every call, and by repairs and habits alike
def _parse(text: str) -> tuple[Word, ...]:
    return tuple(map(_word, _run(_WORDS, text).split("\n"))) if text else ()


def _run(formats: str, text: str) -> str:
    with _lock:
        output: str = _tagger(formats).parse(_UNPARSABLE.sub(_STAND_IN, text))
    return output


@lru_cache(maxsize=1 << 15)
def _word(line: str) -> Word:
    surface, pos, subpos, detail, form, lemma, reading = line.rsplit("|", 6)
    return Word(surface, pos, subpos, detail, form, lemma, hiragana(reading or surface))


@cache
def _tagger(formats: str) -> Any:
    return fugashi.GenericTagger(f'-r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}" -O "" {formats}')
