"""Scripts, widths and pause marks."""

import re
import unicodedata
from collections.abc import Sequence

PAUSE_MARKS = "、。？！?!，,．.､｡…‥\n"
UNIT_BREAK = "\x1e"  # stands in working text where `end_unit` was called
PAUSE = re.compile(f"[{PAUSE_MARKS}{UNIT_BREAK}]+")

SMALL_KANA = "ぁぃぅぇぉゃゅょゎ"
MORA = f".[{SMALL_KANA}]?"  # a pattern, for text in hiragana
KANJI = re.compile("[一-鿿々]")

_LAST_KANA = "ヿ"
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_TO_KATAKANA = {code: code + 0x60 for code in _TO_HIRAGANA.values()}
_ORDINARY = re.compile("[ぁ-ゖァ-ヺー一-鿿々、0-9A-Za-z]*")
_CLUSTER = re.compile(".[\u3099\u309aﾞﾟ゛゜\u0300-\u036f\ufe00-\ufe0f\U000e0100-\U000e01ef]{0,2}", re.DOTALL)
_RESPELL = str.maketrans(
    {
        **dict.fromkeys(PAUSE_MARKS + UNIT_BREAK, "、"),
        **dict.fromkeys("〜～", "ー"),
        **dict.fromkeys([*map(chr, range(0xFE00, 0xFE10)), *map(chr, range(0xE0100, 0xE01F0))], ""),
        "゛": "\u3099",
        "゜": "\u309a",
    }
)


def hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def is_kanji(letter: str) -> bool:
    """A quick test for normalised text, in which little but kanji lies beyond the kana. 々 is not one."""
    return letter > _LAST_KANA


def normalise(text: str) -> tuple[str, Sequence[int]]:
    """Return the text in standard widths, without spaces and with 、 for every pause mark, and its offsets.

    Offset i is where character i came from, and a last one is the length of `text`.

    >>> normalise("ﾊﾞｽ 停？")
    ('バス停、', [0, 2, 4, 5, 6])
    """
    marked = text.replace("。", "、").replace(UNIT_BREAK, "、").replace("！", "、").replace("？", "、")
    if _ORDINARY.fullmatch(marked):
        return marked, range(len(text) + 1)
    letters, offsets = [], []
    for cluster in _CLUSTER.finditer(text):
        standard = unicodedata.normalize("NFKC", cluster[0].translate(_RESPELL)).strip()
        # ㍿ becomes four letters and one sign eighteen: beyond two, work would no longer follow the input's length.
        for letter in standard if len(standard) <= 2 else cluster[0]:
            letters.append(letter)
            offsets.append(cluster.start())
    return "".join(letters), [*offsets, len(text)]
