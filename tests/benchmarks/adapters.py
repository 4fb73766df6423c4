"""CPU time of each decoder and adapter, as a ratio to the plain API on the same turns.

python -m tests.benchmarks.adapters
"""

import asyncio
import gc
import json
import logging
import re
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from statistics import median

from habitstream import HabitStream
from habitstream.frameworks.incremental import IncrementalUnits
from habitstream.logs.recorder import Recorder
from habitstream.loop import afollow, follow
from tests.recognisers import messages as shapes
from tests.shared import scorer, speech_turns

TURNS = 300
CALL = 20  # turns
ROUNDS = 7


def timed(finals):
    """Return (word, start, end) for every two characters, with a pause after each final."""
    words = [(text[at : at + 2], pause) for pause, text in enumerate(finals) for at in range(0, len(text), 2)]
    return [(word, 0.3 * (n + pause), 0.3 * (n + pause + 1)) for n, (word, pause) in enumerate(words)]


def google(text, words):
    words = [{"word": word, "startOffset": f"{start}s", "endOffset": f"{end}s"} for word, start, end in words]
    return {"results": [{"alternatives": [{"transcript": text, "words": words}], "isFinal": True}]}


def azure(text, words):
    words = [{"Word": word, "Offset": int(start * 1e7), "Duration": 3_000_000} for word, start, _ in words]
    return {"RecognitionStatus": "Success", "DisplayText": text, "NBest": [{"Words": words}]}


def sherpa(text, words):
    return {"text": text, "tokens": [w for w, *_ in words], "timestamps": [w[1] for w in words], "is_final": True}


def whisper(text, words):
    timings = [{"word": word, "start": start, "end": end} for word, start, end in words]
    return {"text": text, "segments": [{"start": 0, "end": words[-1][2], "text": text, "words": timings}]}


FRAMES = {
    "amivoice": lambda text, words: "A " + json.dumps(shapes.amivoice(words)),
    "azure": lambda text, words: json.dumps(azure(text, words)),
    "deepgram": lambda text, words: json.dumps(shapes.deepgram(text, over=True, words=words)),
    "google": lambda text, words: json.dumps(google(text, words)),
    "julius": lambda text, words: shapes.julius('SHYPO RANK="1"', words),
    "openai": lambda text, words: json.dumps(shapes.openai("completed", str(id(words)), transcript=text)),
    "sherpa-onnx": lambda text, words: json.dumps(sherpa(text, words)),
    "vosk": lambda text, words: json.dumps(shapes.vosk(*words)),
    "whisper": lambda text, words: json.dumps(whisper(text, words)),
}


def plain(stream, turns):
    with stream.session("user") as session:
        for finals in turns:
            for text in finals:
                session.feed(text)
                session.end_unit()
            session.end_turn()


def decoded(name, messages, stream, record=None):
    for _ in follow(stream.session("user"), messages, name or IncrementalUnits(), record=record):
        pass


async def decoded_async(name, messages, stream):
    async def arriving():
        for message in messages:
            yield message

    async for _ in afollow(stream.session("user"), arriving(), name):
        pass


async def converse(open_call, turns, stream, **options):
    for first in range(0, len(turns), CALL):
        async with open_call(stream, **options) as call:
            for finals in turns[first : first + CALL]:
                await call.turn(*finals)


def cpu(work):
    """Return the CPU time that the work takes for a new user."""
    stream = HabitStream()
    gc.collect()
    start = time.process_time()
    if asyncio.iscoroutine(result := work(stream)):
        asyncio.run(result)
    return time.process_time() - start


def ratio(work, turns, less=lambda stream: None):
    """Each round times the plain API next to the work, so that a change in the machine's speed hits both."""
    return median((cpu(work) - cpu(less)) / cpu(partial(plain, turns=turns)) for _ in range(ROUNDS))


def frameworks():
    if find_spec("pipecat"):
        from loguru import logger

        from tests.frameworks.test_pipecat import pipecat_call

        logger.disable("pipecat")
        yield "Pipecat", pipecat_call
    if find_spec("livekit"):
        from tests.frameworks.test_livekit import livekit_call

        logging.getLogger("livekit").setLevel(logging.ERROR)
        yield "LiveKit", livekit_call


def main(recorder):
    texts = [scorer().view(turn, "text")[0] for turn in speech_turns()[:: len(speech_turns()) // TURNS]]
    turns = [finals for text in texts if (finals := re.findall(r"[^、。？！\s]+", text))]
    words = [timed(finals) for finals in turns]
    print(f"{len(turns):,} turns of real speech.")
    for name, frame in FRAMES.items():
        messages = [frame("".join(finals), timings) for finals, timings in zip(turns, words, strict=True)]
        print(f"follow, {name:12} {ratio(partial(decoded, name, messages), turns):5.2f}x")
        if name == "deepgram":
            print(f"follow, recording    {ratio(partial(decoded, name, messages, record=recorder), turns):5.2f}x")
            print(f"afollow, {name:11} {ratio(partial(decoded_async, name, messages), turns):5.2f}x")
    units = [
        {"update_type": "add" if text else "commit", "id": f"{number}.{index}", "body": text and text + "、"}
        for number, finals in enumerate(turns)
        for index, text in enumerate([*finals, ""])
    ]
    print(f"follow, Remdis units {ratio(partial(decoded, None, units), turns):5.2f}x, with a preview of each unit")

    few = turns[::2]
    for name, open_call in frameworks():
        talk = partial(converse, open_call, few)
        adds, recording = (
            ratio(partial(talk, mirror=True, record=record), few, less=lambda _, talk=talk: talk(None))
            for record in (None, recorder)
        )
        print(f"{name}: the adapter adds {adds:.2f}x the plain API, and {recording:.2f}x with recording")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Recorder(f"{folder}/turns.jsonl") as recorder:
        main(recorder)
