import json
import os
import random
import stat
import subprocess
import sys

import pytest

from habitstream import HabitStream, InputError
from habitstream.batch.player import play
from habitstream.logs import read_logs, recorder
from habitstream.logs.recorder import Recorder
from tests.service.running import eventually
from tests.service.talk import say

fcntl = pytest.importorskip("fcntl", reason="the tests use file modes and locks")

STREAM = HabitStream(habits=False)
YES = say(STREAM.session(), "はい")
STEPS = [
    ["かしこ", "かしこまりました", "予約を", "えーと、"],
    ["かしこ、かしこまりました", "予約を、予約をしたいです"],
    ["、", " ", "12", '"\\', "\n", "\u2028", "\ud83d", "😀"],
    ["end_unit", "end_turn"],
    ["end_unit", "end_turn"],
    [{"caution": 1}, {"caution": None}, {"protect": ["かしこ"]}, {"protect": []}, {"remove_fillers": False}],
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "turns.jsonl"


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.mark.parametrize("seed", range(5))
def test_a_replay_gives_what_two_live_calls_of_one_user_gave(path, seed):
    chance = random.Random(seed)
    steps = [(chance.randrange(2), chance.choice(chance.choice(STEPS))) for _ in range(600)]
    options, live = {"remove_fillers": True, "protect": ["予約"]}, []
    stream = HabitStream(**options)
    sessions = stream.session("a"), stream.session("a")
    with Recorder(path) as log:
        for call, step in steps:
            if isinstance(step, dict):
                sessions[call].configure(**step)
            elif step == "end_turn":
                settings = sessions[call].settings
                live.append(sessions[call].end_turn())
                log.write(live[-1], user="a", session=call, settings=settings)
            elif step == "end_unit":
                sessions[call].end_unit()
            else:
                sessions[call].feed(step)
    replayed = [(played.turn.text, played.text, played.removed) for played in play(options, read_logs([path]))]
    assert replayed == [(update.raw, update.text, update.removed) for update in live if update.raw.strip()]


def test_a_line_has_its_labels_and_only_the_owner_may_read_it(path):
    with Recorder(path) as log:
        log.write(YES, user=7, session="call-1", topic="予約", id="t1")
        log.write(YES)
    named, bare = lines(path)
    assert [named[key] for key in ("text", "user", "session", "topic", "id")] == ["はい", "7", "call-1", "予約", "t1"]
    assert bare["id"] and bare["user"] is None
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with pytest.raises(InputError, match="closed"):
        log.write(YES)


def test_an_earlier_log_is_added_to_and_made_private(path):
    path.write_text('{"text": "ええ"}', "utf-8")
    path.chmod(0o644)
    with Recorder(path) as log:
        log.write(YES)
    assert [line["text"] for line in lines(path)] == ["ええ", "はい"]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_path_that_is_no_log_is_refused_and_left_alone(path, tmp_path):
    path.write_bytes(b"SQLite format 3\0")
    os.mkfifo(tmp_path / "pipe")
    causes = {
        path: "other than JSON",
        tmp_path: "directory",
        tmp_path / "no" / "log": "No such",
        tmp_path / "pipe": "ordinary",
    }
    for wrong, cause in {**causes, True: "not to bool"}.items():
        with pytest.raises(InputError, match=cause):
            Recorder(wrong)
    assert path.read_bytes() == b"SQLite format 3\0"


def test_a_stalled_file_blocks_no_write_and_what_waits_is_bounded(path, monkeypatch):
    monkeypatch.setattr(recorder, "MAX_WAITING_BYTES", 2000)
    with Recorder(path) as log, path.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        for number in range(100):
            log.write(YES, id=f"{number:03}")
        assert (path.stat().st_size, bool(log.error)) == (0, True)
    assert 0 < path.stat().st_size <= 2000
    assert [int(line["id"]) for line in lines(path)] == list(range(100 - log.dropped))


def test_turns_wait_for_a_missing_folder_and_follow_a_rotation(tmp_path, caplog):
    (folder := tmp_path / "logs").mkdir()
    with Recorder(folder / "turns.jsonl") as log:
        folder.rename(tmp_path / "old")
        log.write(YES, id="1")
        eventually(lambda: log.error)
        folder.mkdir()
        log.write(YES, id="2")
    assert [line["id"] for line in lines(folder / "turns.jsonl")] == ["1", "2"]
    assert (log.error, log.dropped) == (None, 0)
    assert "No such file" in caplog.text


PROGRAM = """
import multiprocessing, resource, sys
from habitstream import Update
from habitstream.logs.recorder import Recorder

log = Recorder(sys.argv[1])

def talk(name):
    for number in range(300):
        log.write(Update("あ" * 2000, "", "", ()), session=name, id=number)
"""


def test_processes_share_a_file_and_exit_without_closing_it(path):
    forking = (
        "talk('parent')\nfor name in 'abc': multiprocessing.get_context('fork').Process(target=talk, args=name).start()"
    )
    subprocess.run([sys.executable, "-W", "ignore", "-c", PROGRAM + forking, path], check=True, timeout=60)
    written = lines(path)
    for name in ("parent", *"abc"):
        assert [int(line["id"]) for line in written if line["session"] == name] == list(range(300))


def test_a_full_disk_leaves_whole_lines_and_says_how_many_were_lost(path):
    full = "resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))\ntalk('a')"
    done = subprocess.run([sys.executable, "-c", PROGRAM + full, path], capture_output=True, text=True, timeout=60)
    assert f"{300 - len(lines(path))} turns were never recorded" in done.stderr
