import csv
import io
import random
import re

import pytest

from habitstream import Removal
from habitstream.batch.evaluation.reading import read_marked
from habitstream.batch.evaluation.scoring import compare
from habitstream.batch.report.brackets import parse
from tests.commands.conftest import CONVERSATIONS, REPAIR, in_a_terminal, rows, run
from tests.logs.samples import jsonl

FOUND, HARMED, MISSED = "はい、[かしこ、]かしこまりました", "予約を、予約をしたいです", "[明日、いや、]今日の夜です"
TURNS = [MISSED, FOUND, "二名でお願いします", HARMED]
TOTALS = {"turns": 4, "repairs": 2, "found": 1, "harmed": 1}


def saved(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def test_json_is_one_line_of_totals():
    assert rows("evaluate", "-", input="\n".join(TURNS)) == [TOTALS]


def test_harm_comes_first_then_the_misses_then_other_cautions():
    shown = run("evaluate", "-", "--caution", "0.42", input="\n\n".join(TURNS)).stdout
    harm, misses, table, summary = shown.split("\n\n")
    assert "line 7: [-予約を、-]予約をしたいです  (confidence 0." in harm
    assert misses.splitlines()[1:] == ["  line 1: [-明日、いや、-]今日の夜です"]
    assert summary == "At caution 0.42: harmed 1 of 4 turns, and found 1 of 2 repairs.\n"
    lines = [line.split()[:4] for line in table.splitlines()[1:]]
    assert len(lines) > 4
    for caution, harmed, missed, found in lines:
        (alone,) = rows("evaluate", "-", "--caution", caution, input="\n".join(TURNS))
        assert (int(harmed), int(missed), int(found)) == (alone["harmed"], 2 - alone["found"], alone["found"])


@pytest.mark.parametrize(("option", "found"), [(("--caution", "1"), 0), (("--protect", "予約"), 1)])
def test_the_settings_are_scored(option, found):
    assert rows("evaluate", "-", *option, input="\n".join(TURNS)) == [TOTALS | {"found": found, "harmed": 0}]


@pytest.mark.parametrize(
    ("brackets", "cuts", "wrong", "missed"),
    [
        ("[かしこ]、かしこまりました", "[かしこ、]かしこまりました", 0, 0),
        ("かしこ、[かしこ]まりました", "[かしこ、]かしこまりました", 0, 0),
        ("予[約を予]約を[あ]", "[予約を]予約をあ", 0, 1),
        ("[あ、][あ、]あの", "[あ、あ、]あの", 0, 0),
        ("[あ、あ、]あの", "[あ、][あ、]あの", 0, 0),
        ("[あ、]あ、[あ]の", "[あ、あ、]あの", 0, 0),
        ("[あ、あ、]あの", "[あ、]あ、あの", 0, 1),
        ("[あ、]あ、あの", "[あ、あ、]あの", 1, 0),
        ("[き、]昨日は、いろいろ", "[き、]昨日は、[いろ]いろ", 1, 0),
        ("はい、それは[はい]", "[はい、]それははい", 1, 1),
        ("[あ]ああいあ", "[あ]あ[あ]いあ", 1, 0),
        ("[予約を、]えー、予約を", "[予約を、えー、]予約を", 1, 0),
    ],
)
def test_a_cut_is_judged_by_the_text_that_it_leaves(brackets, cuts, wrong, missed):
    (turn, repairs), (_, spans) = parse(brackets), parse(cuts)
    verdict = compare(turn.text, repairs, tuple(Removal(start, end, "", 0.9) for start, end in spans))
    assert (len(verdict.wrong), len(verdict.missed)) == (wrong, missed)


def test_no_harm_means_that_every_meant_letter_is_left_in_order():
    chance = random.Random(0)

    def some_spans(text):
        edges = sorted(chance.sample(range(len(text) + 1), 2 * chance.randrange(3)))
        spans = list(zip(edges[::2], edges[1::2], strict=True))
        return spans, "".join(c for i, c in enumerate(text) if not any(a <= i < b for a, b in spans))

    for _ in range(3_000):
        text = "".join(chance.choices("あい", k=8))
        (repairs, meant), (cuts, left) = some_spans(text), some_spans(text)
        verdict = compare(text, repairs, tuple(Removal(start, end, "", 0.9) for start, end in cuts))
        assert verdict.wrong or re.search(".*".join(meant), left)
        assert (meant == left) == (not verdict.wrong and not verdict.missed)


@pytest.mark.parametrize(
    ("name", "text", "encoding", "options"),
    [
        ("a.txt", "\r\n".join(f"　{turn} " for turn in TURNS), "utf-8-sig", ()),
        ("a.txt", "\n".join(TURNS).replace("[", "［").replace("]", "］"), "cp932", ()),
        ("a.csv", "10月の通話\n\n番号,発話\n" + "".join(f'1,"{turn}"\n,\n' for turn in TURNS), "cp932", ()),
        ("a.csv", "\n".join(["text", *TURNS]), "utf-8", ()),
        ("a.csv", "\n".join(TURNS), "utf-8", ("--format", "text")),
        ("a.txt", "text\tメモ\n" + "".join(f"{turn}\t[確認]\n" for turn in TURNS), "utf-16", ()),
        ("a.csv", "text;正解\n" + "".join(f"はい;{turn}\n" for turn in TURNS), "utf-8", ("--text-column", "正解")),
    ],
)
def test_text_and_spreadsheets_score_alike(tmp_path, name, text, encoding, options):
    assert rows("evaluate", saved(tmp_path / name, text, encoding), *options) == [TOTALS]


@pytest.mark.parametrize(("name", "head"), [("a.txt", "はい\n\n"), ("a.csv", "text\nはい\n")])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("はい、[かしこ、かしこまりました", "the [ at character 4 is not closed"),
        ("かしこ、］かしこ", "the ］ at character 5 closes no bracket"),
        ("[あ、[あ、]]あの", "the [ at character 4 opens inside another"),
        ("はい[、]どうも", "the [ at character 3 holds no word"),
        ("[-かしこ、-]かしこ", "[-this-] is how a transcript shows a cut"),
        pytest.param("あ" * 100_001, "a turn is limited", id="too long"),
    ],
)
def test_a_bad_bracket_gets_its_file_and_line(tmp_path, name, head, line, cause):
    result = run("evaluate", saved(tmp_path / name, f"{head}{line}\nはい\n"), status=1)
    assert result.output.startswith(f"Error: {tmp_path / name}, line 3: {cause}")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "\n", "holds no turn"),
        ("a.txt", jsonl([{"text": FOUND, "pauses": [3]}]), "this is JSON"),
        ("a.csv", f"番号,正解\n1,{FOUND}\n", "--text-column"),
        ("a.txt", f"1\t{FOUND}\n2\t{HARMED}\n", "--text-column"),
    ],
)
def test_a_file_that_cannot_be_scored_says_why(tmp_path, name, text, message):
    assert message in run("evaluate", saved(tmp_path / name, text), status=1).output


def test_brackets_in_a_column_that_was_not_read_are_not_passed_over(tmp_path):
    sheet = saved(tmp_path / "a.csv", f"text,正解\n{REPAIR},{FOUND}\n")
    assert "line 2: " in run("evaluate", sheet, status=1).output
    assert rows("evaluate", sheet, "--text-column", "text") == [{"turns": 1, "repairs": 0, "found": 0, "harmed": 1}]


def test_a_terminal_is_not_driven(tmp_path):
    shown = in_a_terminal("evaluate", saved(tmp_path / "a.txt", "[\x1b]\x9b2J\\u001b\n"))
    assert r"\u009b2J\u001b" in shown


@pytest.mark.parametrize("name", ["turns.txt", "turns.csv"])
def test_replays_own_file_scores_as_all_found_until_it_is_corrected(tmp_path, name):
    path, cuts = tmp_path / name, [row["removed"] for row in rows("replay", CONVERSATIONS)]
    run("replay", CONVERSATIONS, "--brackets", "-o", path)
    count = sum(map(len, cuts))
    assert rows("evaluate", path) == [{"turns": len(cuts), "repairs": count, "found": count, "harmed": 0}]
    path.write_bytes(path.read_bytes().replace("[駅の近くの、]".encode(), "駅の近くの、".encode()))
    assert rows("evaluate", path) == [{"turns": len(cuts), "repairs": count - 1, "found": count - 1, "harmed": 1}]


@pytest.mark.parametrize("name", ["turns.txt", "turns.csv"])
def test_any_text_and_its_pauses_survive_the_round_trip(tmp_path, name):
    chance = random.Random(0)
    parts = [*"[]［］|｜\\'\"=+-@,;{` 　\t\r\n\0\x1b\x85\u2028\ufeff\ud800😀", "0120", "\\u0041", "えーと、", REPAIR]
    texts = ['{"text": 1}', "=1+1", "'=1+1", "0120", "1-2", "[笑]", "text"]
    texts += ["".join(chance.choices(parts, k=chance.randint(1, 7))) + chance.choice(["は", "は "]) for _ in range(300)]
    log = [{"text": text, "pauses": sorted(chance.sample(range(1, len(text) + 1), k=1))} for text in texts]
    log[6]["pauses"] = []
    lines = jsonl(log).encode(errors="backslashreplace")
    run("replay", "--remove-fillers", "--brackets", "-o", tmp_path / name, input=lines)
    read = [marked.turn for _, marked in read_marked(str(tmp_path / name), None, None, None)]
    assert [{"text": turn.text, "pauses": list(turn.breaks)} for turn in read] == log
    (totals,) = rows("evaluate", tmp_path / name, "--remove-fillers")
    assert (totals["found"], totals["harmed"]) == (totals["repairs"], 0)


def test_a_spreadsheet_runs_no_cell_of_the_file_to_correct():
    log = jsonl([{"text": "=1+1", "user": "@u", "id": 1}] * 2 + [{"text": " "}])
    sheet = run("replay", "--brackets", "--csv", input=log).stdout.removeprefix("\ufeff")
    assert list(csv.reader(io.StringIO(sheet))) == [["id", "user", "session", "text"], ["1", "'@u", "", "'=1+1"]]
