"""The recipes run from end to end on tiny corpora, which are made of the model-written calls."""

import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from habitstream import HabitStream, ModelError
from habitstream.files import bundled
from habitstream.modelfile import read_model, write_model
from habitstream.repairs import Araki, Learned
from habitstream.repairs.learned.description import describe, style_of
from habitstream.repairs.learned.model import KIND, VERSION, bundled_model
from habitstream.repairs.learned.network import Network
from habitstream.repairs.learned.shortlist import shortlist
from habitstream.repairs.passage import Passage
from models.recipe.examples import joined, pack
from models.recipe.labels import in_view
from models.recipe.written_calls import marked_pieces, written_calls
from tests.repairs.helpers import finish

ROOT = Path(__file__).resolve().parents[2]
LOGS = "open/persona-chat open/party-chat open/hotel-search open/movie-chat open/read-aloud"
LOGS += " more/travel more/encyclopedia more/diet recognised/unlabelled"


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    folder, lines = tmp_path_factory.mktemp("corpora"), []
    for number, (_, marked) in enumerate(written_calls()[::120]):
        pieces = marked_pieces(marked)
        names = {"id": f"turn-{number}", "user": f"user-{number}", "session": f"call-{number}", "topic": None}
        kana = "".join(piece.kana for piece in pieces)
        lines.append({**names, "text": re.sub(r"[][{}]", "", marked), "kana": kana, "pieces": [p[:4] for p in pieces]})
    log = "".join(json.dumps(line) + "\n" for line in lines).encode()
    files = {f"{name}.jsonl.gz": gzip.compress(log) for name in LOGS.split()}
    for name, content in (files | {f"{name}/turns.jsonl": log for name in ("speech", "recognised", "calls")}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def run(recipe, corpora, *arguments):
    environment = {**os.environ, "HABITSTREAM_CORPORA": str(corpora)}
    subprocess.run([sys.executable, "-m", f"models.recipe.{recipe}", *arguments], cwd=ROOT, env=environment, check=True)


def test_the_repair_recipe_fits_a_model_that_cleans(corpora, tmp_path):
    pytest.importorskip("torch")
    pytest.importorskip("lightgbm")
    run("repairs", corpora, "--output", tmp_path / "repairs.hsm", "--effort", "0.005")
    stream = HabitStream(habits=False, repair_method=Learned(tmp_path / "repairs.hsm"))
    assert finish("かしこ、かしこまりました", stream=stream).text == "かしこまりました"


@pytest.mark.parametrize("options", [[], ["--open-only"]])
def test_the_syllable_recipe_fits_a_model_that_loads(corpora, tmp_path, options):
    run("syllables", corpora, "--output", tmp_path / "syllables.hsm", *options)
    assert list(Araki(path=tmp_path / "syllables.hsm").measure("かしこかしこまりました", 0, 11))


def test_the_numpy_network_agrees_with_the_torch_one():
    """Torch reads a batch of stretches at once, and numpy one at a time."""
    torch = pytest.importorskip("torch")
    from models.recipe.network import Scorer, table_rows

    torch.manual_seed(0)
    scorer, sieve = Scorer().eval(), bundled_model().sieve
    scorer.table = torch.randint(-127, 128, scorer.table.shape) / 200  # which 8 bits hold exactly
    texts = [text for _, text in written_calls()[::150]]
    turns = [in_view(marked_pieces("".join(texts[start : start + 4])), "text") for start in range(0, len(texts), 4)]
    batch = joined([pack(((0, turn) for turn in turns), mesh) for mesh in (None, sieve)])
    with torch.no_grad():
        verdicts, by_letter = scorer(scorer.table[table_rows(batch)].sum(1), batch)
    network, judged, hesitations = Network(scorer.arrays()), [], []
    for passage in (Passage(turn.text) for turn in turns):
        hesitations += network.hesitation_log_odds(passage)
        for start, end, candidates in shortlist(sieve, passage, 0, len(passage.text)).groups():
            described = [describe(passage, candidate, style_of(passage), end) for candidate in candidates]
            judged += network.opinions(passage, start, end, described).verdicts
    assert len(judged) > 50
    torch.testing.assert_close(torch.tensor(judged), verdicts.flip(1), atol=1e-3, rtol=0)
    of_whole_turns = by_letter[batch.labels[:, 0] >= 0, -1][: len(hesitations)]
    torch.testing.assert_close(torch.tensor(hesitations), of_whole_turns, atol=1e-3, rtol=0)


def test_a_model_of_other_features_is_refused(tmp_path):
    fields, _ = read_model(bundled("models") / "repairs.hsm", KIND, VERSION)
    fields["features"]["measures"].reverse()
    write_model(tmp_path / "other.hsm", KIND, VERSION, fields, {})
    with pytest.raises(ModelError, match=r"other features \(measures\)"):
        Learned(tmp_path / "other.hsm")
