import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

pytest.importorskip("pipecat")

from pipecat.frames import frames
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.turns.user_mute import AlwaysUserMuteStrategy
from pipecat.turns.user_start import TranscriptionUserTurnStartStrategy
from pipecat.turns.user_stop import ExternalUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import EagerUserTurnStrategies, ExternalUserTurnStrategies, UserTurnStrategies

from demo import pipecat_example as example
from habitstream import HabitStream, InputError
from habitstream.frameworks.pipecat import attach
from tests.frameworks.contract import INSTRUCTIONS, Contract, in_loop, said, turns_counted, until
from tests.frameworks.pages import run_example


@asynccontextmanager
async def pipecat_call(stream, strategies=None, mute=(), **options):
    recogniser, llm, seen = example.ScriptedRecogniser(), example.RecordingLLM(), []
    context = LLMContext([{"role": "system", "content": INSTRUCTIONS}])
    params = LLMUserAggregatorParams(
        user_turn_strategies=strategies or ExternalUserTurnStrategies(), user_mute_strategies=list(mute)
    )
    pair = LLMContextAggregatorPair(context, user_params=params)
    pair.user().add_event_handler("on_after_process_frame", lambda _, frame: seen.append(frame))
    adapter = attach(pair.user(), stream, "user", **options) if stream else None

    async def send(frame):
        await recogniser.push_frame(frame)
        await until(lambda: frame in seen)

    async def start_saying(*finals):
        await recogniser.start_turn()
        for text in finals:
            await send(frames.TranscriptionFrame(text, "user", ""))

    async def turn(*finals):
        await recogniser.say(*finals)
        return await llm.prompts.get()

    async def finish_saying(text):
        await send(frames.TranscriptionFrame(text, "user", ""))
        await recogniser.end_turn()
        return await llm.prompts.get()

    async with example.running(recogniser, pair.user(), llm, pair.assistant()) as worker:
        yield SimpleNamespace(
            adapter=adapter,
            worker=worker,
            context=context,
            recogniser=recogniser,
            llm=llm,
            send=send,
            start_saying=start_saying,
            finish_saying=finish_saying,
            turn=turn,
        )


class TestPipecat(Contract):
    call = staticmethod(pipecat_call)


@in_loop
async def test_an_interruption_between_finals_loses_and_doubles_nothing():
    stream = HabitStream()
    async with pipecat_call(stream) as call:
        await call.start_saying("はい、かしこ")
        await call.recogniser.final("かしこまりました")
        await call.send(frames.InterruptionFrame())
        await call.recogniser.end_turn()
        assert said(await call.llm.prompts.get()) == ["はい、かしこまりました"]
    assert turns_counted(stream) == 1


@in_loop
async def test_finals_queued_behind_the_one_that_starts_the_turn_survive_its_interruption():
    strategies = UserTurnStrategies(
        start=[TranscriptionUserTurnStartStrategy()], stop=[ExternalUserTurnStopStrategy(timeout=0.05)]
    )
    async with pipecat_call(HabitStream(), strategies) as call:
        for text in ("二名で", "七時に", "お願いします"):
            await call.recogniser.final(text)
        await until(lambda: "".join(m["content"] for m in call.context.messages[1:]) == "二名で七時にお願いします")


@in_loop
async def test_a_cancelled_call_counts_its_finals_and_not_its_last_interim():
    stream, updates = HabitStream(), []
    async with pipecat_call(stream, on_turn=updates.append) as call:
        await call.start_saying("二名で")
        await call.send(frames.InterimTranscriptionFrame("しち", "user", ""))
        await call.worker.cancel()
    assert [update.raw for update in updates] == ["二名で"]


@in_loop
async def test_muted_speech_is_neither_read_nor_counted():
    stream = HabitStream()
    async with pipecat_call(stream, mute=[AlwaysUserMuteStrategy()]) as call:
        await call.send(frames.BotStartedSpeakingFrame())
        await call.send(frames.TranscriptionFrame("はい", "user", ""))
        await call.send(frames.BotStoppedSpeakingFrame())
        assert said(await call.turn("はい、かしこ", "かしこまりました")) == ["はい、かしこまりました"]
    assert turns_counted(stream) == 1


@pytest.mark.parametrize(("final", "runs"), [("かしこまりました", 0), ("かしこまりましたが", 1)])
@in_loop
async def test_a_speculative_run_reads_clean_text_and_counts_nothing(final, runs):
    stream = HabitStream()
    async with pipecat_call(stream, EagerUserTurnStrategies()) as call:
        await call.start_saying("はい、かしこ")
        await call.send(frames.EagerTranscriptionFrame("かしこまりました", "user", ""))
        assert said(await call.llm.prompts.get()) == ["はい、かしこまりました"]
        assert turns_counted(stream) == 0
        await call.recogniser.final(final)
        await call.recogniser.end_turn()
        await until(lambda: turns_counted(stream))
    assert call.context.messages[1:] == [{"role": "user", "content": "はい、" + final}]
    assert (turns_counted(stream), call.llm.prompts.qsize()) == (1, runs)


@in_loop
async def test_typed_messages_are_left_alone():
    stream, typed = HabitStream(), {"role": "user", "content": "かしこ、かしこまりました"}
    async with pipecat_call(stream) as call:
        await call.send(frames.LLMMessagesAppendFrame([dict(typed)], run_llm=True))
        assert said(await call.llm.prompts.get()) == [typed["content"]]
    assert turns_counted(stream) == 0


def test_the_wrong_object_is_refused():
    with pytest.raises(InputError, match=r"user\(\) of an LLMContextAggregatorPair, not LLMContext"):
        attach(LLMContext(), HabitStream())


def test_the_example(capsys):
    asyncio.run(example.main())
    assert "LLM reads:  はい、かしこまりました\n" in capsys.readouterr().out


@in_loop
async def test_the_manuals_lines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recogniser, llm = example.ScriptedRecogniser(), example.RecordingLLM()
    params = LLMUserAggregatorParams(user_turn_strategies=ExternalUserTurnStrategies())
    pair = LLMContextAggregatorPair(LLMContext(), user_params=params)
    with run_example("frameworks.pipecat", aggregators=pair)["stream"]:
        async with example.running(recogniser, pair.user(), llm):
            await recogniser.say("かしこ", "かしこまりました")
            assert said(await llm.prompts.get()) == ["かしこまりました"]
