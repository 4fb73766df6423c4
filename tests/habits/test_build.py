from pathlib import Path

import numpy as np
import pytest

from habitstream import HabitStream, InputError, ModelError
from habitstream.batch.parallel import configured
from habitstream.batch.sampling import read_sample
from habitstream.habits.build import build_population, merge
from habitstream.habits.ngrams import extended, phrase_key, text_hash
from habitstream.habits.population import Population
from habitstream.logs import Turn
from habitstream.modelfile import read_model, write_model
from tests.habits.plants import planted
from tests.habits.talk import leaning_on, log, phrases, plain, say


def count_of(population, word):
    return population.gram(extended(0, text_hash(word)))[0]


def test_what_the_whole_population_says_is_no_habit(tmp_path):
    turns = [Turn(text, f"user-{n}") for n in range(6) for text in leaning_on("ちなみに", seed=n)]
    assert build_population(turns, tmp_path / "own.hsm")[:2] == (6, 360)
    session = HabitStream(population=tmp_path / "own.hsm").session(None)
    say(session, leaning_on("ちなみに", "要するに", count=90, every=2))
    assert phrases(session) == ["要するに"]


def test_a_speaker_who_is_in_the_population_still_stands_out(tmp_path):
    own = leaning_on("そうですね", every=1)
    build_population(log() + [Turn(text, "user") for text in own], tmp_path / "own.hsm")
    say(session := HabitStream(population=tmp_path / "own.hsm").session(None), own)
    assert phrases(session) == ["そうですね"]


def test_it_counts_clean_text_and_keeps_only_what_five_speakers_use():
    said = [Turn("かしこ、かしこまりました、朝顔", str(n)) for n in range(5)] + [Turn("夕顔", str(n)) for n in range(4)]
    population = merge([read_sample(sorted(said, key=lambda turn: turn.user))])
    assert [count_of(population, word) for word in ("朝顔", "夕顔", "かしこ")] == [5, 0, 0]


def test_parts_merge_to_the_whole():
    turns = log()
    whole, merged = merge([read_sample(turns)]), merge([read_sample(turns[n : n + 80]) for n in range(0, 480, 80)])
    for name in "phrase_keys", "gram_hashes", "gram_counts":
        np.testing.assert_array_equal(getattr(merged, name), getattr(whole, name))
    for name in "phrase_rates", "gram_entropies":
        np.testing.assert_allclose(getattr(merged, name), getattr(whole, name), rtol=1e-6)


def test_one_process_several_and_a_dask_cluster_write_the_same_file(tmp_path):
    distributed = pytest.importorskip("distributed")
    turns = log(speakers=30, turns=80)
    for workers in 1, 2:
        with configured(workers, lambda done, total: None):
            build_population(turns, tmp_path / f"local-{workers}.hsm")
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0") as cluster:
        build_population(turns, tmp_path / "dask.hsm", scheduler=cluster.scheduler_address)
    assert len({path.read_bytes() for path in tmp_path.glob("*.hsm")}) == 1


@pytest.mark.parametrize("turns", [[], log(speakers=4, turns=100), log(speakers=10, turns=5)])
def test_a_log_too_small_says_what_is_needed_and_writes_nothing(tmp_path, turns):
    with pytest.raises(InputError, match="at least 5 speakers and 200 turns"):
        build_population(turns, tmp_path / "own.hsm")
    assert not list(tmp_path.iterdir())


def test_a_newer_population_is_refused(tmp_path):
    write_model(tmp_path / "newer.hsm", "population", 3, {}, {})
    with pytest.raises(ModelError, match="newer"):
        HabitStream(population=tmp_path / "newer.hsm")


def test_a_version_2_file_with_a_table_of_topics_opens(tmp_path):
    build_population(log(), tmp_path / "own.hsm")
    fields, arrays = read_model(tmp_path / "own.hsm", "population", 2)
    write_model(tmp_path / "older.hsm", "population", 2, fields, arrays | {"topic_keys": np.zeros(0, np.uint32)})
    assert Population.load(tmp_path / "older.hsm").turns == 480


def test_version_1_opens_whole():
    population = Population.load(Path(__file__).parent / "population-v1.hsm")
    assert (population.speakers, population.turns) == (6, 240)
    assert count_of(population, "好き") == 31  # as in the log that it was built from
    assert min(population.rates(phrase_key("わい"))) > 0


@pytest.mark.parametrize("habit", ["ちなみに", "控えめに言って"])
def test_a_version_1_population_serves_the_open_vocabulary(habit):
    session = HabitStream(population=Path(__file__).parent / "population-v1.hsm").session(None)
    say(session, leaning_on(habit))
    assert phrases(session) == [habit]


def test_a_dialect_that_everybody_speaks_is_no_habit(tmp_path):
    def dialect(seed):
        return planted(plain(60, seed), "ばい", "dialect endings", "appended", seed)

    build_population([Turn(text, f"user-{n}") for n in range(6) for text in dialect(n)], tmp_path / "own.hsm")
    for population, expected in (None, ["ばい"]), (tmp_path / "own.hsm", []):
        say(session := HabitStream(population=population).session(None), dialect(9))
        assert phrases(session) == expected
