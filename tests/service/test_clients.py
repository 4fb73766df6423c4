import signal
import subprocess
import sys

import pytest

from habitstream import HabitStream, InputError
from habitstream.client import Client, ServiceError
from habitstream.files import bundled
from habitstream.server import make_token
from tests.service.running import SECRET, Server, environment, free_port
from tests.service.talk import HABIT, HABIT_TURNS, REPAIR, REPAIRED, counts, say, say_habit


def terminal_client(url, *arguments, typed=""):
    command = [sys.executable, bundled("demo") / "terminal_client.py", "--url", url, "--pace", "5000", *arguments]
    return subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", timeout=60, env=environment())


def test_the_client_is_a_session(server):
    session = HabitStream().session()
    with Client(server.url) as client:
        assert client.preview(REPAIR) == session.preview(REPAIR)
        assert say_habit(client) == say_habit(session)
        assert (client.catchphrases(), client.style_hint()) == (session.catchphrases(), session.style_hint())
        with pytest.raises(InputError, match="10,000"):
            client.feed("あ" * 10_001)
        assert say(client, REPAIR).text == REPAIRED


def test_the_client_carries_its_turn_over_a_restart(tmp_path):
    options = "--store", tmp_path, "--secret", SECRET
    with Server(*options) as first, Client(first.url, "a&b=c 田中", token=SECRET) as client:
        with pytest.raises(ServiceError, match=r"refused.*secret"):
            Client(first.url, "a")
        Client(f"{first.url}?user=a&token={make_token(SECRET, 'b')}", "b").close()
        say(client, HABIT)
        client.feed("はい、かしこ")
        client.end_unit()
        first.process.kill()
        first.stop()
        with Server(*options, port=first.port):
            update = say(client, "かしこまりました")
    assert (update.text, update.saved) == (REPAIRED, True)
    with HabitStream(store=tmp_path) as stream:
        assert counts(stream, "a&b=c 田中") == (2, 1)


def test_settings_survive_a_restart_and_wait_for_the_next_turn(tmp_path):
    with Server("--store", tmp_path) as first, Client(first.url) as client:
        client.configure(caution=1)
        client.configure(remove_fillers=True, protect=(word for word in ["予約を"]))
        assert say(client, REPAIR).text == REPAIR
        client.feed("はい、かしこ")
        client.end_unit()
        client.configure(caution=None)
        first.process.kill()
        first.stop()
        with Server("--store", tmp_path, port=first.port):
            update = say(client, "かしこまりました")
            assert (update.removed, update.pauses) == ((), (6,))
            assert [span.kind for span in say(client, f"えーと、{REPAIR}").removed] == ["filler", "repair"]
            assert not say(client, "予約を、予約をしたいです").removed


@pytest.mark.parametrize(
    "settings",
    [{"caution": 2}, {"protect": "予約"}, {"protect": [b"a"]}, {"protect": ["予約"] * 200_000}, {"remove_fillers": 1}],
)
def test_a_bad_setting_changes_nothing(server, settings):
    with Client(server.url) as client:
        with pytest.raises(InputError):
            client.configure(**{"caution": 1} | settings)
        assert say(client, REPAIR).text == REPAIRED


@pytest.mark.skipif(sys.platform == "win32", reason="it freezes the server")
def test_the_reply_to_an_interrupted_call_does_not_answer_the_next(server):
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with Client(server.url) as client:
        server.process.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.2)
                client.preview("もしもし")
        finally:
            server.process.send_signal(signal.SIGCONT)
            signal.signal(signal.SIGALRM, usual)
        assert client.feed(REPAIR).raw == REPAIR


def test_a_missing_server_or_bad_address_is_a_clear_error():
    with pytest.raises(InputError, match="ws://"):
        Client("localhost:8765")
    result = terminal_client(f"ws://127.0.0.1:{free_port()}/ws", typed="はい\n")
    assert result.returncode == 1
    assert "cannot be reached" in result.stderr


def test_the_terminal_client_streams_typed_lines(server):
    printed = terminal_client(server.url, typed="\n".join([REPAIR, "", "\x1b[2J", *HABIT_TURNS])).stdout
    assert printed.startswith("はい、[-かしこ、-]かしこまりました\n\\u001b[2J\n")
    assert f"catchphrases: {HABIT}" in printed


def test_the_terminal_client_streams_a_log(server):
    log = min((bundled("demo") / "conversations").glob("*.jsonl"))
    printed = terminal_client(server.url, log).stdout
    assert "[-" in printed
    assert "catchphrases: " in printed
