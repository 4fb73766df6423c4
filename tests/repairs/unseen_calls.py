"""600 model-written call turns, in trades of their own. No model or rule is fitted to them."""

import re
from pathlib import Path
from typing import NamedTuple


class Figures(NamedTuple):
    turns: int
    harmed: int
    repairs: int
    found: int


def unseen_calls():
    """Return each turn's kind and text. A repair is in [ ], and a filler that may go with it in { }."""
    return [line.split("\t") for line in Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()]


def score_unseen_calls(session):
    """A turn is harmed if its meant letters are not all left, in order. Its repairs are found if no others are."""
    turns, harmed, repairs, found = unseen_calls(), 0, 0, 0
    for _, marked in turns:
        session.feed(re.sub(r"[][{}]", "", marked))
        left = letters(session.end_turn().text)
        remaining = iter(left)
        harmed += not all(letter in remaining for letter in letters(re.sub(r"\[.*?\]|\{.*?\}", "", marked)))
        if "[" in marked:
            clean = letters(re.sub(r"\[.*?\]", "", marked)).replace("{", "(?:").replace("}", ")?")
            repairs += 1
            found += re.fullmatch(clean, left) is not None
    return Figures(len(turns), harmed, repairs, found)


def letters(text):
    return re.sub(r"[^\w{}]", "", text)
