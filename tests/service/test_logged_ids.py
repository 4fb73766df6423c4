"""A logged turn counts once, by whichever path it reaches a store, and a new turn with an old id counts too."""

import random
import shutil

import pytest

from habitstream import HabitStream
from habitstream.batch.player import play
from habitstream.logs import Turn
from habitstream.store import open_store
from habitstream.store.user import user_key
from tests.commands.conftest import run
from tests.service.talk import HABIT, HABIT_TURNS, counts, say

PLACES = "海山川森町村駅店寺城島湖谷丘港橋"


def day(seed, turns=20):
    """Turns of one length, which a store counts alike."""
    chance = random.Random(seed)
    return ["やっぱり{}と{}と{}がいいです".format(*chance.choices(PLACES, k=3)) for _ in range(turns)]


def numbered(texts, first=1, **fields):
    return [Turn(text, "a", id=number, **fields) for number, text in enumerate(texts, first)]


def saved_as_csv(path, texts):
    path.parent.mkdir(exist_ok=True)
    path.write_text("No.,user,text\n" + "".join(f"{n},a,{text}\n" for n, text in enumerate(texts, 1)), "utf-8")
    return path


def turns_after(store, *logs):
    for log in logs:
        list(play({"store": store}, log))
    with HabitStream(store=store) as stream:
        return counts(stream, "a")[0]


def test_each_days_file_counts_once_by_any_path_alone_or_with_others(store, tmp_path):
    monday, tuesday = (saved_as_csv(tmp_path / "logs" / f"{n}.csv", ["もしもし", *day(n)]) for n in (1, 2))
    copy = shutil.copy(monday, tmp_path / "copy.csv")
    for logs, turns in [([monday], 21), ([tuesday], 42), ([copy], 42), ([tuesday, copy], 42), ([monday.parent], 42)]:
        run("replay", *logs, "--json", "--store", store)
        assert turns_after(store) == turns


def test_two_days_and_a_copy_in_one_run_need_no_store(tmp_path):
    logs = [
        saved_as_csv(tmp_path / f"{name}.csv", ["もしもし", *day(n)]) for name, n in zip("abc", (1, 2, 1), strict=True)
    ]
    assert run("replay", *logs, "--brackets").stdout.count("です") == 40


def test_long_logs_count_whole_and_once(store):
    monday, tuesday = numbered(day(1, 1100)), numbered(day(2, 1100))
    assert turns_after(store, monday, tuesday) == 2200
    assert turns_after(store, monday) == 2200


@pytest.mark.parametrize(
    "parts",
    [
        pytest.param([slice(1), slice(None)], id="grown"),
        pytest.param([slice(12), slice(11, None)], id="overlapping"),
        pytest.param([slice(9, None), slice(None)], id="the end first"),
        pytest.param([slice(None), slice(None, None, -3)], id="filtered and sorted"),
    ],
)
def test_parts_of_one_log_add_up_to_it(tmp_path, parts):
    log = numbered(day(1))
    assert turns_after(tmp_path, *(log[part] for part in parts)) == 20


def test_each_call_may_number_the_same_words_afresh(tmp_path):
    calls = [numbered(["はい", "お願いします"], session=f"call-{number}") for number in range(3)]
    assert turns_after(tmp_path, *calls, *calls) == 6


def test_an_id_column_that_holds_the_speakers_still_counts_each_turn_once(tmp_path):
    log = [Turn(text, "a", id="a") for text in ("はい", "二名です", "はい", "はい")]
    assert turns_after(tmp_path, log, log) == 4


def test_a_turn_counts_once_live_and_replayed_in_either_order(store):
    log = [Turn(text, "a", "call-1", id=f"turn-{number}") for number, text in enumerate(HABIT_TURNS)]
    with HabitStream(store=store) as stream:
        for turn in log[::2]:
            say(stream.session("a"), turn.text, id=turn.id)
        assert turns_after(store, log) == 12
        for turn in log:
            assert say(stream.session("a"), turn.text, id=turn.id).saved
        assert counts(stream, "a") == (12, 12)


def test_a_duplicate_is_one_of_this_input_whatever_the_store_knows(tmp_path):
    twice = [turn for turn in numbered(day(1, 3)) for _ in range(2)]
    for settings in ({"habits": False}, {"store": tmp_path}, {"store": tmp_path}):
        assert [played.duplicate for played in play(settings, twice)] == [False, True] * 3
    assert turns_after(tmp_path) == 3


def test_a_played_turn_tells_the_habit_that_it_gained():
    played = list(play({}, [Turn(text, "a", topic=str(number % 4)) for number, text in enumerate(HABIT_TURNS * 2)]))
    holds = [HABIT in [found.phrase for found in each.catchphrases] for each in played]
    assert [number for number, each in enumerate(played) if HABIT in each.gained] == [holds.index(True)]


def test_a_replay_into_a_broken_store_fails_and_names_the_cause(tmp_path):
    (tmp_path / "profiles.db").write_text("user,text\n" * 500)
    log = saved_as_csv(tmp_path / "log.csv", day(1))
    assert "not a database" in run("replay", log, "--store", tmp_path, status=1).output


def marks_for(text, store):
    turns_after(store, numbered([text]))
    return {mark.hex() for mark in open_store(store).marks(user_key("a"))}


@pytest.mark.parametrize(
    "numbers",
    [("4871", "1203"), ("四八七一", "一二〇三"), ("よんはちなないち", "ゼロロクサンハチ"), ("４８-７１", "１２-０３")],
)
def test_a_store_keeps_the_same_of_any_long_number(tmp_path, numbers):
    first, second = (marks_for(f"暗証番号は{number}です", tmp_path / f"{n}.db") for n, number in enumerate(numbers))
    assert first == second


def test_a_mark_is_made_as_stores_already_hold_it(tmp_path):
    assert marks_for("はい、よんはちななのイチ、4871番の二名です", tmp_path) == {"f6fc42039fba37763bd7528017d1"}


def test_a_store_cannot_confirm_a_guess_at_the_words(tmp_path):
    guesses = list(dict.fromkeys(day(3, 600)))
    assert turns_after(tmp_path, [Turn(text, f"user-{n}", id=1) for n, text in enumerate(guesses)]) == 0
    kept = {mark for n in range(len(guesses)) for mark in open_store(tmp_path).marks(user_key(f"user-{n}"))}
    assert 0 < len(kept) <= 256 < len(guesses) / 2
