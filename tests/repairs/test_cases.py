"""What the default cleaner cuts and leaves. The cases here are model-written."""

import csv
import re
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from habitstream import HabitStream, InputError
from tests.repairs.helpers import clean, cleaner, finish
from tests.shared import SHARED, needs_shared, scorer, speech_turns


def rows(path):
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"))[1:] if path.exists() else []


@pytest.mark.parametrize(("kind", "case"), rows(Path(__file__).with_name("cases.tsv")))
def test_own_cases(kind, case):
    assert clean(re.sub(r"[][]", "", case)) == re.sub(r"\[.*?\]", "", case)


@needs_shared
@pytest.mark.parametrize(("kind", "said", "accepted"), rows(SHARED / "cases.tsv"))
def test_shared_cases(kind, said, accepted):
    assert clean(said) in ([said] if accepted == "=" else accepted.split("|"))


@needs_shared
@pytest.mark.parametrize(
    ("method", "view", "floors"),
    [
        ("default", "text", {"P": 90, "R": 70}),
        ("default", "bare", {"P": 90, "R": 65}),
        ("default", "kana", {"P": 85, "R": 53}),
        ("araki", "kana", {"F": 34}),
    ],
)
def test_accuracy_has_not_collapsed(method, view, floors):
    """The bundled models were fitted to these speakers, so this catches faults and measures nothing."""
    removed = {}
    for turn in speech_turns():
        update = finish(scorer().view(turn, view)[0], stream=cleaner(method))
        removed[turn["id"]] = [(span.start, span.end) for span in update.removed]
    figures = scorer().score_repairs(speech_turns(), view, removed)
    assert all(figures[name] >= floor for name, floor in floors.items()), figures
    assert method == "araki" or figures["lost_per_10k"] <= 8


DIGITS = [
    "0123456789",
    "０１２３４５６７８９",
    "〇一二三四五六七八九",
    ["ぜろ", "いち", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう"],
    ["ゼロ", "イチ", "ニー", "サン", "ヨン", "ゴー", "ロク", "ナナ", "ハチ", "キュー"],
    ["まる", "いち", "にい", "さん", "し", "ごお", "ろく", "しち", "はち", "く"],
    ["ｾﾞﾛ", "ｲﾁ", "ﾆ", "ｻﾝ", "ﾖﾝ", "ｺﾞ", "ﾛｸ", "ﾅﾅ", "ﾊﾁ", "ｷｭｳ"],
]


@cache
def reckless():
    return HabitStream(habits=False, caution=0)


@pytest.mark.parametrize("digits", DIGITS)
@given(
    group=st.lists(st.integers(0, 9), min_size=1, max_size=4),
    times=st.sampled_from([2, 2, 3, 4, 30]),
    rest=st.lists(st.integers(0, 9), min_size=1, max_size=4),
    separator=st.sampled_from(["", "", "、", " ", "の", "-"]),
    frame=st.sampled_from(
        ["{}", "{}です", "番号は{}です", "えーと、{}でお願いします", "あんしょうばんごうわ{}だとおもいます"]
    ),
)
def test_a_number_never_loses_a_digit(digits, group, times, rest, separator, frame):
    number = separator.join(digits[digit] for digit in group * times + rest)
    assert number in finish(frame.format(number), stream=reckless()).text


@pytest.mark.parametrize("said", ["ちゅらちゅらうみに行きます", "チュラチュラウミに行きます", "ﾁｭﾗ ﾁｭﾗ ｳﾐに行きます"])
def test_a_protected_word_stays_in_any_script(said):
    assert clean(said, caution=0.05) != said
    assert clean(said, caution=0.05, protect=["チュラチュラウミ"]) == said


def test_a_fragment_before_a_protected_word_still_goes():
    assert clean("きゃん、キャンセルします", protect=["キャンセル"]) == "キャンセルします"


def test_caution_trades_recall_away():
    said = "えーと、来週の、来週の予定を、あのー、か、確認したいんですけど、資料が、資料を見て"
    lengths = [len(clean(said, caution=caution)) for caution in (0, 0.3, 0.6, 0.9, 0.99, 1)]
    assert lengths == sorted(lengths)
    assert lengths[0] < lengths[-1] == len(said)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"caution": 2}, "0 to 1"),
        ({"caution": float("nan")}, "0 to 1"),
        ({"protect": "ホテル"}, "list of words"),
        ({"protect": ["あ" * 33]}, "at most 32"),
        ({"repair_method": "best"}, "default or araki"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        HabitStream(**settings)
