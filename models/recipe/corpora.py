"""The corpora, and which parts of them fitting may see."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from models.recipe.labels import Piece

CORPORA = Path(__file__).resolve().parents[3] / "shared" / "corpora"
CHATS = ("persona-chat", "party-chat", "hotel-search", "movie-chat")
FOLDS = 5


def open_corpus(name: str) -> Iterator[dict]:
    with gzip.open(CORPORA / "open" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def chat_lines(part: Literal["pretraining", "tuning", "test"]) -> list[str]:
    """Return the typed lines of 90%, 5% or another 5% of the speakers. No repair model sees the test part."""
    parts = {0: "tuning", 10: "test"}
    turns = (turn for name in CHATS for turn in open_corpus(name))
    return [turn["text"] for turn in turns if parts.get(zlib.crc32(turn["user"].encode()) % 20, "pretraining") == part]


def read_aloud(part: Literal["tuning", "test"]) -> list[dict]:
    """Return every other sentence, with its `text` and `kana`."""
    return list(open_corpus("read-aloud"))[part == "test" :: 2]


def speech() -> list[dict]:
    """Return the real turns, each with its speaker's cross-validation `fold`."""
    with (CORPORA / "speech" / "turns.jsonl").open(encoding="utf-8") as lines:
        turns = [json.loads(line) for line in lines]
    folds = {user: index % FOLDS for index, user in enumerate(sorted({turn["user"] for turn in turns}))}
    return [{**turn, "fold": folds[turn["user"]], "pieces": [Piece(*p) for p in turn["pieces"]]} for turn in turns]
