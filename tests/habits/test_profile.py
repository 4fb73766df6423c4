import base64
import json
import random
import threading
import tracemalloc
import zlib
from pathlib import Path

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from habitstream import HabitStream, StoreError
from habitstream.habits import Change, Habits, Profile
from habitstream.habits.change import Judgement
from habitstream.habits.ngrams import phrase_key
from habitstream.habits.phrases import Phrase
from habitstream.habits.profile import MAX_IDS, MAX_PHRASES
from habitstream.habits.sound_keys import sound_of
from habitstream.habits.tally import Tally
from habitstream.habits.units import Unit, read_unit
from habitstream.japanese.script import katakana
from habitstream.japanese.words import tokenise
from tests.habits.plants import planted
from tests.habits.talk import THINGS, leaning_on, plain, say

HERE = Path(__file__).parent
HABITS = Habits("default", None)


def commit(profile, turns, topic=None, id=None):
    tracker, changes = HABITS.tracker(profile), []
    for text in turns:
        for unit in text.split("、"):
            tracker.add_unit(unit)
        changes.append(tracker.commit(topic, id))
    return changes


def counts(profile):
    return {entry["phrase"]: entry["count"] for entry in profile.export()["phrases"]}


fragments = st.sampled_from(["えーと", "えっと", "結構", "けっこう", "高い", "ですね", "、", "駅", "ー", "ネ"])


@given(st.lists(st.lists(fragments | st.text(max_size=3), max_size=8).map("".join), max_size=12), st.integers(0, 12))
def test_a_snapshot_and_the_later_changes_give_the_same_profile(turns, snapshot_at):
    live = Profile()
    commit(live, turns[:snapshot_at])
    rebuilt = Profile.from_bytes(live.to_bytes())
    for change in commit(live, turns[snapshot_at:]):
        rebuilt.add(Change.from_bytes(change.to_bytes()))
    assert rebuilt.to_bytes() == live.to_bytes()
    assert json.loads(json.dumps(rebuilt.export())) == live.export()


def test_a_reloaded_profile_has_the_same_catchphrases():
    commit(profile := Profile(), leaning_on("ちなみに", "やっぱり", every=2))
    reloaded = Profile.from_bytes(profile.to_bytes())
    assert HABITS.tracker(reloaded).catchphrases() == HABITS.tracker(profile).catchphrases() != []


def test_a_revoked_unit_leaves_no_trace():
    tracker = HABITS.tracker(Profile())
    tracker.add_unit("ちなみに")
    tracker.add_unit("やっぱり高いですね")
    tracker.revoke_unit()
    assert tracker.commit(None, None).to_bytes() == commit(Profile(), ["ちなみに"])[0].to_bytes()


def test_a_change_does_not_tell_the_order_of_its_phrases():
    first, second = commit(Profile(), ["でも、やっぱり、高いですね", "高いですね、でも、やっぱり"])
    assert first.to_bytes() == second.to_bytes()


def test_an_id_seen_lately_is_not_counted_again():
    first, again = commit(profile := Profile(), ["ちなみに"] * 2, id="turn-1")
    assert again is None
    assert not Profile.from_bytes(profile.to_bytes()).add(first)
    assert counts(profile) == {"ちなみに": 1}


def test_threads_lose_no_counts():
    profile = Profile()
    threads = [threading.Thread(target=commit, args=(profile, ["ちなみに、駅です"] * 300)) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert counts(profile) == {"ちなみに": 1200}


@pytest.mark.parametrize(
    ("secret", "sentence"),
    [
        *[(name, "えーと{}と申しますけどね") for name in ("田中", "スズキ", "なお", "ピーター", "Smith")],
        *[(name, "あのわたしわ{}ですね") for name in ("さなだ", "ぴーたー", "ほんだ", "かわべ", "ワタナベ", "なお")],
        *[(name, "やっぱり{}さんに会いたいですね") for name in ("はるか", "かな", "まこと", "しずか")],
        *[
            (number, "番号はえーと{}ですね")
            for number in ("4649", "４６４９", "四六四九", "よんろくよんきゅう", "ろくな")
        ],
        *[(word, "やっぱり{}なんですよね") for word in ("糖尿病", "離婚", "欠航", "ばんごうわぜろ")],
    ],
)
def test_no_name_number_or_content_word_is_stored(secret, sentence):
    changes = commit(profile := Profile(), [sentence.format(secret)] * 5, topic=secret, id=secret)
    assert counts(profile)
    for stored in profile.to_bytes(), changes[0].to_bytes(), json.dumps(profile.export(), ensure_ascii=False).encode():
        assert secret.encode() not in stored


def test_a_phrase_that_the_population_lacks_is_text_only_once_it_is_a_habit():
    tracker, profile = HABITS.tracker(stored := Profile()), Profile()
    for text in planted(plain(60), "ぽよ", "made up endings", "appended"):
        for unit in text.split("、"):
            tracker.add_unit(unit)
        change = tracker.commit(None, None).to_bytes()
        profile.add(Change.from_bytes(change))
        is_habit = "ぽよ" in [found.phrase for found in tracker.catchphrases()]
        assert ("ぽよ".encode() in change + profile.to_bytes() + stored.to_bytes()) == is_habit
    assert is_habit


@pytest.mark.parametrize("word", ["宗教的に", "遺伝的に", "眠れない", "孤独で"])
def test_a_telling_word_is_not_even_hashed(word):
    commit(profile := Profile(), [f"{word}、{thing}" for thing in THINGS])
    assert f"{phrase_key(sound_of(tokenise(word))):08x}" not in json.dumps(profile.export())
    assert word[:2].encode() not in profile.to_bytes()


def test_a_habit_builds_up_over_short_calls_and_is_gained_once(tmp_path):
    turns, gained = planted(plain(60), "ばい", "dialect endings", "appended"), []
    for start in range(0, len(turns), 4):
        with HabitStream(store=tmp_path / "profiles.db") as stream:
            updates = say(stream.session("user"), turns[start : start + 4])
        gained += [phrase for update in updates for phrase in update.gained]
    assert gained == ["ばい"]


def test_a_habit_that_arrives_from_the_store_is_not_gained():
    tracker = HABITS.tracker(profile := Profile())
    for change in commit(Profile(), leaning_on("ちなみに")):
        profile.add(change)
    assert "ちなみに" in tracker.style_hint()
    tracker.add_unit("ちなみに")
    assert tracker.rescore() == ((), ())
    assert [found.phrase for found in tracker.catchphrases()] == ["ちなみに"]


def test_a_turn_from_a_process_that_has_not_read_the_store_takes_no_habit_away():
    commit(profile := Profile(), leaning_on("ちなみに"))
    profile.add(Change.from_bytes(commit(Profile(), ["駅です"])[0].to_bytes()))
    assert [found.phrase for found in HABITS.tracker(profile).catchphrases()] == ["ちなみに"]


def test_the_open_change_is_the_one_committed():
    tracker = HABITS.tracker(Profile())
    for text in leaning_on("ぶっちゃけ", count=30) + ["ぶっちゃけ、駅です"] * 3:
        for unit in text.split("、"):
            tracker.add_unit(unit)
        assert tracker.open_change(None).to_bytes() == tracker.commit(None, None).to_bytes()


def test_the_fullest_profile_stays_under_two_megabytes():
    rng, profile, most = random.Random(0), Profile(), 0
    tracemalloc.start()
    for turn in range(MAX_IDS + 50):
        tally = Tally()
        keys = [(turn * 8 + n) % MAX_PHRASES if turn < MAX_IDS else rng.getrandbits(32) for n in range(8)]
        uses = [(Phrase(key, f"ことば{key}" + "ー" * rng.randrange(6), f"ことば{key}"), 63) for key in keys]
        tally.add(Unit(tuple(uses), 100, 0, False))
        profile.add(Change.of(tally, str(turn), Judgement(set(keys))))
        most = max(most, len(profile.entries))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert most == MAX_PHRASES
    assert len(profile.to_bytes()) < peak < 2_000_000


def test_a_habit_outlasts_any_number_of_new_phrases():
    commit(profile := Profile(), leaning_on("ちなみに"))
    tally = Tally()
    tally.add(Unit(tuple((Phrase(key), 0) for key in range(3 * MAX_PHRASES)), 100, 0, False))
    profile.add(Change.of(tally, None, Judgement(gained=set(), lost=set())))
    assert counts(profile)["ちなみに"] == 20
    assert len(profile.entries) <= MAX_PHRASES


@pytest.mark.parametrize("kind", [Profile, Change])
def test_damaged_and_newer_data_are_refused(kind):
    data = (HERE / f"{kind.__name__.lower()}-v1.bin").read_bytes()
    for damaged in b"", data[:-9], data[:20] + bytes([data[20] ^ 1]) + data[21:]:
        with pytest.raises(StoreError, match="damaged"):
            kind.from_bytes(damaged)
    newer = msgpack.packb([kind.__name__.lower(), 3, {}])
    with pytest.raises(StoreError, match="version 3, newer"):
        kind.from_bytes(newer + zlib.crc32(newer).to_bytes(4, "little"))


def test_version_1_opens_whole():
    profile = Profile.from_bytes((HERE / "profile-v1.bin").read_bytes())
    assert profile.add(Change.from_bytes((HERE / "change-v1.bin").read_bytes()))
    assert profile.turns == 61
    assert [(found.phrase, found.count) for found in HABITS.tracker(profile).catchphrases()] == [("ちなみに", 21)]


def test_a_history_that_the_first_release_wrote_keeps_its_counts_ids_and_habits():
    written = json.loads((HERE / "history-v1.json").read_text(encoding="utf-8"))
    profile = Profile.from_bytes(base64.b64decode(written["snapshot"]))
    for change in written["changes"]:
        assert profile.add(Change.from_bytes(base64.b64decode(change)))
    for opened in profile, Profile.from_bytes(profile.to_bytes()):
        kept = opened.export()
        assert {s["spelling"]: s["count"] for entry in kept["phrases"] for s in entry["spellings"]} == written[
            "spellings"
        ]
        assert (kept["turns"], kept["turn_id_hashes"][-2:]) == (90, written["turn_id_hashes"])
        assert {found.phrase for found in HABITS.tracker(opened).catchphrases()} == set(written["catchphrases"])
    before = counts(profile)["要するに"]
    tracker = HABITS.tracker(profile)
    tracker.add_unit("要するに")
    assert tracker.commit(None, "turn-90")
    assert tracker.rescore() == ((), ())
    assert counts(profile)["要するに"] == before + 1
    assert commit(profile, ["駅です"], id="turn-3") == [None]


@settings(derandomize=True, max_examples=300)
@given(st.text("あいうおかがさしすたちっつてでとなにねのはばぽまゃょよらりんーエモガチ私的言思高話0 ", max_size=14))
def test_any_unit_is_read_and_its_phrases_are_in_it(text):
    for phrase, code in read_unit(text).uses:
        assert phrase.spelling in text.replace(" ", "") or phrase.spelling in katakana(text.replace(" ", ""))
        assert "0" not in phrase.spelling
        assert 0 <= code < 64
