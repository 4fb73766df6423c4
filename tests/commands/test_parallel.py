import os
import re
import signal
from functools import partial
from itertools import groupby
from pathlib import Path

import pytest

from habitstream import HabitStreamError
from habitstream.batch import parallel
from habitstream.logs import Turn
from tests.commands.conftest import in_a_terminal, rows, run, start, write_busy_log
from tests.service.running import eventually


def process_and_speakers(part):
    return os.getpid(), [(speaker, [turn.id for turn in own]) for speaker, own in groupby(part, lambda t: t.speaker)]


def ids(part):
    return (turn.id for turn in part)


def die(part):
    os._exit(1)


def turns(count, speakers):
    return [Turn("はい", f"user-{number * number % speakers}", id=number) for number in range(count)]


@pytest.fixture(autouse=True)
def two_workers():
    with parallel.configured(2, lambda done, total: None):
        yield


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:
        yield local.scheduler_address


def test_a_part_holds_whole_speakers_in_order_and_runs_in_another_process():
    log = turns(45_000, 101)
    processes, parts = zip(*parallel.map_speakers(process_and_speakers, log), strict=True)
    expected = {}
    for turn in log:
        expected.setdefault(turn.speaker, []).append(turn.id)
    assert [speaker for part in parts for speaker in part] == list(expected.items())
    assert len(parts) > 2
    assert os.getpid() not in processes


def test_a_small_log_starts_no_process():
    assert {process for process, _ in parallel.map_speakers(process_and_speakers, turns(1_500, 101))} == {os.getpid()}


@pytest.mark.parametrize("by_speaker", [True, False])
@pytest.mark.parametrize("count", [0, 1, 25_000])
def test_results_come_in_the_logs_order(count, by_speaker):
    assert list(parallel.map_turns(ids, turns(count, 101), by_speaker=by_speaker)) == list(range(count))


def test_a_worker_that_dies_is_an_error_and_not_a_hang():
    with pytest.raises(HabitStreamError, match="worker process was killed"):
        list(parallel.map_speakers(die, turns(3_000, 101)))


@pytest.fixture(scope="module")
def outputs(busy_log, tmp_path_factory):
    def outputs(*options):
        population = tmp_path_factory.mktemp("built") / "population.hsm"
        run("build", busy_log, "-o", population, *options)
        commands = (["replay"], ["replay", "--json"], ["habits", "--json", "--population", population])
        return [population.read_bytes(), *(run(*command, busy_log, *options).stdout for command in commands)]

    return outputs


@pytest.fixture(scope="module")
def alone(outputs):
    return outputs("--workers", 1)


def test_local_processes_give_what_one_gives(outputs, alone, busy_log):
    assert outputs("--workers", 2) == alone
    assert run("replay", busy_log, "--speed", 1e9).stdout == alone[1]  # which is not split at all
    assert "+ habit" in alone[1]


def test_a_dask_cluster_gives_what_one_process_gives(outputs, alone, cluster):
    assert outputs("--scheduler", cluster) == alone


def test_processes_share_a_store(busy_log, tmp_path):
    def counts(*options):
        found = rows("habits", busy_log, *options)
        return [sorted((habit["phrase"], habit["count"]) for habit in row["catchphrases"]) for row in found]

    assert counts("--store", tmp_path / "db", "--workers", 2) == counts("--workers", 1)


@pytest.fixture(scope="module")
def long_log(tmp_path_factory):
    return write_busy_log(tmp_path_factory.mktemp("logs") / "long.jsonl", 60_000)


def workers_at_work(parent):
    """Count the children that have started the thread which watches their parent, and ignore Ctrl-C."""
    children = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
    states = [dict(re.findall(r"(\w+):\s+(\w+)", Path(f"/proc/{child}/status").read_text())) for child in children]
    return sum(
        int(state["Threads"]) > 1 and bool(int(state["SigIgn"], 16) & 1 << signal.SIGINT - 1) for state in states
    )


@pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="needs Linux's /proc")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_build_leaves_the_old_file_and_no_worker(long_log, tmp_path, stop):
    (tmp_path / "population.hsm").write_text("earlier")
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # which a background job ignores
    with start("build", long_log, "-o", tmp_path / "population.hsm", "--workers", 2, preexec_fn=heed_ctrl_c) as process:
        eventually(lambda: workers_at_work(process.pid) == 2, seconds=60)
        process.send_signal(stop)
        _, errors = process.communicate(timeout=60)  # the pipes close only when the workers have gone too
    assert process.returncode != 0
    assert b"Traceback" not in errors
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_closed_pipe_ends_a_split_replay_quietly(long_log):
    with start("replay", long_log, "--json", "--workers", 2) as process:
        assert process.stdout.readline().startswith(b'{"id": 0,')
        process.stdout.close()
        process.wait(60)
        assert process.stderr.read() == b""


def test_long_work_shows_a_progress_bar_in_a_terminal(long_log):
    assert " of 60,000 turns" in in_a_terminal("habits", long_log, "--workers", 1, until=b" of 60,000 turns")
