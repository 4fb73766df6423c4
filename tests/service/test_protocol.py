import dataclasses
import json
import random
import signal
import socket
import threading
from contextlib import ExitStack, suppress
from itertools import pairwise

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import Frame, Opcode

from habitstream import HabitStream
from tests.service.running import Server, ask, eventually, habitstream
from tests.service.talk import HABIT, HABIT_TURNS, REPAIR, REPAIRED, counts


def bare_socket(server):
    """Return an upgraded socket that reads nothing by itself."""
    plain = socket.create_connection(("127.0.0.1", server.port), timeout=20)
    plain.sendall(
        b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
    )
    assert plain.recv(4096).startswith(b"HTTP/1.1 101")
    return plain


def connections(server):
    return json.loads(server.get("/health")[1])["connections"]


@pytest.mark.parametrize(("encode", "decode"), [(json.dumps, json.loads), (msgpack.packb, msgpack.unpackb)])
def test_replies_are_the_embedded_sessions_updates(server, encode, decode):
    session = HabitStream().session()
    long = REPAIR.join(HABIT_TURNS).replace(HABIT, "")
    script = [("preview", "はい、かし"), ("feed", "🙂はい、かしこ"), ("end_unit", None), ("feed", "")]
    script += [("end_turn", "かしこまりました"), ("preview", long), ("feed", long), ("end_turn", None)]
    script += [step for text in HABIT_TURNS for step in [("end_unit", text), ("preview", "あ"), ("end_turn", None)]]
    gained = []
    with server.connect() as websocket:
        for kind, text in script:
            websocket.send(encode({"type": kind, "text": text} if text is not None else {"type": kind}))
            frame = websocket.recv(20)
            assert isinstance(frame, type(encode({})))
            update = session.preview(text) if kind == "preview" else session.feed(text or "")
            update = getattr(session, kind)() if kind.startswith("end") else update
            reply = decode(frame)
            assert (reply["type"], reply["raw"], reply["text"]) == ("update", update.raw, update.text)
            assert (reply["stable"], reply["hint"]) == (update.stable, session.style_hint())
            assert reply["removed"] == list(map(dataclasses.asdict, update.removed))
            assert tuple(reply["pauses"]) == update.pauses
            assert reply["catchphrases"] == list(map(dataclasses.asdict, session.catchphrases()))
            assert reply.get("saved") is (False if kind == "end_turn" else None)
            gained += reply["gained"]
    assert gained.count(HABIT) == 1


BAD_MESSAGES = [
    ("{", "JSON"),
    ("", "JSON"),
    ("[" * 100_000, "JSON"),
    (b"\xc1", "msgpack"),
    (b"\x91" * 5000, "msgpack"),
    (b"\xdd\xff\xff\xff\xff", "msgpack"),
    (b"\x81\x90\x01", "msgpack"),
    (b'{"type": "end_unit"}', "msgpack"),
    ("[]", "object"),
    ("{}", '"type"'),
    ('{"type": ["feed"]}', '"type"'),
    ('{"type": "close"}', '"type"'),
    ('{"type": "feed"}', '"text"'),
    ('{"type": "end_unit", "text": 0}', '"text"'),
    (msgpack.packb({"type": "feed", "text": b"bytes"}), '"text"'),
    ('{"type": "end_turn", "text": "あ", "topic": {}}', "topic"),
    (json.dumps({"type": "end_turn", "text": "あ", "id": "x" * 1001}), "turn id"),
    (json.dumps({"type": "preview", "text": "あ" * 9_999}), "10,000 characters"),
    (json.dumps({"type": "end_turn", "text": "あ" * 9_999}), "10,000 characters"),
    ('{"type": "configure", "protected": ["はい"]}', "takes only"),
    ('{"type": "configure", "caution": 1, "protect": {"はい": 1}}', "list of words"),
    ('{"type": "configure", "caution": "1"}', "caution"),
    (json.dumps({"type": "configure", "protect": ["a"] * 5001}), "5,000 at most"),
    ('{"type": "configure", "caution": 1, "protect": [1]}', "protected word"),
    (" " * 500_000, "128 KiB"),
]


def test_a_bad_message_gets_an_error_and_changes_nothing(server):
    with server.connect("user=bad-messages") as websocket:
        ask(websocket, "feed", "はい、かしこ、")
        for message, cause in BAD_MESSAGES:
            websocket.send(message)
            reply = (json.loads if isinstance(message, str) else msgpack.unpackb)(websocket.recv(20))
            assert reply["type"] == "error"
            assert cause in reply["message"]
        reply = ask(websocket, "end_turn", "かしこまりました")
    assert (reply["raw"], reply["text"], reply["saved"]) == (REPAIR, REPAIRED, True)


def test_odd_text_and_fragmented_messages_come_back_whole(server):
    with server.connect("user=odd") as websocket:
        assert ask(websocket, "end_turn", 'a\x00\ud83d"\\\n', id="\ud83d")["raw"] == 'a\x00\ud83d"\\\n'
        websocket.send(['{"type": "feed", ', '"text": "は', 'い"}'])
        assert json.loads(websocket.recv(20))["raw"] == "はい"


def test_an_emoji_split_anywhere_shifts_no_offset(server):
    said, chance = f"🙂🙂{REPAIR}。𠮷野です🙂", random.Random(0)
    halves = memoryview(said.encode("utf-16-le")).cast("H")  # what JavaScript slices
    with server.connect() as websocket:
        for _ in range(20):
            ends = sorted(chance.sample([1, 2, 3, 20, 21, 22, 26], 4))
            for start, end in pairwise([0, *ends, len(halves)]):
                for kind in ("preview", chance.choice(["feed", "end_unit"])):
                    reply = ask(websocket, kind, "".join(map(chr, halves[start:end])))
                    assert all(reply["raw"][span["start"] : span["end"]] == span["text"] for span in reply["removed"])
            reply = ask(websocket, "end_turn")
            assert (reply["raw"], reply["removed"][0]["start"]) == (said, 5)
        ask(websocket, "feed", "はい\ud83d")
        assert [ask(websocket, "end_turn")["raw"] for _ in range(2)] == ["はい\ud83d", ""]


def test_an_interim_said_again_shows_what_changed_between(server):
    with server.connect() as websocket:
        assert [ask(websocket, "preview", REPAIR)["text"] for _ in range(2)] == [REPAIRED] * 2
        assert ask(websocket, "configure", caution=1, protect=["予約"])["raw"] == ""
        assert ask(websocket, "preview", REPAIR)["text"] == REPAIR
        ask(websocket, "feed", "あ、")
        assert ask(websocket, "preview", REPAIR)["text"] == f"あ、{REPAIR}"


def test_a_message_past_the_hard_limit_ends_the_connection(server):
    with server.connect() as websocket, pytest.raises(ConnectionClosed) as closed:
        websocket.send(" " * 1_100_000)
        websocket.recv(20)
    assert closed.value.rcvd.code == 1009


def test_messages_sent_without_waiting_are_answered_in_order(server):
    with server.connect("user=hasty") as websocket:
        for number in range(200):
            websocket.send(json.dumps({"type": ["preview", "end_turn"][number % 2], "text": f"{number}です"}))
        assert [json.loads(websocket.recv(20))["raw"] for _ in range(200)] == [f"{n}です" for n in range(200)]


def test_a_turn_sent_just_before_hanging_up_is_counted(server):
    with server.connect("user=hangs-up") as websocket:
        for text in HABIT_TURNS:
            websocket.send(json.dumps({"type": "end_turn", "text": text}))

    def uses():
        with server.connect("user=hangs-up") as websocket:
            return {found["phrase"]: found["count"] for found in ask(websocket, "preview", "")["catchphrases"]}

    eventually(lambda: uses().get(HABIT) == 12)


@pytest.mark.parametrize(
    "frame",
    [Frame(Opcode.TEXT, json.dumps({"type": "preview", "text": "7" * 9000}).encode()), Frame(Opcode.PING, b"x" * 125)],
    ids=["previews", "pings"],
)
def test_a_client_that_floods_and_never_reads_is_held_back_and_others_are_served(server, frame):
    data = frame.serialize(mask=True)
    data *= 100_000 // len(data)
    sent = []

    def flood(plain):
        with suppress(TimeoutError):
            for _ in range(1000):
                plain.sendall(data)
                sent.append(len(data))

    with bare_socket(server) as plain, server.connect() as websocket:
        plain.settimeout(1)
        flooding = threading.Thread(target=flood, args=[plain])
        flooding.start()
        while flooding.is_alive():
            assert ask(websocket, "end_turn", REPAIR)["text"] == REPAIRED
            flooding.join(0.05)
    assert 0 < len(sent) < 1000


def test_long_work_gives_way_to_other_connections(server):
    with server.connect() as slow, server.connect() as quick:
        for number in range(20):
            slow.send(json.dumps({"type": "preview", "text": f"{number}" + "".join(HABIT_TURNS) * 8}))
        ask(quick, "preview", "はい")
        with pytest.raises(TimeoutError):
            for _ in range(20):
                slow.recv(0)


def test_in_a_crowd_every_interim_is_cleaned(server):
    session = HabitStream(habits=False).session()
    with ExitStack() as held:
        callers = [held.enter_context(server.connect()) for _ in range(250)]
        texts = [f"{number}番です。{REPAIR}" for number in range(len(callers))]
        server.process.send_signal(signal.SIGSTOP)  # so that all arrive at once
        try:
            for websocket, text in zip(callers, texts, strict=True):
                websocket.send(json.dumps({"type": "preview", "text": text}))
        finally:
            server.process.send_signal(signal.SIGCONT)
        for websocket, text in zip(callers, texts, strict=True):
            assert json.loads(websocket.recv(20))["text"] == session.preview(text).text != text


def test_connections_and_idle_time_are_limited(tmp_path):
    with Server("--store", tmp_path, "--max-connections", 2, "--idle-seconds", 2) as server:
        with server.connect() as websocket, bare_socket(server):
            with pytest.raises(InvalidStatus, match="503"), server.connect():
                pass
            with pytest.raises(ConnectionClosed) as closed:
                websocket.recv(20)
            assert closed.value.rcvd.code == 4408
            eventually(lambda: connections(server) == 0)  # even the one that never answers the close
        with server.connect() as websocket:
            assert ask(websocket, "feed", "はい")["text"] == "はい"


def test_sigterm_closes_connections_and_the_log_holds_no_speech(tmp_path):
    with Server("--store", tmp_path) as server, server.connect("user=caller-77") as websocket, bare_socket(server):
        ask(websocket, "feed", "もしもし、")
        for message, _ in BAD_MESSAGES:
            websocket.send(message)
            websocket.recv(20)
        ask(websocket, "end_turn", "やっぱり、暗証番号は4871です")
        ask(websocket, "feed", "やっぱり、")
        assert server.stop() == 0
        with pytest.raises(ConnectionClosed) as closed:
            websocket.recv(20)
    assert closed.value.rcvd.code == 1001
    assert [line.split(":")[0] for line in server.output.splitlines()] == ["Demo page", "Websocket", "Profiles"]
    with HabitStream(store=tmp_path) as stream:
        assert counts(stream, "caller-77") == (1, 1)


def test_plain_requests(server):
    assert json.loads(server.get("/health")[1])["status"] == "ok"
    assert "<title>habitstream</title>" in server.get("/?from=readme")[1]
    assert [server.get(path)[0] for path in ("/ws", "/nothing", "/../pyproject.toml")] == [426, 404, 404]


def test_a_port_in_use_is_a_clear_error(server, tmp_path):
    result = habitstream("serve", "--port", server.port, "--store", tmp_path)
    assert result.returncode == 1
    assert f"Cannot listen on 127.0.0.1 port {server.port}" in result.stderr
