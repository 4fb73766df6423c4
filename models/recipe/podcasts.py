"""Recogniser output, with the verdicts of `podcast_verdicts.tsv` on the cuts that earlier cleaners proposed in it."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from habitstream.japanese.fillers import FILLER
from habitstream.japanese.script import PAUSE_MARKS
from models.recipe.corpora import read_log, session_fold
from models.recipe.labels import Piece

_VERDICTS = Path(__file__).with_name("podcast_verdicts.tsv")
_MARKS = PAUSE_MARKS + " "
_TRAILING_FILLERS = re.compile(f"(?:[{_MARKS}]+(?:{FILLER}){{0,3}})+$|(?:[あそ]の|まあ|なんか|えー|えっと|えーと)+$")


def podcast_turns() -> Iterator[tuple[int, list[Piece]]]:
    """Yield each line's fold and pieces, which have no kana. What no verdict marks counts as fluent."""
    spans = defaultdict(list)
    with _VERDICTS.open(encoding="utf-8") as rows:
        for row in csv.DictReader(rows, delimiter="\t"):
            spans[row["line"]].append((row["verdict"], int(row["start"]), int(row["end"])))
    for line in read_log("recognised/unlabelled"):
        yield session_fold(line["session"]), _pieces(line["text"], spans[line["id"]])


def _pieces(text: str, spans: list[tuple[str, int, int]]) -> list[Piece]:
    marks = [("", 0)] * len(text)
    for group, (verdict, start, end) in enumerate(sorted(spans), 1):  # a repair overwrites an optional cut
        if verdict != "fluent":
            marks[start:end] = [("optional", 0)] * (end - start)
        if verdict == "repair":
            length = len(_TRAILING_FILLERS.sub("", text[start:end]) or text[start:end])
            marks[start : start + length] = [("repair", group)] * length
    letters = zip(text, marks, strict=True)
    runs = groupby(letters, lambda pair: ("pause", 0) if pair[0] in _MARKS else pair[1])
    return [Piece("".join(letter for letter, _ in run), "", kind, group) for (kind, group), run in runs]
