"""The logs in a folder."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from habitstream.errors import InputError

_LOG_NAME = re.compile(
    r"[^.~].*\.(jsonl?|ndjson|csv|tsv|tab|srt|vtt|sbv|txt|text|log|xml)(\.\d+)?(\.gz)?", re.IGNORECASE
)


def files_of(paths: Iterable[str | os.PathLike[str]]) -> Iterator[str]:
    """Yield the paths, each folder replaced by the logs at any depth in it: 2.csv before 10.csv."""
    for path in map(Path, paths):
        if str(path) == "-" or not path.is_dir():
            yield str(path)
            continue
        logs = [
            str(file)
            for file in path.rglob("*")
            if _LOG_NAME.fullmatch(file.name)
            and file.is_file()
            and not any(folder.startswith(".") for folder in file.relative_to(path).parts)
        ]
        if not logs:
            raise InputError(
                f"{path} holds no log: no .jsonl, .json, .csv, .tsv, .srt, .vtt, .sbv, .txt, .log or .xml file."
            )
        yield from sorted(logs, key=lambda name: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name))
