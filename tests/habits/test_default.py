import dataclasses
import json
import math

import pytest

from habitstream import HabitStream, InputError
from habitstream.japanese.words import tokenise
from tests.habits.talk import leaning_on, phrases, plain, say


def kana(turns):
    return ["".join(word.reading for word in tokenise(text.replace("、", ""))) for text in turns]


@pytest.mark.parametrize("seed", range(5))
def test_a_plain_speaker_has_none_at_any_time(session, seed):
    assert not any(update.gained for update in say(session, plain(300, seed)))


def test_three_uses_are_too_little_evidence(session):
    say(session, leaning_on("ぶっちゃけ", count=3, every=1))
    assert phrases(session) == []


RARE = (
    "ぶっちゃけ 要するに 基本的に 一応 いわゆる ある意味 とどのつまり なんというか そいじゃ ほんまに いやはや 物理的に"
)


@pytest.mark.parametrize("phrase", RARE.split())
def test_a_rare_phrase_is_found_once_and_whole(session, phrase):
    say(session, leaning_on(phrase))
    assert phrases(session) == [phrase]


@pytest.mark.parametrize("phrase", ["じゃあ", "ちょっと", "そうですね", "えー", "もう"])
def test_a_common_word_that_one_speaker_leans_on_is_found(session, phrase):
    say(session, [f"{phrase}、{text.split('、')[-1]}" for text in plain(60)])
    assert phrases(session) == [phrase]


@pytest.mark.parametrize("ending", ["でござる", "ですけどね", "みたいな感じで", "っすね"])
def test_an_ending_is_found_without_its_pieces(session, ending):
    say(session, [text if n % 3 else f"{text[:2]}は高い{ending}" for n, text in enumerate(plain(60))])
    assert phrases(session) == [ending]


@pytest.mark.parametrize(
    "spellings",
    [
        ("けっこう", "結構", "けっこう"),
        ("えーっと", "えっと", "えーっと", "えーとー"),
        ("やっぱ", "やっぱり", "やっぱ"),
    ],
)
def test_spellings_are_one_habit_under_the_most_common(session, spellings):
    say(session, [f"{spellings[n % len(spellings)]}、{text.split('、')[-1]}" for n, text in enumerate(plain(48))])
    assert [(found.phrase, found.count) for found in session.catchphrases()] == [(spellings[0], 48)]


def test_one_habit_does_not_hide_another_that_holds_its_sound(session):
    say(session, [f"うーん、なんか、{text}" for text in plain(40)])
    assert set(phrases(session)) == {"うーん", "なんか"}


@pytest.mark.parametrize(
    "words",
    [
        "琵琶湖",
        "田中さん",
        "三泊四日",
        "090の1234",
        "ラーメン",
        "YouTube",
        "ふわふわ",
        "わたなべです",
        "いちにさんよん",
    ],
)
def test_names_numbers_and_topic_words_are_never_habits(session, words):
    say(session, leaning_on(words, every=2))
    assert phrases(session) == []


@pytest.mark.parametrize("words", ["らーめん", "やまだともうします", "ぴーたーさん", "ぜろきゅうぜろ", "すいーつ"])
def test_nor_are_they_in_kana_alone(session, words):
    say(session, kana(leaning_on(words, every=2)))
    assert phrases(session) == []


def test_whispers_sign_off_is_no_habit(session):
    say(session, [text for turn in plain(40) for text in (turn, "ご視聴ありがとうございました。")])
    assert phrases(session) == []


def test_a_loop_inside_one_turn_is_no_habit():
    session = HabitStream(caution=1).session(None)
    say(session, [*plain(30), "なるほど、駅です。" * 150, *plain(10)])
    assert phrases(session) == []


@pytest.mark.parametrize(("shift", "expected"), [(0, "ちなみに"), (0x60, "チナミニ")])
def test_a_syllable_stream_gives_the_habit_in_its_own_script(session, shift, expected):
    script = {code: code + shift for code in range(ord("ぁ"), ord("ゖ") + 1)}
    say(session, [text.translate(script) for text in kana(leaning_on("ちなみに"))])
    assert phrases(session) == [expected]


def test_a_user_who_changes_is_followed_and_each_change_is_told_once(session):
    updates = say(session, leaning_on("ちなみに", count=300) + leaning_on("要するに", count=150))
    assert [update.gained for update in updates if update.gained] == [("ちなみに",), ("要するに",)]
    assert [update.lost for update in updates if update.lost] == [("ちなみに",)]
    assert phrases(session) == ["要するに"]


def test_a_habit_near_the_threshold_does_not_flicker(session):
    updates = say(session, leaning_on("やっぱり", count=40, every=4) + leaning_on("やっぱり", count=300, every=11))
    assert sum(len(update.gained + update.lost) for update in updates) in (1, 2)


def test_scores_move_after_a_unit_and_the_commit_keeps_them(session):
    say(session, leaning_on("ちなみに"))
    [before] = session.catchphrases()
    session.preview("ちなみに、")
    assert session.catchphrases() == [before]
    session.feed("ちなみに")
    session.end_unit()
    [during] = session.catchphrases()
    assert during.count == before.count + 1
    assert during.score > before.score
    session.end_turn()
    assert session.catchphrases() == [during]


def test_a_catchphrase_explains_itself(session):
    say(session, leaning_on("ちなみに", count=60, every=3))
    [found] = session.catchphrases()
    assert found.count == 20
    assert found.rate == pytest.approx(100 / 3, rel=0.02)
    assert 0 < found.population_rate < 1
    assert found.score == pytest.approx(math.prod(found.factors.values()))
    assert json.loads(json.dumps(dataclasses.asdict(found), allow_nan=False))["phrase"] == "ちなみに"


def test_a_users_other_conversations_see_the_habit_and_are_told_only_of_changes():
    stream = HabitStream()
    first, second = stream.session("user"), stream.session("user")
    say(first, leaning_on("ちなみに"))
    assert second.catchphrases() == first.catchphrases() != []
    assert not any(update.gained for update in say(stream.session("user"), plain(2)))


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="'default' or 'ohno'"):
        HabitStream(habit_method="tfidf")


@pytest.mark.parametrize("shown", [0, 5, 70, 200])
def test_a_final_that_extends_the_last_interim_counts_as_if_there_had_been_none(stream, shown):
    first, rest = "ちなみに、かしこ、", "かしこまりました、" + "、".join(leaning_on("ちなみに", count=8))
    sessions = stream.session(None), stream.session(None)
    for session in sessions:
        say(session, leaning_on("ちなみに"))
        session.feed(first * 9)
    sessions[0].preview(rest[:shown])
    previewed, direct = [(each.feed(rest), each.end_turn(), each.catchphrases()) for each in sessions]
    assert previewed == direct
