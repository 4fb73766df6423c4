"""What the default cleaner cuts and leaves. The cases here are model-written."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from habitstream import HabitStream, InputError
from habitstream.repairs import Cut
from tests.repairs.helpers import clean, cleaner, finish
from tests.repairs.unseen_calls import score_unseen_calls
from tests.shared import SHARED, needs_shared, scorer, speech_turns

HERE = Path(__file__).parent


class CutsTheStart(NamedTuple):
    length: int
    caution: float = 0.5

    def cuts(self, text, first, last, caution):
        return [Cut(0, self.length, 1.0)]


def rows(path):
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"))[1:] if path.exists() else []


def own_cases():
    """A third column marks a case that the cleaner does not get yet."""
    for kind, case, *failing in rows(HERE / "cases.tsv"):
        yield pytest.param(kind, case, marks=[pytest.mark.xfail(reason=reason) for reason in failing])


@pytest.mark.parametrize(("kind", "case"), list(own_cases()))
def test_own_cases(kind, case):
    assert clean(re.sub(r"[][]", "", case)) == re.sub(r"\[.*?\]", "", case)


def shared_cases():
    return rows(SHARED / "cases.tsv") + rows(SHARED / "reported" / "lines.tsv")


@needs_shared
@pytest.mark.parametrize(("kind", "said", "accepted"), shared_cases())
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


@pytest.mark.parametrize("said", ["ちゅらちゅらうみに行きます", "チュラチュラウミに行きます", "ﾁｭﾗ ﾁｭﾗ ｳﾐに行きます"])
def test_a_protected_word_stays_in_any_script(said):
    assert clean(said, repair_method=CutsTheStart(3)) != said
    assert clean(said, repair_method=CutsTheStart(3), protect=["チュラチュラウミ"]) == said


@pytest.mark.parametrize("method", ["default", "araki"])
@pytest.mark.parametrize("times", [8, 40])
def test_a_protected_word_stays_in_a_loop(method, times):
    assert clean("もしもし" * times, repair_method=method, protect=["もしもし"]) == "もしもし" * times


def test_a_loop_of_a_doubled_word_leaves_the_whole_word():
    assert clean("もしもし" * 40) == "もしもし"


@pytest.mark.parametrize(
    ("chain", "rest"),
    [("し、し、し、", "診察の予約です"), ("こ-こ-", "これをください"), ("予約を、" * 3, "予約をしたいです")],
)
def test_a_chain_is_one_span_or_stays_whole(chain, rest):
    assert [span.text for span in finish(chain + rest).removed] == [chain]
    assert {clean(chain + rest, caution=caution) for caution in (0, 0.9, 0.99, 0.999, 1)} == {rest, chain + rest}


@pytest.mark.parametrize(
    ("taken", "rest"),
    [
        ("行きます、", "行きません"),
        ("承ります、", "承りかねます"),
        ("はい、", "はいそうです"),
        ("禁煙の部屋、", "禁煙の席"),
        ("田中さん、", "田辺さん"),
        ("いろ", "いろあります"),
        ("やまだ、", "や、ま、だです"),
    ],
)
def test_the_guards_hold_for_any_method(taken, rest):
    assert clean(taken + rest, repair_method=CutsTheStart(len(taken))) == taken + rest


def test_calls_that_no_model_was_fitted_on_are_seldom_harmed():
    figures = score_unseen_calls(cleaner().session())
    assert figures.harmed <= 0.015 * figures.turns, figures
    assert figures.found >= 0.85 * figures.repairs, figures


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
