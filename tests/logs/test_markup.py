"""Only speech is read as speech: the rest is understood, or refused with its cause."""

import pytest

from habitstream import InputError
from tests.logs.samples import jsonl

ONE, TWO = "来週の、来週の金曜日です。", "わかりました。"


def short(value):
    return ascii(value)[:40]


def srt(*cues):
    """Each cue is its start, its end and its text."""
    timing = "{}\n00:00:{:06.3f} --> 00:00:{:06.3f}\n{}\n\n"
    return "".join(timing.format(number, *cue) for number, cue in enumerate(cues, 1))


@pytest.mark.parametrize(
    "form",
    [
        "[佐藤 太郎] 10:00:01\n{}\n\n[鈴木] 10:00:05\n{}\n",
        "佐藤 太郎   0:03\n{}\n\n鈴木   0:07\n{}\n",
        "佐藤 太郎 (00:03): {}\n鈴木 (00:07): {}\n",
        "佐藤 太郎 [00:00:03]\n{}\n鈴木 [00:00:07]\n{}\n",
        "佐藤 太郎: [00:03] {}\n鈴木: [00:07] {}\n",
        "2026/10/01 10:00:01 佐藤 太郎：{}\n2026/10/01 10:00:05 鈴木：{}\n",
        "2026-10-01T10:00:01+09:00 [佐藤 太郎] {}\n2026-10-01T10:00:05+09:00 [鈴木] {}\n",
        "[1.0s - 2.5s] 佐藤 太郎: {}\n[5.0s - 6.0s] 鈴木: {}\n",
        srt((1, 2, "（佐藤 太郎）{}"), (5, 6, "（鈴木）\n{}")),
    ],
    ids=short,
)
def test_names_and_times(read, form):
    first, second = read("a.txt", form.format(ONE, TWO))
    assert [(turn.user, turn.text) for turn in (first, second)] == [("佐藤 太郎", ONE), ("鈴木", TWO)]
    assert second.start - first.start == 4


@pytest.mark.parametrize(
    "form",
    [
        "[00:00:01] {}\n[00:00:05] {}\n",
        "00:01 {}\n00:05 {}\n",
        "0:01\n{}\n0:05\n{}\n",
        "(0:01) {}\n(0:05) {}\n",
        "00:00:01 - 00:00:03: {}\n00:00:05 - 00:00:06: {}\n",
        "0:00:01.000,0:00:03.000\n{}\n\n0:00:04.000,0:00:05.000\n{}\n",
        "00:01.000 --> 00:02.000 {}\n00:05.000 --> 00:06.000 {}\n",
        "Detected language 'ja'\n[0.00s -> 2.00s] {}\n[2.00s -> 4.00s] {}\n",
        "whisper_init: loading\n" * 40 + "main: processing '会議.wav'\n[00:00:00.000 --> 00:00:03.000]  {}\n"
        "whisper_print_progress_callback: progress =  50%\n[00:00:03.000 --> 00:00:06.000]  {}\n"
        "[00:00:06.000 --> 00:00:09.000]  [BLANK_AUDIO]\n\nwhisper_print_timings: total time = 9 ms\n",
        "STAT: include config\nsentence1: silB {} silE\nsentence1: [s] {} [/s]\nsentence1: <s> </s>\n",
        srt((0, 2, "<c.japanese>&lrm;{}</c>"), (2, 3, "[音楽]"), (3, 4, "♪～"), (4, 6, "<span>{}</span>")),
        srt((0, 2, "- {}\n- {}")),
        '{{"text": "来週", "is_final": false}}\n{{"text": "{}", "is_final": true}}\n{{"text": "{}", "is_final": true}}',
        '{{"type": "partial", "text": "来週"}}\n{{"type": "final", "text": "{}"}}\n{{"type": "final", "text": "{}"}}',
        "text,is_partial\n来週,TRUE\n{},FALSE\n{},FALSE\n",
        '{{"segment": 1, "text": "{}"}}\n{{"segment": 1, "text": "{}"}}',
    ],
    ids=short,
)
def test_only_the_words_are_read(read, form):
    assert [(turn.user, turn.text) for turn in read("a.txt", form.format(ONE, TWO))] == [(None, ONE), (None, TWO)]


@pytest.mark.parametrize(
    ("cues", "pieces"),
    [
        ([(0, 2, "<ruby>明日<rp>(</rp><rt>あした</rt><rp>)</rp></ruby>です")], ["明日です"]),
        ([(0, 2, "（えー）そうです"), (2, 3, "-5度です")], ["（えー）そうです", "-5度です"]),
        ([(0, 2, " \n卵です"), (2, 2.01, "卵です\n "), (2.01, 4, "卵です\n次は砂糖")], ["卵です", "次は砂糖"]),
        (
            [(0, 1, "卵です"), (1, 2, "卵です\nはい"), (2, 3, "はい\nはい"), (3, 4, "はい\n砂糖")],
            ["卵です", "はい", "はい", "砂糖"],
        ),
        ([(0, 1, "そうです"), (1, 2, "そうです\n卵です")], ["そうです", "そうです卵です"]),
        (
            [(0, 1, "<u>卵</u>を割る"), (1, 2, "卵<u>を</u>割る"), (2, 3, "卵を割る"), (3, 4, "卵を<u>割る</u>")],
            ["卵を割る"],
        ),
        ([(n / 4, (n + 1) / 4, word) for n, word in enumerate(["この", "子", "の", "子供"])], ["この子の子供"]),
    ],
    ids=["ruby", "no markup", "flashing", "rolling", "said twice", "highlighted", "a word a cue"],
)
def test_each_spoken_word_of_subtitles_is_read_once(read, cues, pieces):
    assert [turn.pieces for turn in read("a.srt", srt(*cues))] == [pieces]


GROWING = ["はい", "はい、そう", "はい、そうです"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Loading the model...\nはい\n", "line 1: .*console"),
        ("はい\n" * 300 + "[INFO] 認識を開始\n", "line 301: .*console"),
        ("2026-10-01 10:00:01 INFO user: はい\n2026-10-01 10:00:02 INFO user: ええ\n", "is not a speaker"),
        ("RECOGNIZING: はい\nRECOGNIZED: はい、そうです\n", "'RECOGNIZING' is not a speaker"),
        ("日時: 10月1日\n佐藤: はい\n佐藤: ええ\n", "'日時' is not a speaker"),
        ("会議の記録\n佐藤: はい\n鈴木: ええ\n", "line 2: .*a name"),
        ("会議の記録\n[00:00:01] はい\n", "line 2: .*a time"),
        ("佐藤 太郎 0:03\nはい\n鈴木 花子 0:09\nええ\n", "line 1: .*a time"),
        ("00:03 佐藤\nはい\n00:09 鈴木\nええ\n", "line 1: .*a time"),
        ("00:03 佐藤 はい\n00:09 鈴木 ええ\n00:12 佐藤 では\n", "line 1: .*a name with no colon"),
        ("佐藤「はい」\n鈴木「ええ」\n", "a name"),
        ("utt001 はい\nutt002 ええ\n", "an id"),
        ("<s> はい </s>\n<s> ええ </s>\n", "a tag"),
        ("silB はい silE\n", "a recogniser's mark"),
        ("Segment(id=1, text='はい')\n", "console"),
        ("<|ja|>はい\n", "a recogniser's mark"),
        ("認識結果: はい\n", "a label"),
        (jsonl([{"text": "はいええ", "words": [{"speaker": 1}, {"speaker": 2}]}]), "several speakers"),
        ("[Script Info]\nTitle: a\n", "ASS subtitles"),
        ("\n".join(GROWING), "interims"),
        (jsonl({"seq": n, "text": text} for n, text in enumerate(GROWING)), "interims"),
        (srt(*((n, n + 1, text) for n, text in enumerate(GROWING))), "interims"),
        (jsonl([{"message": "AddTranscript", "metadata": {"transcript": "はい"}}]), '"message" holds no Japanese'),
        (jsonl([{"results": [{"alternatives": [{"content": "はい"}]}]}]), 'there is no "text"'),
        (jsonl([{"transcript": "AI: どうぞ\nUser: はい"}]), "a whole dialogue"),
    ],
    ids=short,
)
def test_what_is_not_understood_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read("a.txt", content)


def test_a_label_holds_until_the_next_and_a_marked_filler_is_none(read):
    turns = read(
        "a.srt", srt((0, 1, "佐藤: はい"), (3, 4, "(えー)そう"), (6, 7, "鈴木: ええ"), (9, 10, "(F あの)では"))
    )
    assert [(turn.user, turn.text) for turn in turns] == [
        ("佐藤", "はい"),
        ("佐藤", "(えー)そう"),
        ("鈴木", "ええ"),
        ("鈴木", "(F あの)では"),
    ]


def test_a_named_format_is_believed(read):
    assert len(read("a.txt", "\n".join([*GROWING, "[00:01] INFO はい"]), format="text")) == 4
    assert len(read("a.txt", jsonl({"seq": 1, "text": text} for text in GROWING), format="jsonl")) == 3
    assert len(read("a.txt", jsonl({"text": text} for text in GROWING))) == 3


def test_whisper_cpps_broken_bytes_matter_only_in_the_text(read):
    segment = {"offsets": {"from": 0, "to": 9}, "text": ONE + TWO, "tokens": [{"text": "TOKEN"}]}
    saved = jsonl([{"transcription": [segment]}], indent=1).encode()
    assert [turn.text for turn in read("a.json", saved.replace(b"TOKEN", b"\xe3\x81"))] == [ONE + TWO]
    with pytest.raises(InputError, match="bytes of the text are broken"):
        read("a.json", saved.replace("。".encode(), b"\xe3\x80"))
