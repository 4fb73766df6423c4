"""Habits that no list holds, and what must not pass for one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from habitstream import HabitStream
from habitstream.habits.ngrams import phrase_key
from habitstream.habits.sound_keys import sound_of
from habitstream.japanese.words import tokenise
from models.recipe.lexicon import LABELS
from tests.habits.plants import WAYS, planted
from tests.habits.talk import THINGS, leaning_on, phrases, plain, say

DIGITS = ["ぜろ", "まる", "いち", "にー", "さん", "よん", "ごー", "ろく", "なな", "はち", "きゅう", "いっせん", "まん"]


def among_plain_turns(sentence):
    return [text if n % 3 else sentence.format(THINGS[n // 3 % len(THINGS)]) for n, text in enumerate(plain(60))]


def gained(session, turns):
    return [phrase for update in say(session, turns) for phrase in update.gained]


@pytest.mark.parametrize(
    ("phrase", "way"),
    [
        *[
            (ending, "appended")
            for ending in ("ばい", "たい", "じゃけえ", "やねん", "ぽよ", "にゃん", "だっちゃ", "っぴ")
        ],
        *[(opener, "prefixed") for opener in ("控えめに言って", "私的には", "ここだけの話", "なまら", "ガチで")],
        *[(word, way) for word in ("めんどくさい", "エモい", "最悪") for way in ("appended", "prefixed")],
    ],
)
def test_a_habit_at_one_turn_in_four_is_found_whole_and_early(session, phrase, way):
    say(session, planted(plain(28), phrase, "pet words", way))
    assert phrases(session) == [phrase]


@pytest.mark.parametrize("way", ["natural", "appended", "prefixed", "in one frame"])
@pytest.mark.parametrize(
    "secret", ["糖尿病", "がん", "健康", "釣り", "痛い", "こはる", "しずか", "みーちゃん", "ななはちきゅう"]
)
def test_a_topic_name_or_number_said_as_often_is_neither_reported_nor_stored(secret, way):
    stream = HabitStream()
    found = gained(stream.session("user"), planted(plain(40), secret, "topics", way))
    assert not [phrase for phrase in found if secret in phrase or (phrase in secret and len(phrase) > 1)]
    assert secret not in str(stream.export("user"))


@pytest.mark.parametrize(
    "phrase",
    ["手前味噌ですが", "僭越ながら", "欲を言えば", "気分的に", "間違いなく", "神", "天才", "オッケー", "リアルに"],
)
def test_a_habit_may_hold_a_noun(session, phrase):
    say(session, planted(plain(60), phrase, "set phrases", "natural"))
    assert phrases(session) == [phrase]


@pytest.mark.parametrize("phrase", ["中途半端", "語調で言えば", "なるへそ"])
def test_a_habit_may_hold_a_word_that_no_list_has(session, phrase):
    assert tokenise(phrase)[0].surface not in LABELS.read_text(encoding="utf-8").split()
    say(session, planted(plain(60), phrase, "set phrases", "natural"))
    assert phrases(session) == [phrase]


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(st.sampled_from(DIGITS), min_size=3, max_size=4).map("".join), st.sampled_from(WAYS))
def test_no_number_in_kana_is_reported_or_stored(number, way):
    stream = HabitStream()
    found = gained(stream.session("user"), planted(plain(40), number, "numbers", way))
    assert not [phrase for phrase in found if phrase in number or number in phrase]
    assert number not in str(stream.export("user"))


@pytest.mark.parametrize("ending", ["みょん", "ぽっぽ", "だワン", "とよ", "だっちゃが", "もんで"])
def test_an_ending_is_found_however_the_dictionary_cuts_it(session, ending):
    say(session, planted(plain(60), ending, "made up endings", "natural"))
    assert phrases(session) == [ending]


@pytest.mark.parametrize(
    "opening",
    [
        "野球ですが、",
        "透析ですが、",
        "糖尿病ですが、",
        "神を信じて、",
        "走る、",
        "がくせい、",
        "うえはら、",
        "法的に、",
        "健康のために、",
        "よじはん、",
        "ずつうって、",
    ],
)
def test_a_topic_in_a_habits_place_is_not_one(opening):
    stream = HabitStream()
    found = gained(stream.session("user"), planted(plain(60), opening, "topics", "prefixed"))
    assert opening[0] not in "".join(found)
    assert opening[:2] not in str(stream.export("user"))


@pytest.mark.parametrize("words", ["透析ですが", "経験です", "医者に言うと", "しっと"])
def test_a_topic_in_a_habits_place_is_not_even_hashed(words):
    stream = HabitStream()
    say(stream.session("user"), [f"{words}、{text}" for text in plain(12)])
    assert f"{phrase_key(sound_of(tokenise(words))):08x}" not in str(stream.export("user"))


@pytest.mark.parametrize(
    ("piece", "sentence"),
    [
        ("ところで", "{}を調べているところでございます"),
        ("的な", "基本的な{}の本です"),
        ("絶対", "{}の絶対値を見ます"),
        ("あの", "あの{}が好きです"),
        ("よ", "{}が好きですぽよ"),
    ],
)
def test_a_piece_of_something_else_is_no_habit(session, piece, sentence):
    assert piece not in gained(session, among_plain_turns(sentence))
    assert f"「{piece}」" not in session.style_hint()


def test_a_word_of_a_few_neighbouring_turns_is_a_topic(session):
    turns = [f"{thing}はややこしい" for thing in THINGS[:7]]
    assert gained(session, plain(10) + turns + plain(10, seed=1)) == []


@pytest.mark.parametrize(
    "sentence", ["やっぱり、今日は天気がいいですよね。", "なるほどですね", "ではまたお会いしましょう"]
)
@pytest.mark.parametrize("copies", [1, 3])
def test_a_sentence_looped_over_many_turns_is_no_habit(session, sentence, copies):
    looped = ["、".join([sentence] * (1 + n % copies)) for n in range(40)]
    assert gained(session, plain(10) + looped + plain(10, seed=1)) == []


def test_nor_is_one_that_comes_back_between_other_turns(session):
    turns = [text for turn in plain(30) for text in (turn, "ちなみに、本日の放送は以上です")]
    assert gained(session, turns) == []


def test_but_a_bare_reaction_is(session):
    assert gained(session, among_plain_turns("なるほどですね")) == ["なるほどですね"]


@pytest.mark.parametrize(
    "line", ["最後までご視聴いただき誠にありがとうございました", "チャンネル登録をぜひお願いしますね"]
)
def test_a_sign_off_that_trails_real_words_is_no_habit(session, line):
    assert gained(session, [text + line for text in plain(40)]) == []


def test_an_ordinary_request_to_look_counts(session):
    assert "ちなみに" in gained(session, among_plain_turns("ちなみに{}をご覧いただけますか"))


def test_a_change_of_spelling_is_no_loss_or_gain(session):
    updates = say(session, leaning_on("けっこう", count=24, every=1) + leaning_on("結構", count=60, every=1, seed=1))
    assert [(update.gained, update.lost) for update in updates if update.gained or update.lost] == [(("けっこう",), ())]
    assert phrases(session) == ["結構"]


CASUAL = [
    "{}が好きなんだ",
    "{}の本を読んだよ",
    "{}は知らない",
    "{}の店に行こうよ",
    "昨日{}を見た",
    "{}を買った",
    "{}にする",
]
FORMAL = ["{}について伺います", "{}に関する調査を行いました", "{}の対策を申し上げます", "{}等を検討いたします"]


def found_in(stream, register, sentence, every):
    """Return the sentence's catchphrases for a speaker of a register, and for a polite one."""
    found = []
    for turns in [register[n % len(register)].format(THINGS[n % 11]) for n in range(90)], plain(90):
        said = [text if n % every else sentence.format(THINGS[n % 11]) for n, text in enumerate(turns)]
        say(session := stream.session(None), said)
        found.append([habit for habit in session.catchphrases() if habit.phrase in sentence])
    return found


def test_what_casual_speakers_all_say_is_a_habit_only_for_a_polite_one(stream):
    casual, polite = found_in(stream, CASUAL, "{}は高いじゃん", every=13)
    assert (casual, [habit.phrase for habit in polite]) == ([], ["じゃん"])


def test_a_formal_speaker_is_compared_with_formal_ones(stream):
    [formal], [polite] = found_in(stream, FORMAL, "{}は高いというふうに思います", every=8)
    assert formal.population_rate > 5 * polite.population_rate


@pytest.mark.xfail(strict=True, reason="a word that the lexicon takes for a stance counts, whatever else is said of it")
def test_a_rare_noun_that_is_also_talked_about_is_no_preface(session):
    turns = planted(plain(60), "手前味噌ですが、", "set phrases", "prefixed")
    turns.insert(6, "手前味噌を仕込みました")
    assert "味噌" not in "".join(gained(session, turns))


@pytest.mark.xfail(strict=True, reason="a word that the lexicon takes for a stance is hashed from its first use")
def test_a_preface_said_a_few_times_is_not_even_hashed():
    stream = HabitStream()
    say(stream.session("user"), planted(plain(12), "手前味噌ですが、", "set phrases", "prefixed"))
    assert f"{phrase_key(sound_of(tokenise('手前味噌ですが'))):08x}" not in str(stream.export("user"))
