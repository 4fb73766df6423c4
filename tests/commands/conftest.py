import io
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from habitstream.cli import main
from habitstream.files import bundled
from habitstream.logs import read_logs
from tests.logs.samples import jsonl

COMMAND = [sys.executable, "-m", "habitstream"]
CONVERSATIONS = bundled("demo") / "conversations"
REPAIR, CLEAN = "はい、かしこ、かしこまりました", "はい、かしこまりました"


def run(*arguments, input=b"", status=0):
    """Run a command in this process, and return its result."""
    piped = io.BufferedReader(io.BytesIO(input.encode() if isinstance(input, str) else input))
    result = CliRunner().invoke(main, list(map(str, arguments)), input=piped, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows(*arguments, input=b""):
    return [json.loads(line) for line in run(*arguments, "--json", input=input).stdout.splitlines()]


def start(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | options)


def in_a_terminal(*arguments, until=None):
    """Return what a command writes to a terminal: all of it, or up to the bytes awaited."""
    screen, device = pytest.importorskip("pty").openpty()
    environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "200"}
    with start(*arguments, stdout=device, stderr=device, env=environment) as process, io.FileIO(screen) as reader:
        os.close(device)
        shown = b""
        try:
            while chunk := reader.read(1 << 16):
                shown += chunk
                if until and until in shown:
                    process.kill()
        except OSError:  # how Linux says that the terminal was closed
            pass
    assert until or process.returncode == 0, shown.decode()
    return shown.decode()


def write_busy_log(path, turns):
    """Write the sample turns as said by 12 people at once, each of whom leans on one conversation's words."""
    samples = [list(read_logs([file])) for file in sorted(CONVERSATIONS.glob("*.jsonl"))]
    chance = random.Random(0)
    records = []
    for number in range(turns):
        speaker = chance.randrange(12)
        turn = chance.choice(samples[speaker % len(samples)] if chance.random() < 0.7 else chance.choice(samples))
        user = f"user-{speaker}" if speaker else None
        records.append({"id": number, "user": user, "session": f"call-{number // 900}", "text": turn.text})
    Path(path).write_text(jsonl(records), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def busy_log(tmp_path_factory):
    """Just large enough to be split over processes."""
    return write_busy_log(tmp_path_factory.mktemp("logs") / "busy.jsonl", 2_400)
