"""Turns from the logs that people have."""

import gzip
import json
import os
from collections.abc import Iterable, Iterator

from habitstream.logs.turn import Turn

__all__ = ["Turn", "read_logs"]


def read_logs(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Turn]:
    """Yield the turns of each log in order."""
    for path in map(os.fspath, paths):
        with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                yield Turn(record["text"], *map(record.get, ("user", "session", "topic", "id")))
