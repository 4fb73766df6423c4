"""habitstream inside a Pipecat pipeline, offline: a scripted recogniser, and an LLM that shows what it was given.

pip install ".[pipecat]"
python demo/pipecat_example.py
"""

import asyncio
from contextlib import asynccontextmanager

from loguru import logger
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.turns.user_turn_strategies import ExternalUserTurnStrategies
from pipecat.workers.runner import WorkerRunner

from habitstream import HabitStream
from habitstream.frameworks.pipecat import attach

TURNS = [["駅の近くの、駅の近くのホテルがいいです"], ["はい、かしこ", "かしこまりました"], ["二名で", "七時に"]]


class ScriptedRecogniser(FrameProcessor):
    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        await self.push_frame(frame, direction)

    async def start_turn(self):
        await self.push_frame(frames.ProposedUserStartedSpeakingFrame())

    async def interim(self, text):
        await self.push_frame(frames.InterimTranscriptionFrame(text, user_id="caller", timestamp=""))

    async def final(self, text):
        await self.push_frame(frames.TranscriptionFrame(text, user_id="caller", timestamp=""))

    async def end_turn(self):
        await self.push_frame(frames.ProposedUserStoppedSpeakingFrame())

    async def say(self, *finals):
        await self.start_turn()
        for text in finals:
            await self.interim(text[:2])
            await self.final(text)
        await self.end_turn()


class RecordingLLM(FrameProcessor):
    def __init__(self):
        super().__init__()
        self.prompts = asyncio.Queue()

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if isinstance(frame, frames.LLMContextFrame):
            self.prompts.put_nowait([(message["role"], message["content"]) for message in frame.context.messages])
        else:
            await self.push_frame(frame, direction)


@asynccontextmanager
async def running(*processors):
    worker, started = PipelineWorker(Pipeline(processors), enable_rtvi=False), asyncio.Event()
    worker.add_event_handler("on_pipeline_started", lambda *_: started.set())
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    run = asyncio.create_task(runner.run())
    await started.wait()
    try:
        yield worker
    finally:
        await worker.queue_frame(frames.EndFrame())
        await run


async def main():
    recogniser, llm = ScriptedRecogniser(), RecordingLLM()
    context = LLMContext([{"role": "system", "content": "あなたはホテルの受付です。"}])
    turn_taking = LLMUserAggregatorParams(user_turn_strategies=ExternalUserTurnStrategies())
    aggregators = LLMContextAggregatorPair(context, user_params=turn_taking)

    attach(aggregators.user(), HabitStream(), "caller-1", mirror=True)

    async with running(recogniser, aggregators.user(), llm, aggregators.assistant()):
        for finals in TURNS:
            await recogniser.say(*finals)
            prompt = await llm.prompts.get()
            print(f"recogniser: {' / '.join(finals)}\nLLM reads:  {prompt[-1][1]}\n")


if __name__ == "__main__":
    logger.disable("pipecat")
    asyncio.run(main())
