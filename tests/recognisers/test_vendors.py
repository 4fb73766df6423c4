"""Recordings, speakers and status messages, in each vendor's shape."""

import json
from types import SimpleNamespace

import pytest

from habitstream.recognisers import recognise
from tests.recognisers.messages import RAW, STREAMS, amivoice, assemblyai, deepgram, julius, soniox
from tests.recognisers.test_decoders import decode, previews, turns

# One speaker says a sentence twice, 20 s apart, and another answers.
SAID = [("明日", 0, 0.5, 1), ("です", 0.5, 1, 1), ("明日", 21, 21.5, 1), ("です", 21.5, 22, 1), ("はい", 22, 23, 2)]
TEXT = "明日です明日ですはい"


def _words(make):
    return [make(*word) for word in SAID]


def _google(text, words):
    return {"alternatives": [{"transcript": text, "words": words}]}


_GOOGLE = _words(
    lambda w, a, b, who: {"word": f"{w}|ヨミ", "startTime": f"{a}s", "endTime": f"{b}s", "speakerTag": who}
)
_AMAZON = _words(lambda w, a, b, _: {"start_time": f"{a}", "end_time": f"{b}", "alternatives": [{"content": w}]})
_AMAZON_SPEAKERS = _words(lambda w, a, b, who: {"start_time": f"{a:.2f}", "speaker_label": f"spk_{who}"})
_FULL_STOP = {"type": "punctuation", "alternatives": [{"content": "。"}]}
_DEEPGRAM = _words(lambda w, a, b, who: {"word": w, "start": a, "end": b, "speaker": who})
_IN_MILLISECONDS = _words(lambda w, a, b, who: {"text": w, "start": int(a * 1000), "end": b * 1000, "speaker": who})
_SCRIBE = _words(lambda w, a, b, who: {"text": w, "start": a, "end": b, "type": "word", "speaker_id": f"speaker_{who}"})
_SONIOX = _words(lambda w, a, b, who: {"text": w, "start_ms": a * 1000, "end_ms": b * 1000, "speaker": str(who)})


def _amazon(**results):
    return {"jobName": "j", "results": {"transcripts": [{"transcript": TEXT}], **results}}


def _azure(word, start, end, who):
    times = {"offsetInTicks": start * 1e7, "durationInTicks": (end - start) * 1e7}
    return {"channel": 0, "speaker": who, **times, "nBest": [{"display": word, "lexical": word}]}


RECORDINGS = [
    (
        "amazon",
        _amazon(
            items=[*_AMAZON[:2], _FULL_STOP, *_AMAZON[2:]], speaker_labels={"segments": [{"items": _AMAZON_SPEAKERS}]}
        ),
    ),
    (
        "amazon",
        _amazon(
            channel_labels={
                "channels": [
                    {"channel_label": "ch_0", "items": _AMAZON[:4]},
                    {"channel_label": "ch_1", "items": _AMAZON[4:]},
                ]
            }
        ),
    ),
    ("assemblyai", {"status": "completed", "text": TEXT, "words": _IN_MILLISECONDS, "utterances": None}),
    ("assemblyai", {"text": TEXT, "utterances": _IN_MILLISECONDS}),
    ("azure", {"recognizedPhrases": _words(_azure)}),
    ("deepgram", {"results": {"channels": [{"alternatives": [{"transcript": TEXT, "words": _DEEPGRAM}]}]}}),
    ("elevenlabs", {"text": f"{TEXT}(笑い)", "words": [*_SCRIBE, {"text": "(笑い)", "type": "audio_event"}]}),
    (
        "elevenlabs",
        {"transcripts": [{"text": TEXT[:-2], "words": _SCRIBE[:4]}, {"text": "はい", "words": _SCRIBE[4:]}]},
    ),
    ("google", {"results": [_google("明日です", []), _google("明日ですはい", []), _google("", _GOOGLE)]}),
    ("google", {"done": True, "response": {"results": [_google(TEXT, _GOOGLE)]}}),
    ("soniox", {"id": "t", "text": TEXT, "tokens": _SONIOX}),
    ("whisper", {"segments": _words(lambda w, a, b, who: {"text": w, "start": a, "end": b, "speaker": who})}),
]


def speakers(name, messages, **options):
    return [event.speaker for event in decode(name, messages, **options) if event.verb == "end_turn"]


@pytest.mark.parametrize(("name", "recording"), RECORDINGS)
def test_a_recording_is_cut_at_silences_and_changes_of_speaker(name, recording):
    assert recognise(recording) == name
    heard = turns(name, [recording], turns="pauses")
    assert [turn.replace("|", "") for turn in heard] == ["明日です", "明日です", "はい"]
    first, second, third = speakers(name, [recording], turns="pauses")
    assert first == second != third


def test_a_long_silence_ends_a_live_turn_unless_the_caller_decides():
    message = deepgram("明日明日", words=[("明日", 0, 1), ("明日", 21, 22)])
    assert (turns("deepgram", [message]), turns("deepgram", [message], turns="caller")) == (["明日"] * 2, ["明日|明日"])


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("amazon", {"Message": "Your request timed out."}),
        ("amivoice", "Q"),
        ("amivoice", {"status": "queued", "session_id": "s"}),
        ("amivoice", {"sessionid": "s", "text": "..."}),
        ("amivoice", {"status": "error", "error_message": "no audio"}),
        ("assemblyai", {"id": "t", "status": "queued", "text": None}),
        ("assemblyai", {"type": "Error", "error": "too long"}),
        ("deepgram", {"err_code": "INVALID_AUTH", "err_msg": "no", "request_id": "r"}),
        ("deepgram", {"type": "Error", "description": "timeout"}),
        ("elevenlabs", {"message_type": "quota_exceeded", "error": "no"}),
        ("julius", "<GRAMINFO>\n  # 0: [active] 12 words\n</GRAMINFO>\n.\n"),
        ("soniox", {"tokens": [], "error_code": 408, "error_message": "timeout"}),
    ],
)
def test_a_status_changes_nothing(name, status):
    messages = status.splitlines() if isinstance(status, str) else [status]
    assert decode(name, messages + STREAMS[name]) == decode(name, STREAMS[name])


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
@pytest.mark.parametrize("size", [1, 5])
def test_a_read_from_julius_may_end_inside_a_character(encoding, size):
    data = ("".join(STREAMS["julius"]) + julius('SHYPO RANK="1"', [("表示", 0, 1)])).encode(encoding)
    reads = [data[start : start + size] for start in range(0, len(data), size)]
    assert turns("julius", reads) == ["はいかしこ|かしこまりました", "表示"]


def test_each_word_of_whispers_is_no_unit():
    words = ["この", "子", "の", "子供", "です", "はい"]
    chunks = [
        {"text": word, "timestamp": (n / 4 + (n > 4) / 2, (n + 1) / 4 + (n > 4) / 2)} for n, word in enumerate(words)
    ]
    assert turns("whisper", [{"text": "", "chunks": chunks}]) == ["この子の子供です|はい"]


def test_googles_diarised_stream_repeats_its_words_but_not_its_speakers():
    results = [_google("明日です", _GOOGLE[:2]), _google("明日です", _GOOGLE[:4]), _google("はい", _GOOGLE)]
    messages = [{"results": [result | {"isFinal": True}]} for result in results]
    assert (turns("google", messages), speakers("google", messages)) == (
        ["明日です", "明日です", "はい"],
        ["1", "1", "2"],
    )


def test_a_bare_google_result_is_a_recordings_unless_the_log_is_a_streams():
    bare, final = {"results": [_google("はい", [])]}, {"results": [_google("はいどうぞ", []) | {"isFinal": True}]}
    assert turns("google", [bare]) == turns("google", [bare], turns="pauses") == ["はい"]
    assert turns("google", [bare, final, bare], turns="pauses") == ["はいどうぞ"]


@pytest.mark.parametrize(
    ("display", "lexical", "read"),
    [
        ("予約です。", "えーと よ 予約 です", "えーとよ予約です"),
        ("7時です。", "えー 七 時 です", "えー七時です"),
        ("はい、予約です。", "はい 予約 です", "はい、予約です。"),
        ("090の1200番。", "ゼロ キュー ゼロ の 千 二百 番", "090の1200番。"),
    ],
)
def test_azures_lexical_text_is_read_where_it_keeps_more(display, lexical, read):
    assert turns("azure", [{"DisplayText": display, "NBest": [{"Lexical": lexical}]}]) == [read]


def test_deepgram_flux():
    events = [("Update", "はい"), ("EagerEndOfTurn", "はいかし"), ("TurnResumed", "はいかしこ"), ("EndOfTurn", RAW)]
    messages = [{"type": "TurnInfo", "event": event, "transcript": text, "words": []} for event, text in events]
    assert (recognise(messages[0]), turns("deepgram", messages)) == ("deepgram", [RAW])


def test_a_scribe_final_that_comes_again_with_its_times_is_read_once():
    kinds = ["committed_transcript", "committed_transcript_with_timestamps"] * 2
    assert turns("elevenlabs", [{"message_type": kind, "text": "はい"} for kind in kinds]) == ["はい", "はい"]


def test_assemblyai_numbers_its_turns_afresh_in_each_session():
    assert turns("assemblyai", [{"type": "Begin"}, assemblyai("はい", [])] * 2) == ["はい", "はい"]


def test_sonioxs_final_tokens_are_no_units_and_translations_no_speech():
    messages = [
        soniox([(text, n / 9, (n + 1) / 9)])
        for n, text in enumerate(["この", "子", "の", "子", "供", "。", "1", ",", "000"])
    ]
    messages.insert(2, soniox([("this child", 0, 0)], translation_status="translation"))
    assert (turns("soniox", messages), previews("soniox", messages)[1]) == (["この子の子供。|1,000"], "この子")


def test_amazons_sdk_event():
    result = SimpleNamespace(is_partial=False, alternatives=[SimpleNamespace(transcript="はい", items=[])])
    assert turns("amazon", [SimpleNamespace(transcript=SimpleNamespace(results=[result]))]) == ["はい"]


def test_amivoices_finished_job_after_its_statuses():
    job = {"status": "completed", "session_id": "s", "segments": [amivoice([("はい", 0, 1)])]}
    assert turns("amivoice", map(json.dumps, [{"status": "processing"}, job])) == ["はい"]
