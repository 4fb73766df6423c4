"""Messages in each vendor's documented shape. The words are model-written."""

import json

RAW = "はいかしこかしこまりました"
WORDS = [("はい", 0.5, 0.8), ("かしこ", 0.8, 1.2), ("かしこまり", 1.4, 2.0), ("まし", 2.0, 2.2), ("た", 2.2, 2.3)]
TRANSCRIPTION = "conversation.item.input_audio_transcription."


def vosk(*words):
    result = [{"conf": 1.0, "end": end, "start": start, "word": word} for word, start, end in words]
    return {"result": result, "text": " ".join(word for word, *_ in words)}


def julius(tag, words):
    lines = [
        f'    <WHYPO WORD="{word}" CLASSID="{word}+名詞" PHONE="a" CM="0.9" '
        f'BEGINFRAME="{round(start * 100)}" ENDFRAME="{round(end * 100) - 1}"/>'
        for word, start, end in words
    ]
    silence = '    <WHYPO WORD="" CLASSID="<s>" PHONE="silB" CM="0.5"/>'
    return "\n".join(["<RECOGOUT>", f"  <{tag}>", silence, *lines, f"  </{tag.split()[0]}>", "</RECOGOUT>", ".", ""])


def deepgram(text, *, final=True, over=False, words=(), **fields):
    timed = [{"word": w, "punctuated_word": w, "start": start, "end": end} for w, start, end in words]
    channel = {"alternatives": [{"transcript": text, "confidence": 0.9, "words": timed}]}
    return {"type": "Results", "is_final": final, "speech_final": over, "channel": channel, **fields}


def amivoice(words):
    tokens = [{"written": w, "spoken": "", "starttime": a * 1000, "endtime": b * 1000} for w, a, b in words]
    text = "".join(word for word, *_ in words)
    result = {"tokens": tokens, "starttime": 0, "endtime": 2500, "tags": [], "rulename": "", "text": text}
    return {"results": [result], "utteranceid": "1", "text": text, "code": "", "message": ""}


def openai(kind, item, **fields):
    return {"type": TRANSCRIPTION + kind, "event_id": "e", "item_id": item, "content_index": 0, **fields}


_GOOGLE_WORDS = [{"word": f"{w}|ヨミ", "startOffset": f"{start}s", "endOffset": f"{end}s"} for w, start, end in WORDS]
_AZURE_WORDS = [{"Word": w, "Offset": round(a * 1e7), "Duration": round((b - a) * 1e7)} for w, a, b in WORDS]

# Each stream previews はいかし, if it can, and says RAW, with a pause after はいかしこ if it has timings.
STREAMS = {
    "vosk": [{"partial": ""}, {"partial": "はい かし"}, {"partial": "はい かし"}, vosk(*WORDS), {"text": ""}],
    "julius": [
        '<INPUT STATUS="STARTREC" TIME="1700000000"/>\n.\n',
        julius('PHYPO PASS="1" FRAME="90" TIME="1700000000"', [("はい", 0, 1), ("かし", 1, 2)]),
        julius('SHYPO PASS="1"', [("はい", 0, 1), ("かし", 1, 2)]),
        julius('SHYPO RANK="1" SCORE="-3000.1"', WORDS),
        "<RECOGFAIL/>\n.\n",
    ],
    "whisper": [
        {
            "text": RAW,
            "language": "ja",
            "segments": [
                {"id": 0, "start": 0.5, "end": 1.2, "text": " はいかしこ", "no_speech_prob": 0.01},
                {"id": 1, "start": 1.4, "end": 2.3, "text": "かしこまりました", "no_speech_prob": 0.01},
            ],
        }
    ],
    "deepgram": [
        {"type": "SpeechStarted", "channel": [0, 1], "timestamp": 0.4},
        deepgram("はい かし", final=False, channel_index=[0, 1], start=0.0, duration=1.0),
        deepgram(RAW, over=True, words=WORDS, channel_index=[0, 1], start=0.0, duration=2.5),
        {"type": "UtteranceEnd", "channel": [0, 1], "last_word_end": 2.3},
        {"type": "Metadata", "request_id": "r", "duration": 3.0, "channels": 1},
    ],
    "amivoice": [
        "s",
        "S 400",
        "C",
        'U {"results":[{"tokens":[{"written":"はい"},{"written":"かし"},{"written":"..."}],"text":"はいかし..."}],'
        '"text":"はいかし..."}',
        "E 2400",
        "A " + json.dumps(amivoice(WORDS)),
        "e",
    ],
    "google": [
        {"speechEventType": "SPEECH_ACTIVITY_BEGIN", "speechEventOffset": "0.400s"},
        {
            "results": [
                {"alternatives": [{"transcript": "はい"}], "stability": 0.9},
                {"alternatives": [{"transcript": " かし"}], "stability": 0.01},
            ]
        },
        {"results": [{"alternatives": [{"transcript": RAW, "words": _GOOGLE_WORDS}], "isFinal": True}]},
    ],
    "azure": [
        {"Id": "a", "Text": "はいかし", "Offset": 5000000, "Duration": 5000000, "Channel": 0},
        {"RecognitionStatus": "Success", "DisplayText": RAW, "NBest": [{"Display": RAW, "Words": _AZURE_WORDS}]},
        {"RecognitionStatus": "EndOfDictation", "Offset": 30000000, "Duration": 0},
    ],
    "openai": [
        {"type": "input_audio_buffer.committed", "item_id": "a", "previous_item_id": None},
        openai("delta", "a", delta="はい"),
        openai("delta", "a", delta="かし"),
        {"type": "response.output_audio_transcript.delta", "item_id": "b", "delta": "承知しました"},
        openai("completed", "a", transcript=RAW),
    ],
    "sherpa-onnx": [
        {"text": "はいかし", "segment": 0, "is_final": False},
        {
            "text": RAW,
            "tokens": list(RAW),
            "timestamps": [0.15 * index + 0.5 * (index > 4) for index in range(len(RAW))],
            "segment": 0,
            "start_time": 0.0,
            "is_final": True,
        },
        "Done!",
    ],
}
