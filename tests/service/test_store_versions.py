"""Stores that the first release wrote."""

import json
import shutil
from pathlib import Path

import pytest

from habitstream import HabitStream
from habitstream.batch.player import play
from habitstream.logs import Turn
from tests.service.running import needs_redis
from tests.service.talk import HABIT, HABIT_TURNS, counts, phrases, say

HERE = Path(__file__).parent


@pytest.fixture
def sqlite_1(tmp_path):
    """User a said 612 of HABIT_TURNS, with ids from 0. Some are in a snapshot and some are changes."""
    return Path(shutil.copy(HERE / "profiles-v1.db", tmp_path))


@pytest.fixture
def redis_1(redis_server):
    """User a said HABIT_TURNS 0 to 2 live, with the ids live-0 to live-2, and 3 to 5 in a log of call-1."""
    import redis

    with redis.Redis.from_url(redis_server.url) as client:
        for key, value in json.loads((HERE / "redis-v1.json").read_text()).items():
            if isinstance(value, list):
                client.rpush(key, *map(bytes.fromhex, value))
            else:
                client.hset(key, mapping={field: bytes.fromhex(digits) for field, digits in value.items()})
    return redis_server.url


def outlast_the_profiles_ids(session):
    for number in range(1001):
        session.feed("はい")
        session.end_turn(wait=number == 1000)


def test_an_sqlite_file_opens_whole_and_keeps_its_ids_for_good(sqlite_1):
    with HabitStream(store=sqlite_1) as stream:
        assert counts(stream, "a") == (612, 612)
        session = stream.session("a")
        assert HABIT in phrases(session)
        assert sqlite_1.read_bytes() == (HERE / "profiles-v1.db").read_bytes()  # reading changes nothing
        assert say(session, HABIT, id="611").saved
        assert say(session, HABIT, id="612").saved
        assert counts(stream, "a") == (613, 613)
        outlast_the_profiles_ids(session)
        assert say(session, HABIT, id="0").saved
        assert counts(stream, "a") == (1614, 613)
        assert sqlite_1.read_bytes()[18:20] == b"\1\1"  # the header says that there is no write-ahead log


def test_a_user_of_an_sqlite_file_can_be_forgotten(sqlite_1):
    with HabitStream(store=sqlite_1) as stream:
        assert stream.forget("a")
    assert HABIT.encode() not in b"".join(file.read_bytes() for file in sqlite_1.parent.iterdir())


@needs_redis
def test_redis_opens_whole_and_knows_its_live_and_replayed_turns(redis_1):
    log = [Turn(HABIT_TURNS[number], "a", "call-1", id=number) for number in range(3, 8)]
    with HabitStream(store=redis_1) as stream:
        assert counts(stream, "a") == (6, 6)
        list(play({"store": redis_1}, log))
        assert counts(stream, "a") == (8, 8)
        outlast_the_profiles_ids(session := stream.session("a"))
        assert say(session, HABIT, id="live-0").saved
        list(play({"store": redis_1}, log))
        assert counts(stream, "a") == (1009, 8)
