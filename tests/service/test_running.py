"""Workers, metrics and recording."""

import json
import os
import signal
import stat
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed, InvalidStatus

from habitstream import HabitStream
from habitstream.client import Client
from tests.service.running import Server, ask, eventually, habitstream, is_listening
from tests.service.talk import HABIT_TURNS, REPAIR, REPAIRED, counts, say

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it looks at processes through /proc")


def metrics(server):
    """Return each sample's value by its name and the values of its labels."""
    families = text_string_to_metric_families(server.get("/metrics")[1])
    return {
        " ".join([sample.name.removeprefix("habitstream_"), *sorted(sample.labels.values())]): sample.value
        for family in families
        for sample in family.samples
    }


def workers(server):
    """Return how many sockets each worker has open."""
    return {
        pid: sum(str(file.resolve()).count("socket:") for file in Path(f"/proc/{pid}/fd").iterdir())
        for pid in server.children()
        if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()
    }


def test_metrics_count_what_happened_and_hold_no_speech_or_id(tmp_path):
    (tmp_path / "profiles.db").write_text("not a database, so every call to the store fails")
    with Server("--store", tmp_path, "--remove-fillers") as server, server.connect("user=caller-77") as websocket:
        for kind in ("preview", "preview", "end_turn", "feed"):
            ask(websocket, kind, f"えーと、{REPAIR}")
        ask(websocket, "caller-77")
        found, text = metrics(server), server.get("/metrics")[1]
    expected = {"turns_total": 1, "errors_total": 1, "store_failures_total": 2, "connections": 1}
    expected |= {"cuts_total repair": 1, "cuts_total filler": 1, "cuts_total loop": 0}
    expected |= {"reply_seconds_count preview": 2, "reply_seconds_bucket +Inf end_turn": 1}
    assert {name: found[name] for name in expected} == expected
    assert 0 < found["reply_seconds_sum end_turn"] < 20
    assert text.isascii()
    assert "caller" not in text


@on_linux
def test_workers_share_the_port_the_store_the_log_the_limit_and_the_metrics(tmp_path):
    log = tmp_path / "turns.jsonl"
    with Server("--store", tmp_path, "--workers", 2, "--max-connections", 30, "--record", log) as server:
        idle = workers(server)
        with ExitStack() as held:
            callers = [held.enter_context(server.connect("user=a")) for _ in range(30)]
            assert all(ask(websocket, "end_turn", REPAIR)["saved"] for websocket in callers)
            assert [sockets > idle[pid] for pid, sockets in workers(server).items()] == [True, True]
            with pytest.raises(InvalidStatus, match="503"), server.connect():
                pass
            for _ in range(8):  # so that both are likely to be asked
                found = metrics(server)
                assert found["connections"] == found["turns_total"] == found["cuts_total repair"] == 30
            second = habitstream("serve", "--port", server.port, "--store", tmp_path, "--workers", 2)
            assert "Cannot listen" in second.stderr
            assert server.stop() == 0
            with pytest.raises(ConnectionClosed) as closed:
                callers[0].recv(20)
    assert closed.value.rcvd.code == 1001
    assert len(server.output.splitlines()) == 4
    assert len(log.read_text(encoding="utf-8").splitlines()) == 30
    with HabitStream(store=tmp_path) as stream:
        assert counts(stream, "a")[0] == 30


@on_linux
def test_a_dead_worker_is_replaced_and_none_outlives_the_service(tmp_path):
    with Server("--store", tmp_path, "--workers", 2) as server, Client(server.url, "a", timeout=60) as client:
        say(client, HABIT_TURNS[0])
        client.feed("はい、かしこ、")
        for pid in workers(server):
            os.kill(pid, signal.SIGKILL)
        assert say(client, "かしこまりました").text == REPAIRED
        assert metrics(server)["turns_total"] == 2
        eventually(lambda: metrics(server)["connections"] == 1)
        server.process.kill()
        eventually(lambda: not is_listening(server.port))
    assert "Another takes its place" in server.output


def test_the_record_replays_to_the_live_result(tmp_path):
    log, live = tmp_path / "turns.jsonl", []
    with Server("--store", tmp_path, "--record", log) as server:
        for query in ("user=a", ""):
            with server.connect(query) as websocket:
                ask(websocket, "end_unit", "はい、かしこ")
                ask(websocket, "configure", caution=1)
                live.append(ask(websocket, "end_turn", "かしこまりました", topic="予約"))
                live.append(ask(websocket, "end_turn", REPAIR, id=f"own-{query}"))
                ask(websocket, "feed", "終わらない")
    lines = list(map(json.loads, log.read_text(encoding="utf-8").splitlines()))
    assert [(line["user"], line["topic"]) for line in lines] == [
        ("a", "予約"),
        ("a", None),
        (None, "予約"),
        (None, None),
    ]
    assert lines[0]["session"] == lines[1]["session"] != lines[2]["session"]
    assert (lines[0]["pauses"], lines[1]["id"]) == ([6], "own-user=a")
    assert stat.S_IMODE(log.stat().st_mode) == 0o600
    replayed = habitstream("replay", log, "--json", "--store", tmp_path).stdout.splitlines()
    assert (
        [json.loads(line)["text"] for line in replayed] == [reply["text"] for reply in live] == [REPAIRED, REPAIR] * 2
    )
    with HabitStream(store=tmp_path) as stream:
        assert counts(stream, "a")[0] == 2


@pytest.mark.parametrize(
    ("name", "cause"), [("missing/turns.jsonl", "folder is missing"), ("profiles.db", "the store")]
)
def test_a_record_that_cannot_be_kept_stops_it_before_it_listens(tmp_path, name, cause):
    result = habitstream("serve", "--port", 0, "--store", tmp_path, "--record", tmp_path / name)
    assert result.returncode == 1
    assert cause in result.stderr
