"""No method, at any caution, takes a piece of a number or code."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from habitstream import HabitStream
from habitstream.repairs import Cut
from tests.repairs.helpers import clean, finish

DIGITS = [
    "0123456789",
    "０１２３４５６７８９",
    "〇一二三四五六七八九",
    ["ぜろ", "いち", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう"],
    ["ゼロ", "イチ", "ニー", "サン", "ヨン", "ゴー", "ロク", "ナナ", "ハチ", "キュー"],
    ["まる", "いち", "にい", "さん", "し", "ごお", "ろく", "しち", "はち", "く"],
    ["ｾﾞﾛ", "ｲﾁ", "ﾆ", "ｻﾝ", "ﾖﾝ", "ｺﾞ", "ﾛｸ", "ﾅﾅ", "ﾊﾁ", "ｷｭｳ"],
]
LETTERS = "エー ビー シー ディー イー エフ ジー エイチ アイ ジェー ケー エル エム"
LETTERS += " エヌ オー ピー キュー アール エス ティー ユー ワイ"
ONES = ["", "いち", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう"]
MONTHS = "いち に さん し ご ろく しち はち く じゅう じゅういち じゅうに"
FIRST_DAYS = "ついたち ふつか みっか よっか いつか むいか なのか ようか ここのか とおか"
COUNTERS = "かい にん めい まい ばん さい だい えん ねん がい ふん じかん ごうしつ ちょうめ ばんち ほん はい さつ こ じ"
ENDINGS = [
    "",
    "です",
    "なんですけど",
    "でお願いします",
    "だとおもいます",
    "ですかね",
    "を押しました",
    "って書いてあります",
]


class Doubles:
    """A method that cuts whatever comes twice."""

    caution = 0.0

    def cuts(self, text, first, last, caution):
        for start in range(first, last):
            for end in range(start + 1, min(start + 9, len(text))):
                if text[start].isalnum() and text[end:].lstrip("、 -").startswith(text[start:end]):
                    return [Cut(start, end, 0.9)]
        return []


@cache
def reckless(method):
    return HabitStream(habits=False, caution=0, repair_method=Doubles() if method == "doubles" else method)


methods = pytest.mark.parametrize("method", ["default", "araki", "doubles"])


def in_kana(number):
    places = zip(f"{number:04}", ("せん", "ひゃく", "じゅう", ""), strict=True)
    return "".join(("" if digit == "1" and name else ONES[int(digit)]) + name for digit, name in places if digit != "0")


@methods
@pytest.mark.parametrize("digits", DIGITS)
@given(
    group=st.lists(st.integers(0, 9), min_size=1, max_size=4),
    times=st.sampled_from([2, 2, 3, 4, 30]),
    rest=st.lists(st.integers(0, 9), min_size=1, max_size=4),
    separator=st.sampled_from(["", "", "、", " ", "の", "-"]),
    before=st.sampled_from(["", "番号は", "えーと、", "あんしょうばんごうわ"]),
    ending=st.sampled_from(ENDINGS),
)
def test_a_number_never_loses_a_digit(method, digits, group, times, rest, separator, before, ending):
    number = separator.join(digits[digit] for digit in group * times + rest)
    assert number in finish(before + number + ending, stream=reckless(method)).text


@methods
@given(
    group=st.lists(st.sampled_from(LETTERS.split() + DIGITS[4]), min_size=1, max_size=2),
    times=st.integers(2, 6),
    separator=st.sampled_from(["", "、", " "]),
    before=st.sampled_from(["予約番号は", "コードは、", "型番が"]),
    ending=st.sampled_from(ENDINGS),
)
@settings(max_examples=200)
def test_a_code_never_loses_a_letter(method, group, times, separator, before, ending):
    code = separator.join(group * times)
    assert code in finish(before + code + ending, stream=reckless(method)).text


@methods
def test_every_date_in_kana_stays(method):
    days = [*FIRST_DAYS.split(), *(in_kana(day) + "にち" for day in range(11, 32)), "はつか", "にじゅうよっか"]
    dates = [f"{month}がつ{day}" for month in MONTHS.split() for day in days]
    said = [(date, f"{date}{ending}") for date in dates for ending in ("です", "におねがいします", "からです")]
    assert [text for date, text in said if date not in finish(text, stream=reckless(method)).text] == []


@methods
@given(
    number=st.integers(1, 99) | st.integers(100, 9999),
    counter=st.sampled_from(COUNTERS.split()),
    before=st.sampled_from(["", "ぜんぶで", "えーと、"]),
    ending=st.sampled_from(["です", "ください", "かいました", "にします", "、いります"]),
)
@settings(max_examples=400)
def test_a_count_in_kana_stays(method, number, counter, before, ending):
    assert (
        in_kana(number) + counter in finish(before + in_kana(number) + counter + ending, stream=reckless(method)).text
    )


@pytest.mark.parametrize(
    "said",
    [
        "10日、日曜日です",
        "3時に、13時に来ます",
        "090の、090の1234です",
        "2番と、2番と3番です",
        "12、12です",
        "二人、二人です",
    ],
)
def test_a_cut_that_only_overlaps_a_number_is_refused(said):
    assert finish(said, stream=reckless("doubles")).text == said


@pytest.mark.parametrize("phrase", ["7時に", "三丁目の", "ATMで", "15歳に", "もう一度", "2万円を"])
def test_a_phrase_said_again_may_hold_a_number(phrase):
    assert finish(f"{phrase}、{phrase}お願いします", stream=reckless("doubles")).text == f"{phrase}お願いします"


@pytest.mark.parametrize(
    ("phrase", "collapses"),
    [
        ("10時に集合です。", True),
        ("番号は1234です。", True),
        ("1個、", False),
        ("いちにさん、", False),
        ("AB12 ", False),
    ],
)
def test_a_loop_collapses_unless_it_is_only_a_number(phrase, collapses):
    assert clean(phrase * 30) == (phrase if collapses else phrase * 30)
