"""What both adapters must do. A subclass supplies `call`, which runs a conversation inside the real framework."""

import asyncio
import functools
import logging
import random
import re
import sqlite3
import time

import pytest

from habitstream import HabitStream, InputError
from habitstream.batch.player import play
from habitstream.logs import read_logs
from habitstream.logs.recorder import Recorder

INSTRUCTIONS = "あなたは受付です。"
SUBJECTS = ["海", "山", "映画", "料理", "音楽", "温泉", "電車", "野球", "読書", "写真", "散歩", "将棋"]
HABITUAL = [f"なるほど、{subject}{ending}" for subject in SUBJECTS for ending in ("が好きです", "は楽しい")]


def in_loop(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(asyncio.wait_for(test(*arguments, **fixtures), 60))

    return run


async def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.005)


def said(prompt):
    return [text for role, text in prompt if role == "user"]


def turns_counted(stream):
    return (stream.export("user") or {"turns": 0})["turns"]


def letters(text):
    return re.sub(r"[\s、。]", "", text)


def some_finals(chance):
    """Finals that often start as the turn did, whether or not they restate it."""
    finals = []
    for _ in range(chance.randint(1, 4)):
        again = finals[chance.choice([0, 0, 1]) :] if chance.random() < 0.5 else []
        new = chance.choice(["はい", "ハイボール", "そうです", "か", "二名", "で", "12", "Ocean View"])
        finals.append(
            "、".join(map(letters, again))
            + chance.choice(["", "、"] if again else [""])
            + new
            + chance.choice(["", "。"])
        )
    return finals


def right_readings(finals):
    """Every letter stays, but a final may lose an opening that is the whole turn so far, up to a pause or its end."""
    readings = {""}
    for final in finals:
        parts = re.split("[、。]", final)
        openings = {letters("".join(parts[:count])) for count in range(len(parts) + 1)}
        readings = {old + letters(final) for old in readings} | ({letters(final)} if readings & openings else set())
    return readings


class Fragile:
    """A repair method with a fault."""

    caution = 0.5

    def cuts(self, text, *window):
        if "故障" in text:
            raise ZeroDivisionError
        return []


class Contract:
    @pytest.mark.parametrize(
        ("finals", "turn"),
        [
            (["はい、かしこ、かしこまりました。"], "はい、かしこまりました。"),
            (["はい、かしこ", "かしこまりました"], "はい、かしこまりました"),
            (["二名で", " 七時に "], "二名で七時に"),
            (["二名で", "七時に", "二名で、七時に。"], "二名で七時に"),
            (["番号は", "12", "12", "です"], "番号は12 12です"),
            (["部屋は Ocean View で", "お願いします"], "部屋は Ocean View でお願いします"),
        ],
    )
    @in_loop
    async def test_the_llm_reads_the_clean_turn_and_so_does_the_history(self, finals, turn):
        stream, updates = HabitStream(), []
        async with self.call(stream, on_turn=updates.append) as call:
            assert said(await call.turn(*finals)) == [turn]
            assert said(await call.turn("以上です")) == [turn, "以上です"]
            assert call.llm.prompts.empty()
        assert [update.text for update in updates] == [turn, "以上です"]
        assert turns_counted(stream) == 2

    @in_loop
    async def test_the_same_answer_twice_is_two_turns(self):
        stream = HabitStream()
        async with self.call(stream) as call:
            await call.turn("はい")
            assert said(await call.turn("はい")) == ["はい", "はい"]
        assert turns_counted(stream) == 2

    @pytest.mark.parametrize(
        ("options", "hints"), [({"mirror": True}, 1), ({}, 0), ({"mirror": True, "shadow": True}, 0)]
    )
    @in_loop
    async def test_the_hint_comes_once_and_only_with_mirroring(self, options, hints):
        async with self.call(HabitStream(), **options) as call:
            prompts = [await call.turn(text) for text in HABITUAL]
            hint = call.adapter.session.style_hint()
        assert "なるほど" in hint
        assert prompts[0] == [("system", INSTRUCTIONS), ("user", HABITUAL[0])]
        assert [text for role, text in prompts[-1] if role in ("system", "developer")] == [INSTRUCTIONS] + [
            hint
        ] * hints
        assert prompts[-1][-1] == ("user", HABITUAL[-1])

    @in_loop
    async def test_a_returning_user_is_mirrored_from_the_first_turn(self):
        stream = HabitStream()
        with stream.session("user") as earlier:
            for text in HABITUAL:
                earlier.feed(text)
                earlier.end_turn()
        async with self.call(stream, mirror=True) as call:
            assert "なるほど" in (await call.turn("こんにちは"))[1][1]

    @in_loop
    async def test_shadow_mode_reports_cuts_and_passes_the_raw_text(self, caplog):
        updates = []
        with caplog.at_level(logging.INFO, "habitstream"):
            async with self.call(HabitStream(), shadow=True, on_turn=updates.append) as call:
                assert said(await call.turn("はい、かしこ", "かしこまりました")) == ["はい、かしこ かしこまりました"]
        assert [cut.text for update in updates for cut in update.removed] == ["かしこ"]
        reports = [record.getMessage() for record in caplog.records if record.name == "habitstream"]
        assert len(reports) == 2 and reports[0].startswith("Would cut 3-6 (repair, ") and "かしこ" not in reports[0]
        assert reports[1] == f"Call {call.adapter.id} ended: 1 of its 1 turns would have a cut."

    @in_loop
    async def test_a_recorded_shadow_call_replays_as_it_went_and_counts_once(self, tmp_path):
        log, updates = tmp_path / "calls.jsonl", []
        with HabitStream(store=tmp_path) as stream, Recorder(log) as recorder:
            async with self.call(stream, shadow=True, record=recorder, call_id="c1", on_turn=updates.append) as call:
                for settings in ({}, {"caution": 1}, {"caution": None, "protect": ["予約"]}):
                    call.adapter.configure(**settings)
                    await call.turn("はい、かしこ", "かしこまりました")
                    await call.turn("予約を", "予約をしたいです")
        assert [bool(update.removed) for update in updates] == [True, True, False, False, True, False]
        replay = list(play({"store": tmp_path}, read_logs([log])))
        assert [(played.text, played.removed) for played in replay] == [(u.text, u.removed) for u in updates]
        assert {(played.turn.user, played.turn.session) for played in replay} == {("user", "c1")}
        with HabitStream(store=tmp_path) as later:
            assert turns_counted(later) == 6

    @in_loop
    async def test_a_log_that_cannot_be_written_drops_no_call(self, tmp_path, caplog):
        async with self.call(HabitStream(), record=tmp_path / "missing" / "calls.jsonl") as call:
            assert said(await call.turn("かしこ、かしこまりました")) == ["かしこまりました"]
        assert "Turns cannot be recorded" in caplog.text

    @in_loop
    async def test_an_agent_stops_the_cleaning_for_the_turns_that_start_afterwards(self):
        async with self.call(HabitStream()) as call:
            await call.start_saying("かしこ")
            call.adapter.configure(caution=1)
            assert said(await call.finish_saying("かしこまりました")) == ["かしこまりました"]
            with pytest.raises(InputError, match="caution"):
                call.adapter.configure(caution=2)
            await call.start_saying("かしこ")
            call.adapter.configure(caution=None)
            assert said(await call.finish_saying("かしこまりました"))[-1] == "かしこかしこまりました"
            assert said(await call.turn("かしこ", "かしこまりました"))[-1] == "かしこまりました"

    @in_loop
    async def test_on_turn_tells_of_a_habit_in_the_turn_that_gains_it(self):
        updates, holds = [], []
        async with self.call(HabitStream(), on_turn=updates.append) as call:
            for text in HABITUAL:
                await call.turn(text)
                holds.append("なるほど" in [found.phrase for found in call.adapter.session.catchphrases()])
        assert [turn for turn, update in enumerate(updates) if "なるほど" in update.gained] == [holds.index(True)]

    @in_loop
    async def test_no_word_of_a_final_vanishes_unless_it_restates_the_whole_turn(self):
        chance, updates = random.Random(0), []
        turns = [["はい。", "そうです。", "はい、そうですか。"], *(some_finals(chance) for _ in range(60))]
        async with self.call(HabitStream(caution=1), on_turn=updates.append) as call:
            read = [said(await call.turn(*finals))[-1] for finals in turns]
        assert read == [update.raw for update in updates]
        for finals, text in zip(turns, read, strict=True):
            assert letters(text) in right_readings(finals), finals

    @in_loop
    async def test_a_fault_lets_the_raw_text_through_and_the_next_turn_is_clean(self, caplog):
        stream = HabitStream(repair_method=Fragile())
        async with self.call(stream, mirror=True) as call:
            assert said(await call.turn("エアコンが", "故障です")) == ["エアコンが 故障です"]
            assert said(await call.turn("二名で", "七時に"))[-1] == "二名で七時に"
        assert "ZeroDivisionError" in caplog.text
        assert turns_counted(stream) == 1

    @in_loop
    async def test_a_faulty_callback_or_a_closed_stream_drops_no_call(self, caplog):
        async with self.call(HabitStream(), on_turn=lambda update: 1 / 0) as call:
            assert said(await call.turn("かしこ、かしこまりました")) == ["かしこまりました"]
        with HabitStream() as closed:
            pass
        async with self.call(closed) as call:
            assert said(await call.turn("かしこ、かしこまりました")) == ["かしこ、かしこまりました"]
        assert "ZeroDivisionError" in caplog.text and "is closed" in caplog.text

    @in_loop
    async def test_a_locked_store_holds_up_no_turn_and_loses_none(self, tmp_path):
        path = tmp_path / "profiles.db"
        with HabitStream(store=path) as stream:
            async with self.call(stream) as call:
                await call.turn("こんにちは")
                await until(call.adapter.session.receipt.done)
                lock = sqlite3.connect(path)
                lock.execute("BEGIN EXCLUSIVE")
                await call.turn("予約したいです")
                assert not call.adapter.session.receipt.done()
                lock.close()
        with HabitStream(store=path) as later:
            assert turns_counted(later) == 2

    @in_loop
    async def test_a_hang_up_in_mid_turn_counts_its_finals_once(self):
        stream, updates = HabitStream(), []
        async with self.call(stream, on_turn=updates.append) as call:
            await call.start_saying("はい、かしこ", "かしこまりました")
        assert [update.text for update in updates] == ["はい、かしこまりました"]
        assert turns_counted(stream) == 1
