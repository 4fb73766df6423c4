"""Spaces between recognised words."""

import re

from habitstream.japanese.script import PAUSE_MARKS

_JAPANESE = f"[、-ヿ㐀-鿿豈-\ufaff｡-ﾟ\U00020000-\U0003ffff～（）{PAUSE_MARKS.strip()}]"
_BETWEEN_JAPANESE = re.compile(rf"(?<={_JAPANESE})\s+(?={_JAPANESE})")
_WOULD_MERGE = re.compile("[!-~０-９Ａ-Ｚａ-ｚÀ-ɏ][0-9A-Za-z０-９Ａ-Ｚａ-ｚÀ-ɏ]")


def unspace(text: str) -> str:
    """Drop the spaces between Japanese words, and keep those beside digits and Latin letters.

    >>> unspace("番号 は 8 8 です")
    '番号は 8 8 です'
    """
    return _BETWEEN_JAPANESE.sub("", text)


def joint(before: str, after: str) -> str:
    """Return what goes between two finals: a space only where two numbers or Latin words would run together."""
    return " " if _WOULD_MERGE.fullmatch(before[-1:] + after[:1]) else ""
