import csv
import gzip
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from habitstream import InputError
from habitstream.logs import Turn, read_logs
from tests.logs.samples import SAMPLES, TEXTS, USERS, WITH_USERS, jsonl

SAVED = {
    "as it is": str.encode,
    "by Excel": lambda text: text.replace("\n", "\r\n").encode("cp932"),
    "with a BOM": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "by PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "as EUC-JP": lambda text: text.encode("euc-jp"),
    "on an old Mac": lambda text: text.replace("\n", "\r").encode(),
    "with no last newline": lambda text: text.rstrip().encode("cp932"),
    "among blank lines": lambda text: f"\n \n{text}\n \n".encode(),
    "in a code fence": lambda text: f"```\n{text}```\n".encode(),
    "gzipped": lambda text: gzip.compress(text.encode("cp932")),
}
reusing_the_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def said(turns):
    return [(turn.user, turn.text) for turn in turns]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_is_recognised_however_it_was_saved_and_named(read, name, saved):
    expected = list(zip(USERS if name in WITH_USERS else [None] * 3, TEXTS, strict=True))
    assert said(read(name, SAVED[saved](SAMPLES[name]))) == expected
    assert said(read("nameless", SAVED[saved](SAMPLES[name]))) == expected


@pytest.mark.parametrize("name", [*WITH_USERS, "whisper.tsv", "vosk.json"])
def test_times_are_seconds(read, name):
    first, *others = (turn.start for turn in read(name, SAMPLES[name], times=True))
    assert [start - first for start in others] == [5, 10]


@pytest.mark.parametrize(
    ("first", "second", "gap"),
    [
        ("2024-01-31T10:00:00.5+09:00", "2024-01-31T10:00:02+09:00", 1.5),
        ("2024/1/31 9:59", "2024/1/31 10:00", 60),
        ("00:59", "01:01", 2),
        ("１０時００分５秒", "１０時００分９秒", 4),
        ("1706662800000", "1706662800250", 0.25),
    ],
)
def test_ways_to_write_a_time(read, first, second, gap):
    before, after = read("a.csv", f"時刻,発話\n{first},はい\n{second},ええ\n", times=True)
    assert after.start - before.start == gap


def test_json_lines_keep_their_text_and_ids_exactly(read):
    records = [{"text": " は い\n", "id": 7, "user": 12, "session": "s", "topic": None}, {"text": "", "user": ""}]
    assert read("a.jsonl", jsonl(records)) == [Turn(" は い\n", "12", "s", None, 7), Turn("")]


def test_a_log_with_a_recognisers_extra_keys_is_still_a_log(read):
    assert said(read("a.jsonl", jsonl([{"user": "a", "text": "は い", "avg_logprob": -1}]))) == [("a", "は い")]


def test_each_chat_in_a_file_is_a_conversation(read):
    messages = [
        {"role": "system", "content": "丁寧に"},
        {"role": "user", "content": [{"type": "image_url"}, {"type": "text", "text": "これです"}]},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "user", "content": [{"type": "tool_result", "content": "晴れ"}]},
    ]
    chats = [
        {"user": "a", "messages": messages},
        messages,
        {"conversations": [{"from": "human", "value": "これです"}, {"from": "gpt", "value": "はい"}]},
        {"contents": [{"role": "user", "parts": [{"text": "これです"}]}, {"role": "model", "parts": []}]},
    ]
    turns = read("a.jsonl", jsonl(chats))
    assert said(turns) == [("a", "これです")] + [(None, "これです")] * 3
    assert len({turn.session for turn in turns}) == 4


@pytest.mark.parametrize(
    "table",
    [
        "発話,,\n出力日,2024/1/31,\n,,\nNo.,話者,発話内容\n1,髙橋,①です\n,,\n2.0,髙橋 ,はい\n,,\n合計,2,\n",
        'sep=;\n"ＩＤ"; "SPEAKER "; "Utterance (ja)"\n1; 髙橋; "①です"\n2; 髙橋; はい\n',
        "text,user,id,\n①です,髙橋,1,\ntext,user,id,\nはい,髙橋,2\n",
        "user,speaker,text,id\n髙橋,user,①です,1\n髙橋,agent,どうぞ,9\n髙橋,user,はい,2\n",
    ],
)
def test_tables_as_people_lay_them_out(read, table):
    assert read("a.csv", table.encode("cp932")) == [Turn("①です", "髙橋", id="1"), Turn("はい", "髙橋", id="2")]


def test_quotes_in_a_tsv_that_a_script_wrote(read):
    assert said(read("a.tsv", 'user\ttext\na\t"はい"と言った\nb\t5"の画面\n')) == [
        ("a", '"はい"と言った'),
        ("b", '5"の画面'),
    ]


def test_options_name_columns_and_users_and_override_the_format(read):
    columns = {"text": "回答", "user": "担当"}
    assert said(read("a.txt", "担当,内容,回答\na,件名,はい\n", columns=columns)) == [("a", "はい")]
    assert said(read("a.jsonl", '{"user": "はい", "assistant": "どうぞ"}', columns={"text": "user"})) == [
        (None, "はい")
    ]
    assert said(read("a.csv", "a,b\nc,d\n", format="text", user="me")) == [("me", "a,b"), ("me", "c,d")]
    assert said(read("a.jsonl", '{"text": "は い"}', format="vosk")) == [(None, "はい")]
    assert said(read("a.txt", "はい\n".encode("utf-16-le"), encoding="utf-16-le")) == [(None, "はい")]


@pytest.mark.parametrize(
    "lines",
    [
        ["10:30にお願いします", "11:00でもいいです"],
        ["注意：これは名前ではありません"],
        ["[笑] そうですね", "{たぶん}"],
        ["内容", "それでいいです"],
        ["はい", "内容", "1,000円です"],
        ["はい", "その,内容", "でいいです"],
        ["https://example.com/a です", "https://example.com/b です"],
    ],
)
def test_plain_text_that_resembles_another_format(read, lines):
    assert said(read("a.txt", "\n".join(lines))) == [(None, line) for line in lines]


def test_subtitles_lose_their_markup_and_join_across_short_pauses(read):
    turns = read(
        "a.vtt",
        "WEBVTT - 題\nKind: captions\n\nNOTE 覚え書き\nの続き\n\nSTYLE\n::cue { color: red }\n\n"
        "first\n00:01.000 --> 00:02.000 align:start\n<v.loud 佐藤>はい、<i>かしこ</i>\n\n"
        "00:02.300 --> 00:04.000\n<v 佐藤>かしこ\nまりました。\n\n"
        "00:04.000 --> 00:06.000\n<v 佐藤><ruby>新宿<rt>しんじゅく</rt></ruby>で &lt;1&gt;\n<v 鈴木>はい\n",
    )
    assert [(turn.user, turn.pieces) for turn in turns] == [
        ("佐藤", ["はい、かしこ", "かしこまりました。"]),
        ("佐藤", ["新宿で <1>"]),
        ("鈴木", ["はい"]),
    ]


def test_a_cue_of_digits_is_text_and_a_missing_blank_line_is_forgiven(read):
    srt = "1\n00:00:01,000 --> 00:00:02,000\n1212\n\n2\n00:00:05,000 --> 00:00:06,000\nはい\n"
    assert said(read("a.srt", srt + "3\n00:00:09,000 --> 00:00:10,000\nええ\n")) == [
        (None, text) for text in ("1212", "はい", "ええ")
    ]


def test_a_loop_over_many_cues_is_one_turn(read):
    cues = "".join(f"00:{n:02}.000 --> 00:{n + 1:02}.000\nそうですね。\n\n" for n in range(20))
    assert [turn.pieces for turn in read("a.vtt", "WEBVTT\n\n" + cues)] == [["そうですね。"] * 20]


def test_rolling_captions_are_read_once(read):
    vtt = (
        "WEBVTT\n\n00:00.000 --> 00:02.000\n \nはい<00:01.000><c>どうも</c>\n\n"
        "00:02.000 --> 00:02.010\nはいどうも\n \n\n"
        "00:02.010 --> 00:04.000\nはいどうも\nそれで<00:03.000><c>は</c>\n"
    )
    assert said(read("a.vtt", vtt)) == [(None, "はいどうもそれでは")]


def test_a_folder_is_read_in_natural_order_with_its_recordings_apart(tmp_path):
    cue = "1\n00:00:01,000 --> 00:00:02,000\n[SPEAKER_00]: {0}\n\n2\n00:00:05,000 --> 00:00:06,000\n佐藤: {0}\n"
    for name in ("10.srt", "2.SRT", "3/a.srt", ".git/a.srt", "~$2.srt", "2.wav"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(cue.format(name), encoding="utf-8")
    turns = list(read_logs([tmp_path]))
    assert [turn.text for turn in turns[::2]] == ["2.SRT", "3/a.srt", "10.srt"]
    assert (len({turn.user for turn in turns}), len({turn.session for turn in turns})) == (4, 3)


def test_japanese_that_starts_late_in_a_large_file(read):
    turns = read("a.csv", ("user,text\n" + "a,OK\n" * 70_000 + "a,表示です\n").encode("cp932"))
    assert (len(turns), turns[-1].text) == (70_001, "表示です")


def test_a_large_utf16_file_keeps_its_lines_whole(read):
    assert {turn.text for turn in read("a.txt", ("上の階です\r\n" * 40_000).encode("utf-16"))} == {"上の階です"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "はい"}\n\n{"text": "は\n{"text": "はい"}\n', "line 3: not valid JSON"),
        ("a.jsonl", '{"text": "はい"}\n{"text": "はい"\n{"text": "はい"}\n', "line 2: not valid JSON"),
        ("a.jsonl", '{"text": "はい"}\n{"text": "はい",\n', "line 2: not valid JSON.*the end"),
        ("log", 'はい\n{"text": "はい"}\n', "line 1: not valid JSON"),
        ("a.jsonl", "{'text': 'はい'}\n", "line 1: not valid JSON"),
        ("a.json", '[\n {"text": "はい"},\n {"text": "はい"}\n {"text": "はい"}\n]', "line 3: not valid JSON"),
        ("a.json", '[{"text": "はい"}, {"user": "a"}]', 'line 1, item 2: there is no "text"'),
        ("a.jsonl", '{"text": "はい"}\n{"text": null}\n', 'line 2: "text" is null'),
        ("a.jsonl", '{"text": 12}\n', 'line 1: "text" is a number'),
        ("a.jsonl", '{"text": "はい", "user": []}\n', 'line 1: "user" is a list'),
        ("a.jsonl", '{"text": "はい"}\n"はい"\n', "line 2: a turn is an object"),
        ("a.jsonl", '{"text": "はい"}\n[]\n', "line 2: a turn is an object"),
        ("a.jsonl", "[" * 100_000, "line 1: .*nested too deeply"),
        ("a.txt", "はい\n" + "あ" * 100_001, "line 2: a turn is limited to 100,000"),
        ("a.csv", "user,text\na,はい\nb,はい,そうです\n", "line 3: the row has 3 cells.*quotes"),
        ("a.csv", "user,text\na\n", "line 2: the row has 1 cell"),
        ("a.csv", 'user,text\na,"はい\nb,ええ\n', 'line 2: a cell opens with " and is not closed'),
        ("a.csv", "題\n担当,回答\na,はい\n", "line 2: .*--text-column. There is: 担当, 回答"),
        ("log", "a\tはい\nb\tええ\n", "line 1: .*--format text"),
        ("a.csv", "text,text\nはい,ええ\n", "line 1: two columns are named text"),
        ("a.srt", SAMPLES["names.srt"].replace("05,000 -->", "05,000 ->"), "line 6: .* is in no cue"),
        ("a.log", SAMPLES["julius.log"][:-20], "line \\d+: the file ends inside this result"),
        ("a.jsonl", SAMPLES["deepgram.jsonl"] + '{"type": "Results"}\n', "line 8: Not a message from deepgram"),
        ("a.txt", "そうですね\n".encode() + b"\xe3\x81\n", "line 2: some bytes are not utf"),
        ("a.txt", b"OK\n\xff\xfe\n", "line 2: some bytes are not"),
        ("a.txt", "表示です\n".encode("cp932") * 9 + "ばばば\n".encode(), "line 1: some bytes are not"),
        ("a.txt", "はい\nええ\n".encode("utf-16-le"), "line 1: .*utf-16-le.*--encoding"),
        ("a.xlsx", b"PK\x03\x04", "line 1: .*Save it as CSV"),
        ("a.html", "<!doctype html>\n<p>はい", "line 1: this is a web page"),
        ("a.gz", gzip.compress(SAMPLES["plain.txt"].encode())[:-9], "is a truncated or damaged gzip"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_fault_is_reported_with_file_line_and_cause(read, name, content, message):
    with pytest.raises(InputError, match=f"{name},? {message}"):
        read(name, content)


@pytest.mark.parametrize("name", ["table.csv", "turns.jsonl"])
def test_a_column_that_was_named_must_be_there(read, name):
    with pytest.raises(InputError, match="No log has a column or key 'who', which --user-column names"):
        read(name, SAMPLES[name], columns={"user": "who"})


def test_a_time_that_cannot_be_read_matters_only_to_the_pace(read):
    assert said(read("a.csv", "time,text\n朝,はい\n")) == [(None, "はい")]
    with pytest.raises(InputError, match="line 2: '朝' is not a time"):
        read("a.csv", "time,text\n朝,はい\n", times=True)


@reusing_the_folder
@given(st.lists(st.text("あ表ｱ\"',;\t\n {<", min_size=1).map(lambda text: f"は{text}い"), min_size=1), st.data())
def test_any_text_survives_a_table(read, texts, data):
    table = io.StringIO()
    csv.writer(table, delimiter=data.draw(st.sampled_from(",\t;"))).writerows(
        [("話者", "発話"), *(("佐藤", text) for text in texts)]
    )
    saved = table.getvalue().encode(data.draw(st.sampled_from(["utf-8", "cp932", "utf-16"])))
    assert said(read("a.csv", saved)) == [("佐藤", text) for text in texts]


@reusing_the_folder
@given(st.lists(st.text(st.characters(codec="utf-8")), min_size=1), st.sampled_from([None, 0, 2]), st.booleans())
def test_any_text_survives_json(read, texts, indent, in_a_list):
    records = [{"text": text} for text in texts]
    assert [turn.text for turn in read("a.json", jsonl([records] if in_a_list else records, indent=indent))] == texts


@settings(reusing_the_folder, max_examples=400)
@given(
    st.sampled_from(sorted(SAMPLES)), st.floats(0, 1), st.integers(0, 30), st.text('{}[]",:<>\n\t0-ぁ\0', max_size=3)
)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(read, name, where, lost, added):
    at = int(where * len(SAMPLES[name]))
    try:
        turns = read(name, SAMPLES[name][:at] + added + SAMPLES[name][at + lost :], times=True)
    except InputError as error:
        assert f"{name}, line " in str(error)
    else:
        assert all(isinstance(turn.text, str) for turn in turns)
