"""What both adapters must do. A subclass supplies `call`, which runs a conversation inside the real framework."""

import asyncio
import functools
import logging
import sqlite3

import pytest

from habitstream import HabitStream

INSTRUCTIONS = "あなたは受付です。"
SUBJECTS = ["海", "山", "映画", "料理", "音楽", "温泉", "電車", "野球", "読書", "写真", "散歩", "将棋"]
HABITUAL = [f"なるほど、{subject}{ending}" for subject in SUBJECTS for ending in ("が好きです", "は楽しい")]


def in_loop(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(asyncio.wait_for(test(*arguments, **fixtures), 60))

    return run


async def until(condition):
    while not condition():
        await asyncio.sleep(0.005)


def said(prompt):
    return [text for role, text in prompt if role == "user"]


def turns_counted(stream):
    return (stream.export("user") or {"turns": 0})["turns"]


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
        assert len(reports) == 1 and reports[0].startswith("Would cut 3-6") and "かしこ" not in reports[0]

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
