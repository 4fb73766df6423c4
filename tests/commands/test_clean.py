import os
import subprocess
import sys

import pytest

from tests.commands.conftest import CLEAN, REPAIR, in_a_terminal, run, start


def test_all_but_the_repair_stays_as_it_is():
    others = "\n  ﾊﾞｽ停 \t\x1b[31m\0\u2028\x0b{text}\r\n\n"
    output = run("clean", input=f"{REPAIR}\r\n{others}{REPAIR}".encode()).stdout_bytes
    assert output.decode() == f"{CLEAN}\r\n{others}{CLEAN}"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
def test_a_file_from_windows_comes_out_as_utf8(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes(f"{REPAIR}\n".encode(encoding))
    assert run("clean", tmp_path / "a.txt").stdout == f"{CLEAN}\n"


@pytest.mark.parametrize("option", [("--caution", "1"), ("--protect", "かしこ")])
def test_a_cut_can_be_held_back(option):
    assert run("clean", *option, input=REPAIR).stdout == REPAIR


def test_each_line_is_answered_before_the_next_is_sent_whatever_the_locale():
    with start("clean", env={**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}) as process:
        for line, expected in [("OK", "OK"), (REPAIR, CLEAN), ("D…w", "D…w")]:
            for byte in f"{line}\n".encode():
                os.write(process.stdin.fileno(), bytes([byte]))
            assert process.stdout.readline().decode() == f"{expected}\n"
    assert process.returncode == 0


def test_a_closed_pipe_ends_it_quietly():
    with start("clean") as process:
        process.stdout.close()
        os.write(process.stdin.fileno(), f"{REPAIR}\n".encode())
        assert process.stderr.read() == b""


def test_a_pipe_loads_nothing_that_it_does_not_need():
    command = [sys.executable, "-X", "importtime", "-m", "habitstream", "clean"]
    log = subprocess.run(command, input=REPAIR.encode(), capture_output=True, check=True).stderr.decode()
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"rich", "asyncio", "sqlite3", "multiprocessing", "websockets", "habitstream.recognisers"}


def test_a_terminal_strikes_the_repair_through_and_is_not_driven(tmp_path):
    (tmp_path / "a.txt").write_text(f"{REPAIR}\n\x1b]0;題\x07\x9b2J\n", encoding="utf-8")
    first, second = in_a_terminal("clean", tmp_path / "a.txt").splitlines()
    assert first.endswith("\x1b[9mかしこ、\x1b[0mかしこまりました")
    assert second == r"\u001b]0;題\u0007\u009b2J"


def test_a_line_past_the_limit_is_named_after_the_lines_before_it():
    result = run("clean", input=f"{REPAIR}\n{'あ' * 100_001}\n", status=1)
    assert result.stdout == f"{CLEAN}\n"
    assert result.stderr.startswith("Error: standard input, line 2: A turn is limited")
