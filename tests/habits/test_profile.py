import json
import random
import threading
import tracemalloc
import zlib
from pathlib import Path

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from habitstream import StoreError
from habitstream.habits import Change, Habits, Profile
from habitstream.habits.phrases import Phrase, Unit
from habitstream.habits.profile import MAX_IDS, MAX_PHRASES
from habitstream.habits.tally import Tally
from tests.habits.talk import leaning_on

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


def test_the_fullest_profile_stays_under_two_megabytes():
    rng, profile = random.Random(0), Profile()
    tracemalloc.start()
    for turn in range(MAX_IDS + 200):
        tally = Tally()
        keys = [f"ことば{(turn * 20 + n) % MAX_PHRASES if turn < MAX_IDS else rng.random()}"[:10] for n in range(20)]
        tally.add(Unit(tuple(Phrase(key, key + "ー" * rng.randrange(6), "marker") for key in keys), 100))
        profile.add(Change.of(tally, str(turn)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(counts(profile)) == MAX_PHRASES
    assert len(profile.to_bytes()) < peak < 2_000_000


@pytest.mark.parametrize("kind", [Profile, Change])
def test_damaged_and_newer_data_are_refused(kind):
    data = (HERE / f"{kind.__name__.lower()}-v1.bin").read_bytes()
    for damaged in b"", data[:-9], data[:20] + bytes([data[20] ^ 1]) + data[21:]:
        with pytest.raises(StoreError, match="damaged"):
            kind.from_bytes(damaged)
    newer = msgpack.packb([kind.__name__.lower(), 2, {}])
    with pytest.raises(StoreError, match="version 2, newer"):
        kind.from_bytes(newer + zlib.crc32(newer).to_bytes(4, "little"))


def test_version_1_opens_whole():
    profile = Profile.from_bytes((HERE / "profile-v1.bin").read_bytes())
    assert profile.add(Change.from_bytes((HERE / "change-v1.bin").read_bytes()))
    assert profile.turns == 61
    assert [(found.phrase, found.count) for found in HABITS.tracker(profile).catchphrases()] == [("ちなみに", 21)]
