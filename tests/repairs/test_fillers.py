"""Filler removal, and settings that change between turns. The cases are model-written."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from habitstream import HabitStream, InputError
from tests.repairs.helpers import clean, cleaner, finish


@pytest.mark.parametrize("method", ["default", "araki"])
@pytest.mark.parametrize(
    "case",
    [
        "[えー、]予約をお願いします",
        "明日の、[あのー、]十時に伺います",
        "[えっと]駐車場はありますか",
        "[えーと、あのー、]領収書をください",
        "部屋は[えーっと]禁煙でお願いします",
        "そうですね[えーと]あしたのごごにします",
        "[エート、]ホテルの予約です",
        "[えーと ]予約 を し たい です",
        "それでお願いします[、えーと]。",
        "それでお願いします[、えー]",
        "[うーん。]",
        "はい、そうです",
        "ええ、お願いします",
        "うん、いいよ",
        "ううん、いらない",
        "あの店に行きたいです",
        "その本をください",
        "あの人は誰ですか",
        "まあまあです",
        "エースの選手です",
        "型番はエー、ビー、シーです",
        "マーガリンとアーモンドをください",
    ],
)
def test_fillers_go_and_words_stay(method, case):
    update = finish(re.sub(r"[][]", "", case), stream=cleaner(method, True))
    assert update.text == re.sub(r"\[.*?\]", "", case)
    assert {span.kind for span in update.removed} <= {"filler"}


def test_fillers_stay_unless_asked_for():
    assert clean("えー、予約をお願いします") == "えー、予約をお願いします"


def test_each_span_has_its_kind():
    update = finish("えー、かしこ、かしこまりました", stream=cleaner("default", True))
    assert [(span.text, span.kind) for span in update.removed] == [("えー、", "filler"), ("かしこ、", "repair")]


@given(lead=st.integers(0, 70))
def test_a_checkpoint_splits_no_filler(lead):
    before = "".join(f"{number}番、" for number in range(10, 10 + lead // 4)) + ("", "、", "鍵、", "財布、")[lead % 4]
    after = "駐車場の場所を教えてください。入口が分からなくて、建物の周りをずっと走っています。"
    assert finish(f"{before}えーっと、{after}", stream=cleaner("default", True)).text == before + after


def test_removed_fillers_still_count_as_habits():
    def habits(**settings):
        session = HabitStream(**settings).session()
        for place in ["海", "山", "川", "駅", "町", "島", "森", "寺"] * 5:
            session.feed(f"えーっと、{place}に行きました。")
            session.end_turn()
        return session.catchphrases()

    assert habits(remove_fillers=True) == habits() != []


def test_settings_change_from_the_next_turn_and_for_one_session():
    session, other = cleaner().session(), cleaner().session()
    session.feed("えー、かしこ、")
    session.configure(caution=1, remove_fillers=True)
    session.feed("かしこまりました")
    assert session.end_turn().text == "えー、かしこまりました"

    def said(listener):
        listener.feed("えー、かしこ、かしこまりました")
        return listener.end_turn().text

    assert said(session) == "えー、かしこ、かしこまりました"
    session.configure(caution=None)
    assert said(session) == "かしこまりました"
    session.configure(protect=["かしこ"])
    assert said(session) == "かしこ、かしこまりました"
    assert said(other) == "えー、かしこまりました"


@pytest.mark.parametrize("bad", [{"caution": True}, {"protect": 3}, {"protect": [3]}, {"remove_fillers": "yes"}])
def test_a_bad_setting_changes_nothing(bad):
    session = cleaner().session()
    with pytest.raises(InputError):
        session.configure(**{"caution": 1, **bad})
    assert session.feed("かしこ、かしこまりました").text == "かしこまりました"
