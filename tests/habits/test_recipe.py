"""The recipes of the population and the lexicon, on corpora small enough to write here."""

import gzip
import json

import numpy as np
import pytest

from habitstream.habits.ngrams import phrase_key
from habitstream.habits.population import Population
from habitstream.habits.ranker import Ranker
from habitstream.logs import Turn
from models.recipe import population, ranking
from models.recipe.lexicon import graded, ordinary_tails
from models.recipe.vectors import Vectors
from tests.habits.talk import leaning_on, plain

LOGS = (
    "open/persona-chat",
    "open/party-chat",
    "open/hotel-search",
    "more/travel",
    "more/diet",
    "recognised/unlabelled",
)


@pytest.fixture
def corpora(tmp_path):
    for name in LOGS:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with gzip.open(tmp_path / f"{name}.jsonl.gz", "wt", encoding="utf-8") as log:
            for user in range(6):
                casual = [f"{text[:2]}は高いじゃん、そう思うよ" for text in plain(80, user)]
                for text in casual if name.startswith("recognised") else plain(8, user) + casual[:8]:
                    print(json.dumps({"user": f"{name}-{user}", "text": text}), file=log)
    (tmp_path / "speech").mkdir()
    habits = {f"speaker-{n}": ("ちなみに", "要するに", "たしかに")[n % 3] for n in range(10)}
    with (tmp_path / "speech" / "turns.jsonl").open("w", encoding="utf-8") as turns:
        for n, (user, habit) in enumerate(habits.items()):
            for text in leaning_on(habit, count=24, every=2 if n % 2 else 6, seed=n):
                print(json.dumps({"user": user, "session": user, "topic": None, "pieces": [[text]]}), file=turns)
    labels = {user: dict.fromkeys("AB", [habit] * (n % 2)) for n, (user, habit) in enumerate(habits.items())}
    (tmp_path / "speech" / "habits.json").write_text(json.dumps(labels), encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("options", [[], ["--open-only"]])
def test_it_builds_rates_and_a_ranker(corpora, options):
    population.main([*options, "--corpora", str(corpora), "-o", str(corpora / "population.hsm")])
    built = Population.load(corpora / "population.hsm")
    ranker = Ranker(**built.ranker)
    assert built.rates(phrase_key("じゃん"))[1] > 0
    assert ranker.weights["uses"] > 0
    assert (ranker == ranking.UNFITTED) == bool(options)


def test_a_word_is_graded_by_its_label_or_else_like_its_neighbours():
    words = ["天才", "秀才", "鬼才", "癌", "胃癌", "肺癌"]
    table = np.array([[1, 0.1], [1, 0], [1, 0.2], [0, 1], [0.1, 1], [0.2, 1]], np.float32)
    vectors = Vectors(dict(zip(words, range(6), strict=True)), table)
    labels = {"天才": "stance", "鬼才": "topic", "癌": "topic", "胃癌": "topic", "傑作": "stance"}
    assert graded(vectors, labels | {"鬼才": "stance"}, words, ["stance"]) == {"天才", "鬼才", "秀才", "傑作"}
    assert "鬼才" not in graded(vectors, labels, words, ["stance"])


def test_a_tail_is_ordinary_if_five_speakers_share_it():
    speakers = {str(n): [Turn("高いですね。" + "安いぽよ" * (n < 4))] for n in range(5)}
    assert ordinary_tails(speakers) == {"いですね"}
