"""Every word of every final is fed, unless the final restates the whole turn."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from habitstream.frameworks.incremental import IncrementalUnits
from habitstream.recognisers import DECODERS, choose_decoder
from habitstream.recognisers.turn_builder import Final, TurnBuilder
from tests.recognisers import messages as shapes

# Few words, which start like each other, so that finals often do.
WORDS = ["はい", "ハイ", "はいボール", "できます", "できますか", "か", "二名", "12"]
UTTERANCES = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3), min_size=1, max_size=5)
MODES = st.sampled_from(["recogniser", "pauses", "caller"])
quickly = settings(max_examples=60, derandomize=True, deadline=None)


def _azure(text, words, _):
    start, end = round(words[0][1] * 1e7), round(words[-1][2] * 1e7)
    return {"RecognitionStatus": "Success", "DisplayText": text, "Offset": start, "Duration": end - start}


def _google(text, words, _):
    timed = [{"word": word, "startTime": f"{start}s", "endTime": f"{end}s"} for word, start, end in words]
    return {"results": [{"alternatives": [{"transcript": text, "words": timed}], "isFinal": True}]}


def _sherpa(text, words, number):
    return {"text": text, "tokens": [w[0] for w in words], "timestamps": [w[1] for w in words], "segment": number}


FINALS = {
    "amazon": lambda text, words, _: shapes.amazon(text, StartTime=words[0][1], EndTime=words[-1][2]),
    "amivoice": lambda text, words, _: "A " + json.dumps(shapes.amivoice(words)),
    "assemblyai": lambda text, words, number: shapes.assemblyai(text, words, order=number),
    "azure": _azure,
    "deepgram": lambda text, words, _: shapes.deepgram(text, words=words),
    "elevenlabs": lambda text, *_: {"message_type": "committed_transcript", "text": text},
    "google": _google,
    "julius": lambda text, words, _: shapes.julius('SHYPO RANK="1"', words),
    "openai": lambda text, _, number: shapes.openai("completed", str(number), transcript=text),
    "sherpa-onnx": _sherpa,
    "soniox": lambda text, words, _: shapes.soniox(words),
    "vosk": lambda text, words, _: shapes.vosk(*words),
    "whisper": lambda text, words, _: {"segments": [{"text": text, "start": words[0][1], "end": words[-1][2]}]},
    "remdis": lambda text, _, number: {"update_type": "commit", "id": str(number), "body": text},
}
ONE_SHOTS = {
    **{name: make for name, make in FINALS.items() if name != "deepgram"},  # whose live clock never restarts
    "deepgram": lambda text, words, _: {"results": {"channels": [shapes.deepgram(text, words=words)["channel"]]}},
    "sherpa-onnx": lambda text, words, _: _sherpa(text, words, None),
}
UNTIMED = {"elevenlabs", "openai", "remdis"}


def letters(text):
    return re.sub(r"\W", "", text)


def said(events):
    return letters("".join(event.text for event in events if event.verb == "feed"))


def may_restate(texts):
    """Whether a final is, up to a pause mark, two or more of the finals just before it."""
    plain = [letters(text).replace("ハイ", "はい") for text in texts]
    for index, text in enumerate(texts):
        ends = [mark.start() for mark in re.finditer("[、。]|$", text)]
        beginnings = {letters(text[:end]).replace("ハイ", "はい") for end in ends}
        if any("".join(plain[first:index]) in beginnings for first in range(index - 1)):
            return True
    return False


def decode(name, makers, utterances, mode, gap):
    """With no gap, each utterance has a clock of its own."""
    decoder = IncrementalUnits(turns=mode) if name == "remdis" else choose_decoder(name, turns=mode)
    events, start = [], 0.3
    for number, words in enumerate(utterances):
        timed = [(word, start + index / 2, start + (index + 1) / 2) for index, word in enumerate(words)]
        events += decoder.decode(makers[name]("".join(words), timed, number))
        start = start if gap is None else timed[-1][2] + gap
    return events + decoder.flush()


def test_every_decoder_is_covered():
    assert FINALS.keys() >= DECODERS.keys()


@pytest.mark.parametrize("name", FINALS)
@quickly
@given(UTTERANCES, MODES, st.sampled_from([None, 0, 0.5, 20]))
def test_a_decoder_feeds_every_word(name, utterances, mode, gap):
    texts = ["".join(words) for words in utterances]
    events = decode(name, ONE_SHOTS if gap is None else FINALS, utterances, mode, gap)
    assert said(events) == "".join(texts) or (name in UNTIMED and may_restate(texts))


@settings(quickly, max_examples=400)
@given(st.lists(st.lists(st.sampled_from([*WORDS, "、", "。", " "]), max_size=4).map("".join), max_size=5))
def test_the_adapters_builder_feeds_every_word(texts):
    builder = TurnBuilder("caller")
    events = [event for text in texts for event in builder.hear(Final(text))]
    assert said(events) == letters("".join(texts)) or may_restate(texts)


@pytest.mark.parametrize("mode", ["recogniser", "pauses", "caller"])
@pytest.mark.parametrize("name", FINALS)
@pytest.mark.parametrize(
    "texts", [["はい", "ハイボール"], ["できます", "できますか"], ["はい", "そうです", "はいそうですか"]]
)
def test_one_shot_results_that_start_alike(name, mode, texts):
    assert said(decode(name, ONE_SHOTS, [[text] for text in texts], mode, None)) == "".join(texts)
