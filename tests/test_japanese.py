from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from habitstream.japanese.script import normalise
from habitstream.japanese.words import other_readings, tokenise


@given(st.text() | st.text("私はあ フ\0\ud800|\n\u3000A1"))
def test_words_add_up_to_any_text(text):
    assert sum(len(word.surface) for word in tokenise(text)) == len(text)


def test_a_long_run_of_one_script_is_read_to_its_end():
    assert "".join(word.surface for word in tokenise("フ" * 40_000 + "です")) == "フ" * 40_000 + "です"


def test_words_keep_their_tags_after_later_calls():
    first = tokenise("猫が走る")
    tokenise("東京へ行きます")
    assert [(word.pos, word.reading) for word in first] == [("名詞", "ねこ"), ("助詞", "が"), ("動詞", "はしる")]


def test_threads_get_their_own_words():
    texts = [f"{count}匹の猫が走る" for count in range(3000)]
    with ThreadPoolExecutor(4) as pool:
        assert ["".join(word.surface for word in words) for words in pool.map(tokenise, texts)] == texts


@pytest.mark.parametrize(("surface", "reading"), [("私", "わたし"), ("明日", "あした")])
def test_a_word_has_several_readings(surface, reading):
    assert reading in other_readings(tokenise(surface)[0])


def test_normalising_joins_sound_marks_and_drops_spaces():
    assert normalise("ﾊﾞｽ か\u3099？") == ("バスが、", [0, 2, 4, 6, 7])


@given(st.text())
def test_offsets_lead_back_in_order(text):
    normal, offsets = normalise(text)
    assert list(offsets) == sorted(offsets)
    assert (len(offsets), offsets[-1]) == (len(normal) + 1, len(text))
