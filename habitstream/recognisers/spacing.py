"""Spaces between recognised words."""

import re
from collections.abc import Iterable

from habitstream.japanese.letters import LETTERS_AND_MARKS

_BETWEEN_JAPANESE = re.compile(rf"(?<=[{LETTERS_AND_MARKS}])\s+(?=[{LETTERS_AND_MARKS}])")
_WOULD_MERGE = re.compile("[!-~０-９Ａ-Ｚａ-ｚÀ-ɏ][0-9A-Za-z０-９Ａ-Ｚａ-ｚÀ-ɏ]")


def unspace(text: str) -> str:
    """Drop the spaces between Japanese words, and keep those beside digits and Latin letters.

    >>> unspace("番号 は 8 8 です")
    '番号は 8 8 です'
    """
    return _BETWEEN_JAPANESE.sub("", text)


def spaced(words: Iterable[str]) -> str:
    """Join words, with spaces only beside digits and Latin letters."""
    return unspace(" ".join(filter(None, map(str.strip, words))))


def joint(before: str, after: str) -> str:
    """Return what goes between two finals: a space only where two numbers or Latin words would run together."""
    return " " if _WOULD_MERGE.fullmatch(before[-1:] + after[:1]) else ""
