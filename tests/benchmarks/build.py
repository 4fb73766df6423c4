"""Time and memory of `build` on the open corpora and on ten times as much: python -m tests.benchmarks.build"""

import os
import random
import resource
import tempfile
from pathlib import Path

from habitstream.habits.build import build_population
from habitstream.logs import Turn
from models.recipe.corpora import CHATS, open_corpus

KANJI = [chr(code) for code in range(0x4E00, 0x9FA0)]


def copies(count):
    """Yield the corpora so many times. Each copy has its own speakers, and a third of its kanji swapped for others."""
    for copy in range(count):
        rng = random.Random(copy)
        swap = {ord(kanji): rng.choice(KANJI) for kanji in rng.sample(KANJI, len(KANJI) // 3)} if copy else {}
        for name in (*CHATS, "read-aloud"):
            for line in open_corpus(name):
                user, session = (f"{copy}-{line.get(field)}" for field in ("user", "session"))
                yield Turn(line["text"].translate(swap), user, session, line.get("topic"))


def measure(count, folder):
    before = sum(os.times()[:4])
    summary = build_population(copies(count), folder / "population.hsm")
    seconds = sum(os.times()[:4]) - before
    own, worker = (
        resource.getrusage(who).ru_maxrss / 2**20 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    size = (folder / "population.hsm").stat().st_size / 2**20
    print(
        f"{summary}: {seconds:.0f} CPU s, peak {own:.2f} GB, a worker {worker:.2f} GB, file {size:.0f} MB", flush=True
    )
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        small, large = (measure(count, Path(folder)) for count in (1, 10))
    print(f"ten times the lines take {large / small:.1f} times as long")
