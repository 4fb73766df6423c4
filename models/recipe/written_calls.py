"""The model-written turns of `calls/`, and more like them with other nouns, fillers and repairs."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from habitstream.japanese.fillers import PLAIN_HESITATION
from habitstream.japanese.words import Word, tokenise
from models.recipe.injection import Speaker
from models.recipe.labels import Piece
from models.recipe.phrases import Phrase, phrases, unit_phrases

_MARKED = re.compile(r"\[([^]]*)\]|\{([^}]*)\}|([^[{]+)")
_UNIT_OR_MARK = re.compile(r"([、。？！…\s]+)|[^、。？！…\s]+")
_HESITATION = re.compile(f"{PLAIN_HESITATION}|あのう?|その|まあ|ええと")
_FREE_NOUNS = ("keep-list", "keep-sequence", "keep-pivot", "keep-parallel", "cut-repeat", "cut-inserted", "cut-number")


def read_written(paths: Iterable[Path]) -> list[tuple[str, str]]:
    """Return each line's kind and text. A repair is in [ ], and a filler that leads to its restart in { }."""
    lines = (line.partition("\t") for path in sorted(paths) for line in path.read_text("utf-8").splitlines())
    return [(kind, text) for kind, _, text in lines]


def written_calls(folder: str = "calls") -> list[tuple[str, str]]:
    return read_written((Path(__file__).parent / folder).glob("*.tsv"))


def marked_pieces(marked: str, speaker: Speaker | None = None, stumble_at: int = -1) -> list[Piece]:
    """Cut a written line into words. With a speaker, add a repair before the phrase of that number."""
    pieces: list[Piece] = []
    group, previous, count = 0, "", 0
    for repair, aside, fluent in _MARKED.findall(marked):
        group -= bool(repair) and repair != previous  # the links of a chain are one repair
        previous = repair or (previous if not fluent.strip("、… ") else "")
        for unit in _UNIT_OR_MARK.finditer(repair or aside or fluent):
            if unit[1]:
                pieces.append(Piece(unit[0], "", "pause"))
            elif _HESITATION.fullmatch(unit[0]) and not repair:
                pieces.append(Piece(unit[0], unit[0], "filler"))
            elif fluent:
                found = unit_phrases(unit[0], "、")
                for index, phrase in enumerate(found):
                    count += 1
                    pieces += speaker.false_start(found[index:]) if speaker and count == stumble_at else []
                    pieces += phrase.pieces
            else:
                kind, number = ("repair", group - 10_000) if repair else ("optional", 0)
                words = (piece for phrase in unit_phrases(unit[0], "") for piece in phrase.pieces)
                pieces += [Piece(word.written, word.kana, kind, number) for word in words]
    return pieces


class Caller:
    """Says a written turn anew, so that a model learns its frame and not its nouns."""

    def __init__(self, turns: list[tuple[str, str]], seed: int) -> None:
        self._random = random.Random(seed)
        lines: list[list[Phrase]] = [phrases(re.sub(r"\[.*?\]|\{.*?\}", "", text)) for _, text in turns]
        self._speaker = Speaker(lines, seed)
        self._nouns = defaultdict[str, list[str]](list)
        for noun in {(phrase.head.surface, _sort(phrase.head)): 0 for line in lines for phrase in line}:
            self._nouns[noun[1]].append(noun[0])

    def say(self, kind: str, marked: str) -> list[Piece]:
        chance = self._random.random
        if kind in _FREE_NOUNS:
            for word in dict.fromkeys(tokenise(re.sub(r"[][{}]", "", marked))):
                if _sort(word) and chance() < (0.7 if marked.count(word.surface) > 1 else 0.3):
                    marked = marked.replace(
                        word.surface, self._random.choice(self._nouns[_sort(word)] or [word.surface])
                    )
        if chance() < 0.12:
            marked = (
                self._random.choice(("えーと、", "あのー、", "えー、", "えっと、", "あ、", "はい、", "すみません、"))
                + marked
            )
        stumble_at = self._random.randint(1, 8) if chance() < 0.3 else -1
        return marked_pieces(marked, self._speaker, stumble_at)


def _sort(word: Word) -> str:
    """Name the nouns that can stand for this word, or nothing if none can."""
    replaceable = word.subpos in ("普通名詞", "固有名詞") and word.detail in ("一般", "サ変可能", "地名", "人名")
    return f"{word.subpos} {word.detail}" if replaceable and len(word.surface) > 1 else ""
