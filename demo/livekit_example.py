"""habitstream inside a LiveKit agent, offline: a scripted recogniser, and an LLM that shows what it was given.

pip install ".[livekit]"
python demo/livekit_example.py
"""

import asyncio

from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, Agent, AgentSession, llm, stt

from habitstream import HabitStream
from habitstream.frameworks.livekit import attach

TURNS = [["来週の、来週の金曜日に伺います"], ["はい、かしこ", "かしこまりました"], ["二名で", "七時に"]]
Kind = stt.SpeechEventType


class ScriptedRecogniser(stt.STT):
    def __init__(self):
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))
        self.script = asyncio.Queue()

    def send(self, kind, text=None):
        alternatives = [] if text is None else [stt.SpeechData(language="ja", text=text, confidence=0.9)]
        self.script.put_nowait(stt.SpeechEvent(type=kind, alternatives=alternatives))

    def say(self, *finals):
        self.send(Kind.START_OF_SPEECH)
        for text in finals:
            self.send(Kind.INTERIM_TRANSCRIPT, text[:2])
            self.send(Kind.FINAL_TRANSCRIPT, text)
        self.send(Kind.END_OF_SPEECH)

    def stream(self, *, language=None, conn_options=DEFAULT_API_CONNECT_OPTIONS):
        return ScriptedStream(stt=self, conn_options=conn_options)

    async def _recognize_impl(self, *arguments, **options):
        raise NotImplementedError("This recogniser only streams.")


class ScriptedStream(stt.RecognizeStream):
    async def _run(self):
        while True:
            self._event_ch.send_nowait(await self._stt.script.get())


class RecordingLLM(llm.LLM):
    def __init__(self):
        super().__init__()
        self.prompts = asyncio.Queue()

    def chat(self, *, chat_ctx, tools=None, conn_options=DEFAULT_API_CONNECT_OPTIONS, **options):
        self.prompts.put_nowait([(message.role, message.text_content) for message in chat_ctx.messages()])
        return Reply(self, chat_ctx=chat_ctx, tools=tools or [], conn_options=conn_options)


class Reply(llm.LLMStream):
    async def _run(self):
        self._event_ch.send_nowait(
            llm.ChatChunk(id="1", delta=llm.ChoiceDelta(role="assistant", content="承知しました。"))
        )


def offline_session(**turn_handling):
    turn_handling = {"turn_detection": "stt", "endpointing": {"min_delay": 0.01}, **turn_handling}
    return AgentSession(
        stt=ScriptedRecogniser(),
        llm=RecordingLLM(),
        vad=None,
        turn_handling=turn_handling,
        session_close_transcript_timeout=0.01,
    )


async def main():
    session = offline_session()

    attach(session, HabitStream(), "caller-1", mirror=True)

    await session.start(Agent(instructions="あなたはホテルの受付です。"))
    for finals in TURNS:
        session.stt.say(*finals)
        prompt = await session.llm.prompts.get()
        print(f"recogniser: {' / '.join(finals)}\nLLM reads:  {prompt[-1][1]}\n")
        await session.wait_for_idle()
    await session.aclose()


if __name__ == "__main__":
    asyncio.run(main())
