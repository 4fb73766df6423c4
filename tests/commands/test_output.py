"""An output never takes the place of a file that the command uses."""

import shutil
from pathlib import Path

import pytest

from habitstream.files import bundled
from tests.commands.conftest import REPAIR, run, start
from tests.logs.samples import jsonl


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("logs").mkdir()
    Path("logs/in.jsonl").write_text(jsonl([{"text": REPAIR, "user": "u"}]), encoding="utf-8")
    Path("words.txt").write_text("かしこ\n", encoding="utf-8")
    shutil.copy(bundled("models") / "population.hsm", "people.hsm")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def by_symbolic_link(path):
    Path("link").symlink_to(path)
    return "link"


def by_hard_link(path):
    Path("link").hardlink_to(path)
    return "link"


@pytest.mark.parametrize("route", [str, "logs/../{}".format, by_symbolic_link, by_hard_link])
@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("logs/in.jsonl", "one of the logs"),
        ("words.txt", "a protect file"),
        ("people.hsm", "the population"),
        ("a.db", "the store"),
    ],
)
def test_a_file_in_use_is_refused_by_any_path(route, path, role):
    if role == "the store":
        run("replay", "logs", "--store", "a.db")
    output, before = route(path), contents()
    options = "--protect-file", "words.txt", "--population", "people.hsm", "--store", "a.db"
    assert f"{output} is {role}." in run("replay", "logs", *options, "-o", output, status=1).output
    assert contents() == before


@pytest.mark.parametrize(
    ("store", "output"), [("a.db", "a.db"), ("a.db", "a.db-wal"), ("~/a.db", "a.db"), ("logs", "logs/profiles.db")]
)
def test_a_store_that_is_yet_to_be_made_is_refused(store, output):
    assert "is the store" in run("replay", "logs", "--store", store, "-o", output, status=1).output
    assert not Path(output).exists()


@pytest.mark.parametrize("arguments", ["replay -", "replay", "build -"])
def test_the_file_behind_standard_input_is_refused(arguments):
    before = contents()
    with Path("logs/in.jsonl").open() as log, start(*arguments.split(), "-o", "logs/in.jsonl", stdin=log) as process:
        assert b"is one of the logs" in process.communicate(timeout=120)[1]
    assert (process.returncode, contents()) == (1, before)


@pytest.mark.parametrize("name", ["out.jsonl", "out.html"])
def test_a_private_output_stays_private(name):
    Path(name).touch(0o600)
    run("replay", "logs", "-o", name)
    assert "かしこまりました" in Path(name).read_text(encoding="utf-8")
    assert Path(name).stat().st_mode & 0o777 == 0o600


def test_a_new_output_is_as_private_as_the_log():
    Path("usual").touch()
    run("replay", "logs", "-o", "shared.html")
    Path("logs/in.jsonl").chmod(0o600)
    run("replay", "logs", "-o", "private.html")
    run("replay", "-o", "piped.html", input=REPAIR)
    modes = [Path(name).stat().st_mode & 0o777 for name in ("usual", "shared.html", "piped.html", "private.html")]
    assert modes == [modes[0]] * 3 + [0o600]


def test_a_dash_is_standard_output_and_a_workbook_is_refused():
    before = contents()
    assert run("replay", "logs", "--json", "-o", "-").stdout == run("replay", "logs", "--json").stdout
    assert "Name a .csv" in run("replay", "logs", "-o", "turns.xlsx", status=2).output
    assert contents() == before
