"""Incremental scores against a plain batch computation of the paper's formulas."""

import math
from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from habitstream import HabitStream
from habitstream.batch.sampling import clean_units, read_sample
from habitstream.habits import Profile, Tracker
from habitstream.habits.build import merge
from habitstream.habits.ohno import Ohno
from habitstream.japanese.words import tokenise
from habitstream.logs import Turn
from tests.habits.talk import leaning_on, plain, say

units = st.lists(st.sampled_from(["駅", "の", "店", "です", "ね", "じゃあ"]), min_size=1, max_size=8).map("".join)
topics = st.sampled_from([None, "旅行", "料理"])
turns = st.lists(st.tuples(st.lists(units, min_size=1, max_size=3), topics), min_size=1, max_size=6)


def entropy(counts):
    return -sum(count / counts.total() * math.log2(count / counts.total()) for count in counts.values())


def batch_scores(speakers, user):
    """`speakers` maps each to turns of units and a topic. Their one conversation stands for a missing topic."""
    seen = defaultdict(lambda: [Counter() for _ in range(4)])
    for speaker, own in speakers.items():
        for texts, topic in own:
            for text in texts:
                words = ["<start>", *(word.surface for word in tokenise(text)), "<end>"]
                for start in range(1, len(words) - 1):
                    for end in range(start + 1, min(start + 6, len(words))):
                        outcomes = speaker, topic or ("conversation", speaker), words[start - 1], words[end]
                        for counts, outcome in zip(seen[tuple(words[start:end])], outcomes, strict=True):
                            counts[outcome] += 1
    return [
        (
            "".join(gram),
            by[user],
            by[user] ** 2 / by.total(),
            1 / (entropy(by) + 1),
            entropy(on) + 1,
            math.sqrt(entropy(left) * entropy(right)),
        )
        for gram, (by, on, left, right) in seen.items()
        if by[user] >= 2
    ]


def in_order(rows):
    return sorted(rows, key=lambda row: (*row[:2], *(round(value, 2) for value in row[2:])))


@given(st.lists(turns, min_size=1, max_size=4), turns, units)
def test_incremental_scores_equal_the_batch_formulas(others, own, revoked):
    logs = [[Turn("、".join(texts), str(n), None, topic) for texts, topic in said] for n, said in enumerate(others)]
    population = merge([read_sample(log) for log in logs], fewest_speakers=1)
    speakers = {n: [(clean_units(turn), turn.topic) for turn in log] for n, log in enumerate(logs)}
    tracker = Tracker(Ohno(population, threshold=0, most=10_000), Profile())
    for count, (texts, topic) in enumerate(own, 1):
        for text in texts:
            tracker.add_unit(revoked)
            tracker.rescore()
            tracker.revoke_unit()
            tracker.add_unit(text)
        tracker.commit(topic, None)
        found = tracker.catchphrases()
        assert all(c.score == pytest.approx(math.prod(c.factors.values())) for c in found)
        actual = in_order((c.phrase, c.count, *c.factors.values()) for c in found)
        expected = in_order(batch_scores({**speakers, "user": own[:count]}, "user"))
        assert actual == [pytest.approx(row, abs=1e-5) for row in expected]


def habit(session):
    return next((found for found in session.catchphrases() if found.phrase == "ぶっちゃけ"), None)


def varied(count):
    return [f"{text[:2]}はぶっちゃけ{text}" for text in plain(count)]


def test_scores_move_after_a_unit_and_a_repair_takes_the_count_back():
    session = HabitStream(habit_method="ohno").session(None)
    say(session, varied(30))
    assert list(habit(session).factors) == ["fp1", "fp2", "fp3", "fp4"]
    session.feed("ぶっちゃけ")
    session.end_unit()
    assert habit(session).count == 31
    session.feed("ぶっちゃけ高いです")
    assert session.end_turn().text == "ぶっちゃけ高いです"
    assert habit(session).count == 31


def test_a_turn_sent_again_is_counted_once():
    session = HabitStream(habit_method="ohno").session(None)
    say(session, varied(30))
    for _ in range(2):
        session.feed("ぶっちゃけ高いです")
        session.end_turn(id="turn-31")
    assert habit(session).count == 31


def test_a_stored_profile_gives_back_its_counts(tmp_path):
    with HabitStream(habit_method="ohno", store=tmp_path / "profiles.db") as stream:
        say(stream.session("user"), leaning_on("ぶっちゃけ", count=60))
    with HabitStream(habit_method="ohno", store=tmp_path / "profiles.db") as stream:
        say(session := stream.session("user"), varied(10))
        assert habit(session).count == 30
