"""What holds for any text, however it arrives."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from habitstream import HabitStream, InputError
from habitstream.repairs import Learned
from tests.repairs.helpers import clean, cleaner, finish
from tests.repairs.unseen_calls import unseen_calls

PARTS = [
    *[
        "かしこ",
        "かしこまりました",
        "予約を",
        "よや",
        "したいんです",
        "えーと",
        "来週の",
        "金曜日",
        "こ、",
        "これ",
        "ﾎﾃ",
        "ﾎﾃﾙの",
    ],
    *[
        "、",
        "。",
        " ",
        "？",
        "\n",
        "12",
        "いち",
        "abc",
        "か\u3099",
        "㍿",
        "😀",
        "\0",
        "\x1e",
        "\ud800",
        "ありがとうございます。" * 5,
    ],
]
speech = st.lists(st.sampled_from(PARTS) | st.text(max_size=2), max_size=60).map("".join)
methods = pytest.mark.parametrize("method", ["default", "araki"])
with_fillers_or_not = pytest.mark.parametrize("fillers", [False, True])


def chunked(text, sizes):
    start = 0
    for size in sizes:
        yield text[start : start + size]
        start += size
    yield text[start:]


def check_spans(update):
    kept, start = "", 0
    for span in update.removed:
        assert start <= span.start < span.end
        assert update.raw[span.start : span.end] == span.text
        assert 0 < span.confidence <= 1
        kept += update.raw[start : span.start]
        start = span.end
    assert kept + update.raw[start:] == update.text
    assert update.text.startswith(update.stable)


@methods
@with_fillers_or_not
@given(text=speech, sizes=st.lists(st.integers(0, 20), max_size=30), interim=speech)
def test_chunks_and_previews_change_nothing(method, fillers, text, sizes, interim):
    session, fed, stable = cleaner(method, fillers).session(), "", ""
    for chunk in chunked(text, sizes):
        shown = session.preview(interim[:40])
        assert (shown.raw, shown.stable) == (fed + interim[:40], stable)
        check_spans(shown)
        update = session.feed(chunk)
        fed += chunk
        check_spans(update)
        assert update.raw == fed
        assert update.stable.startswith(stable)
        assert len(update.text) - len(update.stable) <= 64
        stable = update.stable
    final = session.end_turn()
    check_spans(final)
    assert final.stable == final.text and final.text.startswith(stable)
    assert final == finish(text, stream=cleaner(method, fillers))


def test_each_interim_shows_what_the_same_text_would_alone():
    draw, turns = random.Random(0), [re.sub(r"[][{}]", "", text) for _, text in unseen_calls()]
    for _ in range(60):
        text, session = "".join(draw.sample(turns, 2)), cleaner().session()
        for end in range(1, len(text) + 1):
            interim = text[:end] if draw.random() < 0.9 else text[: end // 2] + draw.choice(turns)[:9]
            assert session.preview(interim).removed == cleaner().session().feed(interim).removed


@methods
@with_fillers_or_not
@given(units=st.lists(speech.map(lambda text: text[:30]), max_size=8))
def test_unit_ends_leave_no_trace_in_the_text_and_replay_from_the_pauses(method, fillers, units):
    session = cleaner(method, fillers).session()
    for unit in units:
        session.feed(unit)
        check_spans(session.end_unit())
    final = session.end_turn()
    check_spans(final)
    assert final.raw == "".join(units)
    for start, end in pairwise((0, *final.pauses)):
        session.feed(final.raw[start:end])
        session.end_unit()
    assert session.end_turn() == final


@methods
def test_a_repair_crosses_units_but_not_turns(method):
    session = cleaner(method).session()
    session.feed("はい、かしこ")
    session.end_unit()
    session.feed("かしこまりました")
    assert session.end_turn().text == "はい、かしこまりました"
    session.feed("かしこ")
    assert session.end_turn().text == "かしこ"
    session.feed("かしこまりました")
    assert session.end_turn().text == "かしこまりました"


def test_a_repair_is_found_wherever_the_checkpoints_fall():
    lead = "昨日は友人と海へ出かけて、夕方まで泳ぎました。"
    lead += "帰りの電車が混んでいたので少し疲れたけれど、とても楽しい休みになったと思います。"
    for length in range(len(lead)):
        before = lead[length:] + lead
        assert clean(before + "かしこ、 かしこまりました。" + lead) == before + "かしこまりました。" + lead


@pytest.mark.parametrize(
    "phrase",
    [
        "はい",
        "うん、",
        "ありがとう ",
        "ご視聴ありがとうございました。",
        "もう一度お願いします",
        "天気が良いので近くの公園まで散歩に出かけます。",
    ],
)
@pytest.mark.parametrize("before", ["", "えーと、", "先ほどの件について改めてご連絡いたします。それでは、"])
def test_a_loop_collapses_and_what_follows_survives(phrase, before):
    update = finish(before + phrase * 150 + "明日の予約をしたいです")
    assert update.text == before + phrase + "明日の予約をしたいです"
    assert [span.kind for span in update.removed] == ["loop"]


def test_a_loop_of_a_long_sentence_leaves_two_copies_at_most():
    sentence = "今日はとても良い天気なので、近くの公園まで犬を連れて散歩に出かけようと思っています。"
    assert clean(sentence * 150 + "以上です") in (sentence + "以上です", sentence * 2 + "以上です")


def test_a_loop_collapses_across_finals():
    session = cleaner().session()
    for count in range(150):
        session.feed("ありがとうございました")
        if count % 7 == 0:
            session.end_unit()
    assert session.end_turn().text == "ありがとうございました"


def test_the_method_sees_a_bounded_window_of_a_long_turn():
    class Watched(Learned):
        def cuts(self, text, first, last, caution, notes=None):
            seen.append(len(text))
            return super().cuts(text, first, last, caution, notes)

    seen = []
    session = HabitStream(habits=False, repair_method=Watched()).session()
    for number in range(300):
        before = len(seen)
        session.feed(f"{number * 7919}番の方、")
        assert len(seen) - before <= 2
    assert max(seen) <= 128


def test_threads_share_one_stream():
    texts = [
        f"{word[:2]}、{word}に{count}回行きました"
        for word in ("ほっかいどう", "レストラン", "おきなわ")
        for count in range(100)
    ]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(finish, texts)) == list(map(finish, texts))


def test_refused_input_loses_nothing():
    session = cleaner().session()
    session.feed("かしこ、")
    for bad, cause in ((b"bytes", "must be a str"), ("あ" * 2_000_000, "limited to")):
        with pytest.raises(InputError, match=cause):
            session.feed(bad)
    session.feed("かしこまりました")
    assert session.end_turn().text == "かしこまりました"
