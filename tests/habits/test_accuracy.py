"""Floors that catch a regression. The bundled ranker has seen these speakers, so they are no estimate of accuracy."""

import pytest

from habitstream.batch.sampling import read_sample
from habitstream.files import bundled
from habitstream.habits.build import merge
from habitstream.habits.norms import Norms
from habitstream.habits.ohno import Ohno
from habitstream.habits.population import Population
from habitstream.habits.ranker import Ranker
from habitstream.habits.salience import Salience
from models.recipe.speakers import speech, split_units
from tests.benchmarks.habits import by_fold, run, score
from tests.shared import SHARED, needs_shared

pytestmark = needs_shared


@pytest.fixture(scope="module")
def without():
    samples = {user: read_sample(turns, split_units) for user, turns in speech(SHARED / "corpora").items()}
    return by_fold(lambda left_out: merge([samples[user] for user in samples if user not in left_out]), folds=5)


@pytest.mark.parametrize(("view", "floor"), [("text", 68), ("kana", 63)])
def test_the_default_stays_above_its_floor(without, view, floor):
    ranker = Ranker(**Population.load(bundled("models") / "population.hsm").ranker)
    methods = {population: Salience(Norms(population), ranker) for population in set(without.values())}
    assert score(run({user: methods[without[user]] for user in without}, view), view=view)["F"] >= floor


def test_ohno_stays_above_its_floor(without):
    assert score(run({user: Ohno(population) for user, population in without.items()}))["F"] >= 22
