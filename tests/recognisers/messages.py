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


def amazon(text, *, partial=False, items=(), **fields):
    result = {"ResultId": "r", "IsPartial": partial, "Alternatives": [{"Transcript": text, "Items": list(items)}]}
    return {"Transcript": {"Results": [result | fields]}}


def assemblyai(text, words, *, over=True, order=0, formatted=False):
    timed = [{"text": w, "start": round(a * 1000), "end": round(b * 1000), "word_is_final": over} for w, a, b in words]
    fields = {"turn_order": order, "turn_is_formatted": formatted, "end_of_turn": over, "end_of_turn_confidence": 0.5}
    return {"type": "Turn", "transcript": text, "words": [word | {"confidence": 0.9} for word in timed], **fields}


def soniox(words, *, final=True, **fields):
    times = [(text, {"start_ms": round(a * 1000), "end_ms": round(b * 1000)}) for text, a, b in words]
    return {"tokens": [{"text": text, **span, "is_final": final, **fields} for text, span in times]}


_GOOGLE_WORDS = [{"word": f"{w}|ヨミ", "startOffset": f"{start}s", "endOffset": f"{end}s"} for w, start, end in WORDS]
_AZURE_WORDS = [{"Word": w, "Offset": round(a * 1e7), "Duration": round((b - a) * 1e7)} for w, a, b in WORDS]
_AMAZON_ITEMS = [{"Content": w, "StartTime": a, "EndTime": b, "Type": "pronunciation"} for w, a, b in WORDS]
_SCRIBE_WORDS = [{"text": w, "start": a, "end": b, "type": "word", "logprob": 0} for w, a, b in WORDS]

# Each stream previews はいかし, if it can, and says RAW, with a pause after はいかしこ if it has timings.
STREAMS = {
    "amazon": [
        {"Transcript": {"Results": []}},
        amazon("はい かし", partial=True),
        amazon(RAW, items=_AMAZON_ITEMS, StartTime=0.5, EndTime=2.3),
    ],
    "assemblyai": [
        {"type": "Begin", "id": "s", "expires_at": 1700000000},
        {"type": "SpeechStarted", "timestamp": 400},
        assemblyai("はい", [("はい", 0.5, 0.8), ("かし", 0.8, 1)], over=False),
        assemblyai(RAW, WORDS),
        assemblyai(RAW + "。", WORDS, formatted=True),
        {"type": "Termination", "audio_duration_seconds": 3},
    ],
    "elevenlabs": [
        {"message_type": "session_started", "session_id": "s", "config": {}},
        {"message_type": "partial_transcript", "text": "はいかし"},
        {"message_type": "committed_transcript_with_timestamps", "text": RAW, "words": _SCRIBE_WORDS},
        {"message_type": "committed_transcript_entities", "text": RAW, "entities": []},
    ],
    "soniox": [
        {"tokens": soniox(WORDS[:1])["tokens"] + soniox([("かし", 0.8, 1)], final=False)["tokens"]},
        soniox([*WORDS[1:], ("<end>", 2.3, 2.3)]),
        {"tokens": [], "final_audio_proc_ms": 2500, "total_audio_proc_ms": 2500, "finished": True},
    ],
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
