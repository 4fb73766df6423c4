import asyncio
import sqlite3

import pytest

from habitstream import HabitStream, InputError
from habitstream.batch.player import play
from habitstream.logs import read_logs
from habitstream.logs.recorder import Recorder
from habitstream.loop import afollow, follow
from habitstream.recognisers import Event, choose_decoder
from tests.recognisers.messages import STREAMS, deepgram


async def slowly(messages):
    for message in messages:
        await asyncio.sleep(0)
        yield message


def run_sync(steps, session, messages, *recogniser, **options):
    steps.extend(follow(session, messages, *recogniser, **options))


def run_async(steps, session, messages, *recogniser, **options):
    async def collect():
        async for step in afollow(session, slowly(messages), *recogniser, **options):
            steps.append(step)

    asyncio.run(collect())


@pytest.fixture(params=[run_sync, run_async])
def turns(request):
    def turns(messages, *recogniser, steps=None):
        steps = [] if steps is None else steps
        request.param(steps, HabitStream(habits=False).session(), messages, *recogniser)
        return [update.text for event, update in steps if event.verb == "end_turn"]

    return turns


def test_a_recognisers_messages_become_clean_turns(turns):
    assert turns(STREAMS["vosk"] * 2, "vosk") == ["はいかしこまりました"] * 2


def test_the_caller_may_end_turns(turns):
    messages = [
        {"text": "かしこ"},
        {"text": "かしこ まり まし た"},
        Event("end_turn"),
        Event("end_turn"),
        {"text": "はい"},
    ]
    assert turns(messages, choose_decoder("vosk", turns="caller")) == ["かしこまりました", "はい"]


def test_plain_events_need_no_recogniser(turns):
    events = [Event("feed", "はい"), Event("end_turn"), Event("feed", "では"), Event("preview", "ま")]
    assert turns(events) == ["はい", "では"]
    assert turns([*events[:2], Event("preview", "ま")]) == ["はい"]


def test_a_broken_connection_ends_the_open_turn_and_then_raises(turns):
    def messages():
        yield deepgram("二名で")
        yield deepgram("しち", final=False)
        raise ConnectionError

    steps = []
    with pytest.raises(ConnectionError):
        turns(messages(), "deepgram", steps=steps)
    assert [update.text for event, update in steps if event.verb == "end_turn"] == ["二名で"]


@pytest.mark.parametrize(
    ("message", "recogniser", "cause"),
    [("はい", None, "must be an Event"), (Event("say"), None, "no verb"), (Event("feed"), "vosk", "only Event")],
)
def test_a_wrong_message_is_named(turns, message, recogniser, cause):
    with pytest.raises(InputError, match=cause):
        turns([message], recogniser)


@pytest.mark.parametrize("run", [run_sync, run_async])
def test_recorded_turns_replay_as_they_went_and_count_once(run, tmp_path):
    steps, log = [], tmp_path / "calls.jsonl"
    with HabitStream(store=tmp_path) as stream, Recorder(log) as recorder:
        session = stream.session("a")
        for caution in (None, 1):
            session.configure(caution=caution)
            run(steps, session, STREAMS["vosk"], "vosk", topic="予約", record=recorder, call_id="c1")
        recorder.close()
        replay = list(play({"store": tmp_path}, read_logs([log])))
        assert stream.export("a")["turns"] == 2
    live = [(event.id, update.text, update.removed) for event, update in steps if event.verb == "end_turn"]
    assert [(played.turn.id, played.text, played.removed) for played in replay] == live
    assert [bool(played.removed) for played in replay] == [True, False]
    assert {played.turn[1:4] for played in replay} == {("a", "c1", "予約")}


def test_the_event_loop_runs_while_a_turn_waits_for_the_store(tmp_path):
    async def converse(session, lock):
        async for event, update in afollow(session, slowly([{"text": "はい"}]), "vosk"):
            if event.verb == "end_unit":  # the loop is next free while the turn waits
                asyncio.get_running_loop().call_soon(lock.close)
            last = update
        return last

    with HabitStream(store=tmp_path / "profiles.db") as stream:
        session, lock = stream.session("user"), sqlite3.connect(tmp_path / "profiles.db")
        lock.execute("BEGIN EXCLUSIVE")
        assert asyncio.run(converse(session, lock)).saved
