"""A failing store destroys nothing, and cleaning goes on."""

import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from habitstream import HabitStream, StoreError
from habitstream.store import exchange, threads
from tests.service.running import Server, ask, eventually, habitstream, needs_redis
from tests.service.talk import HABIT, REPAIR, REPAIRED, counts, phrases, say, say_habit


@pytest.fixture
def path(tmp_path):
    """A store with twelve turns of user a."""
    with HabitStream(store=tmp_path / "profiles.db") as stream:
        say_habit(stream.session("a"))
    return tmp_path / "profiles.db"


def other_program(path, script=""):
    database = sqlite3.connect(path, isolation_level=None)
    database.executescript(script)
    return closing(database)


def assert_unsaved(session, cause, **labels):
    update = say(session, REPAIR, **labels)
    assert (update.text, update.saved) == (REPAIRED, False)
    assert cause in update.save_error


def stored(store, user="a"):
    with HabitStream(store=store) as stream:
        return counts(stream, user)


@pytest.mark.skipif(sys.platform != "linux", reason="the data folder is found by XDG_DATA_HOME")
def test_the_default_store_is_for_its_owner_alone(tmp_path):
    with Server(XDG_DATA_HOME=str(tmp_path)) as server, server.connect("user=a") as websocket:
        assert ask(websocket, "end_turn", HABIT)["saved"]
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.rglob("*")}
    assert modes == {"habitstream": 0o700, "profiles.db": 0o600}
    assert '"turns": 1' in habitstream("export", "a", XDG_DATA_HOME=str(tmp_path)).stdout


def test_reading_a_mistyped_path_creates_nothing(tmp_path):
    with HabitStream(store=tmp_path / "typo" / "profiles.db") as stream:
        assert (stream.export("a"), stream.forget("a")) == (None, False)
    assert not list(tmp_path.iterdir())


def test_turns_wait_out_a_lock_and_a_resent_one_is_not_called_saved_too_soon(path):
    with HabitStream(store=path) as stream:
        with other_program(path, "BEGIN IMMEDIATE"):
            session = stream.session("a")
            assert HABIT in phrases(session)
            assert_unsaved(session, "locked", id="x")
            assert_unsaved(session, "locked", id="x")
            assert "locked" in stream.store_error
        eventually(lambda: stored(path) == (13, 12))
        assert say(session, REPAIR, id="x").saved
        assert stream.store_error is None
    assert stored(path) == (13, 12)


def test_past_the_backlog_a_turn_is_dropped_and_can_be_resent(path, monkeypatch):
    monkeypatch.setattr(exchange, "MAX_UNSAVED", 1)
    with HabitStream(store=path) as stream:
        session = stream.session("a")
        with other_program(path, "BEGIN EXCLUSIVE"):
            assert_unsaved(session, "locked", id="x")
            assert_unsaved(session, "dropped", id="y")
        eventually(lambda: stream.store_error is None and counts(stream, "a") == (13, 12))
        assert say(session, REPAIR, id="y").saved
    assert stored(path) == (14, 12)


def test_sigterm_saves_what_waited_and_a_lock_stalls_no_other_connection(path):
    with Server("--store", path) as server, server.connect("user=a") as saving, server.connect() as other:
        with other_program(path, "BEGIN EXCLUSIVE"):
            saving.send('{"type": "end_turn", "text": "やっぱり"}')
            assert ask(other, "end_turn", REPAIR)["text"] == REPAIRED
            with pytest.raises(TimeoutError):
                saving.recv(0)
            assert '"saved":false' in saving.recv(20)
            assert '"store": "failing"' in server.get("/health")[1]
        assert server.stop() == 0
    assert stored(path) == (13, 13)


@pytest.mark.skipif(sys.platform != "linux", reason="it limits a running process's file size")
def test_a_disk_that_takes_no_more_bytes_loses_nothing(path):
    import resource

    with Server("--store", path) as server, server.connect("user=a") as websocket:
        assert ask(websocket, "end_turn", HABIT)["saved"]
        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, usual[1]))
        for _ in range(2):
            reply = ask(websocket, "end_turn", REPAIR)
            assert (reply["text"], reply["saved"]) == (REPAIRED, False)
            assert "disk" in reply["save_error"]
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        eventually(lambda: ask(websocket, "end_turn")["saved"])
    assert stored(path) == (15, 13)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"user,text\n" * 500, "not a database"),
        (lambda data: data[:5000], "malformed"),
        (lambda data: data[:4096] + bytes(len(data) - 4096), "malformed"),
        (lambda data: data.replace(HABIT.encode(), "やっぱら".encode()), "damaged"),
        (lambda data: data[:60] + (99).to_bytes(4, "big") + data[64:], "newer"),
        (lambda data: data[:68] + bytes(4) + data[72:], "another program"),
    ],
)
def test_a_damaged_newer_or_foreign_file_is_left_as_it_is(path, damage, cause):
    sound = path.read_bytes()
    path.write_bytes(damage(sound))
    with HabitStream(store=path) as stream:
        assert_unsaved(stream.session("a"), cause)
        with pytest.raises(StoreError, match=cause):
            stream.export("a")
    assert path.read_bytes() == damage(sound)


def test_one_damaged_profile_spares_the_others_and_can_be_forgotten(path):
    with other_program(path, "DELETE FROM changes WHERE number = 3"), HabitStream(store=path) as stream:
        assert_unsaved(session := stream.session("a"), "damaged")
        assert say(stream.session("b"), REPAIR).saved
        assert stream.forget("a")
        assert say(session, REPAIR).saved


def test_a_path_that_cannot_be_made_says_why(tmp_path):
    (tmp_path / "file").touch()
    with HabitStream(store=tmp_path / "file" / "profiles.db") as stream:
        assert_unsaved(stream.session("a"), "Not a directory")


def test_a_path_that_ends_in_a_slash_is_a_folder(tmp_path):
    with HabitStream(store=f"{tmp_path}/new/") as stream:
        assert say(stream.session("a"), HABIT).saved
    assert [file.name for file in (tmp_path / "new").iterdir()] == ["profiles.db"]
    assert stored(tmp_path / "new") == (1, 1)


@pytest.mark.parametrize(
    ("replace", "kept"),
    [
        pytest.param(lambda backup, path: path.unlink(), 0, id="deleted"),
        pytest.param(lambda backup, path: shutil.rmtree(path.parent), 0, id="deleted with its folder"),
        pytest.param(lambda backup, path: path.write_bytes(b""), 0, id="emptied"),
        pytest.param(shutil.move, 12, id="moved over"),
        pytest.param(shutil.copy, 12, id="copied over"),
    ],
)
@pytest.mark.parametrize("since_the_backup", [1, 40])
def test_turns_are_saved_to_the_file_that_took_the_stores_place(tmp_path, replace, kept, since_the_backup):
    path, backup = tmp_path / "store" / "profiles.db", tmp_path / "backup.db"
    with HabitStream(store=path) as stream, HabitStream(store=path) as other:
        session, others = stream.session("a"), other.session("b")
        say_habit(session)
        shutil.copy(path, backup)
        say_habit(session, since_the_backup)
        say(others, HABIT, id="lost with the file")
        replace(backup, path)
        for number in (1, 2, 3):
            assert say(session, HABIT).saved
            assert stored(path) == counts(stream, "a") == (kept + number, kept + number)
        assert say(others, HABIT, id="lost with the file").saved
    assert stored(path, "b") == (1, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot move over an open file")
@pytest.mark.parametrize("replace", [shutil.move, shutil.copy])
def test_an_open_file_is_not_confused_with_another_of_the_same_age(tmp_path, monkeypatch, replace):
    monkeypatch.setattr(threads, "_LINGER_SECONDS", 60)  # as when turns keep coming
    path, other = tmp_path / "profiles.db", tmp_path / "other.db"
    with HabitStream(store=path) as stream:
        say(session := stream.session("a"), HABIT)
        with HabitStream(store=other) as elsewhere:
            say(elsewhere.session("b"), HABIT)
        replace(other, path)
        assert say(session, HABIT).saved
    assert stored(path, "a") == stored(path, "b") == (1, 1)


def test_a_save_that_a_reader_holds_up_is_made_once(path):
    with HabitStream(store=path) as stream:
        with other_program(path, "BEGIN; SELECT count(*) FROM heads"):
            assert_unsaved(stream.session("a"), "locked")
        eventually(lambda: stream.store_error is None)
    assert stored(path) == (13, 12)


LEAVING = """
import atexit, multiprocessing, sys
from habitstream import HabitStream

def talk():
    session = HabitStream(store=sys.argv[1]).session("a", wait=False)
    for _ in range(100):
        session.feed("やっぱり")
        session.end_turn(wait=False)
"""


@pytest.mark.parametrize(
    "ending",
    [
        "talk()",
        "atexit.register(talk)",
        pytest.param(
            "multiprocessing.get_context('fork').Process(target=talk).start()",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="it forks"),
        ),
    ],
)
def test_a_normal_exit_saves_the_turns_that_nobody_waited_for(path, ending):
    subprocess.run([sys.executable, "-c", LEAVING + ending, path], check=True, timeout=60)
    assert stored(path) == (112, 112)


def test_an_exit_with_a_broken_store_ends_and_tells_what_was_lost(path):
    path.write_bytes(b"user,text\n" * 500)
    done = subprocess.run([sys.executable, "-c", LEAVING + "talk()", path], capture_output=True, text=True, timeout=60)
    assert done.stderr.count("100 turns were never saved") == 1


@needs_redis
@pytest.mark.parametrize("refused", [["-bgrewriteaof"], ["-config", "-bgsave"]])
def test_forgetting_is_an_error_if_redis_will_not_rewrite_its_files(redis_server, refused):
    import redis

    with HabitStream(store=redis_server.url) as stream, redis.Redis.from_url(redis_server.url) as admin:
        say(stream.session("a"), HABIT)
        admin.execute_command("ACL", "SETUSER", "default", *refused)
        with pytest.raises(StoreError, match="deleted, but traces may be left"):
            stream.forget("a")
        assert stream.export("a") is None


def test_forgetting_in_a_locked_store_is_an_error(path):
    with other_program(path, "BEGIN EXCLUSIVE"):
        result = habitstream("forget", "a", "--store", path)
    assert result.returncode == 1
    assert "locked" in result.stderr


@needs_redis
def test_a_conversation_that_starts_in_a_redis_outage_catches_up(redis_server):
    with HabitStream(store=redis_server.url) as stream:
        say_habit(stream.session("a"))
    redis_server.stop()
    with HabitStream(store=redis_server.url) as stream:
        assert_unsaved(session := stream.session("a"), "Redis cannot be reached")
        redis_server.start()
        eventually(lambda: session.end_turn().saved)
        assert HABIT in phrases(session)
    assert stored(redis_server.url) == (13, 12)


@needs_redis
def test_a_turn_that_a_frozen_redis_takes_late_counts_once(redis_server):
    with HabitStream(store=redis_server.url) as stream:
        session = stream.session("a")
        assert say(session, HABIT).saved
        redis_server.process.send_signal(signal.SIGSTOP)
        assert_unsaved(session, "Redis cannot be reached")
        redis_server.process.send_signal(signal.SIGCONT)
        eventually(lambda: session.end_turn().saved)
        assert counts(stream, "a") == (2, 1)
    assert stored(redis_server.url) == (2, 1)


@needs_redis
def test_a_full_redis_says_so_and_no_password_or_phrase_is_logged(redis_server, caplog):
    import redis

    with redis.Redis.from_url(redis_server.url) as admin:
        admin.config_set("requirepass", "hunter2")
        admin.config_set("maxmemory", 1)
        with HabitStream(store=redis_server.url.replace("//", "//:hunter2@")) as stream:
            assert_unsaved(stream.session("a"), "maxmemory")
    assert "never saved" in caplog.text
    assert "hunter2" not in caplog.text
    assert "RPUSH" not in caplog.text
