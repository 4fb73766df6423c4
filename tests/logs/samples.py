"""The same three model-written turns in every format."""

import json

TEXTS = ["はい、かしこ、かしこまりました", "駅の近くのホテルがいいです", "それでお願いします"]
WORDS = [
    ["はい", "、", "かしこ", "、", "かしこまり", "まし", "た"],
    ["駅", "の", "近く", "の", "ホテル", "が", "いい", "です"],
]
WORDS += [["それ", "で", "お願い", "し", "ます"]]
USERS = ["佐藤", "鈴木", "佐藤"]
TURNS = list(zip(range(0, 15, 5), USERS, TEXTS, WORDS, strict=True))


def jsonl(records, **options):
    return "".join(json.dumps(record, ensure_ascii=False, **options) + "\n" for record in records)


def _each(make):
    return [item for turn in TURNS for item in make(*turn)]


def _lines(form):
    return "".join(
        form.format(n=start // 5 + 1, start=start, end=start + 2, user=user, text=text, spaced=" ".join(words))
        for start, user, text, words in TURNS
    )


def _timed(start, words):
    return [{"word": word, "start": start + n / 4, "end": start + (n + 1) / 4} for n, word in enumerate(words)]


def _deepgram(start, _, text, __):
    for heard, final in ((text[:2], False), (text, True)):
        channel = {"alternatives": [{"transcript": heard}]}
        yield {"type": "Results", "start": start, "is_final": final, "speech_final": final, "channel": channel}


def _amivoice(start, _, text, __):
    tokens = [{"written": text, "starttime": start * 1000, "endtime": start * 1000 + 2000}]
    yield f"S {start * 1000}\nC\n"
    yield "U " + jsonl([{"results": [{"tokens": [{"written": "..."}]}], "text": text[:2] + "..."}])
    yield f"E {start * 1000 + 2000}\n"
    yield "A " + jsonl([{"results": [{"tokens": tokens, "text": text}], "text": text, "code": ""}])


def _julius(*turn):
    yield '<INPUT STATUS="LISTEN" TIME="1"/>\n.\n<RECOGOUT>\n  <SHYPO RANK="1" SCORE="-1.0">\n'
    yield from (f'    <WHYPO WORD="{word}" CLASSID="<s>" PHONE="a" CM="0.9"/>\n' for word in turn[-1])
    yield "  </SHYPO>\n</RECOGOUT>\n.\n"


def _openai(start, _, text, __):
    kind = "conversation.item.input_audio_transcription."
    yield {"type": kind + "delta", "item_id": f"item_{start}", "delta": text[:2]}
    yield {"type": kind + "completed", "item_id": f"item_{start}", "transcript": text}


def _google(_, __, text, ___):
    yield {"results": [{"alternatives": [{"transcript": text[:2]}], "stability": 0.1}]}
    yield {"results": [{"alternatives": [{"transcript": text}], "isFinal": True}]}


def _vosk(start, _, __, words):
    return [{"partial": words[0]}, {"result": _timed(start, words), "text": " ".join(words)}, {"text": ""}]


_RECORDS = _each(lambda start, user, text, _: [{"user": user, "text": text, "start": start}])
_CHAT = _each(lambda *turn: [{"role": "assistant", "content": "どうぞ"}, {"role": "user", "content": turn[2]}])
_PARTS = [{**message, "content": [{"type": "text", "text": message["content"]}]} for message in _CHAT]
_SEGMENTS = _each(lambda start, _, text, __: [{"start": start, "end": start + 2, "text": text}])
_AZURE = _each(lambda *turn: [{"Text": turn[2][:2]}, {"RecognitionStatus": "Success", "DisplayText": turn[2]}])
_SHERPA = _each(lambda *turn: [{"text": text, "segment": turn[0]} for text in (turn[2][:2], turn[2])])

WITH_USERS = {
    "turns.jsonl": jsonl(_RECORDS),
    "array.json": jsonl([_RECORDS], indent=2),
    "table.csv": "speaker,utterance,start\n" + _lines("{user},{text},{start}\n"),
    "japanese.tsv": "話者\t開始時刻\t発話\n" + _lines("{user}\t10:00:{start:02}\t{text}\n"),
    "voices.vtt": "WEBVTT\n\n" + _lines("00:{start:02}.000 --> 00:{end:02}.000\n<v {user}>{text}</v>\n\n"),
    "names.srt": _lines("{n}\n00:00:{start:02},000 --> 00:00:{end:02},000\n{user}: {text}\n\n"),
    "dialogue.txt": _lines("00:{start:02} {user}：{text}\n"),
}
ANONYMOUS = {
    "plain.txt": _lines("{text}\n"),
    "chat.jsonl": jsonl(_CHAT),
    "chat.json": jsonl([{"model": "any", "messages": _PARTS}], indent=2),
    "chat.csv": "role,content\n" + _lines("assistant,どうぞ\nuser,{text}\n"),
    "whisper.srt": _lines("{n}\n00:00:{start:02},000 --> 00:00:{end:02},000\n{text}\n\n"),
    "whisper.json": jsonl([{"text": "".join(TEXTS), "segments": _SEGMENTS}]),
    "whisper.tsv": "start\tend\ttext\n" + _lines("{start}000\t{end}000\t{text}\n"),
    "whisper.txt": _lines("[00:{start:02}.000 --> 00:{end:02}.000]  {text}\n"),
    "vosk.json": jsonl(_each(_vosk), indent=2),
    "vosk-without-words.json": _lines('{{\n  "text" : "{spaced}"\n}}\n'),
    "julius.log": "<STARTPROC/>\n.\n" + "".join(_each(_julius)),
    "julius-console.log": "STAT: include config\n" + _lines("pass1_best: はい\nsentence1: {spaced}\nscore1: -1\n"),
    "deepgram.jsonl": jsonl([{"type": "Metadata"}, *_each(_deepgram)]),
    "amivoice.log": "s\n" + "".join(_each(_amivoice)) + "e\n",
    "google.json": jsonl([_each(_google)], indent=1),
    "azure.jsonl": jsonl(_AZURE),
    "openai.jsonl": jsonl(_each(_openai)),
    "sherpa-onnx.jsonl": jsonl(_SHERPA) + "Done!\n",
}
SAMPLES = WITH_USERS | ANONYMOUS
