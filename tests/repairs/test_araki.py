from itertools import product

import pytest

from habitstream import InputError
from habitstream.repairs import Araki
from tests.repairs.helpers import clean


@pytest.mark.parametrize(("extraction", "evaluation"), list(product(("all", "maximal"), ("mean", "minimum"))))
def test_each_variant_cuts_a_repair_and_leaves_fluent_speech(extraction, evaluation):
    method = Araki(extraction, evaluation)
    assert clean("はいかしこかしこまりました", repair_method=method) == "はいかしこまりました"
    assert clean("ありがとうございます", repair_method=method) == "ありがとうございます"


@pytest.mark.parametrize(
    ("fragment", "rest"), [("カシコ", "カシコマリマシタ"), ("ﾖﾛｼ", "ﾖﾛｼｸｵﾈｶﾞｲｼﾏｽ"), ("しんじゅ、", "新宿に行きます")]
)
def test_any_script(fragment, rest):
    assert clean(fragment + rest, repair_method="araki") == rest


def test_maximal_pairs_are_those_that_cover_half_of_their_span():
    text = "かしこかしこまりましたか"

    def spans(extraction):
        return {text[start:end] for start, end, *_ in Araki(extraction).measure(text, 0, len(text))}

    assert spans("maximal") == {"かしこ", "まり"}
    assert spans("all") > {"かしこ", "しこか", "こかし", "まり", "かしこまりました"}


def test_an_unknown_variant_is_refused():
    with pytest.raises(InputError, match="'all' or 'maximal'"):
        Araki("longest")
