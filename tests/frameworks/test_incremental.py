from enum import Enum
from types import SimpleNamespace

import pytest

from habitstream import HabitStream, InputError
from habitstream.frameworks.incremental import IncrementalUnits
from habitstream.loop import follow

UpdateType = Enum("UpdateType", {name.upper(): name for name in ("add", "update", "revoke", "commit")})
ADD, UPDATE, REVOKE, COMMIT = UpdateType


def remdis(verb, id, body):
    return {"timestamp": 0.0, "id": id, "producer": "ASR", "update_type": verb, "exchange": "asr", "body": body}


def retico(text, id, final=False):
    return SimpleNamespace(iuid=f"asr:{id}", text=text, payload=["predictions"], final=final)


def run(messages):
    steps = follow(HabitStream(habits=False).session(), messages, IncrementalUnits())
    return [(event.verb, update.text) for event, update in steps if event.verb in ("preview", "end_turn")]


@pytest.mark.parametrize(
    "ending",
    [
        [remdis("commit", 4, "かしこまりました")],
        [remdis("add", 4, "かしこまりました"), remdis("commit", 4, "かしこまりました")],
        [remdis("add", 4, "かしこまりました"), remdis("empty", 5, ""), remdis("commit", 6, "")],
    ],
)
def test_remdis_commits_with_or_without_the_last_token(ending):
    start = [remdis("add", 1, "歌詞"), remdis("revoke", 1, "歌詞"), remdis("add", 2, "かしこ"), remdis("add", 3, "、")]
    steps = run(start + ending)
    assert steps[:4] == [("preview", text) for text in ("歌詞", "", "かしこ", "かしこ、")]
    assert [text for verb, text in steps if verb == "end_turn"] == ["かしこまりました"]


def test_a_revoke_goes_by_id_and_a_late_one_changes_nothing():
    units = [remdis("add", n, digit) for n, digit in enumerate("828")]
    units += [
        remdis("revoke", 0, "8"),
        remdis("commit", 3, "です"),
        remdis("revoke", 1, "2"),
        remdis("commit", 4, "です"),
    ]
    assert [text for verb, text in run(units) if verb == "end_turn"] == ["2 8 です", "です"]


A, B, LAST = retico("予約", 1), retico("します", 2), retico("します", 2, final=True)


@pytest.mark.parametrize(
    "messages",
    [
        [[(A, ADD), (B, ADD)], [(A, COMMIT), (B, COMMIT)]],
        [[(A, ADD)], [(B, ADD)], [(A, COMMIT)], [(B, COMMIT)]],
        [[(A, ADD)], [(A, COMMIT), (LAST, COMMIT), (LAST, ADD)]],
        [[(A, ADD), (A, COMMIT), (LAST, ADD), (LAST, COMMIT)]],
        [[(A, ADD), (LAST, ADD)], [(A, COMMIT), (LAST, COMMIT)]],
        [[(retico("要約", 1), ADD), (B, ADD)], [(A, UPDATE)], [(B, COMMIT)]],
        [[(A, ADD), (B, ADD), (retico("が", 3), ADD)], [(A, COMMIT), (B, COMMIT)]],
    ],
)
def test_reticos_ways_to_commit_give_one_turn(messages):
    assert [text for verb, text in run(messages) if verb == "end_turn"] == ["予約します"]


@pytest.mark.parametrize(
    ("message", "cause"),
    [({}, "update_type"), (remdis("erase", 1, ""), "'erase'"), (remdis("add", None, "あ"), "'id'"), ([A], "pairs")],
)
def test_a_bad_unit_is_named(message, cause):
    with pytest.raises(InputError, match=cause):
        IncrementalUnits().decode(message)
