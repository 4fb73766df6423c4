"""No words go to the wrong person. The calls are model-written."""

import json

import pytest
from click.testing import CliRunner

from habitstream import InputError
from habitstream.cli import main
from habitstream.logs import read_logs
from tests.logs.samples import jsonl

AGENT = "かしこまりました"


def calls(header, agent, customer, ids=True):
    rows = [(1, agent, AGENT), (1, customer, "明日です"), (2, agent, AGENT), (2, customer, "今日です")]
    return header + "\n" + "".join(f"c{n},{f'u{n},' if ids else ''}{who},{text}\n" for n, who, text in rows)


def people(turns):
    """Return what each person said."""
    said = {}
    for turn in turns:
        said.setdefault(turn.speaker, []).append(turn.text)
    return list(said.values())


ROLES = [("オペレーター", "お客様"), ("AGENT", "CUSTOMER"), ("ｵﾍﾟﾚｰﾀ", "顧客"), ("OP", "CU"), ("担当者", "お客さま")]


@pytest.mark.parametrize(("agent", "customer"), ROLES)
@pytest.mark.parametrize("column", ["話者", "話者区分", "ParticipantRole", "役割", "名前", "区分", "誰が"])
def test_a_role_is_not_a_name_whatever_its_column_is_called(read, column, agent, customer):
    turns = read("a.csv", calls(f"通話ID,顧客ID,{column},発話", agent, customer))
    assert [(turn.user, turn.text) for turn in turns] == [("u1", "明日です"), ("u2", "今日です")]
    turns = read("a.csv", calls(f"通話ID,{column},発話", agent, customer, ids=False))
    assert people(turns) == [["明日です"], ["今日です"]]


@pytest.mark.parametrize(
    "agent", ["オペレーター1", "Agent 2", "佐藤(オペレーター)", "店員A", "予約ボット", "CUSTOM_BOT"]
)
def test_an_agents_role_may_come_with_a_name(read, agent):
    assert people(read("a.csv", calls("通話ID,話者,発話", agent, "鈴木", ids=False))) == [["明日です", "今日です"]]


@pytest.mark.parametrize("name", ["Ai", "Aiko", "Bob", "相田", "user1", "Opal"])
def test_a_name_is_not_a_role(read, name):
    assert [turn.user for turn in read("a.csv", f"話者,発話\n{name},はい\n")] == [name]


def test_roles_in_a_column_of_ids(read):
    assert people(read("a.csv", calls("session,user,text", "agent", "customer", ids=False))) == [
        ["明日です"],
        ["今日です"],
    ]


def test_a_recorded_user_may_have_any_id(read):
    ids = ["agent", "user", "SPEAKER_00"]
    assert [turn.user for turn in read("a.jsonl", jsonl({"text": "", "user": id, "pauses": []} for id in ids))] == ids


def test_a_role_word_in_another_column_drops_no_turn(read):
    assert len(read("a.csv", "分類,model,発話\nAI,gpt,はい\n旅行,gpt,ええ\n")) == 2


@pytest.mark.parametrize(
    ("header", "agent", "customer", "ids"),
    [
        ("通話ID,顧客ID,話者,発話", "田中", "お客様", True),
        ("通話ID,顧客ID,話者,発話", "SPEAKER_00", "SPEAKER_01", True),
        ("通話ID,顧客ID,channel,発話", "0", "1", True),
        ("通話ID,顧客ID,区分,発話", "相談員", "顧客", True),
        ("通話ID,役割,発話", "甲", "乙", False),
    ],
)
def test_roles_that_cannot_be_told_are_refused_until_named(read, tmp_path, header, agent, customer, ids):
    turns = read("a.csv", calls(header, agent, customer, ids), agent_roles=[agent])
    assert people(turns) == [["明日です"], ["今日です"]]
    with pytest.raises(InputError, match=f"line 3: the speakers '{agent}' and '{customer}'.*--agent-role"):
        next(read_logs([tmp_path / "a.csv"]))


def test_the_commands_options(tmp_path):
    (tmp_path / "a.csv").write_text(calls("通話ID,顧客ID,向き,発話", "受", "発"), encoding="utf-8")
    replay = ["replay", str(tmp_path / "a.csv"), "--json", "--workers", "1", "--role-column", "向き", "--agent-role"]
    lines = CliRunner().invoke(main, [*replay, "受"]).stdout.splitlines()
    assert [json.loads(line)["raw"] for line in lines] == ["明日です", "今日です"]
    assert "No log has a speaker or role '愛'" in CliRunner().invoke(main, [*replay, "愛"]).output


def _contact(role, text, **fields):
    return {"ParticipantId": role, "Content": text, "BeginOffsetMillis": 0, **fields}


_LIVEKIT = [
    {"type": "agent_handoff", "new_agent_id": "a"},
    {"type": "message", "role": "assistant", "content": [AGENT]},
    {"type": "function_call", "name": "book", "arguments": "{}"},
    {"type": "message", "role": "user", "content": ["明日です"]},
]
_SEGMENTS = [
    {"Transcript": _contact(role, text, ParticipantRole=role)}
    for role, text in [("AGENT", AGENT), ("CUSTOMER", "明日です")]
]


@pytest.mark.parametrize(
    "content",
    [
        f"assistant: {AGENT}\n何時がよろしいですか\n- 七時\n- 八時\nuser: 明日です\n",
        f"[2026-10-01 10:00:01] bot: {AGENT}\n[2026-10-01 10:00:03] user: 明日です\n",
        f"【オペレーター】{AGENT}\n【お客様】明日です\n",
        f"WEBVTT\n\n00:01.000 --> 00:02.000\n<v Agent>{AGENT}\n\n00:02.000 --> 00:03.000\n<v Customer>明日です\n",
        f"1\n00:00:01,000 --> 00:00:02,000\n店員：{AGENT}\n客：明日です\n",
        [{"type": "ai", "content": AGENT}, {"type": "human", "content": "明日です"}],
        [{"type": "ai", "data": {"content": AGENT}}, {"type": "human", "data": {"content": "明日です"}}],
        [{"text": AGENT, "is_bot": True}, {"text": "明日です", "is_bot": False}],
        {
            "segments": [
                {"start": 0, "speaker": "agent", "text": AGENT},
                {"start": 1, "speaker": "user", "text": "明日です"},
            ]
        },
        {"transcript": [{"role": "agent", "message": None}, {"role": "user", "message": "明日です"}]},
        {"items": _LIVEKIT},
        {"room_id": "r", "agent_name": "a", "chat_history": {"items": _LIVEKIT}},
        {"Transcript": [_contact("AGENT", AGENT), _contact("CUSTOMER", "明日です")]},
        {
            "Participants": [{"ParticipantId": "7", "ParticipantRole": "AGENT"}],
            "Transcript": [
                _contact("7", AGENT),
                _contact("CUSTOMER", "明日です"),
                _contact("CUSTOMER", "{}", Type="EVENT"),
            ],
        },
        {"Segments": [{"Utterance": {"PartialContent": "明日"}}, *_SEGMENTS, {"Categories": {}}]},
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_the_agent_is_left_out_of_any_format(read, content):
    turns = read("log", content if isinstance(content, str) else jsonl([content]))
    assert [(turn.user, turn.text) for turn in turns] == [(None, "明日です")]


@pytest.mark.parametrize(
    "form",
    [
        "SPEAKER_00: TEXT\n",
        "[00:00.000 --> 00:02.000] (speaker 0) TEXT\n",
        "話者,発話\n話者1,TEXT\n",
        "speaker,text\n0,TEXT\n",
        '{"user": "SPEAKER_00", "text": "TEXT"}',
        '{"segments": [{"speaker": "A", "start": 0, "text": "TEXT"}]}',
    ],
)
def test_a_numbered_speaker_is_one_person_in_one_recording_only(read, tmp_path, form):
    (monday,), (tuesday,) = (read("log", form.replace("TEXT", text)) for text in ("明日です", "今日です"))
    assert monday.user != tuesday.user
    (tmp_path / "moved").mkdir()
    (tmp_path / "moved" / "log").write_bytes(form.replace("TEXT", "今日です").encode("cp932"))
    assert [turn.user for turn in read_logs([tmp_path / "log", tmp_path / "moved" / "log"])] == [tuesday.user] * 2


def test_numbered_speakers_of_two_recordings_in_one_file(read):
    assert len(people(read("a.csv", calls("通話ID,話者,発話", "A", "B", ids=False)))) == 4
    assert len(people(read("a.jsonl", jsonl([{"segments": [{"speaker": "A", "start": 0, "text": "はい"}]}] * 2)))) == 2


def test_a_speakers_id_may_be_a_small_number(read):
    assert [turn.user for turn in read("a.csv", "session,speaker_id,text\na,1,はい\nb,1,ええ\n")] == ["1", "1"]
