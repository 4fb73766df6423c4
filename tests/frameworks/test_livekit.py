import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

pytest.importorskip("livekit.agents")

from livekit.agents import Agent, AgentSession, StopResponse, llm

from demo import livekit_example as example
from demo.livekit_example import Kind
from habitstream import HabitStream, InputError
from habitstream.frameworks.livekit import attach
from tests.frameworks.contract import HABITUAL, INSTRUCTIONS, Contract, in_loop, said, turns_counted, until
from tests.frameworks.pages import run_example


@asynccontextmanager
async def livekit_call(stream, agent=None, turn_handling=None, **options):
    session, heard, added = example.offline_session(**turn_handling or {}), [], []
    adapter = attach(session, stream, "user", **options) if stream else None
    session.on("user_input_transcribed", lambda event: heard.append(event.transcript))
    session.on("conversation_item_added", lambda event: added.append(getattr(event.item, "text_content", None)))

    async def send(kind, text):
        heard.clear()
        session.stt.send(kind, text)
        await until(lambda: heard)

    async def start_saying(*finals):
        session.stt.send(Kind.START_OF_SPEECH)
        for text in finals:
            await send(Kind.FINAL_TRANSCRIPT, text)

    async def turn(*finals):
        session.stt.say(*finals)
        return await answered()

    async def finish_saying(text):
        session.stt.send(Kind.FINAL_TRANSCRIPT, text)
        session.stt.send(Kind.END_OF_SPEECH)
        return await answered()

    async def answered():
        prompt = await session.llm.prompts.get()
        await session.wait_for_idle()
        return prompt

    await session.start(agent or Agent(instructions=INSTRUCTIONS))
    try:
        yield SimpleNamespace(
            adapter=adapter,
            session=session,
            llm=session.llm,
            added=added,
            send=send,
            start_saying=start_saying,
            finish_saying=finish_saying,
            turn=turn,
        )
    finally:
        await session.aclose()


class TestLiveKit(Contract):
    call = staticmethod(livekit_call)


def history(call):
    return [message.text_content for message in call.session.history.messages() if message.role == "user"]


@pytest.mark.parametrize(
    ("finals", "turn"),
    [
        (["二名です"], "二名です"),
        (["二名で", "七時に"], "二名で七時に"),
        (["かしこ、かしこまりました"], "かしこまりました"),
        (["はい、かしこ", "かしこまりました"], "はい、かしこまりました"),
    ],
)
@in_loop
async def test_a_pre_emptive_reply_reads_clean_text_and_is_the_only_llm_call(finals, turn):
    stream = HabitStream()
    async with livekit_call(stream, mirror=True) as call:
        await call.start_saying(*finals[:-1])
        await call.send(Kind.PREFLIGHT_TRANSCRIPT, finals[-1])
        assert said(await call.llm.prompts.get()) == [turn]
        assert turns_counted(stream) == 0
        await call.send(Kind.FINAL_TRANSCRIPT, finals[-1])
        call.session.stt.send(Kind.END_OF_SPEECH)
        await until(lambda: len(list(filter(None, call.added))) == 2)
        assert call.llm.prompts.empty()
        assert list(filter(None, call.added)) == [turn, "承知しました。"]
        assert said(await call.turn("以上です")) == history(call) == [turn, "以上です"]
    assert turns_counted(stream) == 2


@pytest.mark.parametrize("steered", [lambda adapter: adapter, lambda adapter: adapter.session])
@in_loop
async def test_a_pre_emptive_reply_heeds_the_settings(steered):
    async with livekit_call(HabitStream()) as call:
        steered(call.adapter).configure(protect=iter(["かしこ"]))
        await call.start_saying()
        await call.send(Kind.PREFLIGHT_TRANSCRIPT, "かしこ、かしこまりました")
        assert said(await call.llm.prompts.get()) == ["かしこ、かしこまりました"]


@in_loop
async def test_a_changing_hint_costs_no_llm_call_even_when_events_come_in_one_burst():
    stream = HabitStream()
    async with livekit_call(stream, mirror=True) as call:
        for count, text in enumerate(HABITUAL, 1):
            call.session.stt.send(Kind.START_OF_SPEECH)
            for kind in (Kind.PREFLIGHT_TRANSCRIPT, Kind.FINAL_TRANSCRIPT):
                call.session.stt.send(kind, text + "。かしこ、かしこまりました")
            call.session.stt.send(Kind.END_OF_SPEECH)
            prompt = await call.llm.prompts.get()
            await until(lambda count=count: call.added.count("承知しました。") == count)
            await call.session.wait_for_idle()
        assert call.llm.prompts.empty()
    assert "なるほど" in prompt[1][1]
    assert said(prompt) == history(call) == [text + "。かしこまりました" for text in HABITUAL]
    assert turns_counted(stream) == len(HABITUAL)


@in_loop
async def test_a_withdrawn_pre_emptive_reply_counts_nothing():
    updates = []
    async with livekit_call(HabitStream(), on_turn=updates.append) as call:
        await call.start_saying()
        await call.send(Kind.PREFLIGHT_TRANSCRIPT, "かしこ")
        await call.llm.prompts.get()
        assert said(await call.turn("かしこ、かしこまりました")) == ["かしこまりました"]
    assert [update.text for update in updates] == history(call) == ["かしこまりました"]


@in_loop
async def test_an_interrupted_reply_loses_and_doubles_nothing():
    class Slow(Agent):
        async def llm_node(self, chat_ctx, tools, model_settings):
            async for chunk in Agent.default.llm_node(self, chat_ctx, tools, model_settings):
                yield chunk
            await asyncio.Future()  # until it is interrupted

    stream = HabitStream()
    async with livekit_call(stream, Slow(instructions=INSTRUCTIONS)) as call:
        call.session.stt.say("かしこ", "かしこまりました")
        await call.llm.prompts.get()
        call.session.stt.say("二名で", "七時に")
        assert said(await call.llm.prompts.get()) == ["かしこまりました", "二名で七時に"]
    assert turns_counted(stream) == 2


@in_loop
async def test_the_agents_own_hook_reads_clean_text_and_may_edit_it_or_stop():
    class Own(Agent):
        async def on_user_turn_completed(self, turn_ctx, new_message):
            if new_message.text_content == "かしこまりました":
                raise StopResponse
            new_message.content = [f"[{new_message.text_content}]"]

    stream = HabitStream()
    async with livekit_call(stream, Own(instructions=INSTRUCTIONS)) as call:
        call.session.stt.say("かしこ", "かしこまりました")
        await until(lambda: turns_counted(stream))
        assert said(await call.turn("二名で", "七時に")) == history(call) == ["[二名で七時に]"]
    assert turns_counted(stream) == 2


@in_loop
async def test_a_handoff_is_followed():
    stream, second = HabitStream(), Agent(instructions="予約係です。")
    async with livekit_call(stream) as call:
        await call.turn("こんにちは")
        call.session.update_agent(second)
        await until(lambda: len(call.added) >= 4)
        assert await call.turn("かしこ", "かしこまりました") == [
            ("system", "予約係です。"),
            ("user", "かしこまりました"),
        ]
    assert turns_counted(stream) == 2


@in_loop
async def test_an_agent_that_serves_a_second_call_adds_nothing_to_the_first():
    agent, first, second = Agent(instructions=INSTRUCTIONS), HabitStream(), HabitStream()
    for stream in (first, second):
        async with livekit_call(stream, agent) as call:
            await call.turn("こんにちは")
    assert (turns_counted(first), turns_counted(second)) == (1, 1)


@in_loop
async def test_push_to_talk_follows_what_livekit_clears_and_commits():
    updates = []
    async with livekit_call(HabitStream(), None, {"turn_detection": "manual"}, on_turn=updates.append) as call:
        await call.start_saying("取り消します")
        call.session.stt.stream = restart = Mock(wraps=call.session.stt.stream)
        call.session.clear_user_turn()
        await until(lambda: restart.called)
        await call.start_saying("かしこ")
        await call.send(Kind.INTERIM_TRANSCRIPT, "かしこまりました")
        await call.session.commit_user_turn(transcript_timeout=0.01, skip_reply=True)
        await until(lambda: history(call))
        assert history(call) == ["かしこまりました"]
    assert [update.text for update in updates] == ["かしこまりました"]


@in_loop
async def test_typed_messages_are_left_alone():
    stream = HabitStream()
    async with livekit_call(stream) as call:
        await call.session.generate_reply(user_input="かしこ、かしこまりました")
        assert said(await call.llm.prompts.get()) == ["かしこ、かしこまりました"]
    assert turns_counted(stream) == 0


class Listening(llm.RealtimeSession):
    """A speech-to-speech model's session, which only transcribes."""

    chat_ctx, tools = llm.ChatContext.empty(), llm.ToolContext.empty()
    update_instructions = update_chat_ctx = update_tools = aclose = AsyncMock()
    update_options = push_audio = push_video = generate_reply = commit_audio = clear_audio = Mock()
    interrupt = truncate = Mock()


class Realtime(llm.RealtimeModel):
    aclose = AsyncMock()

    def session(self, **options):
        self.listening = Listening(self)
        return self.listening


@in_loop
async def test_a_realtime_models_turns_are_counted_one_by_one():
    model, updates = Realtime(capabilities=llm.RealtimeCapabilities(*[True] * 6)), []
    session = AgentSession(llm=model, vad=None)
    attach(session, HabitStream(), "user", on_turn=updates.append)
    await session.start(Agent(instructions=INSTRUCTIONS))
    for number, text in enumerate(["かしこ、かしこまりました", "二名です"], 1):
        heard = llm.InputTranscriptionCompleted(f"item-{number}", text, is_final=True)
        model.listening.emit("input_audio_transcription_completed", heard)
        assert len(updates) == number
    await session.aclose()
    assert [update.text for update in updates] == ["かしこまりました", "二名です"]


def test_the_wrong_object_is_refused():
    with pytest.raises(InputError, match="AgentSession, not Agent"):
        attach(Agent(instructions=""), HabitStream())


def test_the_example(capsys):
    asyncio.run(example.main())
    assert "LLM reads:  はい、かしこまりました\n" in capsys.readouterr().out


@in_loop
async def test_the_manuals_lines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = example.offline_session()
    with run_example("frameworks.livekit", session=session)["stream"]:
        await session.start(Agent(instructions=INSTRUCTIONS))
        session.stt.say("かしこ", "かしこまりました")
        assert said(await session.llm.prompts.get()) == ["かしこまりました"]
        await session.aclose()
