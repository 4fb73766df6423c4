"""The corpora, and which parts of them fitting may see."""

import gzip
import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from models.recipe.labels import Piece

CORPORA = Path(os.environ.get("HABITSTREAM_CORPORA") or Path(__file__).resolve().parents[3] / "shared" / "corpora")
CHATS = ("persona-chat", "party-chat", "hotel-search", "movie-chat")
FOLDS = 5

Line = dict[str, Any]
Part = Literal["pretraining", "tuning", "test"]


def read_log(name: str) -> Iterator[Line]:
    with gzip.open(CORPORA / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def open_corpus(name: str) -> Iterator[Line]:
    return read_log(f"open/{name}")


def chat_lines(part: Part) -> list[str]:
    """Return the typed lines of 90%, 5% or another 5% of the speakers. No repair model sees the test part."""
    parts = {0: "tuning", 10: "test"}
    turns = (turn for name in CHATS for turn in open_corpus(name))
    return [turn["text"] for turn in turns if parts.get(_number(turn["user"]) % 20, "pretraining") == part]


def fluent_lines(name: Literal["travel", "encyclopedia", "diet"], part: Part) -> list[str]:
    """Return the lines of 60%, 20% or another 20% of the conversations, articles or sittings."""
    parts = {0: "tuning", 1: "test"}
    lines = read_log(f"more/{name}")
    return [line["text"] for line in lines if parts.get(_number(line["session"]) % 5, "pretraining") == part]


def read_aloud(part: Literal["tuning", "test"]) -> list[Line]:
    """Return every other sentence, with its `text` and `kana`."""
    return list(open_corpus("read-aloud"))[part == "test" :: 2]


def labelled_turns(name: Literal["speech", "recognised", "calls"]) -> list[Line]:
    """Return the turns, each with a cross-validation `fold`: its speaker's in speech, and else its session's."""
    with (CORPORA / name / "turns.jsonl").open(encoding="utf-8") as lines:
        turns = [json.loads(line) for line in lines]
    speakers = {user: index % FOLDS for index, user in enumerate(sorted({turn["user"] or "" for turn in turns}))}
    for turn in turns:
        turn["fold"] = speakers[turn["user"]] if name == "speech" else session_fold(turn["session"])
        turn["pieces"] = [Piece(*piece) for piece in turn["pieces"]]
    return turns


def speech() -> list[Line]:
    return labelled_turns("speech")


def session_fold(session: str) -> int:
    return _number(session) % FOLDS


def _number(name: str) -> int:
    return zlib.crc32(name.encode())
