import gc
import random
import weakref

import pytest

from habitstream import HabitStream, InputError, StoreError
from tests.service.talk import HABIT, REPAIR, REPAIRED, counts, phrases, say, say_habit


def test_without_a_store_nothing_is_written_or_called_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with HabitStream() as stream:
        update = say(stream.session("a"), REPAIR)
    assert (update.text, update.saved, update.save_error) == (REPAIRED, False, None)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("user", ["", b"a", 1.5, True, ["a"], "x" * 1001])
def test_a_bad_user_id_is_refused(user):
    with pytest.raises(InputError, match="user id"):
        HabitStream().session(user)


@pytest.mark.parametrize("labels", [{"topic": ["a"]}, {"topic": "x" * 1001}, {"id": 1.5}, {"id": "x" * 1001}])
def test_a_bad_topic_or_id_leaves_the_turn_open(labels):
    session = HabitStream().session("a")
    session.feed("はい、かしこ、")
    with pytest.raises(InputError, match=next(iter(labels))):
        session.end_turn(**labels)
    assert say(session, "かしこまりました").text == REPAIRED


def test_numbers_are_ids_and_an_empty_id_is_none():
    stream = HabitStream()
    for id in (0, "0", "", ""):
        say(stream.session(7), HABIT, id=id)
    assert counts(stream, "7") == (3, 3)


def test_closing_does_not_count_the_open_turn():
    stream = HabitStream()
    with stream.session("a") as session:
        session.feed("やっぱり、")
    assert stream.export("a") is None
    with pytest.raises(InputError, match="closed"):
        session.feed("はい")


def test_a_closed_stream_opens_no_session_but_an_open_one_still_cleans(tmp_path):
    with HabitStream(store=tmp_path) as stream:
        session = stream.session("a")
    with pytest.raises(InputError, match="closed"):
        stream.session("a")
    update = say(session, REPAIR)
    assert (update.text, update.saved, update.save_error) == (REPAIRED, False, "The store is closed.")


def test_previews_do_not_depend_on_earlier_previews():
    generator, stream = random.Random(0), HabitStream(habits=False)
    session, fed, tail = stream.session(), "", ""
    for _ in range(60):
        piece = generator.choice([REPAIR, "駅の近くの", "ホテルです。", "明日は", "雨が降ると思うので、", "二名"])
        if generator.random() < 0.1:
            fed = session.feed(piece).raw
        tail = (tail if generator.random() < 0.85 else tail[: generator.randint(0, len(tail))]) + piece
        fresh = stream.session()
        fresh.feed(fed)
        assert session.preview(tail) == fresh.preview(tail)


def test_without_a_store_the_longest_silent_user_makes_room_with_a_warning():
    stream = HabitStream(max_profiles=2)
    live = stream.session("live")
    say(live, HABIT)
    say(stream.session("a"), HABIT)
    with pytest.warns(UserWarning, match="max_profiles"):
        for user in "bc":
            say(stream.session(user), HABIT)
    assert [counts(stream, user)[0] for user in ("live", "a", "b", "c")] == [1, 0, 1, 1]


def test_a_profile_that_left_memory_comes_back_from_the_store(tmp_path):
    with HabitStream(store=tmp_path, max_profiles=1) as stream:
        say_habit(stream.session("a"))
        say(stream.session("b"), REPAIR)
        assert HABIT in phrases(stream.session("a"))


def test_a_session_outlives_its_stream_object(tmp_path):
    stream = HabitStream(store=tmp_path)
    session, gone = stream.session("a"), weakref.ref(stream)
    del stream
    gc.collect()
    assert not gone()
    assert say(session, REPAIR).saved


def test_a_profile_that_loads_in_mid_turn_keeps_the_open_units(tmp_path):
    with HabitStream(store=tmp_path) as stream:
        say_habit(stream.session("a"))
    with HabitStream(store=tmp_path) as stream:
        session = stream.session("a", wait=False)
        session.feed("やっぱり、そうします。")
        assert session.receipt.result() is None
        assert {found.phrase: found.count for found in session.catchphrases()}[HABIT] == 13
        session.end_turn(wait=False)
        assert session.receipt.result() is None
        assert counts(stream, "a") == (13, 13)


def test_forgetting_without_a_store_reaches_a_live_session():
    stream = HabitStream()
    say_habit(session := stream.session("a"))
    assert stream.forget("a")
    assert (phrases(session), session.style_hint(), stream.export("a"), stream.forget("a")) == ([], "", None, False)


@pytest.mark.parametrize("store", ["", 5, "postgres://127.0.0.1/x", "sqlite:///a.db"])
def test_what_is_no_store_is_refused_at_once(store):
    with pytest.raises(StoreError, match="SQLite file"):
        HabitStream(store=store)
