import csv
import gzip
import io
import json
import time

import pytest

from habitstream import HabitStream
from habitstream.files import bundled
from habitstream.logs import read_logs
from tests.commands.conftest import CLEAN, CONVERSATIONS, REPAIR, in_a_terminal, rows, run
from tests.logs.samples import SAMPLES, jsonl

HOSTILE = "[red]赤[/red] :smile: \x1b[2J\x9b\u202e\u2028\ud800{0}"


def counts(*arguments, input=b""):
    found = rows("habits", *arguments, input=input)
    return {row["user"]: {habit["phrase"]: habit["count"] for habit in row["catchphrases"]} for row in found}


def sample(name):
    return [json.loads(line) for line in (CONVERSATIONS / name).read_text(encoding="utf-8").splitlines()]


def test_json_has_a_line_a_turn():
    log = jsonl([{"text": REPAIR, "user": "a", "id": 1}, {"text": ""}])
    first, second = rows("replay", "-", input=gzip.compress(log.encode()))
    assert 0 < first["removed"][0].pop("confidence") <= 1
    removed = [{"start": 3, "end": 7, "text": "かしこ、", "kind": "repair"}]
    assert first == {"id": 1, "user": "a", "raw": REPAIR, "text": CLEAN, "removed": removed, "pauses": []}
    assert second == {"id": None, "user": None, "raw": "", "text": "", "removed": [], "pauses": []}


def test_every_form_shows_kinds_and_pauses():
    log = jsonl([{"text": "えーと、はい、かしこかしこまりました", "pauses": [10, 18]}])
    (row,) = rows("replay", "--remove-fillers", input=log)
    assert ([cut["kind"] for cut in row["removed"]], row["pauses"]) == (["filler", "repair"], [10, 18])
    assert rows("replay", "--remove-fillers", input=jsonl([row])) == [row]
    assert rows("replay", input=jsonl([row | {"settings": {"caution": 1}}]))[0]["settings"] == {"caution": 1}
    (cells,) = csv.DictReader(io.StringIO(run("replay", "--remove-fillers", "--csv", input=log).stdout))
    assert (cells["kinds"], cells["pauses"]) == ("filler | repair", "'10 | 18")
    transcript = run("replay", "--remove-fillers", input=log).stdout
    assert transcript == "[-えーと、-](filler)はい、[-かしこ|-]かしこまりました\n"


@pytest.mark.parametrize(("repairs", "habits"), [("default", "default"), ("araki", "ohno")])
def test_the_commands_give_what_the_api_gives(repairs, habits):
    stream = HabitStream(repair_method=repairs, habit_method=habits)
    sessions, texts = {}, []
    for turn in read_logs([CONVERSATIONS]):
        session = sessions[turn.user] = sessions.get(turn.user) or stream.session(turn.user)
        session.feed(turn.text)
        texts.append(session.end_turn(topic=turn.topic).text)
    options = (CONVERSATIONS, "--repair-method", repairs, "--habit-method", habits)
    assert [row["text"] for row in rows("replay", *options)] == texts
    assert {
        row["user"]: [(c["phrase"], c["score"]) for c in row["catchphrases"]] for row in rows("habits", *options)
    } == {user: [(c.phrase, c.score) for c in session.catchphrases()] for user, session in sessions.items()}


@pytest.mark.parametrize("numbering", [lambda n: {"id": n % 3, "session": n // 3}, lambda n: {"id": "A01"}])
def test_ids_that_do_not_tell_turns_apart_lose_no_turn(numbering):
    turns = [{**turn, "text": turn["text"].ljust(40, "。")} for turn in sample("2-weekend.jsonl")]
    assert counts(input=jsonl(turn | numbering(n) for n, turn in enumerate(turns))) == counts(input=jsonl(turns))


def test_a_store_carries_profiles_over_and_counts_a_logged_turn_once(tmp_path):
    turns = [turn | {"id": number} for number, turn in enumerate(sample("2-weekend.jsonl"))]
    run("replay", "--json", "--store", tmp_path / "db", input=jsonl(turns[:7]))
    whole = counts(input=jsonl(turns))
    assert counts("--store", tmp_path / "db", input=jsonl(turns[5:])) == whole
    assert "やっぱり" in whole["weekend-caller"]


def test_the_hint_takes_its_options():
    log, wording = CONVERSATIONS / "2-weekend.jsonl", ("--hint-style", "casual", "--hint-template", "口癖は{phrases}")
    assert rows("habits", log, *wording, "--hint-allow", "ほな")[0]["hint"].startswith("口癖は「")
    assert "やっぱり" not in rows("habits", log, "--hint-deny", "やっぱり")[0]["hint"]


def test_csv_opens_in_a_spreadsheet_as_text(tmp_path):
    risky = ["=1+1", " @SUM(A1)", "＋１", "-はい", "\t=A1", "09012345678", "1-2", "1234567890123456", "1月2日"]
    ordinary = ['「はい」,"ええ"\nと', "12", "1月2日です", REPAIR]
    run("replay", "-o", tmp_path / "a.csv", input=jsonl({"text": text, "user": "=u"} for text in risky + ordinary))
    saved = (tmp_path / "a.csv").read_bytes()
    table = list(csv.DictReader(io.StringIO(saved.decode("utf-8-sig"), newline="")))
    assert saved.startswith(b"\xef\xbb\xbf")
    assert [row["raw"] for row in table] == [f"'{text}" for text in risky] + ordinary
    assert (table[-1]["user"], table[-1]["text"], table[-1]["removed"]) == ("'=u", CLEAN, "かしこ、")


@pytest.mark.parametrize("command", ["replay", "replay --json", "replay --csv", "replay --html", "habits"])
def test_users_text_reaches_a_terminal_as_text(tmp_path, command):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": HOSTILE, "user": HOSTILE}))
    shown = in_a_terminal(*command.split(), tmp_path / "a.jsonl")
    assert r"[red]赤[/red] :smile: \u001b[2J\u009b\u202e\u2028\ud800{0}" in shown
    assert "\x1b[2J" not in shown


def test_json_gives_any_text_back_exactly():
    assert rows("replay", input=json.dumps({"text": HOSTILE}))[0]["raw"] == HOSTILE


def test_the_pace_follows_the_logs_times(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    monkeypatch.setattr(time, "monotonic", lambda: sum(waits))
    log = "time,text\n10:00:00,はい\n10:00:04,ええ\n18:00:00,あいうえおかき\n,どうも\n"
    assert run("replay", "--pace", input=log).stdout == run("replay", input=log).stdout
    run("replay", "--speed", "2", input=SAMPLES["voices.vtt"])
    assert waits == [4, 30, 1, 2.5, 2.5]


@pytest.mark.parametrize("command", ["replay", "habits", "build"])
def test_a_broken_line_is_named_and_nothing_is_written(tmp_path, command):
    (tmp_path / "a.jsonl").write_text('{"text": "a"}\n{"text": \x1b}\n')
    (tmp_path / "out").write_text("earlier")
    result = run(command, tmp_path / "a.jsonl", *(() if command == "habits" else ("-o", tmp_path / "out")), status=1)
    assert result.output.startswith(f"Error: {tmp_path / 'a.jsonl'}, line 2: not valid JSON")
    assert result.output.rstrip().isprintable()
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.jsonl", "out"]
    assert (tmp_path / "out").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("replay missing.jsonl", "missing.jsonl cannot be read"),
        ("replay empty", "empty holds no log"),
        ("replay a.txt --encoding klingon", "klingon is not an encoding"),
        ("replay a.txt --json --population missing.hsm", "missing.hsm is missing"),
        ("habits a.txt --population cut.hsm", "cut.hsm is truncated"),
        ("replay a.txt --scheduler tcp://", "looks like tcp://HOST:8786"),
        ("replay a.txt -o nowhere/a.csv", "folder is missing"),
        ("build a.txt -o empty", "not an ordinary file"),
        ("build a.txt -o a.hsm", "too small"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.txt").write_text(REPAIR, encoding="utf-8")
    (tmp_path / "cut.hsm").write_bytes((bundled("models") / "population.hsm").read_bytes()[:999])
    (line,) = run(*arguments.split(), status=1).output.splitlines()
    assert message in line


def test_an_empty_log_is_pointed_out():
    result = run("habits", "--json", input="")
    assert (result.stdout, "no turn" in result.stderr) == ("", True)


def test_in_the_demo_repairs_vanish_and_habits_emerge():
    shown = run("demo").stdout
    assert "[-駅の近くの、-]駅の近くのホテル" in shown
    assert "ゼロ九ゼロの、一二一二の、八八二二です" in shown
    assert "+ habit: やっぱり" in shown
    assert "「やっぱり」" in shown
    assert counts(CONVERSATIONS / "3-clinic.jsonl") == {"clinic-caller": {}}


def test_the_json_output_replays_as_the_same_calls():
    turns = [{"text": "はい", "user": "u", "session": call, "topic": "予約", "id": 1} for call in "ab"]
    output = run("replay", "--json", input="".join(json.dumps(turn) + "\n" for turn in turns).encode()).stdout
    assert [(row["session"], row["topic"]) for row in rows("replay", input=output)] == [("a", "予約"), ("b", "予約")]
