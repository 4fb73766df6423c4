"""habitstream's own JSON Lines replay as they went live."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from habitstream import HabitStream
from habitstream.batch.player import say
from habitstream.errors import InputError

PIECES = ["かしこ", "かしこまりました", "予約を", "、", " ", "　", "", "\n", "\u2028", "\ufeff", "𠮷", "8", None]


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_a_logged_turn_replays_as_it_went_live(read, pieces):
    session = HabitStream(habits=False).session()
    for piece in pieces:
        session.end_unit() if piece is None else session.feed(piece)
    live = session.end_turn()
    (turn,) = read("a.jsonl", json.dumps({"text": live.raw, "pauses": live.pauses}, ensure_ascii=False))
    say(turn, session)
    assert session.end_turn() == live


@pytest.mark.parametrize("pauses", ["3", '"1"', "[1.5]", "[true]", "[-1]", "[3]", "[2, 1]", "[[1]]"])
def test_bad_pauses_are_refused_with_their_place(read, pauses):
    with pytest.raises(InputError, match=r'a\.jsonl, line 2: "pauses" must be'):
        read("a.jsonl", '{"text": "はい", "pauses": null}\n{"text": "はい", "pauses": ' + pauses + "}")


def test_replay_output_replays_from_raw(read):
    line = json.dumps(
        {"id": 1, "user": None, "raw": "予約を予約を", "text": "予約を", "removed": [{}], "pauses": [3, 6]}
    )
    assert [turn.pieces for turn in read("a.jsonl", line)] == [["予約を", "予約を", ""]]
    assert [turn.pieces for turn in read("a.jsonl", line, columns={"text": "text"})] == [["予約を"]]


def test_another_programs_raw_is_not_speech(read):
    assert [turn.text for turn in read("a.jsonl", '{"text": "はい", "raw": "200 OK はい"}')] == ["はい"]


def test_settings_are_read_and_another_programs_are_passed_over(read):
    settings = [{"caution": None, "protect": ["はい"], "rate": 8000}, {"remove_fillers": True}, "fast"]
    turns = read("a.jsonl", "\n".join(json.dumps({"text": "", "settings": one}) for one in settings))
    assert [dict(turn.settings) for turn in turns] == [{"caution": None, "protect": ("はい",)}, settings[1], {}]


@pytest.mark.parametrize("setting", [{"caution": 2}, {"caution": "1"}, {"protect": "はい"}, {"remove_fillers": None}])
def test_a_bad_setting_is_refused(read, setting):
    with pytest.raises(InputError, match=f'line 1: "{next(iter(setting))}" must be'):
        read("a.jsonl", json.dumps({"text": "", "settings": setting}))


def test_a_session_that_was_made_up_says_so(read):
    chats = [{"messages": [{"text": "はい"}]}, {"session": "s", "messages": [{"text": "はい"}]}]
    assert [turn.named_session for turn in read("a.json", "\n".join(map(json.dumps, chats)))] == [False, True]
