"""What every store promises."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from habitstream import HabitStream
from tests.benchmarks.kills import kill_repeatedly
from tests.service.running import Server, ask, eventually, habitstream
from tests.service.talk import HABIT, HABIT_TURNS, REPAIR, counts, phrases, say, say_habit

PRIVATE = {
    "なんか、暗証番号は4871ですね": ["4871"],
    "えーと、電話は０９０の５５３８の２９４６です": ["０９０", "５５３８", "5538", "2946"],
    "やっぱり、番号は八七三六ですけど": ["八七", "三六"],
    "あの、はちななさんろく、ですね": ["はちなな", "さんろく"],
    "えー、ハチキュウヨンナナです": ["ハチキュウ", "はちきゅう", "ヨンナナ", "よんなな"],
    "なんか、長谷川と申しますけど": ["長谷川", "はせがわ", "ハセガワ"],
    "あの、はせがわゆうこです": ["はせがわ", "ゆうこ"],
    "ちょっと、パスワードはZebraQuokkaですね": ["Zebra", "zebra", "Quokka"],
    "やっぱり鎌倉の病院で手術を受けました": ["鎌倉", "かまくら", "病院", "手術"],
}


def stored_bytes(tmp_path):
    """Return every byte of the store's files: its logs and free pages too."""

    def read():
        with suppress(FileNotFoundError):  # a journal has just gone
            return [b"", *(file.read_bytes() for file in (tmp_path / "store").rglob("*") if file.is_file())]

    return b"".join(eventually(read))


def test_a_profile_outlives_its_stream(store):
    with HabitStream(store=store) as stream:
        session = stream.session("ユーザー/1\ud800")
        assert all(update.saved and update.save_error is None for update in say_habit(session))
        found, hint = session.catchphrases(), session.style_hint()
    with HabitStream(store=store) as stream:
        session = stream.session("ユーザー/1\ud800")
        assert HABIT in phrases(session)
        assert (session.catchphrases(), session.style_hint()) == (found, hint)
        assert phrases(stream.session("ユーザー/1")) == []


def test_an_anonymous_user_is_never_stored(store, tmp_path):
    with HabitStream(store=store) as stream:
        assert {(update.saved, update.save_error) for update in say_habit(stream.session())} == {(False, None)}
    assert HABIT.encode() not in stored_bytes(tmp_path)


def test_a_long_history_reads_back_as_it_was_counted(store):
    kept = HabitStream()
    with HabitStream(store=store) as stream:
        for session in (stream.session("a"), kept.session("a")):
            for number in range(1500):
                session.feed(HABIT_TURNS[number % 12])
                session.end_turn(wait=number % 50 == 0)
    with HabitStream(store=store) as stream:
        assert stream.export("a") | {"turn_id_hashes": []} == kept.export("a")


def test_live_conversations_in_two_streams_lose_no_counts(store):
    with HabitStream(store=store) as first, HabitStream(store=store) as second:
        sessions = [stream.session("a") for stream in (first, second) * 2]
        with ThreadPoolExecutor(4) as threads:
            for updates in threads.map(say_habit, sessions, [150] * 4):
                assert all(update.saved for update in updates)
        assert counts(first, "a") == counts(second, "a") == (600, 600)
    with HabitStream(store=store) as stream:
        assert counts(stream, "a") == (600, 600)


def test_two_servers_share_a_user_and_count_a_resent_turn_once(store):
    with Server("--store", store) as first, Server("--store", store) as second:
        with first.connect("user=a") as here, second.connect("user=a") as there:
            for number, text in enumerate(HABIT_TURNS):
                for websocket in [(here, there), (there, here)][number % 2]:
                    reply = ask(websocket, "end_turn", text, id=f"turn-{number}", topic=number)
                    assert reply["saved"]
        assert {found["phrase"]: found["count"] for found in reply["catchphrases"]}[HABIT] == 12
    with HabitStream(store=store) as stream:
        assert counts(stream, "a") == (12, 12)


def test_an_acknowledged_turn_survives_kills(tmp_path):
    acknowledged, lost, doubled = kill_repeatedly(tmp_path / "profiles.db", kills=5)
    assert acknowledged > 0
    assert (lost, doubled) == (0, 0)


def test_nothing_private_reaches_the_disk(store, tmp_path):
    labels = {"user": "+81-90-1357-2468", "topic": "佐々木様の診断", "id": "call-0361118899"}
    secrets = [*labels.values(), "1357", "佐々木", "0361118899", *PRIVATE, *(w for ws in PRIVATE.values() for w in ws)]
    with HabitStream(store=store) as stream:
        session = stream.session(labels["user"])
        for number in range(40):
            for place, text in enumerate(PRIVATE):
                assert say(session, text, topic=labels["topic"], id=f"{labels['id']}-{number}-{place}").saved
        found = stored_bytes(tmp_path)
    found += stored_bytes(tmp_path)
    assert HABIT.encode() in found  # so the search can see what is stored
    assert [secret for secret in secrets if secret.encode() in found] == []


def test_forgetting_leaves_no_bytes_and_spares_the_others(store, tmp_path):
    with HabitStream(store=store) as live:
        forgotten, others = live.session("a"), [live.session(f"other-{n}") for n in range(30)]
        for number in range(600):
            say(forgotten, HABIT_TURNS[number % 12])
            say(others[number % 30], "ちょっと、遠いかもしれません")
        assert HABIT.encode() in stored_bytes(tmp_path)

        assert habitstream("forget", "a", "--store", store).stdout == "The user is forgotten.\n"
        assert HABIT.encode() not in stored_bytes(tmp_path)

        assert say(forgotten, REPAIR).saved
        assert (phrases(forgotten), counts(live, "a"), counts(live, "other-0")) == ([], (1, 0), (20, 0))
    assert HABIT.encode() not in stored_bytes(tmp_path)


def test_each_of_several_users_forgotten_in_a_row_is_erased(store, tmp_path):
    habits = {"a": "やっぱり", "b": "ちょっと", "c": "なんか"}
    with HabitStream(store=store) as stream:
        for user, habit in habits.items():
            say(stream.session(user), f"{habit}、遠いです", id="turn-1")
        for user, habit in habits.items():
            assert habit.encode() in stored_bytes(tmp_path)
            assert stream.forget(user)
            assert habit.encode() not in stored_bytes(tmp_path)
        say(stream.session("a"), HABIT, id="turn-1")  # the ids went too
        assert counts(stream, "a") == (1, 1)


def test_an_id_counts_once_however_long_ago_it_was_seen(store):
    with HabitStream(store=store) as stream:
        session = stream.session("a")
        for number in range(1100):
            session.feed(HABIT)
            session.end_turn(id=number, wait=number == 1099)
        assert say(session, HABIT, id=0).saved
        assert counts(stream, "a") == (1100, 1100)
    with HabitStream(store=store) as stream:
        assert say(stream.session("a"), HABIT, id=1).saved
        assert counts(stream, "a") == (1100, 1100)


def test_the_commands_export_a_user_and_say_when_there_is_none(store):
    with HabitStream(store=store) as stream:
        say_habit(stream.session("a"))
        exported = stream.export("a")
    assert json.loads(habitstream("export", "a", "--store", store).stdout) == exported
    assert (exported["user"], exported["turns"], exported["catchphrases"][0]["phrase"]) == ("a", 12, HABIT)
    unknown = habitstream("export", "b", HABITSTREAM_STORE=store)
    assert (unknown.returncode, unknown.stdout) == (1, "")
    assert f"{store} holds no such user" in unknown.stderr
    assert f"{store} holds no such user" in habitstream("forget", "b", "--store", store).stdout


def test_a_profile_works_with_another_population(tmp_path):
    fillers = ["えーと", "あの", "ちょっと", "まあ", "はい"]
    with (tmp_path / "log.jsonl").open("w") as log:
        for user in range(40):
            for turn in range(100):
                text = f"{fillers[(user + turn) % 5]}、{HABIT_TURNS[turn % 12].removeprefix('やっぱり、')}"
                print(json.dumps({"user": f"u{user}", "topic": f"t{turn % 6}", "text": text}), file=log)
    built = habitstream("build", tmp_path / "log.jsonl", "-o", tmp_path / "own.hsm")
    assert built.returncode == 0, built.stderr
    with HabitStream(store=tmp_path) as stream:
        say_habit(session := stream.session("a"), 24)
        before = session.catchphrases()[0]
    with HabitStream(store=tmp_path, population=tmp_path / "own.hsm") as stream:
        after = stream.session("a").catchphrases()[0]
    assert (after.phrase, after.count) == (before.phrase, before.count) == (HABIT, 24)
    assert after.population_rate != before.population_rate
