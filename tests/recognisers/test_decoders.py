import copy
import json
from datetime import timedelta
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from habitstream import HabitStream, InputError
from habitstream.recognisers import DECODERS, apply, choose_decoder, recognise
from tests.recognisers.messages import RAW, STREAMS, WORDS, amivoice, deepgram, julius, openai, vosk


def decode(name, messages, **options):
    decoder = choose_decoder(name, **options)
    return [event for message in messages for event in decoder.decode(message)] + decoder.flush()


def turns(name, messages, **options):
    """Return each turn's raw text, with | between its units."""
    marks = {"end_unit": "|", "end_turn": "\n", "preview": ""}
    script = "".join(marks.get(event.verb, event.text) for event in decode(name, messages, **options))
    return script.replace("|\n", "\n").splitlines()


def previews(name, messages):
    decoder = choose_decoder(name)
    return [event.text for message in messages for event in decoder.decode(message) if event.verb == "preview"]


def as_object(value):
    if isinstance(value, dict):
        return SimpleNamespace(**{key: as_object(field) for key, field in value.items()})
    return tuple(map(as_object, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("name", DECODERS)
class TestEveryDecoder:
    @pytest.mark.parametrize("mode", ["recogniser", "pauses", "caller"])
    def test_a_final_is_fed_once_and_a_gap_ends_a_unit(self, name, mode):
        assert turns(name, STREAMS[name], turns=mode) == [RAW if name == "openai" else "はいかしこ|かしこまりました"]

    def test_interims_are_previews(self, name):
        assert previews(name, STREAMS[name])[-1:] == ([] if name == "whisper" else ["はいかし"])

    def test_the_turn_ends_without_waiting_for_the_next(self, name):
        decoder = choose_decoder(name)
        assert [event for message in STREAMS[name] for event in decoder.decode(message)][-1].verb == "end_turn"

    def test_frames_and_objects_read_like_parsed_json(self, name):
        frames = [message if isinstance(message, str) else json.dumps(message) for message in STREAMS[name]]
        for form in (frames, [frame.encode() for frame in frames], map(as_object, STREAMS[name])):
            assert decode(name, form) == decode(name, STREAMS[name])

    def test_its_messages_are_recognised_as_no_other_vendors(self, name):
        fitting = {other for other, decoder in DECODERS.items() if any(map(decoder.recognises, STREAMS[name]))}
        assert fitting == {name}

    def test_the_events_drive_a_session(self, name):
        session = HabitStream(habits=False).session()
        assert [apply(session, event) for event in decode(name, STREAMS[name])][-1].raw == RAW

    @pytest.mark.parametrize("bad", ["{broken", b"\xff", 7, None, ["x"], {"unknown": 1}, {"text": 5}])
    def test_a_bad_message_is_refused_and_the_stream_goes_on(self, name, bad):
        decoder, events = choose_decoder(name), []
        for message in STREAMS[name]:
            with pytest.raises(InputError, match=f"Not a message from {name}: .+"):
                decoder.decode(bad)
            events += decoder.decode(message)
        assert events + decoder.flush() == decode(name, STREAMS[name])

    def test_any_field_of_the_wrong_type_gives_an_input_error_or_plain_events(self, name):
        for message in [*STREAMS[name], *([amivoice(WORDS)] if name == "amivoice" else [])]:
            for damaged in damage(message):
                recognise(damaged)
                try:
                    events = decode(name, [damaged])
                except InputError:
                    continue
                assert all(isinstance(event.text, str) and isinstance(event.time, float | None) for event in events)


def damage(value):
    yield from (None, "x", 3, True, [], {}, [[1]], {"a": []}, float("nan"), 10**400)
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(2, len(value))):
            for field in damage(value[key]):
                changed = copy.copy(value)
                changed[key] = field
                yield changed


@pytest.mark.parametrize(
    "line",
    [
        {"text": "はい"},
        {"text": "はい", "user": "a", "session": "s", "topic": None, "id": 1},
        {"text": "はい", "speaker": "a", "start": 0, "end": 1, "segment": 3},
        {"text": "はい", "segment": 3},
        {"text": "はい", "timestamps": [0, 1]},
        {"Text": "はい", "Speaker": "a"},
        {"role": "user", "content": "はい"},
        {"type": "message", "channel": "general", "text": "はい"},
        "A はい",
        "S 400",
        "はい",
        "",
    ],
)
def test_an_ordinary_log_is_no_recognisers(line):
    assert recognise(line) is None


def test_unknown_names_are_refused():
    with pytest.raises(InputError, match="Choose from amazon, amivoice"):
        choose_decoder("siri")
    with pytest.raises(InputError, match="recogniser, pauses, caller"):
        choose_decoder("vosk", turns="never")


class TestFinalsOfOneTurn:
    @pytest.mark.parametrize(
        ("finals", "turn"),
        [
            (["二名で", "七時に", "二名で、七時に。"], "二名で|七時に"),
            (["二名で", "七時に", "二名で、七時に、お願いします"], "二名で|七時に|お願いします"),
            (["２名で", "ﾊﾞｽで", "2名で、バスで。窓側"], "２名で|ﾊﾞｽで|窓側"),
            (["はい。", "そうです。", "はい、そうですか。"], "はい。|そうです。|はい、そうですか。"),
            (["はい", "はい"], "はい|はい"),
            (["はい", "はい", "はいはい"], "はい|はい|はいはい"),
            (["かしこ", "かしこまりました"], "かしこ|かしこまりました"),
            (["二名で", "七時に", "二名で、八時に"], "二名で|七時に|二名で、八時に"),
            (["12", "34", "1234"], "12| 34| 1234"),
            (["いち", "ニー", "いちにー"], "いち|ニー|いちにー"),
            (["三の", "一の", "三の一の五"], "三の|一の|三の一の五"),
            (["A", "B", "AB"], "A| B| AB"),
            (["番号は", "090", "です"], "番号は|090|です"),
            (["Hello.", "World"], "Hello.| World"),
        ],
    )
    def test_without_timings(self, finals, turn):
        assert turns("deepgram", map(deepgram, finals)) == [turn]

    @pytest.mark.parametrize(
        ("finals", "turn"),
        [
            ([("二名で", 0, 1), ("七時に", 1, 1), ("二名で、七時に。", 0, 2)], "二名で|七時に"),
            ([("二名で", 0, 1), ("七時に", 1, 1), ("二名で、七時に。", 2, 2)], "二名で|七時に|二名で、七時に。"),
            ([("二名で", 0, 1), ("二名で七時に", 0, 2), ("二名で七時に窓側", 0, 3)], "二名で|七時に|窓側"),
            ([("はい", 0, 1), ("二名で", 1, 1), ("二名で七時に", 1, 2)], "はい|二名で|七時に"),
            ([("はい", 0, 1), ("はい", 0.9, 1)], "はい|はい"),
            ([("12", 0, 1), ("12", 0, 1)], "12| 12"),
            ([("090", 0, 1), ("1234", 1, 1), ("090 1234", 0, 2)], "090| 1234"),
        ],
    )
    def test_with_timings(self, finals, turn):
        assert turns("deepgram", [deepgram(text, start=a, duration=b) for text, a, b in finals]) == [turn]

    def test_the_next_turn_restates_nothing(self):
        messages = [deepgram("はい"), deepgram("どうぞ", over=True), deepgram("はい、どうぞ")]
        assert turns("deepgram", messages) == ["はい|どうぞ", "はい、どうぞ"]

    def test_a_restating_interim_shows_only_what_is_new(self):
        messages = [deepgram("二名で"), deepgram("七時に"), deepgram("二名で、七時に、窓", final=False)]
        assert previews("deepgram", messages) == ["窓"]

    @given(st.lists(st.text("12一二いちにのAB", min_size=1, max_size=3), max_size=6))
    def test_no_digit_is_ever_lost(self, finals):
        finals = [final.replace("い", "").replace("ち", "いち") for final in finals]
        assert "".join(turns("deepgram", map(deepgram, finals))).replace("|", "").replace(" ", "") == "".join(finals)

    @given(st.text("あい、1a", min_size=1), st.lists(st.tuples(st.text("あいう1", max_size=2), st.floats(0, 9))))
    def test_the_transcript_survives_whatever_its_words_say(self, text, words):
        message = deepgram(text, words=[(word, start, start + 0.1) for word, start in words])
        assert turns("deepgram", [message])[0].replace("|", "") == text


class TestEndOfTurn:
    FINALS = (vosk(("かしこ", 0, 0.5)), {"text": ""}, vosk(("かしこまりました", 1.2, 2)), vosk(("では", 3, 3.5)))

    def test_who_decides(self):
        assert turns("vosk", self.FINALS) == ["かしこ", "かしこまりました", "では"]
        assert turns("vosk", self.FINALS, turns="pauses") == ["かしこ|かしこまりました", "では"]
        assert turns("vosk", self.FINALS, turns="caller") == ["かしこ|かしこまりました|では"]

    def test_saved_finals_without_timings_or_on_new_clocks_are_a_turn_each(self):
        assert turns("vosk", [{"text": "はい"}] * 2, turns="pauses") == ["はい", "はい"]
        assert turns("vosk", [vosk(("はい", 0.3, 0.6))] * 2, turns="pauses") == ["はい", "はい"]

    def test_a_saved_final_may_restate_those_that_share_its_turn(self):
        first, second = ("二名で", 0, 1), ("七時に", 1.5, 2)
        assert turns("vosk", [vosk(first), vosk(second), vosk(first, second)], turns="pauses") == ["二名で|七時に"]

    def test_an_unbroken_recording_is_cut_into_minutes(self):
        segments = [{"start": time, "end": time + 10, "text": "はい"} for time in range(0, 130, 10)]
        assert [turn.count("はい") for turn in turns("whisper", [{"segments": segments}], turns="pauses")] == [6, 6, 1]

    def test_a_last_interim_is_not_fed(self):
        assert turns("deepgram", [deepgram("二名で"), deepgram("しち", final=False)]) == ["二名で"]

    def test_a_failed_recognition_takes_the_preview_back(self):
        assert previews("azure", [{"Text": "あ"}, {"RecognitionStatus": 1}]) == ["あ", ""]

    def test_events_carry_times_and_speakers(self):
        message = deepgram("はいどうぞ", words=[("はい", 1, 2), ("どうぞ", 2, 3)])
        for speaker, word in enumerate(message["channel"]["alternatives"][0]["words"]):
            word["speaker"] = speaker
        events = [event[:4] for event in decode("deepgram", [message]) if event.verb != "end_unit"]
        assert events == [
            ("feed", "はい", 1, "0"),
            ("end_turn", "", 2, "0"),
            ("feed", "どうぞ", 2, "1"),
            ("end_turn", "", 3, "1"),
        ]

    @pytest.mark.parametrize(("start", "turn"), [(1.29, "はいどうぞ"), (1.3, "はい|どうぞ")])
    def test_the_gap_is_200_ms(self, start, turn):
        assert turns("vosk", [vosk(("はい", 0, 1.1), ("どうぞ", start, 2))]) == [turn]


def test_vosk_keeps_spaces_beside_digits_and_latin_letters_and_reads_alternatives():
    message = {"alternatives": [{"confidence": 9, "text": " 番号 は 8 8 で [unk] Wi Fi です ね"}, {"text": "他"}]}
    assert (recognise(message), turns("vosk", [message])) == ("vosk", ["番号は 8 8 で Wi Fi ですね"])


@pytest.mark.parametrize("size", [1, 7, 4096, None])
def test_julius_reads_lines_or_any_pieces(size):
    text = "".join(STREAMS["julius"]) * 2
    pieces = [text[start : start + size] for start in range(0, len(text), size)] if size else text.splitlines()
    assert turns("julius", pieces, turns="caller") == ["はいかしこ|かしこまりました|はいかしこ|かしこまりました"]


def test_julius_takes_the_first_rank_and_drops_silences():
    best = julius('SHYPO RANK="1"', [("<s>", 0, 1), ("A&amp;B", 1, 2), ("社", 2, 3), ("</s>", 3, 4)])
    message = best.replace("</RECOGOUT>", '<SHYPO RANK="2"><WHYPO WORD="他"/></SHYPO></RECOGOUT>')
    assert turns("julius", [message, '<REJECTED REASON="too short input"/>\n.\n']) == ["A&B 社"]


def test_julius_keeps_the_whole_words_of_a_final_that_is_broken_off():
    text = julius('SHYPO RANK="1"', WORDS)
    assert turns("julius", [text[: text.index("かしこまり") + 2]]) == ["はいかしこ"]


def test_julius_refuses_a_result_without_end():
    with pytest.raises(InputError, match="no end"):
        decode("julius", ["<RECOGOUT>", " " * 1_000_001])


@pytest.mark.parametrize(
    "message",
    [
        {
            "text": "はいでは",
            "chunks": [{"timestamp": (0, 1), "text": "はい"}, {"timestamp": (1, None), "text": "では"}],
        },
        {
            "transcription": [
                {"offsets": {"from": a, "to": a + 900}, "text": t} for a, t in [(0, "はい"), (900, "では")]
            ]
        },
        SimpleNamespace(
            text="はいでは",
            start=0,
            end=2,
            avg_logprob=-0.2,
            words=[SimpleNamespace(word="はい", start=0, end=1), SimpleNamespace(word="では", start=1.5, end=2)],
        ),
    ],
)
def test_whispers_other_shapes(message):
    assert (recognise(message), turns("whisper", [message])) == ("whisper", ["はい|では"])


def test_a_saved_whisper_result_has_a_turn_for_each_sentence_but_a_fragment_or_loop_stays_together():
    texts = ["かしこ。", "かしこまりました。", "そうです。", "そうです。", "では"]
    result = {"segments": [{"start": n, "end": n + 1, "text": text} for n, text in enumerate(texts)]}
    assert turns("whisper", [result], turns="pauses") == [
        "かしこ。|かしこまりました。",
        "そうです。|そうです。",
        "では",
    ]
    assert len(turns("whisper", [result])) == 1


def test_whisper_results_do_not_restate_each_other():
    result = {"segments": [{"start": 0, "end": 1, "text": "はい"}]}
    assert turns("whisper", [result, result], turns="caller") == ["はい|はい"]


@pytest.mark.parametrize(("silence", "said"), [(0.9, []), (0.1, ["ご視聴ありがとうございました。"])])
def test_whispers_sign_off_goes_only_where_it_heard_silence(silence, said):
    segment = {"start": 0, "end": 9, "text": "ご視聴ありがとうございました。", "no_speech_prob": silence}
    assert turns("whisper", [{"segments": [segment]}]) == said


def test_deepgram_ends_a_turn_on_an_empty_result_or_utterance_end():
    messages = [deepgram("はい"), deepgram("", over=True), deepgram("では"), {"type": "UtteranceEnd"}, deepgram("また")]
    assert turns("deepgram", messages) == ["はい", "では", "また"]


def test_deepgram_recordings_and_channels():
    channels = [deepgram("はい")["channel"], deepgram("どうぞ")["channel"]]
    message = {"metadata": {}, "results": {"channels": channels}}
    fed = [(event.speaker, event.text) for event in decode("deepgram", [message]) if event.verb == "feed"]
    assert (recognise(message), fed) == ("deepgram", [("channel 0", "はい"), ("channel 1", "どうぞ")])


def test_amivoice_unmarks_fillers_and_keeps_percentages():
    result = amivoice([("%えー%", 0, 1), ("5%", 1.5, 2), ("と", 2, 3), ("%あの%", 3, 4), ("6%", 4, 5)])
    for message in (result, {"status": "completed", "segments": [result]}):
        assert (recognise(message), turns("amivoice", [message])) == ("amivoice", ["えー|5%とあの6%"])
    assert previews("amivoice", ['U {"results": [{"tokens": [{"written": "%えー%"}, {"written": "…"}]}]}']) == ["えー"]


def test_google_mixes_finals_and_interims_in_one_response():
    words = [
        {"word": "はい", "start_offset": timedelta(0), "end_offset": timedelta(seconds=1)},
        {"word": "では", "start_offset": {"seconds": 1, "nanos": 500_000_000}, "end_offset": {"seconds": 2}},
    ]
    final = {"alternatives": [{"transcript": "はいでは", "words": words}], "is_final": True}
    message = as_object({"results": [{"alternatives": [{"transcript": "また"}], "is_final": False}]})
    message.results = [final, *message.results]
    assert (turns("google", [message]), previews("google", [message])) == (["はい|では"], ["また"])


def test_google_recordings_have_no_is_final():
    results = [{"alternatives": [{"transcript": text, "confidence": 0.9}]} for text in ("はい", "では")]
    assert turns("google", [{"results": results}]) == ["はい", "では"]


def test_azure_takes_a_numeric_status_and_the_sdks_event():
    event = SimpleNamespace(result=SimpleNamespace(json='{"RecognitionStatus": 0, "NBest": [{"Display": "はい。"}]}'))
    assert turns("azure", [event]) == ["はい。"]


def test_openai_items_come_out_once_and_in_the_order_said():
    second = openai("completed", "b", transcript="七時に")
    messages = [openai("delta", "a", delta="二"), openai("delta", "b", delta="七"), openai("delta", "a", delta="名")]
    messages += [second, openai("completed", "a", transcript="二名で"), second]
    assert (turns("openai", messages), previews("openai", messages)) == (["二名で", "七時に"], ["二", "二名"])
    assert [event.id for event in decode("openai", messages) if event.verb == "end_turn"] == ["a", "b"]


@pytest.mark.parametrize("later", [1, 5])
def test_an_openai_item_that_never_completes_loses_no_other(later):
    messages = [
        openai("delta", "lost", delta="あ"),
        *(openai("completed", f"{n}", transcript="はい") for n in range(later)),
    ]
    assert turns("openai", messages) == ["はい"] * later


def test_sherpa_finals_may_be_only_a_change_of_segment():
    messages = [{"text": text, "segment": n} for n, text in [(0, "は"), (0, "はい"), (1, ""), (2, "はい"), (3, "では")]]
    assert turns("sherpa-onnx", messages) == ["はい", "はい", "では"]


def test_a_sherpa_final_is_not_repeated_by_the_next_segment():
    final = {"text": "はい", "segment": 0, "is_final": True}
    assert turns("sherpa-onnx", [final, final, {**final, "segment": 1}]) == ["はい", "はい"]
