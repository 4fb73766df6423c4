"""Times the commands against the API on a large log, and the start of `clean` against a bare tagger's.

python -m tests.benchmarks.commands [LOG]
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial

from habitstream import HabitStream
from habitstream.logs import read_logs
from tests.shared import SHARED

COMMAND = [sys.executable, "-m", "habitstream"]
REPAIR = "はい、かしこ、かしこまりました\n"
BARE_START = [sys.executable, "-c", "import numpy, fugashi; fugashi.Tagger()"]


def api_seconds(turns, *, habits):
    began = time.process_time()
    stream, sessions = HabitStream(habits=habits), {}
    for turn in turns:
        key = turn.user, turn.session
        session = sessions[key] = sessions.get(key) or stream.session(turn.user)
        session.feed(turn.text)
        session.end_turn(topic=turn.topic)
        session.catchphrases()
    return time.process_time() - began


def command_seconds(command, text="", **variables):
    """Return the processor time of all of a command's processes, and the time on the clock."""

    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began, before = time.perf_counter(), used()
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", **variables}
    subprocess.run(command, input=text.encode(), stdout=subprocess.DEVNULL, env=environment, check=True)
    return used() - before, time.perf_counter() - began


def main(log=SHARED / "corpora" / "open" / "party-chat.jsonl.gz"):
    turns = list(read_logs([log]))
    api, cleaning = api_seconds(turns, habits=True), api_seconds(turns, habits=False)
    print(json.dumps({"turns": len(turns), "API seconds": round(api, 1), "cleaning alone": round(cleaning / api, 2)}))
    for verb in ("replay", "habits"):
        for workers in ("1", "2"):
            processor, clock = command_seconds([*COMMAND, verb, str(log), "--json", "--workers", workers])
            ratios = {"processor / API": round(processor / api, 2), "clock / API": round(clock / api, 2)}
            print(json.dumps({"command": f"{verb} --json --workers {workers}", **ratios}))
    with tempfile.TemporaryDirectory() as folder:
        sheet = f"{folder}/turns.csv"
        for name, arguments, plain in [
            ("replay --html", ["replay", str(log), "--html", "--workers", "1"], api),
            ("replay --brackets", ["replay", str(log), "--brackets", "-o", sheet, "--workers", "1"], cleaning),
            ("evaluate --json", ["evaluate", sheet, "--json"], cleaning),
            ("evaluate", ["evaluate", sheet], cleaning),
        ]:
            ratio = command_seconds([*COMMAND, *arguments])[0] / plain
            print(json.dumps({"command": name, "processor / one pass of the API": round(ratio, 2)}))
    print(json.dumps({"command": "clean, one line", "processor / bare start": round(start_ratio(), 2)}))


def start_ratio():
    """Both start from compiled modules, as they do once installed."""
    with tempfile.TemporaryDirectory() as folder:
        start = partial(command_seconds, PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=folder)
        starts = [(start([*COMMAND, "clean"], REPAIR)[0], start(BARE_START)[0]) for _ in range(8)]
    ours, bare = map(min, zip(*starts, strict=True))
    return ours / bare


if __name__ == "__main__":
    main(*sys.argv[1:])
